"""A chain begins at the real deal, and must forget it: first it finds what can change, and then it wanders.

Whatever it cannot find a way to change is taken as known. So it tries each thing that you seem to have seen,
alone and with its neighbours, and believes any legal move of a rival's until it is well away.
"""

from cardsim.algorithms.advising import script as words
from cardsim.algorithms.advising.chains import (
    EVENTS,
    FIRST_EVENTS,
    FIRST_ROWS,
    HAS_SPARE,
    HIDDEN,
    ROWS,
    SECRETS,
    Chain,
    any_hidden,
    change_all,
    change_event,
    change_row,
    go_back,
    keep,
    list_hidden,
    replays,
    swap_moves,
    wander,
    will_draw,
)
from cardsim.algorithms.advising.script import NO_ROW, SECRET
from cardsim.compiler.primitives.rng import Ints
from cardsim.model import table, trace
from cardsim.model.trace import CARD, GROUP, KIND, ROLL

FRESH_DEALS = 50  # that are tried first. One that fits has nothing to forget
FEWEST_PROBES = 8  # changes that are tried, before a thing is taken as seen
MOST_PROBES = 150
PROBING = 40_000  # turns and events that may be played for that, where it allows more than the fewest
NEARBY = 10  # places, within which a thing is swapped
FEWEST_STEPS = 50  # to wander, and
STEPS_EACH = 12  # so many more for each thing that is hidden


def _fits(chain: Chain) -> bool:
    return replays(chain, trace.IMAGINED, True)


def _deals_afresh(chain: Chain) -> bool:
    for _ in range(FRESH_DEALS):
        go_back(chain)
        change_all(chain)
        if _fits(chain):
            keep(chain)
            return True
    return False


def _add_secret(chain: Chain, index: int) -> None:
    for each in chain.secrets[: chain.sizes[SECRETS]]:
        if each == index:
            return
    chain.secrets[chain.sizes[SECRETS]] = index
    chain.sizes[SECRETS] += 1


def _nearby(chain: Chain, place: int, size: int) -> int:
    return min(max(place + chain.chance.integers(2 * NEARBY + 1) - NEARBY, 0), size - 1)


def _run_length(chain: Chain) -> int:
    """Mostly one or two things are changed together, and now and then three."""
    return 1 + chain.chance.integers(5) // 2


# Rivals' moves


def _shift(old: Ints, new: Ints, size: int, at: int, by: int, is_kept: int) -> None:
    """Copy rows, with room made for more at one place, or with some left out there."""
    for place in range(at, min(size + by, len(new))):
        for column in range(old.shape[1]):
            new[place, column] = old[max(place - by, at), column]
        new[place, is_kept] = place - by >= at


def _fits_when_shifted(chain: Chain, end: int) -> bool:
    """A secret move may bring more turns or cards, or fewer. Try again with the later ones moved along."""
    head, rows, sizes = chain.script.head, chain.script.rows, chain.sizes
    missed = head[words.MISSED]
    if missed == NO_ROW or head[words.THEIRS] < end:
        return False
    turns = head[words.THEIRS] - rows[missed, words.ROWS_BEFORE]
    events = chain.state[table.TRACED] - rows[missed, words.EVENTS_BEFORE]
    if not (turns or events):
        return False
    rows[:end, words.IS_KEPT] = 1
    _shift(chain.rows, rows[: len(chain.rows)], sizes[ROWS], end, turns, words.IS_KEPT)
    _shift(
        chain.events, chain.trace, sizes[EVENTS], rows[end - 1, words.EVENTS_BEFORE], events, trace.IS_KEPT
    )
    sizes[ROWS], sizes[EVENTS] = sizes[ROWS] + turns, sizes[EVENTS] + events
    fits = _fits(chain)
    sizes[ROWS], sizes[EVENTS] = sizes[ROWS] - turns, sizes[EVENTS] - events
    for row in rows[missed : head[words.LAST] + 1 if fits else missed]:
        row[words.ROWS_BEFORE] += turns
        row[words.EVENTS_BEFORE] += events
    return fits


