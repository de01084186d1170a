"""What each choice would have gained, in sampled deals. The book is only read, so threads may share it.

A deal is played with every choice drawn by its chance. Then it is played again with each of the learner's
choices changed, from the last back, on the same cards and with the same luck in the others' choices. This is
external sampling (Lanctot and others, 2009), with a limit on how many choices may be changed together.
"""

import math
from functools import cache, lru_cache
from typing import Any

from cardsim.algorithms.solving.book import first_slot
from cardsim.algorithms.solving.trail import (
    ASKS,
    CHANGES,
    CHOSEN,
    COUNT,
    DRAWN,
    END,
    ENTRY,
    FIRST,
    SEAT,
    UNLISTED,
    VIEW,
    Trail,
    move_at,
    noter,
    trail_at,
)
from cardsim.compiler.decorators import unchecked
from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.pointers import call, floats_at, ints_at
from cardsim.compiler.primitives.rng import HALF_WORD, Floats, Ints, word
from cardsim.engine.charts.outline import ANY, Outline, spot_key
from cardsim.engine.playing.driver import Seating, Workspace, forget_trial, start_trial
from cardsim.engine.watching import listeners
from cardsim.model.table import CODE, DATA, asked_so_far

# The columns of a table that has a row for each of the book's slots.
(
    CHANCE,  # with which the choice is made now
    REGRET,  # the sum of its gains
    SQUARES,  # and of their squares
    TOTAL,  # the sum of its chances, over the times that its view was met
    VISITS,  # in a line's first slot: how many gains it has had
    MET,  # and how often it has come with no choice changed
    FIGURES,
) = range(7)
# The entries of `Trail.state`, after ASKS. The caller sets these:
(
    INDEX_AT,
    INDEX_SIZE,
    FIGURES_AT,
    SLOTS,
    IS_BY_SEAT,  # whether each seat has lines of its own
    IS_SELF_PLAY,  # whether every seat follows the book, and takes its turn to learn
    MOST_CHANGES,
    HOPELESS,  # so many standard errors behind
    LEARNER,  # a seat, or ANY
    NEXT_TRIAL,
    STOP,  # the trial to stop before
    WEIGHT,  # of this batch
    # And these are kept as it goes:
    KEPT,  # so many rows are as they were in the last play
    CHANGED,  # how many of those are being tried
    IS_FULL,
    SALT,
    GAINS_END,
    NEWS_END,
    WORK,  # done so far, in decisions
    PLAYS,
) = range(1, 21)
SETTING_UP = 8  # what a play costs before its first decision, in decisions
SELDOM = 16  # in self-play, a hopeless choice is tried in only one deal of so many
STRAYING = 0.002  # how often a rival chooses at random, so that there is an answer to every move


@unchecked
def key_of(state: Ints, pool: Ints, entry: int) -> int:
    """That of an entry's line."""
    return spot_key(pool[entry + SEAT] if state[IS_BY_SEAT] else ANY, ANY, pool[entry + VIEW])


@unchecked
def _is_learners(trail: Trail, turn: int) -> bool:
    learner = trail.state[LEARNER]
    return bool(learner == ANY or learner == trail.pool[trail.rows[turn, ENTRY] + SEAT])


@unchecked
def _draw(trail: Trail, turn: int) -> None:
    state, row, figures = (
        trail.state,
        trail.rows[turn],
        floats_at(trail.state[FIGURES_AT], (trail.state[SLOTS], FIGURES)),
    )
    index, count = ints_at(state[INDEX_AT], (state[INDEX_SIZE], 2)), trail.pool[row[ENTRY] + COUNT]
    row[FIRST] = first = first_slot(index, key_of(state, trail.pool, row[ENTRY]))
    luck = word(state[SALT], turn)
    draw, chosen = (luck & HALF_WORD) / (HALF_WORD + 1), 0
    strays = (luck >> 32 & HALF_WORD) < STRAYING * HALF_WORD and not _is_learners(trail, turn)
    if first == UNLISTED or strays:
        chosen = int(draw * count)
    else:
        while chosen < count - 1 and draw >= figures[first + chosen, CHANCE]:
            draw -= figures[first + chosen, CHANCE]
            chosen += 1
    row[CHOSEN], row[DRAWN], row[CHANGES] = chosen, chosen, state[CHANGED]


@cache
def sampler(chart: Outline) -> listeners.Listener:
    """The listener that draws each choice. What the trail has no room for is left to the seat's strategy."""
    note = noter(chart)

    def sample(view: Any, seat: int, data: int) -> int:
        own = ints_at(data, (listeners.WORDS,))
        trail = trail_at(own[listeners.ADDRESS])
        turn = trail.state[ASKS]
        if turn >= trail.state[KEPT]:
            if trail.state[IS_FULL] or not note(trail, turn, own[listeners.SEAT], view):
                trail.state[IS_FULL] = 1
                return call(own[CODE], view, seat, own[DATA])
            _draw(trail, turn)
        trail.state[ASKS] += 1
        return move_at(trail.pool, trail.rows[turn, ENTRY], trail.rows[turn, CHOSEN])

    return sample


@unchecked
def _tell(state: Ints, gains: Floats, number: float) -> None:
    """Add to the gains. They are counted even when there is no room, so that the caller knows."""
    if state[GAINS_END] < len(gains):
        gains[state[GAINS_END]] = number
    state[GAINS_END] += 1


