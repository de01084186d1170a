"""Leduc poker, with two each of the jack, queen and king.

Two players put in 1 and get a card. They bet, a card is turned up, and they bet again. A pair with that card
wins, or else the higher card. A raise is by 2, and then by 4, and each round may have two.
"""

from enum import IntEnum
from typing import NamedTuple

from cardsim import Game, Rules, Table, key


class LeducRules(Rules):
    raises: int = key(2, "1 to 4", "The most in one round of betting.", ge=1, le=4)


class Rank(IntEnum):
    NONE = 0
    JACK = 1
    QUEEN = 2
    KING = 3


class Move(IntEnum):
    FOLD = 0
    CALL = 1  # or check
    RAISE = 2


class Turn(NamedTuple):
    card: Rank
    board: Rank
    betting: list[Move]  # both rounds', so far
    owes: bool
    may_raise: bool


def legal(turn: Turn) -> list[Move]:
    allowed = turn.owes, True, turn.may_raise
    return [move for move in Move if allowed[move]]


game = Game(
    "leduc",
    LeducRules,
    title="Leduc poker",
    pack={Rank.JACK: 2, Rank.QUEEN: 2, Rank.KING: 2},
    seats=lambda rules: 2,
)
act = game.decision("act", Turn, moves=legal, question="Fold, call or raise?")


@game.play
def play(rules: LeducRules, table: Table) -> None:
    cards = [table.draw(seat) for seat in range(2)]
    paid, board = [1, 1], Rank.NONE
    betting = [0][:0]  # empty, but the compiler can tell that it will hold numbers
    for size in 2, 4:
        if size == 4:
            board = table.turn_up(0)
            table.announce("The {:card} is turned up.", board)
        turns = raises = 0
        while turns < 2 or paid[0] != paid[1]:
            seat, other = turns % 2, 1 - turns % 2
            turn = Turn(cards[seat], board, betting, paid[seat] < paid[other], raises < rules.raises)
            move = act.ask(table, seat, turn)
            table.announce("{:Seat} {}.", seat, ("folds", "calls", "raises")[move])
            if move == Move.FOLD:
                settle(table, other, paid[seat])
                return
            paid[seat] = paid[other] + (size if move == Move.RAISE else 0)
            betting.append(move)
            turns, raises = turns + 1, raises + (move == Move.RAISE)
    first, second = [card + 10 * (card == board) for card in cards]
    settle(table, int(second > first), paid[0] if first != second else 0)


def settle(table: Table, winner: int, amount: int) -> None:
    table.score(winner, amount)
    table.score(1 - winner, -amount)


@game.strategy
def caller(turn: Turn) -> Move:
    """Never folds, and never raises."""
    return Move.CALL
