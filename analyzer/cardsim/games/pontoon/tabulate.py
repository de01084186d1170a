"""Turn a strategy into a table, by calling it in plain Python for every situation that it can reach.

A strategy is shown as little as possible. If it reaches for more, such as the exact cards held, the table is
begun again with that detail. If it reaches for the state of the table, it cannot be tabulated.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NoReturn

import numpy as np

from cardsim.core.answers import checked_answer, refuse_own_chance
from cardsim.core.errors import CardsimError
from cardsim.core.players import Answer
from cardsim.core.rng import Ints
from cardsim.games.pontoon.graph import Graph, Place, policy_graph
from cardsim.games.pontoon.hands import VALUES
from cardsim.games.pontoon.rules import PontoonRules
from cardsim.games.pontoon.views import Hand, Stake

_OF_THE_TABLE = frozenset({"seen", "shot"})


class _Reached(BaseException):
    """A strategy read a withheld field. No `except Exception` of its own can swallow this."""


@cache
def _withholding(view: type, fields: frozenset[str]) -> Any:
    """A kind of view that raises when one of these fields is read, by name or by position."""

    def trap(field: str) -> Callable[..., NoReturn]:
        def reach(*_: object) -> NoReturn:
            raise _Reached(field)

        return reach

    traps: dict[str, Any] = {field: property(trap(field)) for field in fields}
    return type(view.__name__, (view,), traps | {"__iter__": trap("seen"), "__getitem__": trap("seen")})


def _asker(answer: Answer, rules: PontoonRules) -> Callable[[Any], int]:
    """A function that puts a view to the strategy twice, since a table would freeze a tossed coin."""
    if {"rng", "memory"} & set(answer.strategy.supplied):
        raise _Reached("seen")
    refuse_own_chance(answer.strategy)
    supplied = {}
    if answer.strategy.supplied:
        supplied["table"] = np.array(answer.table(rules), np.float64)
        supplied["table"].flags.writeable = False

    def ask(view: Any) -> int:
        first, second = checked_answer(answer, view, supplied), checked_answer(answer, view, supplied)
        if first != second:
            decision = answer.decision
            raise CardsimError(
                f"Strategy '{answer.strategy.name}' answered {decision.spell(first)} and then"
                f" {decision.spell(second)} in the same situation: {decision.describe(view)}."
                " For chance, give it an argument named rng; to remember, one named memory."
            )
        return first

    return ask


def hand_at(rules: PontoonRules, place: Place, view: Any = Hand) -> Hand:
    """The view of a hand at a place in the graph, with nothing seen or shot."""
    state, banker, split, held = place
    total, pair, price = state.total, state.pair, state.max_price
    shape = total, state.soft, state.cards, pair, state.stake, banker
    legal = total >= rules.min_stick, price > 0, pair > 0, price
    hand: Hand = view(*shape, *legal, rules.packs, split, held, 0, 0)
    return hand


def _graph_without(rules: PontoonRules, ask: Callable[[Any], int], withheld: frozenset[str]) -> Graph:
    view = _withholding(Hand, withheld)
    by_split, by_cards = "split" not in withheld, "held" not in withheld
    try:
        return policy_graph(rules, lambda place: ask(hand_at(rules, place, view)), by_split, by_cards)
    except _Reached as reached:
        if reached.args[0] in _OF_THE_TABLE:
            raise
        return _graph_without(rules, ask, withheld - {reached.args[0]})


def tabulate_play(answer: Answer, rules: PontoonRules) -> Graph | None:
    """The graph of the hands that this answer to `play` reaches, or None if it must be asked each time."""
    try:
        return _graph_without(rules, _asker(answer, rules), _OF_THE_TABLE | {"split", "held"})
    except _Reached:
        return None


def tabulate_stake(answer: Answer, rules: PontoonRules) -> Ints | None:
    """The first stake by the first card's value, or None if this answer must be asked each time."""
    if rules.max_stake == 1:
        return np.ones(11, np.int64)
    view = _withholding(Stake, frozenset({"seen"}))
    try:
        ask = _asker(answer, rules)
        return np.array([1, *(ask(view(card, rules.max_stake, rules.packs, 0)) for card in VALUES)], np.int64)
    except _Reached:
        return None
