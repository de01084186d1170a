"""Kuhn poker. Two players put in 1, and get a jack, a queen or a king. There may be one bet of 1."""

from enum import IntEnum
from typing import NamedTuple

from cardsim import Game, Rules, Table


class Rank(IntEnum):
    JACK = 1
    QUEEN = 2
    KING = 3


class Move(IntEnum):
    PASS = 0  # check, or fold to a bet
    BET = 1  # or call one


class Spot(IntEnum):
    FIRST = 0
    AFTER_PASS = 1
    AFTER_BET = 2
    AFTER_PASS_BET = 3


class Turn(NamedTuple):
    card: Rank
    spot: Spot


game = Game("kuhn", Rules, title="Kuhn poker", pack=list(Rank), seats=lambda rules: 2)
act = game.decision("act", Turn, moves=lambda turn: (Move.PASS, Move.BET), question="Pass or bet?")


@game.play
def play(rules: Rules, table: Table) -> None:
    first, second = table.draw(0), table.draw(1)
    showdown = 1 if first > second else -1  # for the first seat
    if act.ask(table, 0, Turn(first, Spot.FIRST)) == Move.BET:
        is_called = act.ask(table, 1, Turn(second, Spot.AFTER_BET)) == Move.BET
        won = 2 * showdown if is_called else 1
    elif act.ask(table, 1, Turn(second, Spot.AFTER_PASS)) == Move.BET:
        is_called = act.ask(table, 0, Turn(first, Spot.AFTER_PASS_BET)) == Move.BET
        won = 2 * showdown if is_called else -1
    else:
        won = showdown
    table.score(0, won)
    table.score(1, -won)


@game.strategy
def honest(turn: Turn) -> Move:
    """Bet, or call, only with the king."""
    return Move.BET if turn.card == Rank.KING else Move.PASS
