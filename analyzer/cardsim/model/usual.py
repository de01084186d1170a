"""The measures that are kept for any game that does not declare its own Result."""

from cardsim.model.measure import Measure, seat_names
from cardsim.model.table import ROWS, WAGERED, Table, record_parts

HOUSE_EDGE = "house_edge"
USUAL = 5  # measures
PER_WAGER = Measure("edge_per_wager", "Loss per unit wagered", percent=True, unbounded=True)


def usual_measures(result: Measure, seats: int, banked: bool) -> list[Measure | None]:
    """In the order in which `record_usual` records them. `PER_WAGER` comes after these."""
    against_a_bank = [
        Measure(HOUSE_EDGE, "House edge", result.scale, percent=True, unbounded=True),
        *(
            Measure(name, title, percent=True)
            for name, title in (("win", "Win"), ("push", "Push"), ("loss", "Lose"))
        ),
    ]
    by_seat = result.by("by_seat", "Seat", seat_names(seats)) if seats > 1 else None
    return [*(each if banked else None for each in against_a_bank), by_seat]


def _record(table: Table, measure: int, row: int, parts: int) -> None:
    if table.measures[measure, ROWS]:
        record_parts(table, measure, row, parts, 1)


def record_usual(table: Table, first: int, result: int) -> None:
    """Record a seating's Result in those measures, which are numbered from `first`."""
    _record(table, first, 0, -result)
    _record(table, first + 1, 0, int(result > 0))
    _record(table, first + 2, 0, int(result == 0))
    _record(table, first + 3, 0, int(result < 0))
    _record(table, first + 4, table.you, result)
    if table.measures[first + USUAL, ROWS]:
        record_parts(table, first + USUAL, 0, -result, table.state[WAGERED])