def _probe_rows(chain: Chain, first: int) -> None:
    """Make some moves afresh, or swap two. If that fits it is kept, and they are known to be secret."""
    end, rows = min(first + _run_length(chain), chain.sizes[ROWS]), chain.script.rows
    go_back(chain)
    if chain.chance.integers(6):
        for index in range(first, end):
            change_row(chain, index)
    else:
        swap_moves(chain, first, _nearby(chain, first, chain.sizes[ROWS]))
    if _fits(chain) or _fits_when_shifted(chain, end):
        for index in range(first, end):
            if rows[index, words.MOVE] != chain.rows[index, words.MOVE]:
                _add_secret(chain, index)
        keep(chain)


# Cards and rolls


def _seems_seen(chain: Chain, event: int, last_group: int) -> bool:
    """A guess: it is a roll, your card, one of an earlier shuffle, or one that a move names."""
    row, head = chain.events[event], chain.script.head
    named = event - row[GROUP] if row[KIND] == trace.ITEM else row[trace.VALUE]
    for answer in chain.script.answers[: head[words.ANSWERS]]:
        if answer[words.MOVE] == named:
            return True
    is_old = row[KIND] == CARD and row[GROUP] != last_group
    return bool(is_old or row[KIND] == ROLL or row[trace.SEAT] == head[words.YOU])


def _probe_events(chain: Chain, first: int) -> bool:
    """Change some events. If that fits, they are hidden. It says whether the first is."""
    end, draws = min(first + _run_length(chain), chain.sizes[EVENTS]), will_draw(chain)
    go_back(chain)
    for event in range(first, end):
        other = any_hidden(chain) if chain.sizes[HIDDEN] else event
        if other == event or chain.events[other, GROUP] != chain.events[event, GROUP]:
            other = _nearby(chain, event, chain.sizes[EVENTS])
        seat = chain.events[event, trace.SEAT]
        # Any two cards of one hand can change places, seen or not, so that would show nothing.
        is_in_one_hand = seat != table.NOBODY and seat == chain.events[other, trace.SEAT]
        change_event(chain, event, event if is_in_one_hand else other, draws)
    if not _fits(chain):
        return False
    for event in range(first, end):
        if chain.trace[event, trace.VALUE] != chain.events[event, trace.VALUE]:
            chain.events[event, trace.IS_HIDDEN] = 1
    list_hidden(chain)
    return bool(chain.trace[first, trace.VALUE] != chain.events[first, trace.VALUE])


def _find_hidden(chain: Chain, probes: int) -> None:
    sizes, last_group = chain.sizes, 0
    for row in chain.events[: sizes[EVENTS]]:
        if row[KIND] == CARD:
            last_group, sizes[HAS_SPARE] = row[GROUP], row[trace.OUT_OF] > 1
    for event in range(sizes[EVENTS]):
        is_seen = chain.is_pinned[event] or _seems_seen(chain, event, last_group)
        chain.events[event, trace.IS_HIDDEN] = not is_seen
    list_hidden(chain)
    for event in range(sizes[EVENTS]):
        for _ in range(probes if not chain.is_pinned[event] and _seems_seen(chain, event, last_group) else 0):
            if _probe_events(chain, event):
                break


def warm_up(chain: Chain, strays: int, settling: int) -> None:
    """Forget the deal that was recorded, and come by degrees to believe that rivals stray once in so many."""
    sizes, head, index = chain.sizes, chain.script.head, 0
    sizes[HIDDEN:] = 0
    probes = min(max(PROBING // (sizes[EVENTS] + sizes[ROWS] + 1) ** 2, FEWEST_PROBES), MOST_PROBES)
    probes = FEWEST_PROBES if _deals_afresh(chain) else probes
    while index < sizes[ROWS]:
        for _ in range(probes):
            if index < sizes[ROWS] and chain.rows[index, words.HOW] == SECRET:
                _probe_rows(chain, index)
        index += 1
    _find_hidden(chain, probes)
    sizes[FIRST_EVENTS], sizes[FIRST_ROWS] = sizes[EVENTS], sizes[ROWS]
    steps = FEWEST_STEPS + STEPS_EACH * (sizes[HIDDEN] + sizes[SECRETS])
    wander(chain, steps)
    while head[words.STRAYS] < strays:
        head[words.STRAYS] = min(2 * head[words.STRAYS], strays)
        wander(chain, steps // 8)
    wander(chain, settling)
