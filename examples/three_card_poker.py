"""Three Card Poker: ante, see your cards, and then fold or play by betting as much again.

The dealer qualifies with a queen or better. If he does not, the ante wins and the play bet is returned. If he
does, both go to the better hand. A straight or better that is played earns a bonus on the ante, win or lose.
"""

from enum import IntEnum
from typing import NamedTuple

from cardsim import Game, Rules, Table
from cardsim.cards import Cards, PokerClass, poker_class, poker_name, poker_rank


class PokerRules(Rules):
    straight: int = 1
    three_of_a_kind: int = 4
    straight_flush: int = 5


class Hand(NamedTuple):
    rank: int


Move = IntEnum("Move", ["FOLD", "PLAY"])
QUALIFIES, WORTH_PLAYING = (poker_rank(list(Cards(each))) for each in ("QS 3H 2D", "QS 6H 4D"))
game = Game("three-card-poker", PokerRules, title="Three Card Poker", banked=True, symmetric_suits=True)
decide = game.decision(
    "bet", Hand, moves=lambda hand: (Move.FOLD, Move.PLAY), describe=lambda hand: poker_name(hand.rank)
)


def bonus(rules: PokerRules, kind: PokerClass) -> int:
    if kind == PokerClass.STRAIGHT_FLUSH:
        return rules.straight_flush
    if kind == PokerClass.THREE_OF_A_KIND:
        return rules.three_of_a_kind
    return rules.straight if kind == PokerClass.STRAIGHT else 0


@game.play
def play(rules: PokerRules, table: Table) -> None:
    table.wager(0, 1)
    cards = table.hand(3, 0)
    yours = poker_rank(cards)
    if decide.ask(table, 0, Hand(yours)) == Move.FOLD:
        table.score(0, -1)
        return
    table.wager(0, 1)
    dealers = poker_rank(table.hand(3))
    won = 1 if dealers < QUALIFIES else 2 if yours > dealers else -2 if yours < dealers else 0
    table.score(0, won + bonus(rules, poker_class(cards)))


@game.strategy(default=True)
def queen_six_four(hand: Hand) -> Move:
    """Play Q-6-4 or better."""
    return Move.PLAY if hand.rank >= WORTH_PLAYING else Move.FOLD
