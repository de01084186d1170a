"""`search`: imagine deals that fit what a seat knows, play each move out on them, and take the best.

The real table only keeps its answers. From those and the trial's number, a table of the search's own comes
back to the same turn, and a chain then forgets all that the seat cannot know.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cardsim.algorithms.advising import script as words
from cardsim.algorithms.advising.chains import Chain, play_out, record, wander
from cardsim.algorithms.advising.forgetting import warm_up
from cardsim.algorithms.advising.worlds import Explorer, can_imagine
from cardsim.algorithms.strategies import (
    BUDGET,
    CHOSEN,
    CODE,
    COUNT,
    FRAME,
    KEY,
    MOST_MOVES,
    MOVES,
    ROOM,
    SEAT,
)
from cardsim.compiler import frames
from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.bits import highest
from cardsim.compiler.primitives.rng import Floats, Ints, word
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.study import seated
from cardsim.engine.playing.driver import Workspace
from cardsim.engine.playing.match import Match
from cardsim.errors import CardsimError
from cardsim.model import table
from cardsim.model.scenario import Scenario
from cardsim.model.strategy import DEFER

STRAYS = 10  # a rival is taken to leave the default strategy once in so many moves: it may play another
STEPS_APART = 4
HEAD_START = 0.5  # standard errors by which another move must beat the default strategy's own

GAIN, SQUARES = range(2)  # the columns of `_Search.gains`


class _Search(NamedTuple):
    room: Ints
    real_state: Ints
    real_answers: Ints
    trial: Ints  # one entry, as is
    hero: Ints
    sign: float  # -1 if lower scores are better
    has_favourite: Ints  # by decision: whether the default strategy's move deserves a head start
    gains: Floats  # [move]: over the first


def _put_first(room: Ints, move: int) -> None:
    place = 0
    while place < room[COUNT] and room[MOVES + place] != move:
        place += 1
    room[MOVES + place], room[MOVES] = room[MOVES], move
    room[COUNT] = max(room[COUNT], place + 1)


def _rank(moves: Ints, gains: Floats) -> None:
    """Sort all but the first move by their gains, best first."""
    for index in range(2, len(moves)):
        place = index
        while place > 1 and gains[place - 1, GAIN] < gains[place, GAIN]:
            moves[place], moves[place - 1] = moves[place - 1], moves[place]
            for column in GAIN, SQUARES:
                gains[place, column], gains[place - 1, column] = (
                    gains[place - 1, column],
                    gains[place, column],
                )
            place -= 1


def _try_each(chain: Chain, search: _Search, moves: Ints, luck: int) -> bool:
    """On one deal."""
    first = 0
    for place in range(len(moves)):
        if not play_out(chain, moves[place], luck):
            return False
        first = first if place else chain.state[table.SCORE]
        gain = search.sign * (chain.state[table.SCORE] - first)
        search.gains[place, GAIN] += gain
        search.gains[place, SQUARES] += gain * gain
    return True


@kernel
def _search(chain: Chain, search: _Search) -> None:
    """Each round has an equal share of the playouts, and drops the worse half of the moves."""
    room, head, answers = search.room, chain.script.head, search.real_state[table.ANSWERED]
    room[CHOSEN] = DEFER
    if answers >= table.MOST_ANSWERED:
        return
    search.trial[0], search.hero[0] = search.real_state[table.TRIAL], room[SEAT]
    head[words.YOU], head[words.ANSWERS] = room[SEAT], answers
    for place in range(answers):
        chain.script.answers[place, words.MOVE] = search.real_answers[place]
    if not record(chain, word(room[KEY], 0), 0):
        return
    _put_first(room, head[words.USUAL])
    head_start = HEAD_START * search.has_favourite[chain.script.rows[head[words.LAST], words.DECISION]]
    warm_up(chain, STRAYS, 0)
    search.gains[:] = 0.0
    others, deal = room[COUNT] - 1, 0
    rounds = highest(others) + 1
    for _ in range(rounds):
        for _ in range(max(room[BUDGET] // (rounds * (others + 1)), 1)):
            wander(chain, STEPS_APART)
            deal += 1
            if not _try_each(chain, search, room[MOVES : MOVES + others + 1], word(~room[KEY], deal)):
                return
        _rank(room[MOVES : MOVES + others + 1], search.gains)
        others = (others + 1) // 2
    is_better = search.gains[1, GAIN] > head_start * math.sqrt(search.gains[1, SQUARES])
    room[CHOSEN] = room[MOVES + is_better]


def rooms(scenario: Scenario) -> Callable[[int, Workspace], tuple[int, object]]:
    """What gives each of a match's workspaces a room: its address, and what must be kept alive."""
    game, usual = scenario.game, read_player(scenario.game, scenario.game.default_strategy)
    if scenario.opening:
        raise CardsimError(
            'search cannot play on from a given hand. Add --so-far "", or name another strategy.'
        )
    match = Match(seated(game, scenario.rules, usual, usual, 1))
    if not can_imagine(match):
        raise CardsimError(f"search needs {game.title}, and its default strategy, to be compiled.")
    favourites = np.array([not each.strategy.is_sure for each in usual.answers.values()], np.int64)

    def new_room(seed: int, workspace: Workspace) -> tuple[int, object]:
        explorer, room, real = Explorer(match, seed), np.zeros(ROOM, np.int64), workspace.table
        gains = np.zeros((MOST_MOVES + 1, 2))
        search = _Search(
            room,
            real.state,
            real.answered,
            explorer.trial,
            explorer.hero,
            match.scenario.merit(1.0),
            favourites,
            gains,
        )
        args = explorer.chain, search
        frame = np.array([0, *frames.words_of(args)], np.int64)
        room[CODE], room[FRAME] = _search.loaded(args)[0], frame.ctypes.data
        return room.ctypes.data, (explorer, search, frame)

    return new_room
