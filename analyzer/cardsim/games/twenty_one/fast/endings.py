"""Fold the graphs of several scenarios into the vector kernel's look-up tables.

Two runs of cards share an ending only if they end alike in every scenario. So one count of endings holds
every scenario's results and how they pair, and a sweep costs little more than one of its rows.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.twenty_one.fast.lanes import SECONDS, Codes, Endings, Lanes, count_lanes
from cardsim.games.twenty_one.round.graph import MOVE, PAIRED, STAKED, STANDING, Graph, banker_graph
from cardsim.games.twenty_one.round.hands import pair_classes
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.standings import STANDINGS
from cardsim.games.twenty_one.views import STICK

_VALUES = slice(1, 11)
_STAKES = 1024  # more than any first stake, and than any stake in first stakes


class Entry(NamedTuple):
    """A scenario that the vector kernel can play."""

    rules: TwentyOneRules
    play: Graph
    stakes: Ints


class Ends(NamedTuple):
    """[scenario, ending]: how a hand ends."""

    first_stake: Ints
    stake: Ints
    standing: Ints


class Folded(NamedTuple):
    """What counts how rounds end, and what its codes mean. A finished one is `punter's × bankers + banker's`.

    `play(seed, trials, counts, codes)` keeps the codes too, if they have room. It lists unfinished trials.
    """

    play: Callable[[int, range, Ints, Codes], Ints]
    punter: Ends
    banker: Ends
    codes: int  # how many there can be, finished or not

    @property
    def finished(self) -> int:
        """How many of the codes are of finished rounds. They come first."""
        return int(self.punter.standing.shape[1] * self.banker.standing.shape[1])


def classify(columns: Sequence[Ints]) -> tuple[Ints, Ints]:
    """Number the distinct rows of these columns. Give one row of each class, and each row's class."""
    classes = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        _, examples, classes = np.unique(classes * (column.max() + 1) + column, True, True)
    return examples, classes


def after_two(entry: Entry, shows: bool) -> Ints:
    """[banker's card, first, second]: the punter's node."""
    nodes, starts, _ = entry.play
    firsts = nodes[starts[_VALUES if shows else slice(1), 0], _VALUES]
    classes = pair_classes(entry.rules.hand)
    columns = np.tile(np.arange(1, SECONDS + 1), (10, 1))
    columns[:, -1] = np.where(classes[_VALUES], PAIRED, np.arange(1, 11))
    columns[9, 9] = PAIRED if classes[10] == classes[13] != 0 else 10
    seconds: Ints = nodes[firsts[..., None], columns]
    return seconds


def _after_three(entry: Entry, shows: bool) -> Ints:
    """[banker's card, first, second, third]: the punter's node and first stake, as one number."""
    thirds: Ints = entry.play.nodes[after_two(entry, shows), _VALUES]
    return thirds * _STAKES + entry.stakes[_VALUES, None, None]


def _bankers_after_three(graph: Graph) -> Ints:
    nodes, starts, _ = graph
    thirds: Ints = nodes[nodes[nodes[starts[0, 0], _VALUES], _VALUES], _VALUES]
    return thirds * _STAKES


def _fold(
    graphs: Sequence[Graph], threes: Sequence[Ints]
) -> tuple[Ends, Callable[[int, int], Endings], bool]:
    """The endings of one hand, a maker of its tables, and whether five cards may leave it unfinished."""
    examples, opening = classify([each.ravel() for each in threes])
    finished, ends = np.ones(100 * len(examples), bool), []
    for (nodes, _, _), three in zip(graphs, threes, strict=True):
        third, first_stake = np.divmod(three.ravel()[examples], _STAKES)
        fifth = nodes[nodes[third, _VALUES], _VALUES].ravel()
        finished &= nodes[fifth, MOVE] == STICK
        ends.append(
            (first_stake.repeat(100) * _STAKES + nodes[fifth, STAKED]) * STANDINGS + nodes[fifth, STANDING]
        )
    examples, endings = classify([end[finished] for end in ends])
    stakes, standing = np.divmod([end[finished][examples] for end in ends], STANDINGS)

    def tables(stride: int, unfinished: int) -> Endings:
        closing = np.full(len(finished), unfinished, np.uint32)
        closing[finished] = endings * stride
        return Endings((100 * opening).astype(np.uint32), closing)

    return Ends(*np.divmod(stakes, _STAKES), standing), tables, not finished.all()


def fold(entries: Sequence[Entry]) -> Folded:
    """The tables for scenarios with one number of packs."""
    shows = any(entry.rules.banker_shows for entry in entries)
    banks = [banker_graph(entry.rules) for entry in entries]
    punter, punters_tables, splits = _fold(
        [e.play for e in entries], [_after_three(e, shows) for e in entries]
    )
    banker, bankers_tables, runs_long = _fold(banks, [_bankers_after_three(graph) for graph in banks])
    bankers = banker.standing.shape[1]
    finished = punter.standing.shape[1] * bankers
    tables = punters_tables(bankers, finished), bankers_tables(1, finished)
    lanes = Lanes(
        entries[0].rules.packs, sum(entries[0].rules.shoe), shows, *tables, finished, np.zeros(0, np.uint8)
    )
    codes = 2 * finished + 1 if splits or runs_long else finished
    return Folded(partial(count_lanes, lanes), punter, banker, codes)
