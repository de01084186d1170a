"""Send each scenario to the quickest kernel that can play it. The tallies are the same either way."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from cardsim.engine.forecast import forecasting
from cardsim.games.twenty_one.fast.endings import Entry, fold
from cardsim.games.twenty_one.fast.tabulated import Planned, Planner
from cardsim.games.twenty_one.fast.vector import VectorGroup, entry_of
from cardsim.model.parts import Group
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally

MOST_TOGETHER = 64  # scenarios in one pass of the vector kernel
MOST_CODES = 1 << 15  # beyond this, their counts would crowd the processor's cache


def _play_alone(member: Planned, seed: int, start: int, stop: int, keep: bool) -> list[Tally]:
    return [member.play(seed, np.arange(start, stop, dtype=np.int64))]


def _alone(member: Planned, entry: Entry | None) -> Callable[[int, int, int, bool], list[Tally]]:
    """What plays a scenario that has a pass of its own: it has no `entry`, or its banker chooses."""
    if entry:
        from cardsim.games.twenty_one.fast.watchful import fold_watchful
        from cardsim.games.twenty_one.solver.players import banker_if_any

        banker = banker_if_any(entry.rules, member.scenario.player)
        if (
            banker
            and (entry.rules.players == 1 or banker.is_blind)
            and (folded := fold_watchful(entry, banker))
        ):
            return VectorGroup([member], folded).play
    return partial(_play_alone, member)


def groups(scenarios: Sequence[Scenario]) -> list[Group]:
    """Pontoon's fast path. A vector group that has the first scenario pairs itself, from its counts alone."""
    planner = Planner()
    members = [Planned(each, planner) for each in forecasting(scenarios, "Preparing the strategies")]
    entries = {place: entry for place, each in enumerate(members) if (entry := entry_of(each))}
    watched = {place: entries.pop(place) for place in list(entries) if not members[place].ours.keeps_to_rule}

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

    found = [
        Group([place], _alone(each, watched.get(place)))
        for place, each in enumerate(members)
        if place not in entries
    ]
    by_packs = defaultdict(list)
    for place, entry in entries.items():
        by_packs[entry.rules.packs].append(place)
    for places in by_packs.values():
        found += vectors([0], places[1:]) if places[0] == 0 else vectors([], places)
    if 0 in entries and not all(group.is_paired for group in found):
        found += vectors([], [0])  # for the engine to pair the others with
    return found
