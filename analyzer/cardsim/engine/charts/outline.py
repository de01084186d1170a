"""A decision as a chart sees it: its view as a row of whole numbers, and a short list of choices."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Ints, mix, step
from cardsim.compiler.primitives.values import key_of
from cardsim.compiler.views import Shape, as_python, leaves, shape_of
from cardsim.engine.playing.answers import adapter_of
from cardsim.errors import CardsimError
from cardsim.model.decision import Coarse, Decision

ANY = -1  # as a seat, or as a digest of earlier turns

Words = tuple[int, ...]  # a view's fields in order. A list or a text is its length, and then its items


def stir(key: int, word: int) -> int:
    """A key with one more word in it. It is quick, and `spot_key` scrambles it properly at the end."""
    key = step(word, key)
    return key ^ key >> 32


def spot_key(seat: int, recall: int, view: int) -> int:
    """One number, never 0, for a seat's view after its earlier turns. Two share one about once in 1e18."""
    return mix(stir(stir(view, recall), seat)) & (1 << 62) - 1 | 1


def recall_after(recall: int, view: int, choice: int) -> int:
    """The digest of a seat's turns, with one more. It starts at 0."""
    return mix(stir(stir(view, recall), choice))


def rough_bits(number: float) -> int:
    """A fraction as a word, to the seven digits that a spreadsheet is sure to keep."""
    return key_of(np.float64(np.float32(number)))


def _put(out: Ints, size: int, word: int) -> int:
    if size < len(out):
        out[size] = word
    return size + 1


def _for_each_word(fields: Sequence[tuple[str, str, Shape]], statement: str) -> Iterator[str]:
    """Lines of source that put each word of a view into a statement."""
    for path, _, shape in fields:
        item = shape.items[0] if shape.items else shape
        word = "ord({})" if shape.kind is str else "rough_bits({})" if item.kind is float else "whole({})"
        if shape.is_number:
            yield statement.format(word.format(path))
        else:
            yield statement.format(f"len({path})")
            yield f"for item in {path}: " + statement.format(word.format("item"))


def key_maker(fields: Sequence[tuple[str, str, Shape]], start: int) -> Callable[[Any], int]:
    """What gives one number for these fields of a view."""
    lines = [
        "def answer(view):",
        f"key = {start}",
        *_for_each_word(fields, "key = stir(key, {})"),
        "return key",
    ]
    return adapter_of("\n    ".join(lines), {"stir": stir, "rough_bits": rough_bits})  # type: ignore[no-any-return]


def _same(view: Any) -> Any:
    return view


def _itself(view: Any, choice: int) -> int:
    return choice


def _assembled(shape: Shape, values: Iterator[Any]) -> Any:
    if not issubclass(shape.kind, tuple):
        return next(values)
    items = [_assembled(item, values) for item in shape.items]
    return tuple(items) if shape.kind is tuple else shape.kind(*items)


def _value(shape: Shape, words: Iterator[int]) -> Any:
    if shape.kind is float:
        return np.int64(next(words)).view(np.float64).item()
    if shape.is_number:
        return next(words)
    size = next(words)
    if shape.kind is str:
        return "".join(map(chr, islice(words, size)))
    return tuple(_value(shape.items[0] if shape.items else Shape(int), words) for _ in range(size))


def _words(value: Any) -> Iterator[int]:
    if isinstance(value, str | tuple):
        yield len(value)
        for item in value:
            yield from [ord(item)] if isinstance(value, str) else _words(item)
    else:
        yield rough_bits(value) if isinstance(value, float) else int(value)


@dataclass(frozen=True, eq=False)
class Outline:
    """A *choice* is a move, or a place among a coarse view's choices."""

    decision: Decision
    coarse: Coarse | None

    @cached_property
    def fields(self) -> list[tuple[str, str, Shape]]:
        """Each one's expression, name and shape."""
        return list(leaves(shape_of(self.coarse.view if self.coarse else self.decision.view)))

    @property
    def names(self) -> list[str]:
        """Of the fields."""
        return [name for _, name, _ in self.fields]

    @property
    def seen(self) -> Callable[[Any], Any]:
        """What makes the chart's view from the decision's."""
        return self.coarse.of if self.coarse else _same

    @cached_property
    def key(self) -> Callable[[Any], int]:
        """What gives one number for the chart's view."""
        return key_maker(self.fields, self.decision.number + 1)

    @cached_property
    def write(self) -> Callable[[Any, Ints], int]:
        """What writes the words of the chart's view, as far as there is room, and counts them all."""
        body = _for_each_word(self.fields, "size = put(out, size, {})")
        lines = ["def answer(view, out):", "size = 0", *body, "return size"]
        return adapter_of("\n    ".join(lines), {"put": _put, "rough_bits": rough_bits})  # type: ignore[no-any-return]

    @cached_property
    def choices(self) -> Callable[[Any], Sequence[int]]:
        """What lists the choices at the decision's view."""
        count = len(self.coarse.choices) if self.coarse else 0

        def places(view: Any) -> Sequence[int]:
            return range(count)

        return (not self.coarse and self.decision.moves) or places

    @property
    def move(self) -> Callable[[Any, int], int]:
        """What gives the move for a choice."""
        return self.coarse.move if self.coarse else _itself

    def key_of(self, words: Words) -> int:
        """As `key` does for the view that has these words."""
        key = self.decision.number + 1
        for word in words:
            key = stir(key, word)
        return key

    def values(self, words: Words) -> list[Any]:
        """Each field, as a plain number, a tuple or a text."""
        unread = iter(words)
        return [_value(shape, unread) for *_, shape in self.fields]

    def view(self, words: Words) -> Any:
        """The chart's view that has these words."""
        shape = shape_of(self.coarse.view if self.coarse else self.decision.view)
        pairs = zip(self.values(words), self.fields, strict=True)
        values = (
            np.array(value, np.int64) if each.kind is np.ndarray else value for value, (*_, each) in pairs
        )
        return as_python(_assembled(shape, values), shape)


def words_of(values: Sequence[Any]) -> Words:
    """The reverse of `Outline.values`."""
    return tuple(word for value in values for word in _words(value))


@cache
def outline(decision: Decision) -> Outline:
    """How to chart a decision: on its coarse view, if it has one."""
    if not (decision.coarse or decision.moves):
        raise CardsimError(f"'{decision.name}' does not list its moves")
    return Outline(decision, decision.coarse)


@cache
def finest(decision: Decision) -> Outline:
    """The outline that an equilibrium goes by."""
    finer = decision.coarse and decision.coarse.finer
    return Outline(decision, finer) if finer else outline(decision)


@cache
def in_full(decision: Decision) -> Outline:
    """The outline of the decision's own view, even if it has a coarse one."""
    return Outline(decision, None)


class Turn(NamedTuple):
    """A view that a seat has had, and what it chose."""

    outline: Outline
    words: Words
    choice: int


class Spot(NamedTuple):
    """Where a line of a chart applies."""

    words: Words
    seat: int = ANY
    earlier: tuple[Turn, ...] | None = None  # None if that makes no difference


Mix = Mapping[int, float]  # the chance of each choice that is ever made
Policy = Mapping[Outline, Mapping[Spot, Mix]]
