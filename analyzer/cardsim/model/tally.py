"""The integer sums that a run of trials adds up to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cardsim.errors import CardsimError
from cardsim.model.measure import RESULT, Measure, first_cells

# The sums kept for each cell. Over one trial a cell gathers a value and a weight, and its estimate is
# the ratio of their totals; the products give that ratio's error.
VALUE, WEIGHT, VALUE_SQUARED, VALUE_BY_WEIGHT, WEIGHT_SQUARED = range(5)
SUMS = BY_LENGTH = 5  # a group has one more: its weight times the trial's length
MOST_GROUPS = 200


@dataclass
class Tally:
    """Sums over trials, as Python integers, so that no order of merging changes a digit."""

    sums: NDArray[Any]  # [cell, SUMS], of dtype object
    trials: int = 0
    squares: int = 0  # of each result on its own, for the standard deviation
    nonzero: int = 0  # trials whose result was not 0
    cross: int = 0  # each trial's result times the first scenario's
    differing: int = 0  # trials whose average result was not the first scenario's
    # Only where trials vary in length. A Result is then a ratio of two sums, and its error needs these.
    by_length: NDArray[Any] | None = None  # [cell, VALUE or WEIGHT], each times its trial's length
    length_cross: NDArray[Any] | None = None  # [our VALUE or WEIGHT, the first scenario's]
    # For `--by`: [the Result or a measure, sums] by group. A name is JSON: how it sorts, and its label.
    groups: dict[str, NDArray[Any]] = field(default_factory=dict)
    asked: int = field(default=0, compare=False)  # decisions put to players; it is neither merged nor saved
    # Each trial's own, if asked for.
    results: NDArray[np.int64] | None = field(default=None, compare=False)
    lengths: NDArray[np.int64] | None = field(default=None, compare=False)

    @classmethod
    def empty(cls, measures: Sequence[Measure]) -> Self:
        """The tally of no trials."""
        return cls(np.zeros((first_cells(measures)[-1], SUMS), dtype=object))

    @classmethod
    def from_plain(cls, plain: Sequence[Any]) -> Self:
        """The tally that `plain` wrote."""
        sums, *uneven = (each and np.array(each, dtype=object) for each in (plain[0], *plain[6:8]))
        groups = {name: np.array(each, dtype=object) for name, each in dict(*plain[8:]).items()}
        return replace(cls(sums, *plain[1:6], *uneven), groups=groups)

    def __add__(self, other: "Tally") -> "Tally":
        total = Tally(
            self.sums + other.sums,
            self.trials + other.trials,
            self.squares + other.squares,
            self.nonzero + other.nonzero,
            self.cross + other.cross,
            self.differing + other.differing,
            _sum(self.by_length, other.by_length),
            _sum(self.length_cross, other.length_cross),
            dict(self.groups),
        )
        total.add_groups(other.groups)
        return total

    def add_groups(self, groups: Mapping[str, NDArray[Any]]) -> None:
        """Add in the sums of some groups."""
        for name, sums in groups.items():
            self.groups[name] = self.groups.get(name, 0) + sums
        self.check_groups(len(self.groups) - 1)

    @staticmethod
    def check_groups(number: int) -> None:
        """Refuse to keep too many."""
        if number > MOST_GROUPS:
            raise CardsimError(
                f"--by gives over {MOST_GROUPS} different values. Give a function that puts them in bands, or"
                " use 'cardsim decisions' for every value."
            )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tally) and self.plain() == other.plain()

    def plain(self) -> list[Any]:
        """As lists and integers."""
        plain = [self.sums.tolist(), self.trials, self.squares, self.nonzero, self.cross, self.differing]
        uneven = [None if each is None else each.tolist() for each in (self.by_length, self.length_cross)]
        if self.groups:
            return [*plain, *uneven, {name: sums.tolist() for name, sums in sorted(self.groups.items())}]
        return plain + uneven if any(uneven) else plain

    def trial_lengths(self) -> NDArray[np.int64] | int:
        """Each trial's length, or the one length that they share."""
        return int(self.sums[RESULT, WEIGHT] // self.trials) if self.lengths is None else self.lengths

    def result_and_length(self) -> list[NDArray[np.int64]]:
        """Both sides of the Result's ratio, trial by trial."""
        assert self.results is not None
        return [self.results, np.broadcast_to(self.trial_lengths(), self.results.shape)]

    def forget_trials(self) -> None:
        """Keep only the sums."""
        self.results = self.lengths = None


def _sum(one: NDArray[Any] | None, other: NDArray[Any] | None) -> NDArray[Any] | None:
    return other if one is None else one if other is None else one + other


def exact_dot(left: NDArray[np.int64], right: NDArray[np.int64]) -> int:
    """The sum of products, without overflow."""
    bound = int(np.abs(left).max(initial=0)) * int(np.abs(right).max(initial=0)) * len(left)
    return int(left @ right if bound < 2**63 else left.astype(object) @ right.astype(object))


def products(ours: Sequence[NDArray[np.int64]], theirs: Sequence[NDArray[np.int64]]) -> NDArray[Any]:
    """[ours, theirs]: the sum of products for every two series."""
    return np.array([[exact_dot(left, right) for right in theirs] for left in ours], dtype=object)


def differ(results: NDArray[np.int64], divisor: Any, firsts: NDArray[np.int64], first_divisor: Any) -> Any:
    """Where two scenarios' trials have different average results."""
    if np.array_equal(divisor, first_divisor):
        return results != firsts
    return results * first_divisor != firsts * divisor
