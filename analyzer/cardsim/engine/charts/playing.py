"""A chart as a strategy. A view that it does not list is left to the game's default."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.decorators import unchecked
from cardsim.compiler.primitives.rng import Floats, Ints, Rng
from cardsim.engine.charts.outline import ANY, Outline, Policy, Spot, recall_after, spot_key
from cardsim.engine.playing.odometer import odometer_at
from cardsim.model.strategy import DEFER, ODOMETER, RECALL, SEAT, Strategy

# The first words of a table. After them come an index by the keys' top bits, the keys in order, where each
# one's choices start, the choices, and their chances.
SHIFT, KEYS_AT, STARTS_AT, CHOICES_AT, CHANCES_AT, KINDS, INDEX_AT = range(7)
KEY_BITS = 62
# The kinds of line, as bits of `KINDS`. A lower one is the more particular, and is looked for first.
BY_SEAT_AND_RECALL, BY_RECALL, BY_SEAT, BY_VIEW = range(4)
ABSENT = -1


class Lines(NamedTuple):
    """A chart of any size, as arrays."""

    keys: Ints  # [line]: its `spot_key`
    counts: Ints  # [line]: how many choices it has
    choices: Ints
    chances: Floats
    kinds: int


def table_of(lines: Lines) -> Floats:
    """What a chart's strategy is given. Most of it is whole numbers, which travel as the bits of floats."""
    order = np.argsort(lines.keys)
    keys, counts = lines.keys[order], lines.counts[order]
    starts = np.concatenate([[0], np.cumsum(counts)])
    old_starts = np.cumsum(lines.counts) - lines.counts
    places = np.repeat(old_starts[order] - starts[:-1], counts) + np.arange(starts[-1])
    shift = KEY_BITS - len(keys).bit_length()
    index = np.searchsorted(keys >> shift, np.arange((1 << KEY_BITS - shift) + 1))
    parts = [index, keys, starts, lines.choices[places], lines.chances[places].view(np.int64)]
    ends = INDEX_AT + np.cumsum([len(each) for each in parts[:-1]])
    return np.concatenate([[shift], ends, [lines.kinds], *parts], dtype=np.int64).view(np.float64)


@unchecked
def _line_of(words: Ints, key: int) -> int:
    top = INDEX_AT + (key >> words[SHIFT])
    for line in range(words[top], words[top + 1]):
        if words[words[KEYS_AT] + line] == key:
            return line
    return ABSENT


@unchecked
def _find(words: Ints, seat: int, recall: int, view: int) -> int:
    """The most particular line that applies."""
    for kind in range(BY_VIEW + 1):
        if words[KINDS] >> kind & 1:
            for_seat = seat if kind in (BY_SEAT_AND_RECALL, BY_SEAT) else ANY
            line = _line_of(words, spot_key(for_seat, recall if kind < BY_SEAT else ANY, view))
            if line != ABSENT:
                return line
    return ABSENT


def _pick(chances: Floats, rng: Rng, odometer: int) -> int:
    """One of several choices. When every deal is being gone through, each is taken in turn."""
    if odometer:
        wheels = odometer_at(odometer)
        place = wheels.branch(len(chances))
        wheels.weigh(chances[place], 1.0)
        return place
    draw, level = rng.random(), 0.0
    for place in range(len(chances) - 1):
        level += chances[place]
        if draw < level:
            return place
    return len(chances) - 1


def _choose(table: Floats, view: int, rng: Rng, seat_state: Ints) -> int:
    words = table.view(np.int64)
    line, choice = _find(words, seat_state[SEAT], seat_state[RECALL], view), DEFER
    if line != ABSENT:
        start, stop = words[words[STARTS_AT] + line], words[words[STARTS_AT] + line + 1]
        if stop - start > 1:
            start += _pick(
                table[words[CHANCES_AT] + start : words[CHANCES_AT] + stop], rng, seat_state[ODOMETER]
            )
        choice = words[words[CHOICES_AT] + start]
    seat_state[RECALL] = recall_after(seat_state[RECALL], view, choice)
    return int(choice)


@cache
def player_of(outline: Outline, is_plain: bool = False) -> Callable[..., int]:
    """The function that plays a table. A plain one has one choice for each view, and so needs no state."""
    seen, key, move = outline.seen, outline.key, outline.move

    def plain_chart(view: Any, table: Floats) -> int:
        """Plays a chart."""
        words = table.view(np.int64)
        line = _find(words, ANY, ANY, key(seen(view)))
        return DEFER if line == ABSENT else int(move(view, int(words[words[CHOICES_AT] + line])))

    def chart(view: Any, rng: Rng, table: Floats, seat_state: Ints) -> int:
        """Plays a chart."""
        choice = _choose(table, key(seen(view)), rng, seat_state)
        return DEFER if choice == DEFER else int(move(view, choice))

    function = plain_chart if is_plain else chart
    function.__annotations__["view"] = outline.decision.view
    return function


def _key(outline: Outline, spot: Spot) -> int:
    recall = ANY if spot.earlier is None else 0
    for turn in spot.earlier or ():
        recall = recall_after(recall, turn.outline.key_of(turn.words), turn.choice)
    return spot_key(spot.seat, recall, outline.key_of(spot.words))


def _kind(spot: Spot) -> int:
    return (BY_SEAT if spot.earlier is None else BY_SEAT_AND_RECALL) + (spot.seat == ANY)


def strategies_of(policy: Policy, name: str) -> list[Strategy]:
    """The strategies that play a chart, one for each of its decisions."""
    recalls = any(spot.earlier is not None for spots in policy.values() for spot in spots)

    def strategy(outline: Outline) -> Strategy:
        mixes, kinds = policy[outline].values(), set(map(_kind, policy[outline]))
        lines = Lines(
            np.array([_key(outline, spot) for spot in policy[outline]], np.int64),
            np.array([len(mix) for mix in mixes], np.int64),
            np.array([choice for mix in mixes for choice in mix], np.int64),
            np.array([chance for mix in mixes for chance in mix.values()], np.float64),
            sum(1 << kind for kind in kinds),
        )
        table, is_plain = table_of(lines), kinds == {BY_VIEW} and lines.counts.max() == 1 and not recalls
        return Strategy(player_of(outline, bool(is_plain)), name, prepare=lambda rules: table, defers=True)

    return list(map(strategy, policy))
