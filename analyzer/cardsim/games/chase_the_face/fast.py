"""Chase the Face's fast path: hundreds of whole games at once, for players who go by their card and place.

The strategies are put in a table, if they can be. The games then follow `game.py` step by step, in arrays
that have a column for each game and a row for each place. Their loops multiply by truth values, because a
loop with a branch is not vectorised.
"""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.dependencies import is_users
from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.rng import Ints, step, stream_key
from cardsim.engine.playing.answers import checked_answer
from cardsim.engine.playing.lanes import LANES, Rows, draw_cards, is_plain, new_rows, start_lanes
from cardsim.engine.playing.match import Match
from cardsim.games.chase_the_face.game import SWAP, Showdown
from cardsim.model.cards import LOW_ACE, Card, rank_of
from cardsim.model.measure import RESULT, first_cells
from cardsim.model.parts import Group
from cardsim.model.player import Answer
from cardsim.model.scenario import Scenario
from cardsim.model.tally import SUMS, VALUE, VALUE_BY_WEIGHT, VALUE_SQUARED, WEIGHT, WEIGHT_SQUARED, Tally

MOST_PLAYERS = 10  # with more, what one trial records might not fit in a lane

# Here the cards count from 0 for the A♣.
FIRST_KING = 48
ABOVE_ALL = 64
DOOMED = -4  # stands for a cut king that loses: it is below every rank
RANKS = 13
LIFE = 16  # a player is one number: their seat, plus this for each life

# What is added to a card, to look up whether it is swapped.
SAFE = 64
YOURS = 128
EACH_LIVING = 256

short = np.int16


class Cells(NamedTuple):
    """The first cell of each measure."""

    round_loss: int
    dealer_edge: int
    win_by_seat: int
    loss_by_seat: int
    loss_by_card: int


class Games(NamedTuple):
    """The rules, the strategies, and working space."""

    starting_lives: int
    showdown: Showdown
    heroes: Ints
    first: Cells
    swaps: NDArray[np.int8]  # [place, situation]
    chance: Ints
    living: Rows
    change: Rows
    spare: Rows  # four rows, which each step names for itself
    players: Rows
    dealt: Rows
    cards: Rows
    lost: Rows
    values: Rows  # [cell, lane]
    weights: Rows


def _fill(row: Rows, value: int) -> None:
    for lane in range(LANES):
        row[lane] = value


def _copy(row: Rows, source: Rows) -> None:
    for lane in range(LANES):
        row[lane] = source[lane]


def _flip(row: Rows, change: Rows) -> None:
    for lane in range(LANES):
        row[lane] ^= change[lane]


def _exchange(games: Games, rows: Rows, place: int, where: Rows) -> None:
    """Exchange a row with the next, in some lanes. One loop that wrote to both would not be vectorised."""
    row, other, change = rows[place], rows[place + 1], games.change
    for lane in range(LANES):
        change[lane] = (row[lane] ^ other[lane]) & -where[lane]
    _flip(row, change)
    _flip(other, change)


def _greatest(row: Rows) -> int:
    most = short(0)
    for lane in range(LANES):
        most = max(most, row[lane])
    return int(most)


def _deal(games: Games, most: int) -> None:
    draw_cards(games.dealt, games.chance, most + 1)
    for lane in range(LANES):
        games.chance[lane] = step(games.chance[lane], games.living[lane] + 1)
    _copy(games.cards[0], games.dealt[0])


def _ask(games: Games, place: int, you: int, swaps: Rows) -> None:
    cards, dealt, players = games.cards[place], games.dealt[place], games.players[place]
    rules = games.showdown
    # Where suits do not count, a card is set against the club of the other's rank.
    suits, margin = short(0 if rules.suits_count else 3), short(4 if rules.all_who_tie_lose else 0)
    for lane in range(LANES):
        card, gave_up = cards[lane], dealt[lane]
        safe = (card != gave_up) & (short(short(card - gave_up) + short(gave_up & suits)) >= margin)
        is_yours = short(players[lane] & LIFE - 1) == short(you)
        swaps[lane] = card + SAFE * safe + YOURS * is_yours + EACH_LIVING * games.living[lane]
    table = games.swaps[place]
    for lane in range(LANES):
        swaps[lane] = table[np.uint16(swaps[lane])]


