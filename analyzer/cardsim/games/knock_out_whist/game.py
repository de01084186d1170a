"""What Knock Out Whist declares to the engine."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from cardsim.compiler.primitives.bits import count, lowest
from cardsim.errors import CardsimError
from cardsim.games.knock_out_whist.play import NO_SUIT, Given, Setup, play
from cardsim.games.knock_out_whist.rules import WhistRules
from cardsim.games.knock_out_whist.views import Naming, Turn
from cardsim.games.tricks.asking import named_cards, read_cards, require_lead
from cardsim.games.tricks.hands import WORLD
from cardsim.games.tricks.trick import NO_CARD
from cardsim.games.tricks.turns import play_decision
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import PACK, SUIT_NAMES, card_names
from cardsim.model.estimate import Estimate, Row
from cardsim.model.game import Decision, Game, Question, Scenario
from cardsim.model.table import Table
from cardsim.model.tally import Measure, seat_names


def is_suit(naming: Naming, suit: int) -> bool:
    """Any suit may be named, held or not."""
    return 0 <= suit < 4


TRUMPS_DECISION = Decision(
    "trumps",
    Naming,
    "Which suit do you name as trumps?",
    is_suit,
    lambda naming: "CLUBS, DIAMONDS, HEARTS, SPADES",
    lambda suit: SUIT_NAMES[suit] if 0 <= suit < 4 else f"no suit ({suit})",
    lambda naming: f"seat {naming.seat + 1} holds {card_names(naming.hand)}.",
)


def _hand_in(rules: WhistRules, question: Question) -> tuple[int, bool]:
    """The hand that is asked about, and whether its holder names trumps."""
    hand = read_cards(question.hand or "", "--hand", PACK, range(1, rules.cards + 1))
    return hand, rules.trumps == "chosen" and count(hand) < rules.cards


class KnockOutWhist(Game[WhistRules]):
    """Knock Out Whist."""

    name = "knock-out-whist"
    title = "Knock Out Whist"
    rules = WhistRules
    presets: ClassVar = {"standard": {}}
    decisions = (play_decision(Turn, lambda deal: f"{SUIT_NAMES[deal.trumps]} are trumps; "), TRUMPS_DECISION)
    default_strategy = "longest-suit+trick-first"
    unit = "game"
    default_n = 100_000
    solve_options: ClassVar = {"turned": "With --hand: the card turned up for trumps."}
    examples: ClassVar = (
        "cardsim knock-out-whist --strategy win-cheaply --strategy draw-trumps --strategy trick-first",
        "cardsim knock-out-whist --players 2..7 --seat 1",
    )

    def describe(self, rules: WhistRules) -> str:
        return f"{rules.players} players · first hand of {rules.cards} · later trumps {rules.trumps}"

    def rules_in_words(self, rules: WhistRules) -> list[str]:
        later = "looks at the new cards, names trumps and leads"
        if rules.trumps == "turned":
            later = "leads, and a card is turned up for trumps again"
        return [
            f"{rules.players} players get {rules.cards} each. A card is turned up to make trumps, and the"
            " first lead comes from the dealer's left.",
            "You must follow suit when you can. The top trump wins, or with no trump the top card of the suit"
            " led; aces are high. Win a trick, and you lead next.",
            "Finish a hand without a trick and you are out. The last player in wins.",
            f"Each hand is one card smaller, from a fresh shuffle. The player who took most tricks {later}."
            " Lots settle a tie for most tricks.",
        ]

    def result(self, rules: WhistRules) -> Measure:
        return Measure("win", "Win", percent=True)

    def measures(self, rules: WhistRules) -> tuple[Measure, ...]:
        seats = seat_names(rules.players)
        endings = "You win", *(f"Out in hand {hand + 1}" for hand in range(rules.cards))
        left = range(rules.players, 1, -1)
        roles = tuple(f"{players} left, you {role}" for players in left for role in ("lead", "follow"))
        return (
            self.result(rules).by("by_seat", "Seat", seats),
            Measure("ending", "Tricks taken", rows_are="How it ends", rows=endings, how_often=True),
            self.result(rules).by("second_hand", "Second hand", roles, how_often=True),
        )

    def seats(self, rules: WhistRules) -> int:
        return rules.players

    def seatings(self, scenario: Scenario) -> Sequence[int]:
        return [0] if scenario.given else super().seatings(scenario)

    def asked(self, rules: WhistRules) -> Sequence[Decision]:
        return self.decisions if rules.trumps == "chosen" and rules.cards > 1 else self.decisions[:1]

    def par(self, rules: WhistRules) -> float:
        return 1 / rules.players

    def explain(self, rules: WhistRules, value: Estimate) -> str:
        return f"an even share of games is {1 / rules.players:.1%}"

    def kernel(self, scenario: Scenario) -> tuple[Callable[[Any, Table], None], Setup]:
        rules = scenario.rules
        *fixed, lead = scenario.given or (*Given(), NO_CARD)
        given, space = Given(*fixed), (np.zeros(size, np.int64) for size in (WORLD, 52))
        forced_hand = 0 if lead == NO_CARD else given.hand
        return play, Setup(
            rules.players, rules.cards, rules.trumps == "chosen", given, forced_hand, lead, *space
        )

    def openings(self, rules: WhistRules, question: Question) -> Mapping[str, tuple[int, ...]]:
        require_lead(question)
        (hand, names_trumps), turned = _hand_in(rules, question), NO_CARD
        if "turned" in question.options:
            if names_trumps:
                raise CardsimError(
                    f"No card is turned up for a hand of {count(hand)}: you name trumps. Leave out --turned,"
                    " or add --set trumps=turned."
                )
            turned = lowest(read_cards(question.options["turned"], "--turned", PACK, range(1, 2), hand))
        if names_trumps:
            return {f"Name {name}": (hand, NO_CARD, suit, NO_CARD) for suit, name in enumerate(SUIT_NAMES)}
        return {label: (hand, turned, NO_SUIT, card) for label, card in named_cards("Lead", hand).items()}

    def remarks_on_hand(self, question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
        if _hand_in(found[0][0].rules, question)[1] or "turned" in question.options:
            return []
        return [
            Text("These average over every card that could be turned up for trumps. Name it with --turned.")
        ]


GAME = KnockOutWhist()
