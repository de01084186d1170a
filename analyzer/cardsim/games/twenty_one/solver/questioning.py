"""Turn a banker's function into tables, by putting every situation to it.

As with a punter, he is shown as little as possible, and more only when he reaches for it.
"""

from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.twenty_one.round import signals
from cardsim.games.twenty_one.round.graph import CARDS, SOFT, TOTAL
from cardsim.games.twenty_one.round.signals import field, joined, last_twist, sight_of
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.banking import Banker, Banking, banking_of, fixed_twists, holdings_of
from cardsim.games.twenty_one.solver.chances import tree_of
from cardsim.games.twenty_one.solver.pack import counts_of
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.tabulate import Asker, Reached
from cardsim.games.twenty_one.views import STICK, Shown
from cardsim.model.player import Answer

_MASKS = {
    "punter_cards": signals.DRAWN,
    "trick": signals.DRAWN,
    "stake": signals.PAID,
    "bought": signals.BUYS,
    "twisted": signals.TWISTED,
    "last_twist": signals.LAST,
    "split": signals.PAIR_SPLIT,
    "draws": signals.EVERYTHING,
    "hands": signals.DRAWN,
    "all_hands": signals.EVERYTHING,
}
_WITHHELD = frozenset({*_MASKS, "held", "shown", "first_stake", "seen"})
_MOST_QUESTIONS = 1_000_000


def shown_by(rules: TwentyOneRules, signal: int, first_stake: int) -> Shown:
    """What the banker sees of a hand with this signal."""
    cards, stake = 2 + field(signal, signals.DRAWN), 1 + field(signal, signals.PAID)
    sums = field(signal, signals.BUYS), field(signal, signals.TWISTED), last_twist(signal)
    split, draws = field(signal, signals.PAIR_SPLIT), signal & signals.ORDER
    return Shown(cards, cards == rules.hand.trick_cards, first_stake, stake, *sums, split, draws)


class _Questions:
    """Those about unsplit hands, or about split ones, with the fields that he has reached for."""

    def __init__(self, answer: Answer, rules: TwentyOneRules, is_split: bool, read: frozenset[str]) -> None:
        self._rules, self._is_split, self._read = rules, is_split, read
        self._ask, self._holdings = Asker(answer, rules, _WITHHELD - read), holdings_of(rules)
        self._mask = reduce(or_, (mask for name, mask in _MASKS.items() if name in read), 0)
        if self._mask == signals.EVERYTHING and rules.hand.trick_cards != 5:
            raise Reached("seen")  # the draws are too many to list in order
        self.sight = sight_of(lambda draws: self._mask | signals.PAIR_SPLIT, VALUES if is_split else (0,))
        tree = tree_of(rules, self.sight)
        self.signals = np.unique(
            tree.signal[tree.legal[STICK] & ((tree.split > 0) == is_split)][not is_split :]
        )
        facts, bags = (
            self._holdings.facts[self._holdings.choices],
            self._holdings.handfuls.bags[self._holdings.choices],
        )
        own = np.stack([facts[:, TOTAL], facts[:, SOFT], facts[:, CARDS], bags * ("held" in read)], axis=1)
        self._own, self._places = np.unique(own, axis=0, return_inverse=True)
        self._shown = list(VALUES) if "shown" in read and rules.banker_shows else [0]
        self._stakes = range(1, 1 + (rules.max_stake if {"first_stake", "all_hands"} & read else 1))
        if (
            len(set(self.signals & self._mask)) * len(self._own) * len(self._shown) * len(self._stakes)
            > _MOST_QUESTIONS
        ):
            raise Reached("seen")

    def _against(self, hand: Shown) -> Floats:
        """[column, handful]."""
        rest = *hand, 1 + self._is_split, np.array(hand, np.int64), self._rules.packs, 0

        def move(own: list[Any], shown: int) -> int:
            total, soft, cards, held = own
            is_possible = not (held and shown) or counts_of(np.array([held]))[0, shown - 1]
            return self._ask(total, bool(soft), cards, held, shown, *rest) if is_possible else STICK

        moves = np.array(
            [[move(own, shown) for own in self._own.tolist()] for shown in self._shown], np.float64
        )
        chosen = np.broadcast_to(moves[:, self._places.ravel()], (self._holdings.columns, self._places.size))
        return self._holdings.twists(chosen)

    def twists(self) -> list[Floats]:
        """For each first stake, or once for them all: [signal, column, handful]."""
        seen, places = np.unique(self.signals & self._mask, return_inverse=True)
        return [
            np.array([self._against(shown_by(self._rules, signal, stake)) for signal in seen.tolist()])[
                places
            ]
            for stake in self._stakes
        ]


def _answered(
    answer: Answer, rules: TwentyOneRules, is_split: bool
) -> tuple[_Questions, list[Floats], frozenset[str]]:
    read: frozenset[str] = frozenset()
    while True:
        try:
            questions = _Questions(answer, rules, is_split, read)
            return questions, questions.twists(), read
        except Reached as reached:
            if reached.args[0] == "seen":
                raise
            read |= {reached.args[0]}


def tabulate_bank(answer: Answer, rules: TwentyOneRules) -> Banker | None:
    """A banker's tables, or None if he must be asked each time."""
    try:
        parts = [
            _answered(answer, rules, is_split) for is_split in (False, True)[: 1 + (rules.most_hands > 1)]
        ]
    except Reached:
        return None
    sight = joined(*(questions.sight for questions, _, _ in parts))
    seen = np.concatenate([questions.signals for questions, _, _ in parts])
    bankings: dict[bytes, Banking] = {}
    keys = []
    for stake in range(max(len(twists) for _, twists, _ in parts)):
        twists = np.concatenate(
            [fixed_twists(rules)[None], *(each[min(stake, len(each) - 1)] for _, each, _ in parts)]
        )
        banking = banking_of(sight, seen, twists)
        keys.append(banking.ways.tobytes() + banking.twists.tobytes())
        bankings.setdefault(keys[-1], banking)
    levels = np.eye(len(bankings))[[list(bankings).index(key) for key in keys[:1] + keys]]
    is_blind = all(read <= {"held", "shown"} for _, _, read in parts)
    return Banker(tuple(bankings.values()), levels if len(bankings) > 1 else None, is_blind)
