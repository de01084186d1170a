"""Deals that fit a script, by Metropolis's method, and each move played out on them.

A chain starts from one deal that fits, which may be the real one. It changes some hidden cards, rolls or
moves, and keeps the change if the script still runs. At first it believes any legal move of a rival's, so
that it soon forgets where it began. Then each deal comes to be as likely as the cards, and the rivals'
strategies, make it.
"""

from typing import NamedTuple

from cardsim.algorithms.advising import script as words
from cardsim.algorithms.advising.script import FITTED, FOLLOWING, NO_ROW, PLAIN, SECRET, Script, new_word
from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.pointers import call_frame
from cardsim.compiler.primitives.rng import Ints, Rng, word
from cardsim.model import table, trace
from cardsim.model.tally import VALUE, WEIGHT
from cardsim.model.trace import CARD, GROUP, IS_KEPT, KIND, ROLL

STEPS_APART = 8
PROBES = 6  # changes that are tried, before something that you seem to have seen is taken as seen
FEWEST_STEPS = 50  # to forget the first deal, and
STEPS_EACH = 12  # so many more for each thing that is hidden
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


def _run(chain: Chain, tracing: int, stops: bool) -> bool:
    """Play the trial, and say whether it fits."""
    head, state = chain.script.head, chain.state
    head[words.STAGE], head[words.STOPS], head[words.GIVEN] = FOLLOWING, stops, chain.sizes[ROWS]
    head[words.YOURS] = head[words.THEIRS] = head[words.HEARD] = 0
    head[words.LUCK], state[table.LUCK] = new_word(chain.chance), new_word(chain.chance)
    state[table.TRACING], state[table.GIVEN_EVENTS] = tracing, chain.sizes[EVENTS]
    state[table.TRACED] = state[table.SQUARES] = 0
    state[table.SEEN :] = 0
    has_failed = call_frame(chain.code, chain.frame)
    return bool(head[words.STAGE] == FITTED and (stops or not has_failed))


def _copy(source: Ints, target: Ints, rows: int) -> None:
    for row in range(rows):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


def _go_back(chain: Chain) -> None:
    """Undo any change that has not been kept."""
    _copy(chain.events, chain.trace, chain.sizes[EVENTS])
    _copy(chain.rows, chain.script.rows, chain.sizes[ROWS])


def _keep(chain: Chain) -> None:
    """Stand at the deal that has just been played."""
    chain.sizes[EVENTS], chain.sizes[ROWS] = chain.state[table.TRACED], chain.script.head[words.THEIRS]
    _copy(chain.trace, chain.events, chain.sizes[EVENTS])
    _copy(chain.script.rows, chain.rows, chain.sizes[ROWS])
    chain.events[: chain.sizes[EVENTS], IS_KEPT] = 1
    chain.rows[: chain.sizes[ROWS], words.IS_KEPT] = 1


# Changes


def _swap(chain: Chain, one: int, other: int) -> None:
    """Two cards change places, in any set of cards that a rival has chosen too."""
    first, second = chain.trace[one], chain.trace[other]
    if first[GROUP] != second[GROUP] or chain.is_pinned[one] or chain.is_pinned[other]:
        return
    card, another = first[trace.VALUE], second[trace.VALUE]
    first[trace.VALUE], second[trace.VALUE] = another, card
    for row in chain.script.rows[: chain.sizes[ROWS] if first[KIND] == CARD else 0]:
        if row[words.IS_SET] and (row[words.MOVE] >> card ^ row[words.MOVE] >> another) & 1:
            row[words.MOVE] ^= 1 << card ^ 1 << another


def _change_event(chain: Chain, event: int, other: int, draws: bool) -> None:
    if chain.trace[event, KIND] == ROLL or (draws and not chain.is_pinned[event]):
        chain.trace[event, IS_KEPT] = 0
    elif max(event, other) < chain.sizes[EVENTS]:
        _swap(chain, event, other)


def _change_row(chain: Chain, index: int) -> None:
    """A rival tosses its coins again, and makes a secret move afresh."""
    row = chain.script.rows[index]
    row[words.KEY], row[words.IS_KEPT] = new_word(chain.chance), row[words.HOW] != SECRET


