"""A script holds a game to the moves that were made, and says whether a deal fits what one player saw.

It is an array of words that listeners read: a header, and then a row for each move.
"""

from functools import cache
from typing import Any

from cardsim.compiler.primitives.pointers import call, ints_at
from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.playing.answers import adapter_of
from cardsim.engine.watching.listeners import ADDRESS, LENGTH, SEAT, WORDS, Listener, columns_of, word_of
from cardsim.model.decision import Decision
from cardsim.model.table import CODE, DATA, NOBODY

(
    AT,  # the next row; or FITTED or MISFITTED, and then the strategies play on
    YOU,
    SCRIPTED,  # the decisions whose every answer has a row, as a set
    IS_RECORDING,  # whether to write down each of your views, and not to check it
    STOPS,  # whether to end the trial as soon as the deal is known to fit, or not to
    REMEMBERS,  # whether strategies must be shown the scripted turns, for their memory
    SURPRISES,  # telling moves that were not the strategy's own
    ASKS,
    MOVE,  # what to answer at the position
    NEW_CHANCE,  # the table's chance from there on
    CHANCE_AT,  # its address
    STACKED_AT,  # the address of the table's STACKED_SHUFFLE
    SEEN_AT,  # and of its record of what you have seen, or 0 if a deal need not fit that
    ROWS,
) = range(14)
FITTED, MISFITTED = -1, -2
WHO, DECISION, HOW, ANSWER, KEY, ROW = range(6)
FORCED, TELLING, OF_CARDS, YOURS, NOW = range(5)  # the values of HOW


def _end(script: Ints, outcome: int) -> None:
    script[AT] = outcome
    if script[STOPS]:
        raise ValueError


def _fits(script: Ints, row: int, key: int) -> bool:
    """Whether your view, and the cards that you have seen, are as they were at this turn."""
    if script[SEEN_AT]:
        key ^= ints_at(script[SEEN_AT], (1,))[0]
    if script[IS_RECORDING]:
        script[row + KEY] = key
    return bool(script[row + KEY] == key)


def _leave_the_script(script: Ints) -> None:
    """What has yet to be dealt is left to fresh chance."""
    ints_at(script[CHANCE_AT], (1,))[0] = script[NEW_CHANCE]
    ints_at(script[STACKED_AT], (1,))[0] = NOBODY
    _end(script, FITTED)


def _key_of(decision: Decision) -> Any:
    """What gives one number for a view."""
    lines = ["def answer(view):", "key = 0"]
    for path, _, shape in columns_of(decision):
        loop, item = ("", path) if shape.is_number else (f"for item in {path}: ", "item")
        lines.append(f"{loop}key = key * 1_000_003 + {word_of(item, shape)}")
    return adapter_of("\n    ".join([*lines, "return key"]), {})


@cache
def follower(decision: Decision, kind_of: Any) -> Listener:
    """The listener that keeps one decision to the script."""
    number, legal, key_of = decision.number, decision.legal, _key_of(decision)

    def follow(view: Any, seat: int, data: int) -> int:
        own = ints_at(data, (WORDS,))
        script = ints_at(own[ADDRESS], (own[LENGTH],))
        script[ASKS] += 1
        row = script[AT]
        if row >= ROWS and script[row + WHO] == own[SEAT] and script[row + DECISION] == number:
            how = script[row + HOW]
            move = script[MOVE] if how == NOW else script[row + ANSWER]
            if legal(view, move) and (how < YOURS or _fits(script, row, key_of(view))):
                if how == TELLING or script[REMEMBERS]:
                    usual = call(own[CODE], view, seat, own[DATA])
                    script[SURPRISES] += how == TELLING and kind_of(view, usual) != kind_of(view, move)
                script[AT] += ROW
                if how == NOW:
                    _leave_the_script(script)
                return int(move)
            _end(script, MISFITTED)
        elif row >= ROWS and (own[SEAT] == script[YOU] or script[SCRIPTED] >> number & 1):
            _end(script, MISFITTED)
        return call(own[CODE], view, seat, own[DATA])

    return follow
