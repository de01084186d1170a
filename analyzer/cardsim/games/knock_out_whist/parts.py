"""Knock Out Whist in words, and the first moves that `solve --hand` ranks."""

from collections.abc import Mapping, Sequence

from cardsim.compiler.primitives.bits import count, lowest
from cardsim.errors import CardsimError
from cardsim.games.knock_out_whist.game import GAME, PLAY, TRUMPS
from cardsim.games.knock_out_whist.rules import WhistRules
from cardsim.games.tricks.asking import named_cards, read_cards, require_lead
from cardsim.games.tricks.turns import has_seen
from cardsim.model.advice import OF_ROW, Heard, Reason, Thumb
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import PACK, SUIT_NAMES
from cardsim.model.estimate import Row
from cardsim.model.parts import Advice, League, Words, lazy
from cardsim.model.scenario import Opening, Question, Scenario

_DOGS = (
    "But the first to fail, and any who fail with them, become dogs. A dog gets one card in the next hand,"
    " and at each turn plays it or knocks. Win a trick with it, and you are back in; the player on your left"
    " leads."
)


def heading(rules: WhistRules) -> str:
    main = f"{rules.players} players · first hand of {rules.cards} · later trumps {rules.trumps}"
    return main + " · dog's life" * rules.dogs_life


def rules_in_words(rules: WhistRules) -> list[str]:
    later = "looks at the new cards, names trumps and leads"
    if rules.trumps == "turned":
        later = "leads, and a card is turned up for trumps again"
    return [
        f"{rules.players} players get {rules.cards} each. A card is turned up to make trumps, and the"
        " first lead comes from the dealer's left.",
        "You must follow suit when you can. The top trump wins, or with no trump the top card of the suit"
        " led; aces are high. Win a trick, and you lead next.",
        "Finish a hand without a trick and you are out. The last player in wins.",
        *[_DOGS] * rules.dogs_life,
        f"Each hand is one card smaller, from a fresh shuffle. The player who took most tricks {later}."
        " Lots settle a tie for most tricks.",
    ]


def _hand_in(rules: WhistRules, question: Question) -> tuple[int, bool]:
    """The hand that is asked about, and whether its holder names trumps."""
    hand = read_cards(question.hand or "", "--hand", PACK, range(1, rules.cards + 1))
    return hand, rules.trumps == "chosen" and count(hand) < rules.cards


def openings(rules: WhistRules, question: Question) -> Mapping[str, Opening]:
    require_lead(question)
    hand, names_trumps = _hand_in(rules, question)
    turned: tuple[int, ...] = ()
    if "turned" in question.options:
        if names_trumps:
            raise CardsimError(
                f"No card is turned up for a hand of {count(hand)}: you name trumps. Leave out --turned,"
                " or add --set trumps=turned."
            )
        turned = (lowest(read_cards(question.options["turned"], "--turned", PACK, range(1, 2), hand)),)
    suits = {f"Name {name}": suit for suit, name in enumerate(SUIT_NAMES)}
    decision, moves = (TRUMPS, suits) if names_trumps else (PLAY, named_cards("Lead", hand))
    return {label: Opening(hand, decision.number, move, turned, seat=0) for label, move in moves.items()}


def remarks_on_hand(question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
    if _hand_in(found[0][0].rules, question)[1] or "turned" in question.options:
        return []
    return [Text("These average over every card that could be turned up for trumps. Name it with --turned.")]


def _thumbs(rules: WhistRules) -> list[Thumb]:
    naming = Thumb("Name your longest suit as trumps", "longest-suit", "random@trumps")
    dog = Thumb("As a dog, knock until your card would be winning", "eager-dog", "random@dog")
    return [
        *[naming] * bool(TRUMPS.when(rules)),
        Thumb("Lead your highest plain card; win as cheaply as you can", "win-cheaply", "lowest"),
        Thumb("With the lead, play trumps from the top", "draw-trumps", "win-cheaply"),
        Thumb(
            "Make sure of one trick first: lead a good trump, or follow high", "trick-first", "win-cheaply"
        ),
        *[dog] * rules.dogs_life,
    ]


GAME.words = Words(
    heading, rules_in_words, lambda rules, _: f"an even share of games is {1 / rules.players:.1%}"
)
GAME.advice = Advice(
    openings,
    remarks_on_hand,
    options={"turned": "With --hand: the card turned up for trumps."},
    position=lazy(__package__, "position:position"),
    facts={"trumps": "With --so-far: the suit that is trumps. --players are those who are still in."},
    heard=dict.fromkeys(["play", "trumps", "dog"], Heard.PLAINLY),
    has_seen=has_seen,
    reasons={
        f"ending{OF_ROW}Out in hand {hand}": Reason(f"goes out in hand {hand} in {{}} of games", False)
        for hand in range(1, 8)
    },
    thumbs=_thumbs,
)
GAME.league = League(twins=lambda rules: () if rules.dogs_life else ("eager-dog",))
GAME.examples = (
    "cardsim knock-out-whist --strategy win-cheaply --strategy draw-trumps --strategy trick-first",
    "cardsim knock-out-whist --players 2..7 --seat 1",
)
