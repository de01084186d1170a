"""What `solve --hand` and the coach need: the first moves, and positions in the middle of a hand."""

from collections.abc import Sequence

from cardsim.compiler.primitives.bits import count, lowest
from cardsim.errors import CardsimError, unknown
from cardsim.games.knock_out_whist import game
from cardsim.games.knock_out_whist.game import GAME, MOST_CARDS, PLAY, TRUMPS, Deal, WhistRules
from cardsim.games.tricks import NO_CARD, first_trick
from cardsim.games.tricks.advice import (
    cards_in_order,
    hands_that_fit,
    has_seen,
    law_of,
    named_cards,
    read_cards,
    require_lead,
    tricks_before,
)
from cardsim.model.advice import OF_ROW, FirstMoves, Heard, Position, Reason, Thumb
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import PACK, SUIT_NAMES, Card, cards_in, only, suit_of
from cardsim.model.estimate import Row
from cardsim.model.parts import Advice, League
from cardsim.model.scenario import Question, Scenario


def _hand_in(rules: WhistRules, question: Question) -> tuple[int, bool]:
    """The hand that is asked about, and whether its holder names trumps."""
    hand = read_cards(question.hand or "", "--hand", PACK, range(1, rules.cards + 1))
    return hand, rules.leader_names_trumps and count(hand) < rules.cards


def first_moves(rules: WhistRules, question: Question) -> FirstMoves:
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
    return Position(0, known=turned, pinned=hand), decision.number, moves


def remarks_on_hand(question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
    if _hand_in(found[0][0].rules, question)[1] or "turned" in question.options:
        return []
    return [Text("These average over every card that could be turned up for trumps. Name it with --turned.")]


def _trumps(question: Question, turned: int) -> int | None:
    if (text := question.options.get("trumps")) is None:
        return suit_of(lowest(turned)) if turned else None
    if (suit := TRUMPS.spellings.get(text.lower())) is None:
        raise unknown("suit for --trumps:", text, SUIT_NAMES)
    if turned and suit != suit_of(lowest(turned)):
        raise CardsimError("--turned makes another suit trumps than --trumps. Give just one of them.")
    return suit


def position(scenario: Scenario, question: Question) -> Position:
    """`--players` are those who are still in, and seat 1 led to the first trick."""
    rules, cards, facts = scenario.rules, cards_in_order(question.so_far), question.options
    hand = read_cards(question.hand or "", "--hand", PACK, range(1, rules.cards + 1))
    turned = read_cards(facts["turned"], "--turned", PACK, range(1, 2), hand) if "turned" in facts else 0
    size, trumps = count(hand) + len(cards) // rules.players, _trumps(question, turned)
    if size > rules.cards:
        raise CardsimError(
            f"That makes a hand of {size}, and the first has only {rules.cards}. Check --players."
        )
    may_name = rules.leader_names_trumps and size < rules.cards
    if trumps is None and may_name and not cards:
        return Position(0, [*cards_in(hand), *cards_in(PACK ^ hand)], known=[size])
    if trumps is None:
        raise CardsimError("Say what trumps are, as in --trumps hearts or --turned 4H.")
    if turned and may_name:
        raise CardsimError(
            f"No card is turned up for a hand of {size}. Use --trumps, or --set trumps=turned."
        )
    play = law_of(game, Deal(size, trumps, Card(NO_CARD)))
    tricks = tricks_before(play, first_trick(only(rules.players) - 1, 0), cards)
    hands = hands_that_fit(play, tricks, cards, hand, PACK ^ turned, size, {})
    stack = [card for each in hands for card in each] + cards_in(turned)
    answers = cards if turned else [trumps, *cards]
    remarks = [f"All {rules.players} players are taken to be still in, with no dog."]
    return Position(tricks[-1].seat, stack, answers, [size, not turned], turned, remarks=remarks)


def _thumbs(rules: WhistRules) -> list[Thumb]:
    naming = Thumb("Name your longest suit as trumps", "longest-suit", "random@trumps")
    dog = Thumb("As a dog, knock until your card would be winning", "eager-dog", "random@dog")
    return [
        *([naming] if TRUMPS.when(rules) else []),
        Thumb("Lead your highest plain card; win as cheaply as you can", "win-cheaply", "lowest"),
        Thumb("With the lead, play trumps from the top", "draw-trumps", "win-cheaply"),
        Thumb(
            "Make sure of one trick first: lead a good trump, or follow high", "trick-first", "win-cheaply"
        ),
        *([dog] if rules.dogs_life else []),
    ]


GAME.advice = Advice(
    first_moves,
    remarks_on_hand,
    options={"turned": "With --hand: the card turned up for trumps."},
    position=position,
    facts={"trumps": "With --so-far: the suit that is trumps. --players are those who are still in."},
    heard=dict.fromkeys(["play", "trumps", "dog"], Heard.PLAINLY),
    has_seen=has_seen,
    reasons={
        f"ending{OF_ROW}Out in hand {hand}": Reason(f"goes out in hand {hand} in {{}} of games", False)
        for hand in range(1, MOST_CARDS + 1)
    },
    thumbs=_thumbs,
)
GAME.league = League(twins=lambda rules: () if rules.dogs_life else ("eager-dog",))
