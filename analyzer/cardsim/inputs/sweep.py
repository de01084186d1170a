"""Every combination of some settings' ranges and lists."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import TypeVar

from cardsim.errors import CardsimError
from cardsim.inputs.values import MOST_ROWS, expand_range, is_range

Name = TypeVar("Name")


def check_size(rows: int) -> None:
    """Refuse a study with too many rows."""
    if rows > MOST_ROWS:
        raise CardsimError(f"That makes {rows:,} rows or more, and a study may have {MOST_ROWS:,}.")


def sweep(settings: Mapping[Name, str]) -> Iterator[tuple[dict[Name, str], dict[Name, str], bool]]:
    """For each combination: every value, the values that vary, and whether any came from a range."""
    for text in settings.values():
        if not all(map(str.strip, text.split(","))):
            raise CardsimError(f"The list '{text[:60]}' has a comma with no value beside it.")
    axes = [
        [(value, is_range(item)) for item in text.split(",") for value in expand_range(item)]
        for text in settings.values()
    ]
    check_size(prod(map(len, axes)))
    varying = [name for name, axis in zip(settings, axes, strict=True) if len(axis) > 1]
    for combination in product(*axes):
        chosen = {name: value for name, (value, _) in zip(settings, combination, strict=True)}
        yield chosen, {name: chosen[name] for name in varying}, any(ranged for _, ranged in combination)
