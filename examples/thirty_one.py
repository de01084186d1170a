"""Collect up to 31 in one suit with three cards: an ace counts 11, and a court card 10.

On your turn, knock; or take the top discard or a card from the stock, and throw one away. After a knock the
others have one more turn. A 31, or an empty stock, ends the deal at once. The lowest hands each lose a life.
"""

from enum import IntEnum
from typing import NamedTuple

from cardsim import Game, Rules, Table, key
from cardsim.cards import ACE, rank_of, suit_of


class ThirtyOneRules(Rules):
    players: int = key(3, "2 to 9", "How many play.", ge=2, le=9)
    knocker_loses: int = key(2, "1 to 3", "The lives that a knocker loses with the lowest hand.", ge=1, le=3)


class Move(IntEnum):
    DRAW = 0
    TAKE = 1
    KNOCK = 2


class Turn(NamedTuple):
    total: int
    gain: int  # what the top discard would add to it
    knocked: bool


class Throw(NamedTuple):
    cards: list[int]  # answer with a place among these four


game = Game("thirty-one", ThirtyOneRules, title="Thirty-One", default_n=100_000)
turn = game.decision("turn", Turn, moves=lambda turn: [Move.DRAW, Move.TAKE, Move.KNOCK][: 3 - turn.knocked])
throw = game.decision("throw", Throw, moves=lambda throw: range(4))
by_total = game.breakdown("by_total", range(32), rows_are="Your last total", how_often=True)


def total(cards: list[int], without: int = -1) -> int:
    best = 0
    for suit in range(4):
        points = 0
        for card in cards:
            if suit_of(card) == suit and card != without:
                points += 11 if rank_of(card) == ACE else min(rank_of(card), 10)
        best = max(best, points)
    return best


@game.play
def play(rules: ThirtyOneRules, table: Table) -> None:
    hands = [table.deal(3) for _ in range(rules.players)]
    totals, top, seat, knocker = [total(hand) for hand in hands], table.turn_up(0), 0, -1
    for _ in range(200):  # players who only ever take the discard would never finish
        if seat == knocker or max(totals) == 31 or table.left() == 0:
            break
        hand = hands[seat]
        with_top = hand + [top]  # noqa: RUF005
        gain = max(total(with_top, card) for card in with_top) - totals[seat]
        move = turn.ask(table, seat, Turn(totals[seat], gain, knocker >= 0))
        if move == Move.KNOCK:
            knocker = seat
            table.tell("{:Seat} knocks with {}.", seat, totals[seat])
        else:
            hand.append(top if move == Move.TAKE else table.draw())
            top = hand.pop(throw.ask(table, seat, Throw(hand)))
            totals[seat] = total(hand)
            table.show(top)
            table.tell("{:Seat} throws away the {:card}, and has {}.", seat, top, totals[seat])
        seat = (seat + 1) % rules.players
    for seat in range(rules.players):
        lives = (rules.knocker_loses if seat == knocker else 1) * (totals[seat] == min(totals))
        table.score(seat, -lives)
        by_total.record(table, -lives, totals[seat], seat)


@game.strategy(default=True)
def steady(turn: Turn, knock: int = 24, take: int = 3) -> Move:
    """Knock with `knock` or more. Otherwise take the discard if it adds `take`."""
    if turn.total >= knock and not turn.knocked:
        return Move.KNOCK
    return Move.TAKE if turn.gain >= take else Move.DRAW


@game.strategy(default=True)
def greedy(throw: Throw) -> int:
    """Keep the three cards that count most."""
    totals = [total(throw.cards, card) for card in throw.cards]
    return totals.index(max(totals))
