"""Every view that has been met. Each has a *line*, and each of its choices has a *slot*."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim.algorithms.solving import trail
from cardsim.algorithms.solving.trail import HEAD, MOST_ASKS, POOL, UNLISTED, choice_at
from cardsim.compiler.decorators import unchecked
from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.rng import Ints

Array = TypeVar("Array", bound=NDArray[np.generic])

LINES, SLOTS, WORDS = range(3)  # the entries of `Book.counts`
# The columns of `Book.lines`.
(
    KEY,
    SEAT,
    DECISION,
    FIRST,  # its first slot
    COUNT,
    PARENT,  # the slot of the seat's last choice, where a seat remembers
    START,  # of its view, in `Book.words`
    SIZE,
) = range(8)
FOUND = 1  # beside the KEY, in an index


class Book(NamedTuple):
    """The first slots are one for each seat, and stand for its having made no choice yet."""

    counts: Ints
    finder: Ints  # a hash table from a line's key to its first slot
    lines: Ints
    choices: Ints  # by slot
    words: Ints


def new_book(seats: int) -> Book:
    """An empty one, with room for one deal."""
    arrays = (np.zeros(shape, np.int64) for shape in [(1, 2), (0, SIZE + 1), 0, 0])
    return with_room(Book(np.array([0, seats, 0], np.int64), *arrays))


@unchecked
def place_of(index: Ints, key: int) -> int:
    """Where a key is in a hash table, or would be. No key is 0."""
    place = key >> 1 & len(index) - 1
    while index[place, KEY] != key and index[place, KEY]:
        place = place + 1 & len(index) - 1
    return place


@unchecked
def first_slot(index: Ints, key: int) -> int:
    """That of the line with this key, or UNLISTED."""
    place = place_of(index, key)
    return int(index[place, FOUND]) if index[place, KEY] else UNLISTED


@unchecked
def listed(book: Book, pool: Ints, entry: int, key: int, parent: int) -> int:
    """The first slot of the line with this key. If it is new, it is made from a trail's entry."""
    place, counts = place_of(book.finder, key), book.counts
    if not book.finder[place, KEY]:
        book.finder[place, KEY], book.finder[place, FOUND] = key, counts[SLOTS]
        line = book.lines[counts[LINES]]
        line[KEY], line[SEAT], line[DECISION] = key, pool[entry + trail.SEAT], pool[entry + trail.DECISION]
        line[FIRST], line[COUNT], line[PARENT] = counts[SLOTS], pool[entry + trail.COUNT], parent
        line[START], line[SIZE] = counts[WORDS], pool[entry + trail.SIZE]
        for word in range(line[SIZE]):
            book.words[line[START] + word] = pool[entry + HEAD + word]
        for choice in range(line[COUNT]):
            book.choices[line[FIRST] + choice] = choice_at(pool, entry, choice)
        counts[LINES] += 1
        counts[SLOTS] += line[COUNT]
        counts[WORDS] += line[SIZE]
    return int(book.finder[place, FOUND])


@unchecked
def has_room(book: Book) -> bool:
    """Whether it can take all the turns of one more deal."""
    lines = book.counts[LINES] + MOST_ASKS
    if lines > len(book.lines) or 2 * lines > len(book.finder):
        return False
    return bool(
        book.counts[SLOTS] + POOL <= len(book.choices) and book.counts[WORDS] + POOL <= len(book.words)
    )


def grown(array: Array, size: int) -> Array:
    """The array, or a longer copy, with at least so many rows. Those that are never used take no memory."""
    if size <= len(array):
        return array
    longer = np.zeros((2 * size, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer  # type: ignore[return-value]


@kernel
def _copy_index(index: Ints, longer: Ints) -> None:
    for old in range(len(index)):
        if index[old, KEY]:
            place = place_of(longer, index[old, KEY])
            longer[place, KEY], longer[place, FOUND] = index[old, KEY], index[old, FOUND]


def grown_index(index: Ints, keys: int) -> Ints:
    """The hash table, or a longer copy, that so many keys would leave at least half empty."""
    if 2 * keys <= len(index):
        return index
    longer = np.zeros((1 << int(2 * keys).bit_length(), 2), np.int64)
    if len(index) > 1:
        _copy_index(index, longer)
    return longer


def with_room(book: Book) -> Book:
    """The same book, made longer if it has no room."""
    lines, slots, words = np.add(book.counts, [MOST_ASKS, POOL, POOL]).tolist()
    index = grown_index(book.finder, lines)
    return Book(
        book.counts, index, grown(book.lines, lines), grown(book.choices, slots), grown(book.words, words)
    )


def closed(book: Book) -> Book:
    """The same book without its index or its spare room, once nothing more will be looked up."""
    lines, slots, words = book.counts.tolist()
    return Book(
        book.counts, book.finder[:0].copy(), book.lines[:lines], book.choices[:slots], book.words[:words]
    )
