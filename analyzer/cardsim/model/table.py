"""What a game's kernel is given, and the four things it does with it: ask, score, record and tell."""

from contextvars import ContextVar
from string import Formatter
from typing import Any, NamedTuple

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.pointers import call
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.model.cards import SUIT_NAMES, card_name, card_names
from cardsim.model.tally import RESULT, VALUE, WEIGHT

CODE, DATA = range(2)  # the addresses kept for each answer
LISTED = 2  # beside a cell's VALUE and WEIGHT: whether it is in `Table.touched`
TOUCHED, SQUARES, TRIAL = range(3)  # the entries of `Table.counters`


class Table(NamedTuple):
    """One seating of one trial. Seat 0 is on the dealer's left."""

    deal: Rng  # starts afresh, and alike, for every seating and scenario of a trial
    hero: int  # the seat of the strategy under study
    answers: Ints  # [seat, decision, CODE or DATA]
    states: Ints  # the address of each seat's own chance and memory
    first_cells: Ints
    cells: Ints  # [cell, VALUE or WEIGHT or LISTED], for this trial
    touched: Ints  # the cells that this trial has recorded in
    counters: Ints


def ask(table: Table, seat: int, decision: int, view: Any) -> int:
    """The answer of the player in a seat. It is legal: an illegal one stops the run."""
    answers = table.answers
    return call(answers[seat, decision, CODE], view, table.states[seat], answers[seat, decision, DATA])


def score(table: Table, result: int) -> None:
    """The Result of a round, deal or game for the strategy under study, in whole `1 / scale`s."""
    table.cells[RESULT, VALUE] += result
    table.cells[RESULT, WEIGHT] += 1
    table.counters[SQUARES] += result * result


def record_weighted(table: Table, measure: int, row: int, value: int, weight: int) -> None:
    """Add to both sides of a ratio, such as profit per unit staked."""
    cell = table.first_cells[measure] + row
    table.touched[table.counters[TOUCHED]] = cell
    table.counters[TOUCHED] += 1 - table.cells[cell, LISTED]
    table.cells[cell, LISTED] = 1
    table.cells[cell, VALUE] += value
    table.cells[cell, WEIGHT] += weight


def record(table: Table, measure: int, row: int, value: int) -> None:
    """One observation of a measure, which is named by its place in `Game.measures`."""
    record_weighted(table, measure, row, value, 1)


class Story(Formatter):
    """The lines told about one trial."""

    def __init__(self, ours: int) -> None:
        self.ours = ours
        self.lines: list[str] = []

    def format_field(self, value: Any, format_spec: str) -> Any:
        if format_spec in ("seat", "Seat"):
            return f"{format_spec} {value + 1}" + (" (you)" if self.ours >> value & 1 else "")
        if format_spec == "suit":
            return SUIT_NAMES[value]
        naming = {"card": card_name, "cards": card_names}.get(format_spec)
        return naming(int(value)) if naming else super().format_field(value, format_spec)


class StoryEndedError(Exception):
    """A narrator has told all of a trial that is worth telling."""


STORY: ContextVar[Story | None] = ContextVar("story", default=None)


@narrator
def tell(template: str, *values: Any) -> None:
    """A line for `--show`. Formats include {:seat}, {:Seat}, {:card}, {:cards} and {:suit}."""
    if story := STORY.get():
        story.lines.append(story.format(template, *values))
