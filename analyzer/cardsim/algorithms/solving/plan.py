"""What a solver or a learner has found, for some seats: a strategy to play, and a chart to read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardsim.algorithms.solving.book import COUNT, DECISION, FIRST, KEY, PARENT, SEAT, SIZE, START
from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.engine.charts.outline import ANY, Mix, Outline, Policy, Spot, Turn, Words
from cardsim.engine.charts.playing import BY_SEAT_AND_RECALL, BY_VIEW, Lines, table_of

MOST_CHARTED = 400_000  # lines
PLACES = 9  # to which two chances must agree, for their lines to be one


@dataclass(frozen=True)
class Plan:
    """The arrays are a book's. A line whose chances are all 0 is left to the game's default."""

    lines: Ints
    choices: Ints
    words: Ints
    chances: Floats  # by slot
    weights: Floats  # by line: in proportion to how often it is met. Those that never are have 0
    kind: int  # of its lines' keys, as in `charts.playing`

    def owners(self) -> Ints:
        """The line of each slot. The seats' own first slots have -1."""
        seats = len(self.choices) - self.lines[:, COUNT].sum()
        return np.concatenate(
            [np.full(seats, -1), np.repeat(np.arange(len(self.lines)), self.lines[:, COUNT])]
        )

    def table(self, decision: int) -> Floats:
        """What plays one decision, by its number."""
        owners = self.owners()
        kept = (
            (owners >= 0) & (self.chances > 0) & (np.append(self.lines[:, DECISION], -1)[owners] == decision)
        )
        lines, counts = np.unique(owners[kept], return_counts=True)
        chosen = self.choices[kept], self.chances[kept]
        return table_of(Lines(self.lines[lines, KEY], counts, *chosen, 1 << self.kind))

    def view(self, line: int) -> Words:
        """The words of a line's view."""
        start, size = self.lines[line, START], self.lines[line, SIZE]
        return tuple(self.words[start : start + size].tolist())

    def mix(self, line: int) -> Mix:
        """A line's choices, with their chances."""
        slots = slice(self.lines[line, FIRST], self.lines[line, FIRST] + self.lines[line, COUNT])
        pairs = zip(self.choices[slots].tolist(), self.chances[slots].tolist(), strict=True)
        return {choice: chance for choice, chance in pairs if chance}

    def spots(
        self, outlines: Mapping[int, Outline], wanted: NDArray[np.bool_] | None = None
    ) -> Iterator[tuple[int, Outline, Spot]]:
        """Each line that is ever met, or else each that is wanted, and where it applies."""
        owners, histories = self.owners(), dict[int, tuple[Turn, ...]]()

        def history(slot: int) -> tuple[Turn, ...]:
            if (line := owners[slot]) >= 0 and slot not in histories:
                turn = Turn(outlines[self.lines[line, DECISION]], self.view(line), int(self.choices[slot]))
                histories[slot] = *history(self.lines[line, PARENT]), turn
            return histories.get(slot, ())

        for line in np.flatnonzero(self.weights if wanted is None else wanted).tolist():
            seat = ANY if self.kind == BY_VIEW else int(self.lines[line, SEAT])
            earlier = history(self.lines[line, PARENT]) if self.kind == BY_SEAT_AND_RECALL else None
            yield line, outlines[self.lines[line, DECISION]], Spot(self.view(line), seat, earlier)


def _are_alike(mixes: Iterable[Mix]) -> bool:
    return (
        len({tuple((choice, round(chance, PLACES)) for choice, chance in mix.items()) for mix in mixes}) == 1
    )


def _fewest(views: Mapping[Words, Mapping[Spot, Mix]]) -> Iterator[tuple[Spot, Mix]]:
    """One decision's lines, with the seat and the earlier turns left out where they make no difference."""
    needs_seats = not all(_are_alike(spots.values()) for spots in views.values())
    for words, spots in views.items():
        by_seat = defaultdict[int, dict[Spot, Mix]](dict)
        for spot, mix in spots.items():
            by_seat[spot.seat if needs_seats else ANY][spot] = mix
        for seat, own in by_seat.items():
            yield from (
                [(Spot(words, seat), next(iter(own.values())))] if _are_alike(own.values()) else own.items()
            )


def is_chartable(plans: Sequence[Plan]) -> bool:
    """Whether their lines are few enough to be written out."""
    return sum(int(np.count_nonzero(each.weights)) for each in plans) <= MOST_CHARTED


def chart_of(plans: Sequence[Plan], outlines: Mapping[int, Outline]) -> Policy:
    """One chart for these plans, which are for different seats."""
    views: dict[Outline, dict[Words, dict[Spot, Mix]]] = {each: {} for each in outlines.values()}
    for plan in plans:
        for line, outline, spot in plan.spots(outlines):
            views[outline].setdefault(spot.words, {})[spot] = plan.mix(line)
    return {outline: dict(_fewest(own)) for outline, own in views.items() if own}