def _take_turn(games: Games, place: int, you: int) -> None:
    cards, next_cards = games.cards[place], games.cards[place + 1]
    swaps, rules = games.spare[0], games.showdown
    _ask(games, place, you, swaps)
    _copy(next_cards, games.dealt[place + 1])
    # With so many living, this place is the dealer's, who may cut a king.
    cuts_king_at = short(0 if rules.cut_king_is_void else place + 1)
    for lane in range(LANES):
        swaps[lane] &= (next_cards[lane] < short(FIRST_KING)) | (games.living[lane] == cuts_king_at)
    _exchange(games, games.cards, place, swaps)
    if rules.cut_king_loses:
        for lane in range(LANES):
            cards[lane] = DOOMED if swaps[lane] & (cards[lane] >= FIRST_KING) else cards[lane]


def _find_losers(games: Games, most: int) -> None:
    living, lowest, survivors, rules = games.living, games.spare[0], games.spare[1], games.showdown
    suits, beneath = short(0 if rules.suits_count else 3), short(DOOMED - 1)
    _fill(lowest, ABOVE_ALL)
    _fill(survivors, 0)
    for place in range(most):
        cards = games.cards[place]
        for lane in range(LANES):
            card = short(cards[lane] | suits)
            lowest[lane] = min(lowest[lane], card if short(place) < living[lane] else short(ABOVE_ALL))
    for place in range(most):
        cards, players, lost = games.cards[place], games.players[place], games.lost[place]
        for lane in range(LANES):
            is_in, low = short(place) < living[lane], lowest[lane]
            loses = is_in & (cards[lane] <= low)
            lost[lane] = loses
            lowest[lane] = beneath if loses & (not rules.all_who_tie_lose) else low
            survivors[lane] += is_in & (short(players[lane] - LIFE * loses) >= LIFE)
    for place in range(most):  # this also leaves a game that is over as it is
        lost = games.lost[place]
        for lane in range(LANES):
            lost[lane] &= (survivors[lane] > 0) & (living[lane] > 1)


def _add_where(games: Games, cell: int, marks: Rows, mark: int, lost: Rows) -> None:
    values, weights = games.values[cell], games.weights[cell]
    for lane in range(LANES):
        counts = marks[lane] == short(mark)
        values[lane] += lost[lane] & counts
        weights[lane] += counts


def _find_you(games: Games, place: int, you: int) -> None:
    your_place, rank, loses = games.spare[0], games.spare[1], games.spare[2]
    players, dealt, lost, full = games.players[place], games.dealt[place], games.lost[place], games.spare[3]
    for lane in range(LANES):
        is_you = full[lane] & (short(players[lane] & LIFE - 1) == short(you))
        your_place[lane] += is_you * (place + 1)
        rank[lane] += is_you * ((dealt[lane] >> 2) + 1)
        loses[lane] += is_you & lost[lane]


def _record_round(games: Games, you: int) -> None:
    seats, first, spare = len(games.players), games.first, games.spare
    your_place, rank, loses, full = spare[0], spare[1], spare[2], spare[3]
    edge = games.values[first.dealer_edge]
    for lane in range(LANES):
        full[lane] = games.living[lane] == short(seats)
    for row in range(3):
        _fill(spare[row], 0)
    for place in range(seats):
        _find_you(games, place, you)
        lost, share = games.lost[place], 1 - seats if place == seats - 1 else 1
        for lane in range(LANES):
            edge[lane] += (lost[lane] & full[lane]) * share
    _add_where(games, first.round_loss, full, 1, loses)
    _copy(games.weights[first.dealer_edge], games.weights[first.round_loss])
    for place in range(seats):
        _add_where(games, first.loss_by_seat + place, your_place, place + 1, loses)
    for row in range(RANKS):
        _add_where(games, first.loss_by_card + row, rank, row + 1, loses)


def _close_up(games: Games, most: int) -> bool:
    """Send the first player who is out to the back, and say whether any game had one."""
    living, is_out = games.living, games.spare[0]
    _fill(is_out, 0)
    for place in range(most):
        players = games.players[place]
        for lane in range(LANES):
            is_out[lane] |= (players[lane] < short(LIFE)) & (short(place) < living[lane])
        if place + 1 < most:
            _exchange(games, games.players, place, is_out)
    for lane in range(LANES):
        living[lane] -= is_out[lane]
    return _greatest(is_out) > 0


def _take_lives(games: Games, most: int) -> None:
    for place in range(most):
        players, lost = games.players[place], games.lost[place]
        for lane in range(LANES):
            players[lane] -= LIFE * lost[lane]
    while _close_up(games, most) and games.showdown.all_who_tie_lose:  # only then can several go out at once
        pass


