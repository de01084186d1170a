"""Turn a strategy into a table, by calling it in plain Python for every situation that it can reach.

A strategy is shown as little as possible. If it reaches for more, such as the exact cards held, the table is
begun again with that detail. If it reaches for the state of the table, it cannot be tabulated.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any, NoReturn

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.playing.answers import checked_answer, refuse_own_chance
from cardsim.errors import CardsimError
from cardsim.games.twenty_one.round.bags import bag_of
from cardsim.games.twenty_one.round.graph import Graph, Place, TooManyHandsError, policy_graph
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.standings import VALUES
from cardsim.model.player import Answer

_OF_THE_TABLE = frozenset({"seen", "shot", "first_stake"})
_DETAILS = frozenset({"split", "held", "draws"})


class Reached(BaseException):
    """A strategy read a withheld field."""


class Asker:
    """Puts views to a strategy, with some fields withheld."""

    def __init__(self, answer: Answer, rules: TwentyOneRules, withheld: frozenset[str]) -> None:
        if {"rng", "memory"} & set(answer.strategy.supplied):
            raise Reached("seen")
        refuse_own_chance(answer.strategy)
        self._answer, self._supplied = answer, {}
        if answer.strategy.supplied:
            self._supplied["table"] = np.array(answer.table(rules), np.float64)
            self._supplied["table"].flags.writeable = False
        self._reached = ""
        traps: dict[str, Any] = {field: property(self._trap(field)) for field in withheld}
        traps |= dict.fromkeys(("__iter__", "__getitem__", "__eq__", "__hash__"), self._trap("seen"))
        self._view: Any = type(answer.decision.view.__name__, (answer.decision.view,), traps)

    def _trap(self, field: str) -> Callable[..., NoReturn]:
        def reach(*_: object) -> NoReturn:
            self._reached = field
            raise Reached(field)

        return reach

    def __call__(self, *fields: Any) -> int:
        """The answer to the view with these fields. It is asked twice: a table would freeze a tossed coin."""
        answer, view = self._answer, self._view._make(fields)
        first, second = (
            checked_answer(answer, view, self._supplied),
            checked_answer(answer, view, self._supplied),
        )
        if self._reached:  # and the strategy caught the exception
            raise Reached(self._reached)
        if first != second:
            decision = answer.decision
            raise CardsimError(
                f"Strategy '{answer.strategy.name}' answered {decision.spell(first)} and then"
                f" {decision.spell(second)} in the same situation: {decision.describe(view)}."
                " For chance, give it an argument named rng; to remember, one named memory."
            )
        return first


def _graph_without(answer: Answer, rules: TwentyOneRules, withheld: frozenset[str]) -> Graph:
    ask, packs, min_stick = Asker(answer, rules, withheld), rules.packs, rules.hand.min_stick

    def policy(place: Place) -> int:
        state, banker, split, held, draws = place
        total, pair, price = state.total, state.pair, state.max_price
        if rules.IS_CASINO:
            can_surrender = state.can_surrender and (state.stake > 1 or banker != rules.no_surrender_against)
            allowed = state.can_twist, price > 0, pair > 0, can_surrender
            return ask(
                total, state.soft, state.cards, pair, banker, state.stake, *allowed, split, packs, held, 0
            )
        legal = total >= min_stick, price > 0, pair > 0, price
        facts = total, state.soft, state.cards, pair, state.stake, banker
        return ask(*facts, *legal, packs, split, held, 0, 0, 1, draws)

    try:
        return policy_graph(rules, policy, _DETAILS - withheld)._replace(by_draws="draws" not in withheld)
    except Reached as reached:
        if reached.args[0] in _OF_THE_TABLE:
            raise
        return _graph_without(answer, rules, withheld - {reached.args[0]})


@lru_cache(maxsize=4)  # each study makes its own answers, so none outlives an edit
def tabulate_play(answer: Answer, rules: TwentyOneRules) -> Graph | None:
    """The graph of the hands that this answer to `play` reaches, or None if it must be asked each time."""
    try:
        return _graph_without(answer, rules, _OF_THE_TABLE | _DETAILS)
    except (Reached, TooManyHandsError):
        return None


def tabulate_stake(answer: Answer, rules: TwentyOneRules) -> Ints | None:
    """The first stake by the first card's value, or None if this answer must be asked each time."""
    if rules.max_stake == 1 and not rules.IS_CASINO:
        return np.ones(11, np.int64)
    try:
        ask, rest = (
            Asker(answer, rules, frozenset({"seen", "last", "profit"})),
            (rules.max_stake, rules.packs, 0, 0, 0),
        )
        if rules.stake_first:
            return np.full(11, ask(*rest) if rules.IS_CASINO else ask(0, *rest), np.int64)
        return np.array([1, *(ask(card, *rest) for card in VALUES)], np.int64)
    except Reached:
        return None


def tabulate_insurance(answer: Answer, rules: TwentyOneRules) -> Ints | None:
    """[first card, second card]: 1 to insure. None if this answer must be asked each time."""
    insures = np.zeros((11, 11), np.int64)
    try:
        ask = Asker(answer, rules, frozenset({"seen"}))
        for one, other in combinations_with_replacement(VALUES, 2):
            total, held = one + other + 10 * (one == 1), bag_of(one) + bag_of(other)
            insures[one, other] = insures[other, one] = ask(total, rules.packs, held, 0)
    except Reached:
        return None
    return insures
