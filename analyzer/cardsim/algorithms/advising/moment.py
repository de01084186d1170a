"""A turn in a game that was played in Python, set down so that compiled code can come back to it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import Ask, Replay, replay
from cardsim.errors import CardsimError
from cardsim.model import trace
from cardsim.model.advice import Position
from cardsim.model.cards import card_name
from cardsim.model.story import StoryEndedError
from cardsim.model.table import GIVEN_EVENTS, MOST_ANSWERED, TRACING, TRIAL, Table


class Moment(NamedTuple):
    """The turn at which a replay stands."""

    ask: Ask
    trial: int
    answers: Sequence[int]  # everybody's, before it
    position: Position | None = None  # if it was described, and not played

    def said(self, move: int) -> str:
        """One of its moves, as a player would say it."""
        is_card = self.position and self.position.moves_are_cards
        return card_name(move) if is_card else self.ask.decision.said(self.ask.view, move)


def moment_of(played: Replay, position: Position | None = None) -> Moment:
    """The last ask of a replay."""
    *before, now = played.asks
    if len(before) >= MOST_ANSWERED:
        raise CardsimError(f"It can follow {MOST_ANSWERED:,} decisions in a deal, and no more.")
    return Moment(now, int(played.table.state[TRIAL]), [int(each.answer or 0) for each in before], position)


def events_of(position: Position) -> Ints:
    """The trace that deals a position's cards."""
    events = np.zeros((len(position.stack), trace.COLUMNS), np.int64)
    events[:, trace.VALUE], events[:, trace.IS_KEPT] = position.stack, 1
    events[:, trace.KIND] = position.kinds or trace.CARD
    return events


def stacked(position: Position) -> Callable[[Table], Table]:
    """What makes a table deal a position's cards, and keep a digest of what each seat sees."""

    def set_up(table: Table) -> Table:
        events = np.zeros((trace.MOST_EVENTS, trace.COLUMNS), np.int64)
        events[: len(position.stack)] = events_of(position)
        state = np.append(table.state, np.zeros(table.seats, np.int64))
        state[TRACING], state[GIVEN_EVENTS] = trace.IMAGINED, len(position.stack)
        return table._replace(
            is_watched=True, trace=events, state=state, known=np.array(position.known, np.int64)
        )

    return set_up


def _stop(played: Replay) -> int:
    raise StoryEndedError


def moment_at(match: Match, seed: int, position: Position) -> Moment:
    """Your first turn after a position's moves."""
    played = replay(match, seed, 0, answers=position.answers, table=stacked(position), person=_stop)
    if played.is_over or len(played.asks) <= len(position.answers):
        raise CardsimError("You have no move to make in that position.")
    return moment_of(played, position)
