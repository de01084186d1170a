"""Send each scenario to the quickest kernel that can play it. The tallies are the same either way."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cardsim.engine.forecast import forecasting
from cardsim.engine.playing.runner import Match
from cardsim.games.twenty_one.fast.endings import fold
from cardsim.games.twenty_one.fast.tabulated import Planned, Planner
from cardsim.games.twenty_one.fast.vector import VectorGroup, entry_of
from cardsim.games.twenty_one.round.measures import measures
from cardsim.model.game import Scenario
from cardsim.model.tally import Tally

MOST_TOGETHER = 64  # scenarios in one pass of the vector kernel
MOST_CODES = 1 << 15  # beyond this, their counts would crowd the processor's cache
BATCH = 1 << 18  # results held at once, to pair scenarios that are played apart


class Group(NamedTuple):
    """Scenarios that are played together, by their places in the study. Each is paired with the first."""

    places: Sequence[int]
    play: Callable[[int, int, int, bool], list[Tally]]


def _play_plain(member: Planned, seed: int, start: int, stop: int, keep: bool) -> list[Tally]:
    return [member.play(seed, np.arange(start, stop, dtype=np.int64))]


class PontoonRunner:
    """Plays scenarios whose trials are of one length.

    A vector group that includes the study's first scenario pairs itself, from its counts alone. Any other
    group has to be paired with that scenario trial by trial.
    """

    def __init__(self, scenarios: Sequence[Scenario]) -> None:
        planner = Planner()
        self._members = [
            Planned(each, planner) for each in forecasting(scenarios, "Preparing the strategies")
        ]
        self._entries = {
            place: entry for place, each in enumerate(self._members) if (entry := entry_of(each))
        }
        self._paired: list[Group] = []
        self._apart = [
            Group([place], partial(_play_plain, member))
            for place, member in enumerate(self._members)
            if place not in self._entries
        ]
        by_packs = defaultdict(list)
        for place, entry in self._entries.items():
            by_packs[entry.rules.packs].append(place)
        for places in by_packs.values():
            if places[0] == 0:
                self._paired += self._vector_groups([0], places[1:])
            else:
                self._apart += self._vector_groups([], places)
        if self._paired and self._apart:
            self._apart += self._vector_groups([0], [])
        self._apart.sort(key=lambda group: group.places[0])

    def _vector_groups(self, leading: list[int], others: list[int]) -> Iterator[Group]:
        """As few groups as will fit, each of the leading scenario and some of the others."""
        if len(others) <= MOST_TOGETHER:
            places = leading + others
            folded = fold([self._entries[place] for place in places])
            if folded.codes <= MOST_CODES or len(others) <= 1:
                yield Group(places, VectorGroup([self._members[place] for place in places], folded).play)
                return
        yield from self._vector_groups(leading, others[: len(others) // 2])
        yield from self._vector_groups(leading, others[len(others) // 2 :])

    def _play_apart(self, seed: int, start: int, stop: int, keep: bool) -> dict[int, Tally]:
        """Play each group in turn, starting with the first scenario, and pair them by their results."""
        found: dict[int, Tally] = {}
        for places, play in self._apart:
            for place, tally in zip(places, play(seed, start, stop, True), strict=True):
                found[place] = tally
                self._members[place].pair(tally, self._members[0], found[0])
                if place and not keep:
                    tally.forget_trials()
        return found

    def play(self, seed: int, start: int, stop: int, keep: bool = False) -> list[Tally]:
        """A tally for each scenario, paired with the first. With `keep`, each holds its `results`."""
        totals = [Tally.empty(measures(member.scenario.rules)) for member in self._members]
        if self._apart:
            size = stop - start if keep else 2 * BATCH // (1 + max(len(each.places) for each in self._apart))
            for low in range(start, stop, size):
                for place, tally in self._play_apart(seed, low, min(low + size, stop), keep).items():
                    totals[place] = tally if keep else totals[place] + tally
        for places, play in self._paired:
            for place, tally in zip(places, play(seed, start, stop, keep), strict=True):
                totals[place] = tally
        return totals

    def tell(self, seed: int, trial: int, scenario: int) -> list[str]:
        """One trial, card by card."""
        return Match(self._members[scenario].scenario).tell(seed, trial)