def _any_hidden(chain: Chain) -> int:
    return int(chain.hidden[chain.chance.integers(chain.sizes[HIDDEN])])


def _draws(chain: Chain) -> bool:
    """Whether to draw other cards from the pack, or to swap those that were dealt."""
    return bool(chain.sizes[HAS_SPARE] and chain.chance.integers(3))


def _change_anything(chain: Chain) -> None:
    """One thing or all, seen or not. With all, a deal that fits owes nothing to the last."""
    chance, events, rows = chain.chance, chain.sizes[FIRST_EVENTS], chain.sizes[FIRST_ROWS]
    place = chance.integers(events + rows)
    if chance.integers(2):
        for event in range(chain.sizes[EVENTS]):
            _change_event(chain, event, event, True)
        for index in range(chain.sizes[ROWS]):
            _change_row(chain, index)
    elif place < events:
        _change_event(chain, place, chance.integers(events), _draws(chain))
    elif rows:
        _change_row(chain, place - events)


def _change_hidden(chain: Chain) -> None:
    """One event, which is likeliest to fit; or a few; or all of one seat's; or all."""
    if not chain.sizes[HIDDEN]:
        return
    hidden, eighth, draws = chain.hidden[: chain.sizes[HIDDEN]], chain.chance.integers(8), _draws(chain)
    if eighth < 3 or eighth == 7 or (eighth < 6 and not chain.sizes[HAS_SPARE]):
        for _ in range(1 if eighth < 5 else 2 + chain.chance.integers(3)):
            _change_event(chain, _any_hidden(chain), _any_hidden(chain), draws)
    elif eighth < 6:
        seat = chain.trace[_any_hidden(chain), trace.SEAT]
        for event in hidden:
            if chain.trace[event, trace.SEAT] == seat:
                _change_event(chain, event, _any_hidden(chain), draws)
    else:
        for place in range(len(hidden)):
            _change_event(chain, hidden[place], hidden[chain.chance.integers(place + 1)], draws)


def _change(chain: Chain) -> None:
    chance, secrets = chain.chance, chain.secrets[: chain.sizes[SECRETS]]
    if not chance.integers(8):
        _change_anything(chain)
        return
    if not len(secrets) or chance.integers(4):
        _change_hidden(chain)
    if len(secrets) and chance.integers(2):
        for index in secrets:
            _change_row(chain, index)
    elif len(secrets) and chance.integers(2):
        _change_row(chain, secrets[chance.integers(len(secrets))])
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
        _go_back(chain)
        _change(chain)
        if _run(chain, trace.IMAGINED, True) and chain.chance.random() < _odds(chain):
            _keep(chain)


# What is worth changing


def _seems_seen(chain: Chain, event: int, last_group: int) -> bool:
    """A guess: it is a roll, your card, one of an earlier shuffle, or one that a move names."""
    row, head = chain.events[event], chain.script.head
    named = event - row[GROUP] if row[KIND] == trace.ITEM else row[trace.VALUE]
    for answer in chain.script.answers[: head[words.ANSWERS]]:
        if answer[words.MOVE] == named:
            return True
    is_old = row[KIND] == CARD and row[GROUP] != last_group
    return bool(is_old or row[KIND] == ROLL or row[trace.SEAT] == head[words.YOU])


def _can_change_event(chain: Chain, event: int) -> bool:
    for _ in range(PROBES):
        _go_back(chain)
        other = _any_hidden(chain) if chain.sizes[HIDDEN] else event
        if other == event or chain.events[other, GROUP] != chain.events[event, GROUP]:
            other = min(max(event + chain.chance.integers(21) - 10, 0), chain.sizes[EVENTS] - 1)
        _change_event(chain, event, other, _draws(chain))
        if (
            _run(chain, trace.IMAGINED, True)
            and chain.trace[event, trace.VALUE] != chain.events[event, trace.VALUE]
        ):
            return True
    return False


def _can_change_row(chain: Chain, index: int) -> bool:
    for _ in range(PROBES if chain.rows[index, words.HOW] == SECRET else 0):
        _go_back(chain)
        _change_row(chain, index)
        if (
            _run(chain, trace.IMAGINED, True)
            and chain.script.rows[index, words.MOVE] != chain.rows[index, words.MOVE]
        ):
            return True
    return False


