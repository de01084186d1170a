"""Deals that fit a script, by Metropolis's method.

A chain stands at one deal that fits. It changes some hidden cards, rolls or moves, and keeps the change if
the script still runs. In time each deal is as likely as the cards, and the rivals' strategies, make it.
"""

from typing import NamedTuple

from cardsim.algorithms.advising import script as words
from cardsim.algorithms.advising.script import FITTED, FOLLOWING, NO_ROW, PLAIN, SECRET, Script, new_word
from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.pointers import call_frame
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.model import table, trace
from cardsim.model.trace import CARD, GROUP, IS_KEPT, KIND, ROLL

# The entries of `Chain.sizes`.
(
    EVENTS,  # in the deal at which the chain stands
    ROWS,  # of the rivals', in that deal
    FIRST_EVENTS,  # the same two, in the deal that it began with
    FIRST_ROWS,
    HIDDEN,  # how many of `Chain.hidden` there are, and
    SECRETS,  # of `Chain.secrets`
    HAS_SPARE,  # whether some cards have not been dealt
    SIZES,
) = range(8)


class Chain(NamedTuple):
    """A game's loop over one trial, with the arrays that it reads and writes."""

    code: int
    frame: int
    script: Script
    trace: Ints
    state: Ints
    cells: Ints
    sums: Ints
    events: Ints  # the trace at which the chain stands, and
    rows: Ints  # the rivals' rows
    is_pinned: Ints  # by event: whether a question has fixed it
    hidden: Ints  # the events that are worth changing. Any other is tried only now and then
    secrets: Ints  # the same, for rows
    sizes: Ints
    chance: Rng


def replays(chain: Chain, tracing: int, stops: bool) -> bool:
    """Play the trial, and say whether it fits."""
    head, state = chain.script.head, chain.state
    head[words.STAGE], head[words.STOPS], head[words.GIVEN] = FOLLOWING, stops, chain.sizes[ROWS]
    head[words.YOURS] = head[words.THEIRS] = head[words.HEARD] = 0
    head[words.MISSED] = NO_ROW
    head[words.LUCK], state[table.LUCK] = new_word(chain.chance), new_word(chain.chance)
    state[table.TRACING], state[table.GIVEN_EVENTS] = tracing, chain.sizes[EVENTS]
    state[table.TRACED] = state[table.SQUARES] = 0
    state[table.SEEN :] = 0
    has_failed = call_frame(chain.code, chain.frame)
    return bool(head[words.STAGE] == FITTED and (stops or not has_failed))


def copy_rows(source: Ints, target: Ints, rows: int) -> None:
    for row in range(rows):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


def go_back(chain: Chain) -> None:
    """Undo any change that has not been kept."""
    copy_rows(chain.events, chain.trace, chain.sizes[EVENTS])
    copy_rows(chain.rows, chain.script.rows, chain.sizes[ROWS])


def list_hidden(chain: Chain) -> None:
    """Find the places of the events that are worth changing."""
    chain.sizes[HIDDEN] = 0
    for event in range(chain.sizes[EVENTS]):
        if chain.events[event, trace.IS_HIDDEN]:
            chain.hidden[chain.sizes[HIDDEN]] = event
            chain.sizes[HIDDEN] += 1


def keep(chain: Chain) -> None:
    """Stand at the deal that has just been played."""
    chain.sizes[EVENTS], chain.sizes[ROWS] = chain.state[table.TRACED], chain.script.head[words.THEIRS]
    copy_rows(chain.trace, chain.events, chain.sizes[EVENTS])
    copy_rows(chain.script.rows, chain.rows, chain.sizes[ROWS])
    chain.events[: chain.sizes[EVENTS], IS_KEPT] = 1
    chain.rows[: chain.sizes[ROWS], words.IS_KEPT] = 1
    list_hidden(chain)


# Changes


