"""Words from a log as Arrow columns that people can read."""

from collections.abc import Callable, Sequence
from enum import Enum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cardsim.compiler.primitives.rng import Ints
from cardsim.compiler.views import Shape
from cardsim.inputs.values import spell
from cardsim.model.cards import Card, Cards, card_name, suit_of

_AS_SORTED = np.array(sorted(range(64), key=lambda card: (-suit_of(card), -card)))
_CARD_NAMES = [card_name(card) for card in range(64)]


def categories(codes: Ints, name: Callable[[int], str | None], usual: Sequence[str] = ()) -> pa.Array:
    """A categorical column. The `usual` names come first, whether or not they turn up."""
    distinct, places = np.unique(codes, return_inverse=True)
    names = list(map(name, distinct.tolist()))
    order = {each: place for place, each in enumerate(dict.fromkeys([*usual, *filter(None, names)]))}
    indices = np.array([order[each] if each else -1 for each in names], np.int32)[places]
    return pa.DictionaryArray.from_arrays(pa.array(indices, mask=indices < 0), pa.array(order, pa.string()))


def joined(items: pa.Array, lengths: Ints) -> pa.Array:
    """Runs of items as text, with spaces between them."""
    ends = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(ends, items.cast(pa.string())), " ")


def sets_of_cards(sets: Ints) -> pa.Array:
    """As a player would sort them."""
    distinct, places = np.unique(sets, return_inverse=True)
    held = np.unpackbits(distinct.astype("<i8").view(np.uint8).reshape(-1, 8), axis=1, bitorder="little")
    cards = _AS_SORTED[np.nonzero(held[:, _AS_SORTED])[1]]
    return joined(pa.array(_CARD_NAMES).take(cards), held.sum(axis=1, dtype=np.int64)).take(places)


def of_kind(words: Ints, shape: Shape) -> pa.Array:
    """A field of a view that is one number."""
    kind = shape.kind
    if kind is Cards:
        return sets_of_cards(words)
    if kind is Card:
        return categories(words, lambda card: card_name(card) if Card(card).exists else None)
    if issubclass(kind, Enum):
        names = {each.value: spell(each) for each in kind}
        return categories(words, lambda value: names.get(value, str(value)), list(names.values()))
    return pa.array(words.view(np.float64) if kind is float else words != 0 if kind is bool else words)


def texts_at(entries: Ints, starts: Ints) -> pa.Array:
    """A field that is text: in the log, its length and then its letters."""
    letters = (entries[start + 1 : start + 1 + entries[start]].tolist() for start in starts.tolist())
    return pa.array(["".join(map(chr, each)) for each in letters], pa.string())


def lists_at(entries: Ints, starts: Ints, shape: Shape) -> pa.Array:
    """A field that is a list: in the log, its length and then its items."""
    lengths = entries[starts]
    places = np.repeat(starts + 1 - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    return joined(of_kind(entries[places], shape.items[0] if shape.items else Shape(int)), lengths)
