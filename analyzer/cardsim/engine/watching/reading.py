"""From a table's log to arrays, with a row for each round."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.bits import highest
from cardsim.compiler.primitives.rng import Ints
from cardsim.model import log
from cardsim.model.cards import of_suit, only
from cardsim.model.measure import Measure, first_cells
from cardsim.model.table import NOBODY
from cardsim.model.tally import VALUE, WEIGHT

TRIAL, SEAT, NUMBER = range(3)  # the columns of `Rounds.facts`
ROUND, WHAT, WORD = range(3)  # of `Rounds.cards` and `Rounds.asks`
HAND, BANK, OTHER = range(3)  # whose a card is
ROW_BITS = 15
MOST_ROWS_NAMED = 4  # so many fit one word
SEVERAL = -1
LOGGED_IN = 2  # beside a cell's VALUE and WEIGHT: the trial
UNDEALT, FIRST_DEAL, LATER_DEAL = range(3)  # how far a round has come


class Rounds(NamedTuple):
    """What some rounds came to. A trial has one for each seat played, and more if it is a sitting."""

    facts: Ints
    amounts: Ints  # [round, the Result or a measure, VALUE or WEIGHT]
    rows: Ints  # [round, measure]: each row of a breakdown that it was in, plus 1, in `ROW_BITS`; or SEVERAL
    cards: Ints  # the round, whose it is, and the card: for the cards of each round's first deal
    asks: Ints  # the round, the decision, and the place in `entries` of the move
    entries: Ints


class _Cells(NamedTuple):
    column: Ints  # [cell]: its place in `amounts`, or NOBODY if it is a row of a breakdown
    breakdown: Ints  # its place in `rows`
    row: Ints
    before: Ints  # [cell, VALUE or WEIGHT or LOGGED_IN]: as it was last logged


def _read_cell(rounds: Rounds, cells: _Cells, at: int, place: int, trial: int) -> None:
    cell, value, weight = rounds.entries[at], rounds.entries[at + 1], rounds.entries[at + 2]
    before = cells.before[cell]
    if before[LOGGED_IN] != trial:  # a cell starts afresh in each trial
        before[VALUE] = before[WEIGHT] = 0
    more, heavier = value - before[VALUE], weight - before[WEIGHT]
    before[VALUE], before[WEIGHT], before[LOGGED_IN] = value, weight, trial
    column = cells.column[cell]
    if column != NOBODY:
        rounds.amounts[place, column, VALUE], rounds.amounts[place, column, WEIGHT] = more, heavier
    elif heavier:
        named = rounds.rows[place, cells.breakdown[cell]]
        is_full = named == SEVERAL or named >> ROW_BITS * (MOST_ROWS_NAMED - 1) > 0
        rounds.rows[place, cells.breakdown[cell]] = (
            SEVERAL if is_full else named << ROW_BITS | cells.row[cell] + 1
        )


def _list(items: Ints, length: int, place: int, what: int, word: int) -> int:
    if length < len(items):
        items[length, ROUND], items[length, WHAT], items[length, WORD] = place, what, word
    return length + 1


def _list_cards(rounds: Rounds, length: int, place: int, at: int, you: int) -> int:
    """Those of the seat under study, of the bank, and of nobody."""
    kind, seat, cards = rounds.entries[at], rounds.entries[at + 1], rounds.entries[at + 2]
    whose = HAND if seat == you else BANK if seat == log.THE_BANK else OTHER
    if seat >= 0 and seat != you:
        return length
    if kind == log.DEALT:
        return _list(rounds.cards, length, place, whose, cards)
    for suit in range(3, -1, -1):
        left = of_suit(cards, suit)
        while left:
            length = _list(rounds.cards, length, place, whose, highest(left))
            left ^= only(highest(left))
    return length


def _after(entries: Ints, at: int) -> int:
    return int(at + 3 + (entries[at + 2] if entries[at] == log.ASKED else 0))


@kernel
def _find_rounds(entries: Ints, start: int, facts: Ints) -> int:
    """Count the rounds, and fill in as many of their facts as there is room for."""
    at, rounds = start, 0
    while at < len(entries):
        if entries[at] == log.ROUND_ENDS:
            own, last = facts[rounds], facts[max(rounds - 1, 0)]
            is_next = rounds > 0 and last[TRIAL] == entries[at + 1] and last[SEAT] == entries[at + 2]
            own[TRIAL], own[SEAT] = entries[at + 1], entries[at + 2]
            own[NUMBER] = last[NUMBER] + 1 if is_next else 0
            rounds += 1
        at = _after(entries, at)
    return rounds


@kernel
def _read(rounds: Rounds, cells: _Cells, start: int, lengths: Ints) -> None:
    entries, at, place = rounds.entries, start, 0
    cards, asks, stage = 0, 0, UNDEALT
    while at < len(entries):
        kind = entries[at]
        if kind >= 0:
            _read_cell(rounds, cells, at, place, rounds.facts[place, TRIAL])
        elif kind == log.ROUND_ENDS:
            place, stage = place + 1, UNDEALT
        elif kind == log.ASKED:
            asks = _list(rounds.asks, asks, place, entries[at + 1], at + 3)
        elif kind == log.SHUFFLED and stage == FIRST_DEAL:
            stage = LATER_DEAL
        elif kind in (log.DEALT, log.DEALT_SET) and stage != LATER_DEAL:
            cards, stage = _list_cards(rounds, cards, place, at, rounds.facts[place, SEAT]), FIRST_DEAL
        at = _after(entries, at)
    lengths[0], lengths[1] = cards, asks


class Reader:
    """Reads the logs of one set of measures."""

    def __init__(self, measures: Sequence[Measure]) -> None:
        self.figures = [each for each in measures if not each.rows]
        self.breakdowns = [each for each in measures if each.rows]
        self.start = log.WANTED + first_cells(measures)[-1]
        places = [(0, 0, 0)] + [
            (NOBODY, self.breakdowns.index(each), row) if each.rows else (1 + self.figures.index(each), 0, 0)
            for each in measures
            for row in range(len(each.rows) or 1)
        ]
        self._places = np.array(places, np.int64).T.copy()

    def header(self, in_full: bool) -> Ints:
        """The start of a log. Only one `in_full` has the cards and the breakdowns."""
        return np.array([self.start, in_full, *((self._places[0] != NOBODY) | in_full)], np.int64)

    def read(self, entries: Ints) -> Rounds:
        """The rounds of a log that had room for them all."""
        in_full, entries = entries[log.WANTS_CARDS], entries[: entries[log.END]]
        facts = np.empty((len(entries) // 6, NUMBER + 1), np.int64)  # no round logs under two entries
        facts = facts[: _find_rounds(entries, self.start, facts)]
        amounts = np.zeros((len(facts), 1 + len(self.figures), 2), np.int64)
        rows = np.zeros((len(facts), len(self.breakdowns) if in_full else 0), np.int64)
        lengths = np.full(2, len(entries) // 3 if in_full else 0)
        while True:
            cards, asks = (np.empty((length, 3), np.int64) for length in lengths)
            rounds = Rounds(facts, amounts, rows, cards, asks, entries)
            rows[:] = 0
            _read(rounds, _Cells(*self._places, np.full((self._places.shape[1], 3), -1)), self.start, lengths)  # type: ignore[call-arg]
            if lengths[0] <= len(cards):
                return rounds._replace(cards=cards[: lengths[0]], asks=asks[: lengths[1]])
