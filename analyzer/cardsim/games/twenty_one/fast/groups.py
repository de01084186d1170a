"""Send each scenario to the quickest kernel that can play it. The tallies are the same either way."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from cardsim.engine.forecast import forecasting
from cardsim.games.twenty_one.decisions import is_built_in, playing
from cardsim.games.twenty_one.fast.endings import Folded, fold
from cardsim.games.twenty_one.fast.tabulated import Planned, Planner
from cardsim.games.twenty_one.fast.vector import VectorGroup, entry_of
from cardsim.model.parts import Group
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally

MOST_TOGETHER = 64  # scenarios in one pass of the vector kernel
MOST_CODES = 1 << 15  # beyond this, their counts would crowd the processor's cache
WORTH_FOLDING = 200_000  # trials. So many take about as long to play as a pass's own tables do to make


def _own_pass(member: Planned) -> Folded | None:
    """The tables for a scenario whose banker chooses, or whose punter plays the equilibrium."""
    from cardsim.games.twenty_one.fast.tossing import fold_tossing
    from cardsim.games.twenty_one.fast.watchful import fold_watchful
    from cardsim.games.twenty_one.solver.chances import fixed_banking
    from cardsim.games.twenty_one.solver.players import banker_if_any

    rules, player, entry = member.scenario.rules, member.scenario.player, entry_of(member)
    is_plain = rules.players == rules.max_stake == 1 and rules.removed == "none" and not rules.in_sittings
    tosses = is_plain and is_built_in(playing(player), "equilibrium")
    if not (entry or tosses) or not (banker := banker_if_any(rules, player)):
        return None
    if entry:
        return fold_watchful(entry, banker) if rules.players == 1 or banker.is_blind else None
    banking, *others = banker.bankings
    return None if others else fold_tossing(rules, banking or fixed_banking(rules))


class _Alone:
    """Plays a scenario that shares no pass. In a long run it gets one of its own, if it can."""

    def __init__(self, member: Planned) -> None:
        self._member, self._folding = member, threading.Lock()

    @cached_property
    def _vector(self) -> VectorGroup | None:
        folded = _own_pass(self._member)
        return VectorGroup([self._member], folded) if folded else None

    def play(self, seed: int, start: int, stop: int, keep: bool) -> list[Tally]:
        with self._folding:
            vector = self._vector if stop > WORTH_FOLDING else None
        if vector:
            return vector.play(seed, start, stop, keep)
        return [self._member.play(seed, np.arange(start, stop, dtype=np.int64))]


def groups(scenarios: Sequence[Scenario]) -> list[Group]:
    """Pontoon's fast path. A vector group that has the first scenario pairs itself, from its counts alone."""
    planner = Planner()
    members = [Planned(each, planner) for each in forecasting(scenarios, "Preparing the strategies")]
    entries = {
        place: entry
        for place, each in enumerate(members)
        if each.ours.keeps_to_rule and (entry := entry_of(each))
    }

    def vectors(leading: list[int], others: list[int]) -> Iterator[Group]:
        """As few groups as will fit, each of the leading scenario and some of the others."""
        if len(others) <= MOST_TOGETHER:
            places = leading + others
            folded = fold([entries[place] for place in places])
            if folded.codes <= MOST_CODES or len(others) <= 1:
                yield Group(
                    places, VectorGroup([members[place] for place in places], folded).play, bool(leading)
                )
                return
        yield from vectors(leading, others[: len(others) // 2])
        yield from vectors(leading, others[len(others) // 2 :])

    found = [Group([place], _Alone(each).play) for place, each in enumerate(members) if place not in entries]
    by_packs = defaultdict(list)
    for place, entry in entries.items():
        by_packs[entry.rules.packs].append(place)
    for places in by_packs.values():
        found += vectors([0], places[1:]) if places[0] == 0 else vectors([], places)
    if 0 in entries and not all(group.is_paired for group in found):
        found += vectors([], [0])  # for the engine to pair the others with
    return found
