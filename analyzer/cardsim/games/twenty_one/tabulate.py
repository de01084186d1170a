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
from cardsim.engine.playing.traps import refuse_in_strategy
from cardsim.errors import CardsimError
from cardsim.games.twenty_one.round.bags import bag_of
from cardsim.games.twenty_one.round.counts import COUNTS, MOST
from cardsim.games.twenty_one.round.graph import (
    BY_COUNT,
    Graph,
    Place,
    Policy,
    TooManyHandsError,
    policy_graph,
)
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.standings import VALUES
from cardsim.model.player import Answer

_OF_THE_TABLE = frozenset({"seen", "shot", "first_stake"})
OF_THE_PAST = frozenset({"seen", "last", "profit"})
_DETAILS = frozenset({"split", "held", "draws"})
_EVERY_COUNT = range(-MOST, MOST + 1)
_MOST_BY_COUNT = 3000  # situations in which the count is looked at
NEVER_INSURES = np.zeros((COUNTS, 11, 11), np.int64)


class Reached(BaseException):
    """A strategy read a withheld field."""


class Asker:
    """Puts views to a strategy, with some fields withheld."""

    def __init__(self, answer: Answer, rules: TwentyOneRules, withheld: frozenset[str]) -> None:
        if {"rng", "memory"} & set(answer.strategy.supplied):
            raise Reached("seen")
        refuse_own_chance(answer.strategy)
        refuse_in_strategy(answer.strategy, answer.decision.view, has_high_aces=False)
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
        answer, view, self._reached = self._answer, self._view._make(fields), ""
        first = checked_answer(answer, view, self._supplied)
        second = checked_answer(answer, view, self._supplied)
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


def hand_fields(rules: TwentyOneRules, place: Place) -> tuple[Any, ...]:
    """A place as the fields of its game's view, all but the last, which is the count."""
    state, banker, split, held, draws = place
    total, pair, price, packs = state.total, state.pair, state.max_price, rules.packs
    if rules.IS_CASINO:
        can_surrender = state.can_surrender and (state.stake > 1 or banker != rules.no_surrender_against)
        allowed = state.can_twist, price > 0, pair > 0, can_surrender
        return total, state.soft, state.cards, pair, banker, state.stake, *allowed, split, packs, held, 0
    legal = total >= rules.hand.min_stick, price > 0, pair > 0, price
    return (
        total,
        state.soft,
        state.cards,
        pair,
        state.stake,
        banker,
        *legal,
        packs,
        split,
        held,
        0,
        0,
        1,
        draws,
    )


def _counted(rules: TwentyOneRules) -> frozenset[str]:
    """The count is withheld, unless it is always 0."""
    return frozenset({"true_count"} if rules.carries_cards_over else ())


def graph_of(rules: TwentyOneRules, policy: Callable[[frozenset[str]], Policy]) -> Graph | None:
    """The graph of `policy(the fields to withhold)`, with as few details as will do. None if none will."""
    withheld = _OF_THE_TABLE | _DETAILS
    while True:
        try:
            return policy_graph(rules, policy(withheld), _DETAILS - withheld)._replace(
                by_draws="draws" not in withheld
            )
        except TooManyHandsError:
            return None
        except Reached as reached:
            if reached.args[0] not in _DETAILS:
                return None
            withheld -= {reached.args[0]}


@lru_cache(maxsize=4)  # each study makes its own answers, so none outlives an edit
def tabulate_play(answer: Answer, rules: TwentyOneRules) -> Graph | None:
    """The graph of the hands that this answer to `play` reaches, or None if it must be asked each time."""

    def policy(withheld: frozenset[str]) -> Policy:
        ask = Asker(answer, rules, withheld | _counted(rules))
        return lambda place: ask(*hand_fields(rules, place), 0)

    return graph_of(rules, policy)


@lru_cache(maxsize=4)
def play_by_count(answer: Answer, rules: TwentyOneRules) -> tuple[Graph, list[tuple[int, ...]]] | None:
    """A graph whose `BY_COUNT` nodes number the rows of moves that come with it."""
    if graph := tabulate_play(answer, rules):
        return graph, []
    rows: dict[tuple[int, ...], int] = {}

    def policy(withheld: frozenset[str]) -> Policy:
        blind, seeing = Asker(answer, rules, withheld | {"true_count"}), Asker(answer, rules, withheld)
        asked = set()

        def move(place: Place) -> int:
            fields = hand_fields(rules, place)
            try:
                return blind(*fields, 0)
            except Reached as reached:
                asked.add(place)
                if reached.args[0] != "true_count" or len(asked) > _MOST_BY_COUNT:
                    raise
            moves = tuple(seeing(*fields, count) for count in _EVERY_COUNT)
            return moves[0] if len(set(moves)) == 1 else BY_COUNT - rows.setdefault(moves, len(rows))

        return move

    found = graph_of(rules, policy)
    return (found, list(rows)) if found else None


