# higher.py
"""Everybody gets a card and may change it once. The highest card takes a unit from each of the others."""

from typing import NamedTuple

from cardsim import Game, Rules, Table
from cardsim.cards import rank_of


class HigherRules(Rules):
    players: int = 3


class Turn(NamedTuple):
    rank: int
    changes: int  # how many have changed their card before you


game = Game("higher", HigherRules)
change = game.decision("change", Turn, moves=lambda turn: (False, True))
winning_rank = game.measure("winning_rank")


@game.play
def play(rules: HigherRules, table: Table) -> None:
    cards = [table.draw() for _ in range(rules.players)]
    changes = 0
    for seat in range(rules.players):
        if change.ask(table, seat, Turn(rank_of(cards[seat]), changes)):
            cards[seat] = table.draw()
            changes += 1
    best = max(cards)
    winning_rank.record(table, rank_of(best))
    for seat in range(rules.players):
        table.score(seat, rules.players - 1 if cards[seat] == best else -1)


@game.strategy(default=True)
def threshold(turn: Turn, keep: int = 9) -> bool:
    """Change any card below `keep`."""
    return turn.rank < keep
