"""The values that `tune` may give to a strategy's parameters."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import count

from cardsim.errors import CardsimError, ForbiddenError, caution, unknown
from cardsim.inputs.values import expand_range, is_range, spell
from cardsim.model.decision import Decision
from cardsim.model.player import Part
from cardsim.model.strategy import Parameter

MOST_STEPS = {int: 1000, float: 200}  # across one parameter's range

Point = tuple[int, ...]  # a place in the `values` of each axis


@dataclass(frozen=True)
class Axis:
    """One number or word to choose: a parameter, or one item of a parameter that is a tuple."""

    part: int
    name: str
    values: Sequence[str]
    start: str

    @property
    def home(self) -> int:
        """The place of the starting value, or of the nearest to it."""
        if self.start in self.values:
            return self.values.index(self.start)
        try:
            distances = [abs(float(value) - float(self.start)) for value in self.values]
        except ValueError:
            return len(self.values) // 2
        return distances.index(min(distances))


def _steps(low: float, high: float, kind: type) -> list[str]:
    """Both ends, and the round numbers between them, so that a winner is short to type."""
    first, last = Decimal(str(min(low, high))), Decimal(str(max(low, high)))
    if kind is int:
        first, last = Decimal(math.ceil(first)), Decimal(math.floor(last))
    steps = (
        Decimal(digit).scaleb(power) for power in count(0 if kind is int else -12) for digit in (1, 2, 5)
    )
    step = next(step for step in steps if last - first <= step * MOST_STEPS[kind])
    inner = (index * step for index in range(math.floor(first / step) + 1, math.ceil(last / step)))
    return list(dict.fromkeys(f"{value.normalize():f}" for value in (first, *inner, last)))


def _declared(parameter: Parameter) -> list[str]:
    if parameter.choices:
        return list(parameter.choices)
    between = parameter.between
    if between is None or not math.isfinite(between.high - between.low):
        return []
    return _steps(between.low, between.high, int if parameter.kind is int else float)


def _given(parameter: Parameter, text: str) -> list[str]:
    """A range without a step spans every number of the parameter's kind, not just the whole ones."""
    if parameter.kind is tuple:
        parameter = replace(parameter, kind=float)
    if parameter.kind in MOST_STEPS and text.count("..") == 1 and "," not in text:
        low, high = (
            replace(parameter, between=None, default=0).parse(end.strip()) for end in text.split("..")
        )
        if between := parameter.between:
            ends = max(min(low, high), between.low), min(max(low, high), between.high)
            if ends[0] > ends[1]:
                raise ForbiddenError(f"{parameter.name} cannot be {text}: it takes {parameter.values}.")
            if ends != (min(low, high), max(low, high)):
                caution(f"Searching only part of {text}: {parameter.name} takes {parameter.values}.")
            low, high = ends
        return _steps(low, high, parameter.kind)
    values = (value for item in text.split(",") for value in expand_range(item))
    return list(dict.fromkeys(spell(parameter.parse(value)) for value in values))


def _is_open(text: str) -> bool:
    return is_range(text) or "," in text


def _axes(parts: Sequence[Part], start: dict[str, str], asked: Sequence[Decision]) -> Iterator[Axis]:
    """The parameters that were given ranges or lists; failing those, all unset ones that declare a range."""
    named = any(_is_open(text) for part in parts for text in part.settings.values())
    for index, part in enumerate(parts):
        heard = {
            name for each in asked if each in part.strategies for name in part.strategies[each].parameters
        }
        for name, parameter in part.parameters.items():
            text = part.settings.get(name, "")
            if name not in heard and not text:  # its decision does not arise under these rules
                continue
            if _is_open(text):
                values = _given(parameter, text)
            else:
                values = [] if text or named else _declared(parameter)
            if values:
                first = parameter.parse(start[name]) if name in start else parameter.default
                for item in first if parameter.kind is tuple else [first]:
                    yield Axis(index, name, values, spell(item))
            elif not (text or named):
                caution(f"{name} declares no range, so it stays at {spell(parameter.default)}.")


def _with_ranges(parts: Sequence[Part], ranges: dict[str, str]) -> list[Part]:
    names = [name for part in parts for name in part.parameters]
    for name in ranges.keys() - names:
        raise unknown("parameter", name, names)
    return [
        replace(part, settings={**part.settings, **{k: v for k, v in ranges.items() if k in part.parameters}})
        for part in parts
    ]


class Space:
    """Every combination of the values of some axes."""

    def __init__(
        self, parts: Sequence[Part], start: dict[str, str], ranges: dict[str, str], asked: Sequence[Decision]
    ) -> None:
        self._parts = parts = _with_ranges(parts, ranges)
        self.axes = list(_axes(parts, start, asked))
        if not self.axes:
            text = "+".join(part.text for part in parts)
            names = [name for part in parts for name in part.parameters]
            raise CardsimError(
                f"'{text}' has no parameter left to tune under these rules."
                f" Give one a range, as in {names[0]}=1..9."
                if names
                else f"'{text}' has no parameter to tune. See those that do with: cardsim strategies GAME"
            )
        for name in start.keys() - {axis.name for axis in self.axes}:
            raise unknown("parameter to start from,", name, dict.fromkeys(axis.name for axis in self.axes))
        self.size = math.prod(len(axis.values) for axis in self.axes)
        self.home: Point = tuple(axis.home for axis in self.axes)

    def values(self, point: Point | None) -> list[str]:
        """Each axis's value at a point, or at the start if there is none."""
        if point is None:
            return [axis.start for axis in self.axes]
        return [axis.values[place] for axis, place in zip(self.axes, point, strict=True)]

    def parts(self, point: Point | None) -> tuple[Part, ...]:
        """The strategy at a point, or at the start if there is none."""
        chosen: list[dict[str, list[str]]] = [{} for _ in self._parts]
        for axis, value in zip(self.axes, self.values(point), strict=True):
            chosen[axis.part].setdefault(axis.name, []).append(value)
        return tuple(
            replace(part, settings={**part.settings, **{k: "/".join(items) for k, items in own.items()}})
            for part, own in zip(self._parts, chosen, strict=True)
        )
