"""What chance has done in a deal, event by event. A table that keeps one can be made to do it all again.

Search and advice change a few events, play the deal again, and weigh the two traces against each other.
"""

from cardsim.compiler.primitives.rng import Ints

MOST_EVENTS = 4096
# The columns of a trace, which has a row for each event.
(
    KIND,
    VALUE,
    IS_KEPT,  # whether to give this value again, and not to draw another
    SEAT,  # that a card is dealt to, if any
    GROUP,  # values can change places only within one: a shuffle of the pack, or of a list
    WAYS,  # in so many of
    OUT_OF,  # so many equal chances, it would come
    IS_HIDDEN,  # whether it is worth changing. That goes with a card, when two change places
    COLUMNS,
) = range(9)
CARD, ROLL, ITEM = range(3)  # the kinds. An item's value is its place before its list was shuffled
# What a table does with its trace.
(
    OFF,
    AS_DEALT,  # it writes down what its own chance does
    IMAGINED,  # it gives the events that are kept, and draws the others with other luck
) = range(3)
FREE = -(1 << 62)  # in place of a value


def kept_value(trace: Ints, event: int, given: int, kind: int) -> int:
    """The value that an event must have, or FREE. Only the first so many are `given`."""
    is_kept = event < given and trace[event, IS_KEPT] and trace[event, KIND] == kind
    trace[event, KIND], trace[event, IS_KEPT] = kind, is_kept
    if event >= given:
        trace[event, IS_HIDDEN] = 1
    return int(trace[event, VALUE]) if is_kept else FREE


def note(trace: Ints, event: int, value: int, seat: int, group: int, ways: int, out_of: int) -> None:
    """Write down how an event has turned out."""
    row = trace[event]
    row[VALUE], row[SEAT], row[GROUP], row[WAYS], row[OUT_OF] = value, seat, group, ways, out_of
