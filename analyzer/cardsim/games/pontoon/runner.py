"""Send each scenario to the quickest kernel that can play it. The tallies are the same either way."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from cardsim.core.game import Scenario
from cardsim.core.runner import Match
from cardsim.core.tally import Tally
from cardsim.games.pontoon.endings import Entry, fold
from cardsim.games.pontoon.general import Planned, pair
from cardsim.games.pontoon.vector import VectorGroup, entry_of

MOST_TOGETHER = 64  # scenarios in one pass of the vector kernel
MOST_CODES = 1 << 15  # beyond this, their counts would crowd the processor's cache
BATCH = 1 << 18  # trials whose results are held at once, to pair scenarios that are played apart

Group = tuple[Sequence[int], Callable[[int, int, int, bool], list[Tally]]]  # places in the study, and `play`


def _play_general(member: Planned, seed: int, start: int, stop: int, keep: bool) -> list[Tally]:
    return [member.play(seed, np.arange(start, stop, dtype=np.int64))]


class PontoonRunner:
    """Plays scenarios whose trials are of one length."""

    def __init__(self, scenarios: Sequence[Scenario]) -> None:
        self._members = [Planned(scenario) for scenario in scenarios]
        self._groups: list[Group] = []
        by_packs: dict[int, list[tuple[int, Entry]]] = {}
        for place, member in enumerate(self._members):
            if entry := entry_of(member):
                by_packs.setdefault(entry.rules.packs, []).append((place, entry))
            else:
                self._groups.append(([place], partial(_play_general, member)))
        self.general_rows = len(self._groups)  # how many scenarios the vector kernel cannot take
        for entries in by_packs.values():
            for low in range(0, len(entries), MOST_TOGETHER):
                self._groups += self._vector_groups(entries[low : low + MOST_TOGETHER])
        self._groups.sort(key=lambda group: group[0][0])

    def _vector_groups(self, entries: Sequence[tuple[int, Entry]]) -> Iterator[Group]:
        places, folded = [place for place, _ in entries], fold([entry for _, entry in entries])
        if folded.codes <= MOST_CODES or len(entries) == 1:
            yield places, VectorGroup([self._members[place] for place in places], folded).play
        else:
            yield from self._vector_groups(entries[: len(entries) // 2])
            yield from self._vector_groups(entries[len(entries) // 2 :])

    def _play_apart(self, seed: int, start: int, stop: int, keep: bool) -> list[Tally]:
        """Play each group in turn, and pair the scenarios by their results."""
        found: dict[int, Tally] = {}
        for places, play in self._groups:
            for place, tally in zip(places, play(seed, start, stop, True), strict=True):
                found[place] = tally
                pair(self._members[place], tally, self._members[0], found[0])
                if place and not keep:
                    tally.results = None
        return [found[place] for place in range(len(found))]

    def play(self, seed: int, start: int, stop: int, keep: bool = False) -> list[Tally]:
        """A tally for each scenario, paired with the first. With `keep`, each holds its `results`."""
        if len(self._groups) == 1 and not self.general_rows:
            return self._groups[0][1](seed, start, stop, keep)
        if keep:
            return self._play_apart(seed, start, stop, keep)
        totals = [Tally.empty(each.scenario.game.measures(each.scenario.rules)) for each in self._members]
        for low in range(start, stop, BATCH):
            batch = self._play_apart(seed, low, min(low + BATCH, stop), keep)
            totals = [total + tally for total, tally in zip(totals, batch, strict=True)]
        return totals

    def tell(self, seed: int, trial: int, scenario: int) -> list[str]:
        """One trial, card by card."""
        return Match(self._members[scenario].scenario).tell(seed, trial)
