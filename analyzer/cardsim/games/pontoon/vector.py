"""Play scenarios on the vector kernel, and hand the rounds that it cannot finish to the general one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.core.rng import Ints, stream_key
from cardsim.core.tally import RESULT, Tally, exact_dot, first_cells
from cardsim.games.pontoon.endings import Entry, Folded
from cardsim.games.pontoon.general import Planned, differ, pair
from cardsim.games.pontoon.graph import MOVE, Graph
from cardsim.games.pontoon.hands import PONTOON
from cardsim.games.pontoon.lanes import SLOTS, new_work, play_lanes
from cardsim.games.pontoon.measures import OUTCOME, WAS_CHECKED, measures, observations, row_of_kind
from cardsim.games.pontoon.rules import PontoonRules
from cardsim.games.pontoon.settlement import outcomes, settlement
from cardsim.games.pontoon.views import SPLIT

_LONGEST_CALL = 1 << 24
_MOST_LEFT = 1 << 19  # the rounds of one call, if any of them may be left unfinished
_PIPS_IN_A_PACK, _MOST_PIPS_IN_A_HAND = 340, 30


def _cannot_run_dry(rules: PontoonRules, theirs: Graph) -> bool:
    """Whether the other punters can never need the reserved cards, and so never touch our round."""
    hands = rules.most_hands if SPLIT in theirs.nodes[:, MOVE] else 1
    spare = rules.packs * _PIPS_IN_A_PACK - 10 * SLOTS
    return not rules.packs or (rules.players - 1) * hands * _MOST_PIPS_IN_A_HAND <= spare


def entry_of(planned: Planned) -> Entry | None:
    """The scenario as the vector kernel takes it, or None if that cannot play it."""
    rules, (ours, stakes), (theirs, their_stakes) = planned.scenario.rules, planned.ours, planned.theirs
    if rules.in_sittings or ours is None or stakes is None or theirs is None or their_stakes is None:
        return None
    return Entry(rules, ours, stakes) if _cannot_run_dry(rules, theirs) else None


class _Ledger:
    """What each finished code means to one scenario."""

    def __init__(self, planned: Planned, folded: Folded, index: int) -> None:
        scenario, rules = planned.scenario, planned.scenario.rules
        first_stake, stake, standing = (each[index, :, None] for each in folded.punter)
        banker = folded.banker.standing[index]
        # The vector kernel plays a hand out even when a banker's pontoon has already ended the round.
        checked = rules.banker_checks & (banker == PONTOON)
        standing = np.where(checked & (standing != PONTOON), 21, standing)
        wagered = first_stake * np.where(checked, 1, stake)
        profits = (wagered * settlement(rules)[standing, banker]).ravel()
        row = row_of_kind(rules)[np.where(checked, WAS_CHECKED, standing)]
        self.seatings = len(scenario.game.seatings(scenario))
        self.results: Ints = profits * self.seatings
        self.measures = measures(rules)
        rounds = np.broadcast_arrays(first_stake, wagered, row, outcomes(rules)[standing, banker])
        self._rounds = np.array([profits, *(each.ravel() for each in rounds)])

    def tally(self, counts: Ints) -> Tally:
        """The tally of rounds with these codes. Every seating of a round has the same result."""
        met = np.flatnonzero(counts)
        rounds: dict[tuple[int, ...], int] = {}
        for kind, times in zip(
            map(tuple, self._rounds[:, met].T.tolist()), counts[met].tolist(), strict=True
        ):
            rounds[kind] = rounds.get(kind, 0) + times
        starts, tally = first_cells(self.measures), Tally.empty(self.measures)
        cells: dict[tuple[int, int, int], int] = {}
        for (profit, first_stake, wagered, row, outcome), times in rounds.items():
            recorded = *observations(first_stake, wagered, profit, row), (OUTCOME, outcome, profit, 1)
            for cell in (
                (RESULT, profit, 1),
                *((starts[m] + at, value, weight) for m, at, value, weight in recorded),
            ):
                cells[cell] = cells.get(cell, 0) + times
            tally.trials += times
            tally.squares += times * self.seatings * profit**2
            tally.nonzero += times * (profit != 0)
        for (place, value, weight), times in cells.items():
            tally.sums[place] += _sums(value * self.seatings, weight * self.seatings) * times
        return tally


def _sums(value: int, weight: int) -> NDArray[Any]:
    return np.array([value, weight, value * value, value * weight, weight * weight], object)


class VectorGroup:
    """Scenarios with one number of packs, played in a single pass over their deals."""

    def __init__(self, members: Sequence[Planned], folded: Folded) -> None:
        self._members, self._lanes, self._codes = members, folded.lanes, folded.codes
        self._ledgers = [_Ledger(member, folded, index) for index, member in enumerate(members)]

    def play(self, seed: int, start: int, stop: int, keep: bool = False) -> list[Tally]:
        """A tally for each member, paired with the first."""
        finished, key, work = self._lanes.unfinished, stream_key(seed, "deal"), new_work()
        may_leave = self._codes > finished
        size = _MOST_LEFT if may_leave else _LONGEST_CALL
        counts, left = (
            np.zeros(self._codes, np.int64),
            np.empty(may_leave * min(size, stop - start), np.int64),
        )
        codes = np.empty(keep * (stop - start), np.uint32)
        totals = [Tally.empty(ledger.measures) for ledger in self._ledgers]
        patches: list[tuple[Ints, list[Tally]]] = []
        for low in range(start, stop, size):
            high = min(low + size, stop)
            if listed := play_lanes(self._lanes, key, low, high, work, counts, codes[low - start :], left):
                rest = [member.match.play(seed, left[:listed]) for member in self._members]
                for index, member in enumerate(self._members):
                    pair(member, rest[index], self._members[0], rest[0])
                    totals[index] += rest[index]
                patches += [(left[:listed] - start, rest)] * keep
        first = self._ledgers[0].results
        for index, (ledger, member) in enumerate(zip(self._ledgers, self._members, strict=True)):
            totals[index] += ledger.tally(counts[:finished])
            totals[index].cross += exact_dot(ledger.results * first, counts[:finished])
            unequal = differ(member, ledger.results, self._members[0], first)
            totals[index].differing += int(counts[:finished][unequal].sum())
            if keep:
                totals[index].results = kept = ledger.results.take(codes, mode="clip")
                for places, rest in patches:
                    kept[places] = rest[index].results
        return totals