def _by_count(
    table: Ints | None, answer: Answer, rules: TwentyOneRules, at: Callable[..., Ints]
) -> Ints | None:
    """A table for each count: the one that there is, if the answer takes no notice of the count."""
    if table is not None:
        return np.array([table] * COUNTS)
    try:
        ask = Asker(answer, rules, OF_THE_PAST)
        return np.array([at(ask, rules, count) for count in _EVERY_COUNT])
    except Reached:
        return None


def stakes_at(ask: Asker, rules: TwentyOneRules, count: int) -> Ints:
    """The first stake by the first card's value, at one count."""
    facts = rules.max_stake, rules.packs, 0, 0, 0, count
    if rules.IS_CASINO:
        return np.full(11, ask(*facts), np.int64)
    if rules.stake_first:
        return np.full(11, ask(0, *facts, 0 if rules.allows_sitting_out else rules.min_stake), np.int64)
    return np.array([rules.min_stake, *(ask(card, *facts, rules.min_stake) for card in VALUES)], np.int64)


def blind_stakes(answer: Answer, rules: TwentyOneRules) -> Ints | None:
    """By count: the stakes of a counter who sits out at some, where the rules would show him his card first.

    He must go by the count alone, and so can be asked before he looks. None for anybody else.
    """
    if rules.stake_first or not (rules.allows_sitting_out and rules.carries_cards_over):
        return None

    def stakes_without(*fields: str) -> Ints | None:
        try:
            ask = Asker(answer, rules, OF_THE_PAST | set(fields))
            return np.array([ask(0, rules.max_stake, rules.packs, 0, 0, 0, at, 0) for at in _EVERY_COUNT])
        except (Reached, CardsimError):  # play itself reports a fault, if it ever meets it
            return None

    stakes = stakes_without("card")
    if stakes is None or stakes.all():
        return None
    return stakes if stakes_without("card", "true_count") is None else None


def stakes_by_count(answer: Answer, rules: TwentyOneRules) -> Ints | None:
    """[count from the lowest, first card]: the first stake. None if this answer must be asked each time."""
    if (blind := blind_stakes(answer, rules)) is not None:
        return blind[:, None].repeat(11, axis=1)
    return _by_count(tabulate_stake(answer, rules), answer, rules, stakes_at)


def tabulate_stake(answer: Answer, rules: TwentyOneRules) -> Ints | None:
    """The first stake by the first card's value, or None if this answer must be asked each time."""
    if rules.max_stake == 1 and not rules.IS_CASINO:
        return np.ones(11, np.int64)
    try:
        return stakes_at(Asker(answer, rules, OF_THE_PAST | _counted(rules)), rules, 0)
    except Reached:
        return None


def remembers_results(answer: Answer, rules: TwentyOneRules) -> bool:
    """Whether a staking function goes by its earlier results."""
    try:
        stakes_at(Asker(answer, rules, frozenset({"last", "profit"})), rules, 0)
    except Reached as reached:
        return bool(reached.args[0] != "seen")
    return False


def insurance_at(ask: Asker, rules: TwentyOneRules, count: int) -> Ints:
    """[first card, second card]: 1 to insure, at one count."""
    insures = np.zeros((11, 11), np.int64)
    for one, other in combinations_with_replacement(VALUES, 2):
        total = one + other + 10 if one == 1 else one + other
        held = bag_of(one) + bag_of(other)
        insures[one, other] = insures[other, one] = ask(total, rules.packs, held, 0, count)
    return insures


def tabulate_insurance(answer: Answer, rules: TwentyOneRules) -> Ints | None:
    """[first card, second card]: 1 to insure. None if this answer must be asked each time."""
    try:
        return insurance_at(Asker(answer, rules, OF_THE_PAST | _counted(rules)), rules, 0)
    except Reached:
        return None


def insurance_by_count(answer: Answer, rules: TwentyOneRules) -> Ints | None:
    """The same for each count, from the lowest."""
    return _by_count(tabulate_insurance(answer, rules), answer, rules, insurance_at)
