"""A bet on any five-card hand, for timing `--exact`."""

from cardsim import Game, Rules, Table
from cardsim.cards import poker_class

PAYS = (-1, 0, 1, 3, 10, 20, 30, 100, 1000, 0)
game = Game("five-cards", Rules, banked=True)


@game.play
def play(rules: Rules, table: Table) -> None:
    table.score(0, PAYS[int(poker_class(table.hand(5)))])
