"""A script holds a game to the moves that were made, and says whether a deal fits what one player knows.

That player, *you*, must meet the same views, and be shown the same cards. A rival's move is as hidden as a
card, unless the game or the question says that it is public: it may change, so long as you could not tell.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.decorators import unchecked
from cardsim.compiler.primitives.pointers import call, ints_at
from cardsim.compiler.primitives.rng import Ints, Rng, word
from cardsim.engine.charts.outline import in_full, key_maker, recall_after
from cardsim.engine.watching import listeners
from cardsim.model import strategy, table, trace
from cardsim.model.cards import Cards
from cardsim.model.decision import MOST_DECISIONS, Decision
from cardsim.model.table import CODE, DATA, MOST_ANSWERED, NOBODY

# The entries of `Script.head`. These say what is wanted:
(
    YOU,  # a seat, or NOBODY while that is not yet known
    ANSWERS,  # how many have been made
    IS_RECORDING,  # whether to follow `Script.answers` and write the rows, or else to follow the rows
    STOPS,  # whether to end the trial as soon as the deal is known to fit
    STRAYS,  # a rival chooses at random, and not by its strategy, once in so many
    YOUR_MOVE,  # to make at the last turn
    NEW_CHANCE,  # for the table and every seat, from there on
    LUCK,  # for the moves that are drawn
    GIVEN,  # how many rows the rivals have
    # These describe the table:
    REMEMBERS,  # whether strategies must be shown every turn, for their memory
    AT_RANDOM,  # the decisions that every seat makes so, as a set
    IS_DIGESTED,  # whether the cards that you are shown must fit too
    SEATS,
    STATE_AT,
    CHANCE_AT,
    SEAT_STATES_AT,
    SEAT_WORDS,
    # And these are found:
    STAGE,
    ASKS,
    YOURS,  # rows so far
    THEIRS,
    LAST,  # your row for the last turn
    PUBLIC,  # how many of the rivals' rows are, and
    HEARD,  # how many of those have come
    MISSED,  # your row at which the deal did not fit, or NO_ROW
    USUAL,  # your own strategy's move at the last turn
    HOWS,  # from here on, for each decision: how its answers are known, unless one says otherwise
) = range(27)
HEAD = HOWS + MOST_DECISIONS
FOLLOWING, FITTED = range(2)  # the stages
AS_DECISION, SECRET, PLAIN, TELLING = range(4)  # how a move is known. Nothing is read into a plain one
# The columns of `Script.rows`. `Script.answers` has the first two.
(
    MOVE,
    HOW,
    WHO,
    DECISION,
    IS_KEPT,  # whether to make this move again, and not to draw another
    IS_SET,  # of cards
    KEY,  # in your rows, of your view; in a rival's, the state of its rng
    AGREES,  # whether its strategy makes such a move
    WAYS,  # how many legal moves it had
    EVENTS_BEFORE,
    ROWS_BEFORE,  # in your rows: how many the rivals had had
    COLUMNS,
) = range(12)
NO_ROW = -1


class Script(NamedTuple):
    """Its arrays are one block, which listeners reach by the address of `head`."""

    head: Ints
    answers: Ints  # everybody's, in order
    rows: Ints  # the rivals' turns, and then from MOST_ANSWERED on your own


def new_script() -> Script:
    """One for each thread."""
    block = np.zeros(HEAD + 2 * MOST_ANSWERED * (1 + COLUMNS), np.int64)
    answers, rows = np.split(block[HEAD:], [2 * MOST_ANSWERED])
    return Script(block[:HEAD], answers.reshape(-1, 2), rows.reshape(-1, COLUMNS))


def _script_at(address: int) -> Script:
    rows = ints_at(address + 8 * (HEAD + 2 * MOST_ANSWERED), (2 * MOST_ANSWERED, COLUMNS))
    return Script(ints_at(address, (HEAD,)), ints_at(address + 8 * HEAD, (MOST_ANSWERED, 2)), rows)


def new_word(chance: Rng) -> int:
    """A state for another stream of chance."""
    return chance.integers(1 << 30) << 30 | chance.integers(1 << 30)


@unchecked
def _record_row(script: Script, index: int, who: int, number: int) -> bool:
    head, row = script.head, script.rows[index]
    taken = head[YOURS] + head[THEIRS]
    row[MOVE], row[HOW] = script.answers[taken, MOVE], script.answers[taken, HOW] or head[HOWS + number]
    row[WHO], row[DECISION], row[IS_KEPT], row[KEY] = who, number, 1, new_word(Rng(head[LUCK:]))
    if taken == head[ANSWERS]:
        head[LAST] = index
    return bool(taken < head[ANSWERS] or head[YOU] == who or head[YOU] == NOBODY)


@unchecked
def _next_row(script: Script, who: int, number: int) -> int:
    """The row for this turn, or NO_ROW if it cannot have come. A secret turn may be one that had not."""
    head = script.head
    is_yours = who == head[YOU]
    index = MOST_ANSWERED + head[YOURS] if is_yours else head[THEIRS]
    if head[YOURS] + head[THEIRS] >= MOST_ANSWERED:
        return NO_ROW
    row = script.rows[index]
    if head[IS_RECORDING]:
        if not _record_row(script, index, who, number):
            return NO_ROW
    elif row[WHO] != who or row[DECISION] != number or not (is_yours or index < head[GIVEN]):
        if is_yours or head[HOWS + number] != SECRET:
            return NO_ROW
        row[WHO], row[DECISION], row[HOW] = who, number, SECRET
        row[IS_KEPT], row[KEY] = 0, new_word(Rng(head[LUCK:]))
    if head[IS_RECORDING] or not is_yours:
        row[EVENTS_BEFORE], row[ROWS_BEFORE] = (
            ints_at(head[STATE_AT], (table.SEEN,))[table.TRACED],
            head[THEIRS],
        )
    head[YOURS if is_yours else THEIRS] += 1
    head[HEARD] += not is_yours and row[HOW] != SECRET
    return int(index)


@unchecked
def _fits(script: Script, index: int, key: int) -> bool:
    """Whether your view, and the cards that you have seen, are as they were at this turn."""
    head = script.head
    if head[IS_DIGESTED]:
        key ^= ints_at(head[STATE_AT], (table.SEEN + head[SEATS],))[table.SEEN + head[YOU]]
    if head[IS_RECORDING]:
        script.rows[index, KEY], head[PUBLIC] = key, head[HEARD]
    head[MISSED] = NO_ROW if script.rows[index, KEY] == key else index
    return bool(head[MISSED] == NO_ROW and (index != head[LAST] or head[PUBLIC] == head[HEARD]))


@unchecked
def _leave(head: Ints) -> None:
    """All that is still to come is left to fresh chance."""
    ints_at(head[CHANCE_AT], (1,))[0] = head[NEW_CHANCE]
    ints_at(head[STATE_AT], (table.SEEN,))[table.TRACING] = trace.OFF
    states = ints_at(head[SEAT_STATES_AT], (head[SEATS], head[SEAT_WORDS]))
    for seat in range(len(states)):
        states[seat, strategy.CHANCE] = word(~head[NEW_CHANCE], seat)
    head[STAGE] = FITTED


def _same(view: Any, move: int) -> int:
    return move


def _one(view: Any) -> int:
    return 1


def _counter(moves: Any) -> Any:
    return lambda view: len(moves(view))


@cache
def follower(decision: Decision, kind_of: Any = None) -> listeners.Listener:
    """The listener that keeps one decision to the script. Moves of one kind say the same of a hand."""
    number, legal, draw, is_set = decision.number, decision.legal, decision.draw, decision.answer is Cards
    key_of, chart_key = key_maker(listeners.columns_of(decision), 0), in_full(decision).key
    ways_of = _counter(decision.moves) if decision.moves and not kind_of else _one
    kind = kind_of or _same

    def follow(view: Any, seat: int, data: int) -> int:
        own = ints_at(data, (listeners.WORDS,))
        script = _script_at(own[listeners.ADDRESS])
        head, state = script.head, ints_at(seat, (strategy.MEMORY,))
        head[ASKS] += 1
        if head[STAGE] != FOLLOWING:
            return call(own[CODE], view, seat, own[DATA])
        index = _next_row(script, own[listeners.SEAT], number)
        if index == NO_ROW or (index >= MOST_ANSWERED and not _fits(script, index, key_of(view))):
            raise ValueError
        row, is_last, recall = script.rows[index], index == head[LAST], state[strategy.RECALL]
        is_weighed, is_random = index < MOST_ANSWERED and row[HOW] != PLAIN, head[AT_RANDOM] >> number & 1
        usual = move = head[YOUR_MOVE] if is_last else row[MOVE]
        if head[REMEMBERS] or (is_weighed and not is_random) or (is_last and head[IS_RECORDING]):
            state[strategy.CHANCE] = head[LUCK] if is_last else row[KEY]
            usual = call(own[CODE], view, seat, own[DATA])
        if is_last and head[STOPS]:
            head[STAGE], head[USUAL] = FITTED, usual
            raise ValueError
        if not row[IS_KEPT]:
            luck = Rng(head[LUCK:])
            move = int(draw(view, luck)) if is_random or not luck.integers(head[STRAYS]) else usual
        if not legal(view, move):
            head[THEIRS if index < MOST_ANSWERED else YOURS] -= 1
            raise ValueError
        if is_weighed:
            row[AGREES], row[WAYS] = kind(view, usual) == kind(view, move), ways_of(view)
        if head[REMEMBERS]:  # a chart must recall the move that was made, and not its own
            state[strategy.RECALL] = recall_after(recall, chart_key(view), move)
        if is_last:
            _leave(head)
        else:
            row[MOVE], row[IS_SET] = move, is_set
        return int(move)

    return follow