def _swap(chain: Chain, one: int, other: int) -> None:
    """Two cards change places, in any set of cards that a rival has chosen too."""
    first, second = chain.trace[one], chain.trace[other]
    if first[GROUP] != second[GROUP] or chain.is_pinned[one] or chain.is_pinned[other]:
        return
    card, another = first[trace.VALUE], second[trace.VALUE]
    first[trace.VALUE], second[trace.VALUE] = another, card
    first[trace.IS_HIDDEN], second[trace.IS_HIDDEN] = second[trace.IS_HIDDEN], first[trace.IS_HIDDEN]
    for row in chain.script.rows[: chain.sizes[ROWS] if first[KIND] == CARD else 0]:
        if row[words.IS_SET] and (row[words.MOVE] >> card ^ row[words.MOVE] >> another) & 1:
            row[words.MOVE] ^= 1 << card ^ 1 << another


def change_event(chain: Chain, event: int, other: int, draws: bool) -> None:
    if chain.trace[event, KIND] == ROLL or (draws and not chain.is_pinned[event]):
        chain.trace[event, IS_KEPT] = 0
    elif max(event, other) < chain.sizes[EVENTS]:
        _swap(chain, event, other)


def change_row(chain: Chain, index: int) -> None:
    """A rival tosses its coins again, and makes a secret move afresh."""
    row = chain.script.rows[index]
    row[words.KEY], row[words.IS_KEPT] = new_word(chain.chance), row[words.HOW] != SECRET


def any_hidden(chain: Chain) -> int:
    return int(chain.hidden[chain.chance.integers(chain.sizes[HIDDEN])])


def will_draw(chain: Chain) -> bool:
    """Whether to draw other cards from the pack, or to swap those that were dealt."""
    return bool(chain.sizes[HAS_SPARE] and chain.chance.integers(3))


def swap_moves(chain: Chain, one: int, other: int) -> None:
    """A rival makes two of its secret moves in the other order."""
    first, second = chain.script.rows[one], chain.script.rows[other]
    is_alike = first[words.WHO] == second[words.WHO] and first[words.DECISION] == second[words.DECISION]
    if is_alike and first[words.HOW] == SECRET and second[words.HOW] == SECRET:
        first[words.MOVE], second[words.MOVE] = second[words.MOVE], first[words.MOVE]


def change_all(chain: Chain) -> None:
    """If the deal that this gives fits, it owes nothing to the last."""
    for event in range(chain.sizes[EVENTS]):
        change_event(chain, event, event, True)
    for index in range(chain.sizes[ROWS]):
        change_row(chain, index)


def _change_anything(chain: Chain) -> None:
    """One thing or all, seen or not."""
    chance, events, rows = chain.chance, chain.sizes[FIRST_EVENTS], chain.sizes[FIRST_ROWS]
    place = chance.integers(events + rows)
    if chance.integers(2):
        change_all(chain)
    elif place < events:
        change_event(chain, place, chance.integers(events), will_draw(chain))
    elif rows:
        change_row(chain, place - events)


def change_hidden(chain: Chain) -> None:
    """One event, which is likeliest to fit; or a few; or all of one seat's; or all."""
    if not chain.sizes[HIDDEN]:
        return
    hidden, eighth, draws = chain.hidden[: chain.sizes[HIDDEN]], chain.chance.integers(8), will_draw(chain)
    if eighth < 3 or eighth == 7 or (eighth < 6 and not chain.sizes[HAS_SPARE]):
        for _ in range(1 if eighth < 5 else 2 + chain.chance.integers(3)):
            change_event(chain, any_hidden(chain), any_hidden(chain), draws)
    elif eighth < 6:
        seat = chain.trace[any_hidden(chain), trace.SEAT]
        for event in hidden:
            if chain.trace[event, trace.SEAT] == seat:
                change_event(chain, event, any_hidden(chain), draws)
    else:
        for place in range(len(hidden)):
            change_event(chain, hidden[place], hidden[chain.chance.integers(place + 1)], draws)


def _change(chain: Chain) -> None:
    chance, secrets = chain.chance, chain.secrets[: chain.sizes[SECRETS]]
    if not chance.integers(8):
        _change_anything(chain)
        return
    if not len(secrets) or chance.integers(4):
        change_hidden(chain)
    if len(secrets) and chance.integers(2):
        for index in secrets:
            change_row(chain, index)
    elif len(secrets) and chance.integers(2):
        change_row(chain, secrets[chance.integers(len(secrets))])
    elif len(secrets) > 1 and chance.integers(2):
        swap_moves(chain, secrets[chance.integers(len(secrets))], secrets[chance.integers(len(secrets))])
    elif chain.sizes[FIRST_ROWS] and chance.integers(2):
        chain.script.rows[chance.integers(chain.sizes[FIRST_ROWS]), words.KEY] = new_word(chance)