def _add(places: Ints, sizes: Ints, size: int, place: int) -> None:
    places[sizes[size]] = place
    sizes[size] += 1


def _find_hidden(chain: Chain) -> None:
    sizes, last_group = chain.sizes, 0
    sizes[FIRST_EVENTS], sizes[FIRST_ROWS], sizes[HIDDEN:] = sizes[EVENTS], sizes[ROWS], 0
    for row in chain.events[: sizes[EVENTS]]:
        if row[KIND] == CARD:
            last_group, sizes[HAS_SPARE] = row[GROUP], row[trace.OUT_OF] > 1
    for is_doubted in False, True:
        for event in range(sizes[EVENTS]):
            is_due = not chain.is_pinned[event] and _seems_seen(chain, event, last_group) == is_doubted
            if is_due and (not is_doubted or _can_change_event(chain, event)):
                _add(chain.hidden, sizes, HIDDEN, event)
    for index in range(sizes[ROWS]):
        if _can_change_row(chain, index):
            _add(chain.secrets, sizes, SECRETS, index)


def record(chain: Chain, key: int, given: int) -> bool:
    """Follow the script's answers, with the first so many of the chain's events, or else the trial's own."""
    head = chain.script.head
    chain.chance.state[0], chain.sizes[EVENTS], chain.sizes[ROWS] = key, given, 0
    head[words.IS_RECORDING], head[words.LAST], head[words.STRAYS] = 1, NO_ROW, 1
    _go_back(chain)
    fits = _run(chain, trace.IMAGINED if given else trace.AS_DEALT, True)
    head[words.IS_RECORDING] = 0
    _keep(chain)
    return fits


def warm_up(chain: Chain, strays: int, settling: int) -> None:
    """Forget the deal that was recorded, and come by degrees to believe that rivals stray once in so many."""
    _find_hidden(chain)
    steps, head = FEWEST_STEPS + STEPS_EACH * (chain.sizes[HIDDEN] + chain.sizes[SECRETS]), chain.script.head
    wander(chain, steps)
    while head[words.STRAYS] < strays:
        head[words.STRAYS] = min(2 * head[words.STRAYS], strays)
        wander(chain, steps // 8)
    wander(chain, settling)


def play_out(chain: Chain, move: int, luck: int) -> bool:
    """Make a move in the chain's deal, and play on. That leaves its cells in `sums`."""
    chain.script.head[words.YOUR_MOVE], chain.script.head[words.NEW_CHANCE] = move, luck
    chain.state[table.TOUCHED] = 0
    chain.cells[:] = 0
    chain.sums[:] = 0
    _go_back(chain)
    return _run(chain, trace.IMAGINED, False)


@kernel
def explore(
    chain: Chain, key: int, given: int, strays: int, settling: int, deals: int, moves: Ints, totals: Ints
) -> bool:
    """Add up [move, cell, VALUE or WEIGHT] over so many deals, and say whether all went well."""
    if not record(chain, key, given):
        return False
    warm_up(chain, strays, settling)
    for deal in range(deals):
        wander(chain, STEPS_APART)
        for index in range(len(moves)):
            if not play_out(chain, moves[index], word(~key, deal)):
                return False
            for cell in range(len(chain.sums)):
                totals[index, cell, VALUE] += chain.sums[cell, VALUE]
                totals[index, cell, WEIGHT] += chain.sums[cell, WEIGHT]
    return True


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
        if not chain.is_pinned[event]:
            _add(chain.hidden, chain.sizes, HIDDEN, event)
    for _ in range(steps if chain.sizes[HIDDEN] else 0):
        if best >= goal:
            break
        _go_back(chain)
        _change_hidden(chain)
        chain.script.head[words.LAST] = NO_ROW
        _run(chain, trace.IMAGINED, True)
        if _made(chain) >= best:
            best, chain.sizes[EVENTS] = _made(chain), max(chain.sizes[EVENTS], chain.state[table.TRACED])
            _copy(chain.trace, chain.events, chain.sizes[EVENTS])
            chain.events[: chain.sizes[EVENTS], IS_KEPT] = 1
    return best
