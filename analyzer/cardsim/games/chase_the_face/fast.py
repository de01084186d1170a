"""Chase the Face's fast path: put the strategies in a table, if they can be, and play games in lanes."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import stream_key
from cardsim.engine.playing.answers import checked_answer
from cardsim.engine.playing.lanes import LANES, is_plain, new_rows
from cardsim.engine.playing.match import Match
from cardsim.errors import CardsimError
from cardsim.games.chase_the_face.game import SWAP
from cardsim.games.chase_the_face.lanes import EACH_LIVING, FIRST_KING, SAFE, YOURS, Cells, Games, play_games
from cardsim.games.chase_the_face.showdown import showdown_of
from cardsim.model.cards import LOW_ACE, Card, rank_of
from cardsim.model.measure import RESULT, first_cells
from cardsim.model.parts import Group
from cardsim.model.scenario import Scenario
from cardsim.model.tally import SUMS, VALUE, Tally

MOST_PLAYERS = 10  # with more, what one trial records might not fit in a lane


class DeclinedError(BaseException):
    """A strategy has looked at something that the table lacks. `except Exception` cannot hide that."""


def _decline(*_: object) -> NoReturn:
    raise DeclinedError


class Glimpse:
    """Stands for a `Turn`, with only the fields that the table has."""

    def __init__(self, card: int, safe: bool, place: int, players: int) -> None:
        self.card, self.rank, self.safe, self.place, self.players = (
            Card(card),
            rank_of(card),
            safe,
            place,
            players,
        )

    __getattr__ = __getitem__ = __iter__ = __len__ = __eq__ = __hash__ = __repr__ = _decline


def _tabulated(scenario: Scenario) -> NDArray[np.int8] | None:
    """[place, situation]: whether to swap. Nobody does with a king, or once they are out."""
    seats = scenario.rules.players
    table = np.zeros((seats, (seats + 1) * EACH_LIVING), np.int8)
    for side, player in ((0, scenario.against), (YOURS, scenario.player)):
        answer = player.answers[SWAP]
        if answer.fallback or answer.strategy.supplied:
            return None
        for living, card, safe in product(range(2, seats + 1), range(FIRST_KING), (False, True)):
            for place in range(safe, living):
                turn: Any = Glimpse(card + 4 * LOW_ACE, safe, place, living)
                try:
                    swaps = checked_answer(answer, turn, {})
                except (DeclinedError, CardsimError):
                    return None
                table[place, card + SAFE * safe + side + EACH_LIVING * living] = swaps
    return table


def _play(match: Match, table: NDArray[np.int8], seed: int, start: int, stop: int, keep: bool) -> list[Tally]:
    rules, (*starts, cells) = match.scenario.rules, first_cells(match.measures)
    games = Games(
        rules.lives,
        showdown_of(rules),
        np.array(match.heroes, np.int64),
        Cells(**{measure.name: cell for measure, cell in zip(match.measures, starts, strict=True)}),
        table,
        np.zeros(LANES, np.int64),
        new_rows(1)[0],
        new_rows(1)[0],
        *map(new_rows, (4, rules.players, rules.players + 1, rules.players + 1, rules.players, cells, cells)),
    )
    results, sums = np.empty(stop - start, np.int64), np.zeros((cells, SUMS), np.int64)
    play_games(games, stream_key(seed, "deal"), start, results, sums)
    tally = Tally(sums.astype(object), len(results), int(sums[RESULT, VALUE]), int(np.count_nonzero(results)))
    tally.results = results
    return [tally]


def groups(scenarios: Sequence[Scenario]) -> list[Group]:
    """A group for each scenario that it can play."""
    found = []
    for place, match in enumerate(map(Match, scenarios)):
        fits = match.scenario.rules.players <= MOST_PLAYERS and is_plain(match)
        if fits and (table := _tabulated(match.scenario)) is not None:
            found.append(Group([place], partial(_play, match, table)))
    return found