def _pass_the_deal(games: Games, most: int) -> None:
    """The first player changes places with each of the others in turn."""
    moves = games.spare[0]
    for place in range(most - 1):
        for lane in range(LANES):
            moves[lane] = short(place + 1) < games.living[lane]
        _exchange(games, games.players, place, moves)


def _play(games: Games, you: int) -> None:
    seats = most = len(games.players)
    _fill(games.living, seats)
    for seat in range(seats):
        _fill(games.players[seat], seat + LIFE * games.starting_lives)
    while most > 1:
        _deal(games, most)
        for place in range(most):
            _take_turn(games, place, you)
        _find_losers(games, most)
        if most == seats:
            _record_round(games, you)
        _take_lives(games, most)
        _pass_the_deal(games, most)
        most = _greatest(games.living)
    won, everywhere, winners = games.spare[0], games.spare[1], games.players[0]
    for lane in range(LANES):
        won[lane], everywhere[lane] = short(winners[lane] & LIFE - 1) == short(you), 1
    _add_where(games, RESULT, everywhere, 1, won)
    _add_where(games, games.first.win_by_seat + you, everywhere, 1, won)


def _add_up(values: Rows, weights: Rows, played: int, sums: Ints) -> None:
    value_sum = weight_sum = value_squared = value_by_weight = weight_squared = 0
    for lane in range(played):
        value, weight = int(values[lane]), int(weights[lane])
        value_sum += value
        weight_sum += weight
        value_squared += value * value
        value_by_weight += value * weight
        weight_squared += weight * weight
    sums[VALUE] += value_sum
    sums[WEIGHT] += weight_sum
    sums[VALUE_SQUARED] += value_squared
    sums[VALUE_BY_WEIGHT] += value_by_weight
    sums[WEIGHT_SQUARED] += weight_squared


@partial(Kernel, wide=True)
def play_games(games: Games, key: int, start: int, results: Ints, sums: Ints) -> None:
    """Play a trial for each of the results, from this one on."""
    for done in range(0, len(results), LANES):
        played = min(LANES, len(results) - done)
        for cell in range(len(sums)):
            _fill(games.values[cell], 0)
            _fill(games.weights[cell], 0)
        for you in games.heroes:
            start_lanes(games.chance, key, start + done)
            _play(games, you)
        for cell in range(len(sums)):
            _add_up(games.values[cell], games.weights[cell], played, sums[cell])
        kept, wins = results[done:], games.values[RESULT]
        for lane in range(played):
            kept[lane] = wins[lane]


class DeclinedError(BaseException):
    """A strategy has looked at something that the table lacks. `except Exception` cannot hide that."""


def _decline(*_: object) -> NoReturn:
    raise DeclinedError


class Glimpse:
    """Stands for a `Turn`, with only the fields that the table has."""

    def __init__(self, card: int, safe: bool, place: int, players: int) -> None:
        self.card, self.rank = Card(card), rank_of(card)
        self.safe, self.place, self.players = safe, place, players

    __getattr__ = __getitem__ = __iter__ = __len__ = __eq__ = __hash__ = __repr__ = _decline


def _swaps(answer: Answer, turn: Any) -> int:
    """A user's strategy that fails is declined, since a `Glimpse` cannot be described. The plain game will
    say how it fails, should such a turn ever arise. A failure in one of ours is a bug, and is let through.
    """
    if is_users(answer.strategy.function):
        return checked_answer(answer, turn, {})
    return int(answer.strategy.function(turn, **answer.arguments))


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
                    swaps = _swaps(answer, turn)
                except DeclinedError:
                    return None
                table[place, card + SAFE * safe + side + EACH_LIVING * living] = swaps
    return table


def _tallies(
    match: Match, table: NDArray[np.int8], seed: int, start: int, stop: int, keep: bool
) -> list[Tally]:
    rules, (*starts, cells) = match.scenario.rules, first_cells(match.measures)
    games = Games(
        starting_lives=rules.lives,
        showdown=rules.showdown,
        heroes=np.array(match.heroes, np.int64),
        first=Cells(**{measure.name: cell for measure, cell in zip(match.measures, starts, strict=True)}),
        swaps=table,
        chance=np.zeros(LANES, np.int64),
        living=new_rows(1)[0],
        change=new_rows(1)[0],
        spare=new_rows(4),
        players=new_rows(rules.players),
        dealt=new_rows(rules.players + 1),
        cards=new_rows(rules.players + 1),
        lost=new_rows(rules.players),
        values=new_rows(cells),
        weights=new_rows(cells),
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
            found.append(Group([place], partial(_tallies, match, table)))
    return found
