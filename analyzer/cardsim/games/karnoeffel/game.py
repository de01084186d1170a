"""What Karnoeffel declares to the engine."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from cardsim.compiler.primitives.bits import lowest
from cardsim.errors import CardsimError
from cardsim.games.karnoeffel.play import Setup, play
from cardsim.games.karnoeffel.ranking import DEVIL, NAMES
from cardsim.games.karnoeffel.rules import KarnoeffelRules
from cardsim.games.karnoeffel.views import ALL_CARDS, CARDS_EACH, SEATS, Deal, Turn, partner, show
from cardsim.games.tricks.asking import named_cards, read_cards, require_lead
from cardsim.games.tricks.hands import WORLD
from cardsim.games.tricks.turns import play_decision
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import (
    RANK_NAMES,
    SUIT_NAMES,
    card_name,
    make_card,
    of_rank,
    only,
    parse_cards,
    rank_of,
    suit_of,
)
from cardsim.model.estimate import Estimate, Row
from cardsim.model.game import Game, Question, Scenario
from cardsim.model.table import Table
from cardsim.model.tally import Measure


def _in_order(text: str) -> list[int]:
    return [lowest(parse_cards(name)) for name in re.findall(r"[^\s,;/]+", text)]


def _read_question(question: Question) -> tuple[int, list[int]]:
    """The hand that is asked about, and the face-up cards that are known, from seat 0."""
    hand = read_cards(question.hand or "", "--hand", ALL_CARDS, range(CARDS_EACH, CARDS_EACH + 1))
    others = question.options.get("shown")
    if others is not None:
        read_cards(others, "--shown", ALL_CARDS, range(SEATS - 1, SEATS), hand)
    return hand, _in_order(question.hand or "")[:1] + _in_order(others or "")


def _chosen(shown: Sequence[int]) -> int:
    return suit_of(min(shown, key=rank_of))


class Karnoeffel(Game[KarnoeffelRules]):
    """Karnoeffel."""

    name = "karnoeffel"
    title = "Karnoeffel"
    rules = KarnoeffelRules
    presets: ClassVar = {"standard": {}}
    decisions = (play_decision(Turn, lambda deal: f"{SUIT_NAMES[deal.chosen]} are chosen; "),)
    default_strategy = "partner"
    solve_options: ClassVar = {
        "shown": "With --hand, whose first card is your own face-up one: the other three, from your left."
    }
    examples: ClassVar = (
        "cardsim karnoeffel --strategy partner --against greedy",
        "cardsim karnoeffel --set follow-suit=no,yes --seat 1",
    )

    def describe(self, rules: KarnoeffelRules) -> str:
        following = "follow suit" if rules.follow_suit else "no need to follow suit"
        return f"two pairs · {following} · the Devil may{'' if rules.devil_opens else ' not'} open"

    def rules_in_words(self, rules: KarnoeffelRules) -> list[str]:
        return [
            "Two pairs play, with partners facing, and each player stakes 1. The aces are taken out, and"
            " everybody gets five cards, one of them face up.",
            "The suit of the lowest face-up card is the chosen suit; between equals, the one dealt first.",
            "The first lead comes from the dealer's left"
            + (". " if rules.devil_opens else ", and may not be the Devil. ")
            + ("You must follow suit when you can." if rules.follow_suit else "You need never follow suit.")
            + " Win a trick, and you lead next.",
            "Four cards of the chosen suit beat everything else, in this order: its jack (the Karnoeffel),"
            " its 7 but only when led (the Devil), its 6 (the Pope) and its 2 (the Emperor).",
            "Three more beat part of the suit led: its 3 (the Over-taker) all but the king, its 4 (the"
            " Under-taker) the jack and below, and its 5 (the Suit-taker) the 10 and below. Otherwise the top"
            " card of the suit led wins.",
            "Three tricks win the pot for a pair: 1 to each of them, and 1 from each of the others.",
        ]

    def result(self, rules: KarnoeffelRules) -> Measure:
        return Measure("profit", "Profit", signed=True, units="stakes a deal")

    def measures(self, rules: KarnoeffelRules) -> tuple[Measure, ...]:
        named = tuple(f"{name} ({RANK_NAMES[rank]})" for rank, name in NAMES.items())
        return (
            Measure("win", "Win", percent=True),
            Measure("leaders_win", "The side that leads wins", percent=True),
            self.result(rules).by("by_seat", "Seats", ("1 and 3", "2 and 4")),
            self.result(rules).by("named_cards", "Your side's hidden card", named, how_often=True),
        )

    def seats(self, rules: KarnoeffelRules) -> int:
        return SEATS

    def side(self, rules: KarnoeffelRules, hero: int) -> int:
        return only(hero) | only(partner(hero))

    def seatings(self, scenario: Scenario) -> Sequence[int]:
        if scenario.given:
            return [0]
        return range(2) if scenario.seat is None else [scenario.seat]

    def par(self, rules: KarnoeffelRules) -> float:
        return 0.0

    def explain(self, rules: KarnoeffelRules, value: Estimate) -> str:
        return "stakes a deal, for each partner"

    def kernel(self, scenario: Scenario) -> tuple[Callable[[Any, Table], None], Setup]:
        hand, lead, *shown = scenario.given or (0, 0)
        rules, pack = scenario.rules, ALL_CARDS & ~(hand | sum(map(only, shown)))
        known = Deal(0, sum(map(show, range(SEATS), shown)), rules.follow_suit, rules.devil_opens)
        return play, Setup(known, pack, hand, lead, *(np.zeros(size, np.int64) for size in (WORLD, 20)))

    def openings(self, rules: KarnoeffelRules, question: Question) -> Mapping[str, tuple[int, ...]]:
        require_lead(question)
        hand, shown = _read_question(question)
        leads = hand
        if not rules.devil_opens and of_rank(hand, DEVIL):
            if len(shown) < SEATS:
                raise CardsimError("Your 7 may be the Devil, which may not open. Settle it with --shown.")
            leads &= ~only(make_card(DEVIL, _chosen(shown)))
        return {label: (hand, card, *shown) for label, card in named_cards("Lead", leads).items()}

    def remarks_on_hand(self, question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
        _, shown = _read_question(question)
        rest = "These average over the other face-up cards, and so over the chosen suit. Use --shown."
        if len(shown) == SEATS:
            rest = f"The chosen suit is {SUIT_NAMES[_chosen(shown)]}."
        return [Text(f"Your face-up card is the first one given, the {card_name(shown[0])}. {rest}")]


GAME = Karnoeffel()
