"""Play scenarios on the vector kernel, and hand the rounds that it cannot finish to the general one."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.twenty_one.fast.endings import Entry, Folded
from cardsim.games.twenty_one.fast.lanes import SLOTS, Codes
from cardsim.games.twenty_one.fast.ledger import Rounds, settle, sums_of
from cardsim.games.twenty_one.fast.tabulated import Planned
from cardsim.games.twenty_one.round.graph import MOVE, Graph
from cardsim.games.twenty_one.round.measures import measures
from cardsim.games.twenty_one.round.shoe import may_run_out
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.views import SPLIT
from cardsim.model.measure import RESULT
from cardsim.model.tally import VALUE_SQUARED, Tally, differ, exact_dot

_LONGEST_CALL = 1 << 24
_MOST_LEFT = 1 << 19  # the rounds of one call, if any of them may be left unfinished
_ENOUGH_LEFT = 1 << 16  # to be worth a call of the plain round


def _cannot_run_dry(rules: TwentyOneRules, theirs: Graph) -> bool:
    """Whether the other punters can never need the reserved cards, and so never touch our round."""
    hands = rules.most_hands if SPLIT in theirs.nodes[:, MOVE] else 1
    return not may_run_out(rules.packs, sum(rules.shoe) - SLOTS, (rules.players - 1) * hands)


def entry_of(planned: Planned) -> Entry | None:
    """The scenario as the vector kernel takes it, or None if that cannot play it."""
    rules = planned.scenario.rules
    ours, stakes = planned.ours.play, planned.ours.stakes
    theirs, their_stakes = planned.theirs.play, planned.theirs.stakes
    if rules.in_sittings or ours is None or stakes is None or theirs is None or their_stakes is None:
        return None
    others_may_insure = rules.insurance and planned.theirs.insures is None
    if (
        rules.removed != "none"
        or rules.spots > 1
        or planned.may_insure
        or others_may_insure
        or not stakes.all()
    ):
        return None
    return Entry(rules, ours, stakes) if _cannot_run_dry(rules, theirs) else None


def _rounds(rules: TwentyOneRules, folded: Folded, index: int, codes: Ints) -> Rounds:
    """What these finished codes mean to one scenario."""
    punter, banker = np.divmod(codes, folded.banker.standing.shape[1])
    first_stake, stake, standing = (each[index, punter] for each in folded.punter)
    return settle(rules, first_stake, stake, standing, folded.banker.standing[index, banker])


class VectorGroup:
    """Scenarios with one number of packs, played in a single pass over their deals."""

    def __init__(self, members: Sequence[Planned], folded: Folded) -> None:
        self._members, self._folded = members, folded

    def _run(self, seed: int, start: int, stop: int, counts: Ints, codes: Codes) -> Iterator[Ints]:
        """Count the trials' codes, and give the unfinished trials a batch at a time."""
        size, left = _MOST_LEFT if len(counts) > self._folded.finished else _LONGEST_CALL, []
        for low in range(start, stop, size):
            high = min(low + size, stop)
            left.append(self._folded.play(seed, range(low, high), counts, codes[low - start :]).copy())
            listed = sum(map(len, left))
            if listed >= _ENOUGH_LEFT or (listed and high == stop):
                yield np.concatenate(left)
                left = []

    def _finished(self, counts: Ints, codes: Codes) -> list[Tally]:
        """The tallies of the finished rounds. Their results hold nothing of use for the unfinished ones."""
        met, tallies = np.flatnonzero(counts), []
        times, first = counts[met], self._members[0]
        for index, member in enumerate(self._members):
            rules, seatings = member.scenario.rules, member.seatings
            rounds = _rounds(rules, self._folded, index, met)
            results = seatings * rounds.profit
            if index == 0:
                firsts = results
            sums = sums_of(rules, rounds, times, seatings)
            tally = Tally(sums, int(times.sum()), sums[RESULT, VALUE_SQUARED] // seatings)
            tally.nonzero = int(times[results != 0].sum())
            tally.cross = exact_dot(results * firsts, times)
            tally.differing = int(times[differ(results, member.divisor, firsts, first.divisor)].sum())
            by_code = np.zeros(len(counts), np.int64)
            by_code[met] = results
            tally.results = by_code.take(codes, mode="clip")
            tallies.append(tally)
        return tallies

    def play(self, seed: int, start: int, stop: int, keep: bool = False) -> list[Tally]:
        """A tally for each member, paired with the first."""
        counts, codes = np.zeros(self._folded.codes, np.int64), np.empty(keep * (stop - start), np.uint32)
        totals = [Tally.empty(measures(member.scenario.rules)) for member in self._members]
        patches: list[tuple[Ints, list[Any]]] = []
        for trials in self._run(seed, start, stop, counts, codes):
            rest = [member.play(seed, trials) for member in self._members]
            for index, member in enumerate(self._members):
                member.pair(rest[index], self._members[0], rest[0])
                totals[index] += rest[index]
            if keep:
                patches.append((trials - start, [tally.results for tally in rest]))
        for index, tally in enumerate(self._finished(counts[: self._folded.finished], codes)):
            totals[index] += tally
            if keep and tally.results is not None:
                totals[index].results = tally.results
                for places, results in patches:
                    tally.results[places] = results[index]
        return totals
