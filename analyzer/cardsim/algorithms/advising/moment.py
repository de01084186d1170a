"""A turn in a game that was played in Python, set down so that compiled code can come back to it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from cardsim.algorithms.advising.script import FORCED, NOW, OF_CARDS, TELLING, YOURS
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import Ask, Replay, replay
from cardsim.errors import CardsimError
from cardsim.model import log
from cardsim.model.advice import Heard, Position
from cardsim.model.cards import cards_in, holds
from cardsim.model.game import Game
from cardsim.model.story import StoryEndedError
from cardsim.model.table import MOST_ROLLS, STACKED_SHUFFLE, TRIAL, Table

LOG_WORDS = 1 << 20
ENDLESS = 32  # packs, which stand for an infinite supply
_HOW = {Heard.PLAINLY: FORCED, Heard.TELLINGLY: TELLING, Heard.AS_CARDS: OF_CARDS}


class Moment(NamedTuple):
    """The turn at which a replay stands."""

    ask: Ask
    trial: int
    shuffles: int
    known: Sequence[int]
    rows: Sequence[tuple[int, int, int, int, int]]  # of its script
    scripted: int  # the decisions whose every answer has a row, as a set
    stack: Sequence[int]  # the cards dealt since the last shuffle, and then the rest
    movable: Sequence[int]
    dealt: int  # how many of the movable places were dealt
    rolls: Sequence[int]
    was_played: bool = True  # or else it was described, and any other cards that it showed are made up


def with_log(table: Table) -> Table:
    """The table, keeping a log of its cards."""
    entries = np.zeros(LOG_WORDS, np.int64)
    entries[log.END], entries[log.WANTS_CARDS] = log.WANTED + len(table.cells), 1
    return table._replace(is_watched=True, log=entries)


def _since_the_shuffle(table: Table) -> tuple[list[int], list[int]]:
    """The cards dealt, and the dice rolled."""
    cards, rolls = list[int](), list[int]()
    entries = table.log[log.WANTED + len(table.cells) : table.log[log.END]]
    for kind, first, second in entries[: len(entries) // 3 * 3].reshape(-1, 3).tolist():
        if kind == log.SHUFFLED:
            cards, rolls = [], []
        elif kind == log.DEALT:
            cards.append(second)
        elif kind == log.DEALT_SET:
            cards += cards_in(second)
        elif kind == log.ROLLED:
            rolls.append(first)
        elif kind == log.RETURNED:
            raise CardsimError("It cannot imagine the hidden cards once some have been put back.")
    if len(rolls) > MOST_ROLLS:
        raise CardsimError(f"It can imagine {MOST_ROLLS:,} rolls and shuffled items in a deal, and no more.")
    return cards, rolls


def _rows(played: Replay, hows: dict[str, int]) -> Iterator[tuple[int, int, int, int, int]]:
    """What was done before the last shuffle is over and done with. Since then, secret moves are left out."""
    now = played.asks[-1]
    for ask, shuffles in zip(played.asks, played.shuffles, strict=True):
        how = NOW if ask is now else YOURS if ask.seat == now.seat else hows.get(ask.decision.name)
        how = FORCED if shuffles < played.shuffles[-1] else how
        if how is not None:
            yield ask.seat, ask.decision.number, how, int(ask.answer or 0), 0


def moment_of(game: Game[Any], played: Replay, pinned: int = 0) -> Moment:
    """The last ask of a replay whose table is `with_log`."""
    table, now = played.table, played.asks[-1]
    hows = {name: _HOW[heard] for name, heard in game.advice.heard.items()}
    if hows.get(now.decision.name) == OF_CARDS:  # the others are choosing theirs at the same time
        del hows[now.decision.name]
    cards, rolls = _since_the_shuffle(table)
    stack = cards + table.pack.listed() * (ENDLESS if getattr(table.pack, "is_endless", False) else 1)
    hidden = [
        place
        for place, card in enumerate(cards)
        if not (holds(pinned, card) or game.advice.has_seen(now.view, place, card))
    ]
    return Moment(
        now,
        int(table.state[TRIAL]),
        played.shuffles[-1],
        table.known.tolist(),
        list(_rows(played, hows)),
        sum(1 << each.number for each in game.decisions if each.name in hows),
        stack,
        [*hidden, *range(len(cards), len(stack))],
        len(hidden),
        rolls,
    )


def _stop(played: Replay) -> int:
    raise StoryEndedError


def stacked(position: Position) -> Callable[[Table], Table]:
    """What makes a table deal a position's cards."""

    def set_up(table: Table) -> Table:
        table.state[STACKED_SHUFFLE] = position.shuffles
        stack = np.array([*position.stack, *[0] * MOST_ROLLS], np.int64)
        return with_log(table)._replace(stack=stack, known=np.array(position.known, np.int64))

    return set_up


def moment_at(match: Match, seed: int, position: Position) -> Moment:
    """Your first turn after a position's moves."""
    played = replay(match, seed, 0, answers=position.answers, table=stacked(position), person=_stop)
    if played.is_over or len(played.asks) <= len(position.answers):
        raise CardsimError("You have no move to make in that position.")
    return moment_of(match.game, played, position.pinned)._replace(was_played=False)