@unchecked
def _tries_all(state: Ints) -> bool:
    return not (state[IS_SELF_PLAY] and state[SALT] % SELDOM)


@unchecked
def _tell_views(trail: Trail, gains: Floats, news: Ints) -> None:
    """Pass on the entries that the book lacks, and the rivals' turns.

    Only deals that try every choice count towards the rivals' average play. The others meet a view more often
    just when it is played badly.
    """
    state = trail.state
    for turn in range(state[KEPT], state[ASKS]):
        row = trail.rows[turn]
        if row[FIRST] == UNLISTED:
            for place in range(row[ENTRY], row[END]):
                if state[NEWS_END] < len(news):
                    news[state[NEWS_END]] = trail.pool[place]
                state[NEWS_END] += 1
        elif _tries_all(state) and not _is_learners(trail, turn):
            _tell(state, gains, row[FIRST])
            _tell(state, gains, -trail.pool[row[ENTRY] + COUNT])
            if not row[CHANGES]:
                _tell(state, gains, row[FIRST])
                _tell(state, gains, 0)


@unchecked
def _is_tried(trail: Trail, turn: int) -> bool:
    row = trail.rows[turn]
    return _is_learners(trail, turn) and row[FIRST] != UNLISTED and row[CHANGES] < trail.state[MOST_CHANGES]


@unchecked
def _next_choice(trail: Trail, turn: int, worths: Floats, worth: float) -> int:
    """Note what the present choice is worth, and give the next to try, or UNLISTED. A choice that is not
    tried is left as nan."""
    row, figures = trail.rows[turn], floats_at(trail.state[FIGURES_AT], (trail.state[SLOTS], FIGURES))
    entry, count = row[ENTRY], trail.pool[row[ENTRY] + COUNT]
    for place in range(count):
        if move_at(trail.pool, entry, place) == move_at(trail.pool, entry, row[CHOSEN]):
            worths[entry + place] = worth
        elif row[CHOSEN] == row[DRAWN]:
            worths[entry + place] = math.nan
    for place in range(count):
        slot = figures[row[FIRST] + place]
        is_hopeless = not slot[CHANCE] and slot[REGRET] < -trail.state[HOPELESS] * math.sqrt(slot[SQUARES])
        if math.isnan(worths[entry + place]) and (_tries_all(trail.state) or not is_hopeless):
            return place
    return UNLISTED


@unchecked
def _tell_gains(trail: Trail, turn: int, worths: Floats, gains: Floats) -> float:
    """Pass on a turn's first slot, its count and its choices' gains, and say what the turn is worth."""
    row, figures, worth = (
        trail.rows[turn],
        floats_at(trail.state[FIGURES_AT], (trail.state[SLOTS], FIGURES)),
        0.0,
    )
    own = worths[row[ENTRY] : row[ENTRY] + trail.pool[row[ENTRY] + COUNT]]
    for place in range(len(own)):
        worth += 0.0 if math.isnan(own[place]) else figures[row[FIRST] + place, CHANCE] * own[place]
    _tell(trail.state, gains, row[FIRST])
    _tell(trail.state, gains, len(own))
    for each in own:
        _tell(trail.state, gains, 0.0 if math.isnan(each) else each - worth)
    return worth


@unchecked
def _change_one(trail: Trail, worths: Floats, gains: Floats, worth: float) -> bool:
    """Go back to the last of the learner's turns that has a choice left to try, if any has."""
    for turn in range(trail.state[ASKS] - 1, -1, -1):
        if _is_tried(trail, turn):
            choice = _next_choice(trail, turn, worths, worth)
            if choice != UNLISTED:
                trail.rows[turn, CHOSEN] = choice
                trail.state[KEPT], trail.state[CHANGED] = turn + 1, trail.rows[turn, CHANGES] + 1
                return True
            worth = _tell_gains(trail, turn, worths, gains)
    return False


@lru_cache(maxsize=16)
def trier(play_seating: Seating, checked: bool) -> Kernel[..., None]:
    """The loop over trials, for one game."""

    def try_choices(
        setup: Any, workspace: Workspace, at: int, worths: Floats, gains: Floats, news: Ints
    ) -> None:
        """Play trials until STOP, or until there is no room for what one has found."""
        trail = trail_at(at)
        state = trail.state
        for trial in range(state[NEXT_TRIAL], state[STOP]):
            before = state[GAINS_END], state[NEWS_END], state[WORK], state[PLAYS]
            state[KEPT], state[CHANGED], state[SALT] = 0, 0, word(~workspace.deal_key, trial)
            while True:
                state[ASKS] = state[IS_FULL] = 0
                table = start_trial(workspace, trial, trial % len(workspace.heroes))
                play_seating(setup, table)
                state[WORK] += SETTING_UP + max(asked_so_far(table), state[ASKS])
                state[PLAYS] += 1
                forget_trial(table)
                _tell_views(trail, gains, news)
                score = table.scores[state[LEARNER] if state[IS_SELF_PLAY] else table.you]
                if not _change_one(trail, worths, gains, score):
                    break
            if state[GAINS_END] > len(gains) or state[NEWS_END] > len(news):
                state[GAINS_END], state[NEWS_END], state[WORK], state[PLAYS] = before
                return
            state[NEXT_TRIAL] += 1

    return Kernel(try_choices, checked=checked)