def _likelihood(head: Ints, row: Ints) -> float:
    """Of a rival's move."""
    strays = 1.0 if head[words.AT_RANDOM] >> row[words.DECISION] & 1 else 1 / head[words.STRAYS]
    return float((1 - strays) * row[words.AGREES] + strays / row[words.WAYS])


def _odds(chain: Chain) -> float:
    """Of the deal that has just been played, against the chain's own. What was drawn afresh cancels out."""
    odds, head = 1.0, chain.script.head
    for event in range(chain.state[table.TRACED]):
        new, old = chain.trace[event], chain.events[event]
        if new[IS_KEPT] and new[trace.WAYS] * old[trace.OUT_OF] != old[trace.WAYS] * new[trace.OUT_OF]:
            odds *= new[trace.WAYS] * old[trace.OUT_OF] / (old[trace.WAYS] * new[trace.OUT_OF])
    for index in range(head[words.THEIRS]):
        row = chain.script.rows[index]
        if row[words.IS_KEPT] and row[words.HOW] != PLAIN:
            odds *= _likelihood(head, row) / _likelihood(head, chain.rows[index])
    return odds


def wander(chain: Chain, steps: int) -> None:
    """Try so many changes."""
    for _ in range(steps):
        go_back(chain)
        _change(chain)
        if replays(chain, trace.IMAGINED, True) and chain.chance.random() < _odds(chain):
            keep(chain)


def record(chain: Chain, key: int, given: int) -> bool:
    """Follow the script's answers, with the first so many of the chain's events, or else the trial's own."""
    head = chain.script.head
    chain.chance.state[0], chain.sizes[EVENTS], chain.sizes[ROWS] = key, given, 0
    head[words.IS_RECORDING], head[words.LAST], head[words.STRAYS] = 1, NO_ROW, 1
    go_back(chain)
    fits = replays(chain, trace.IMAGINED if given else trace.AS_DEALT, True)
    head[words.IS_RECORDING] = 0
    keep(chain)
    return fits


def play_out(chain: Chain, move: int, luck: int) -> bool:
    """Make a move in the chain's deal, and play on. That leaves its cells in `sums`."""
    chain.script.head[words.YOUR_MOVE], chain.script.head[words.NEW_CHANCE] = move, luck
    chain.state[table.TOUCHED] = 0
    chain.cells[:] = 0
    chain.sums[:] = 0
    go_back(chain)
    return replays(chain, trace.IMAGINED, False)


def _made(chain: Chain) -> int:
    """How far the last run came: by its answers, and one more if it then reached your turn."""
    head = chain.script.head
    return int(
        min(head[words.YOURS] + head[words.THEIRS], head[words.ANSWERS]) + (head[words.STAGE] == FITTED)
    )


@kernel
def climb(chain: Chain, key: int, given: int, goal: int, steps: int) -> int:
    """Change the events until so many of the script's answers are legal, and say how many were."""
    record(chain, key, given)
    chain.sizes[EVENTS], chain.sizes[ROWS] = max(given, chain.sizes[EVENTS]), 0
    best, chain.script.head[words.IS_RECORDING] = _made(chain), 1
    chain.sizes[HIDDEN:] = 0
    for event in range(chain.sizes[EVENTS]):
        chain.sizes[HAS_SPARE] = chain.events[event, trace.OUT_OF] > 1
        chain.events[event, trace.IS_HIDDEN] = not chain.is_pinned[event]
    list_hidden(chain)
    for _ in range(steps if chain.sizes[HIDDEN] else 0):
        if best >= goal:
            break
        go_back(chain)
        change_hidden(chain)
        chain.script.head[words.LAST] = NO_ROW
        replays(chain, trace.IMAGINED, True)
        if _made(chain) >= best:
            best, chain.sizes[EVENTS] = _made(chain), max(chain.sizes[EVENTS], chain.state[table.TRACED])
            copy_rows(chain.trace, chain.events, chain.sizes[EVENTS])
            chain.events[: chain.sizes[EVENTS], IS_KEPT] = 1
    return best
