"""Perfect Pairs: a side bet that your first two cards are a pair."""

from cardsim import Game, Rules, Table
from cardsim.cards import DIAMONDS, HEARTS, rank_of, suit_of


class PairsRules(Rules):
    decks: int = 6
    perfect: int = 25  # what a pair of one suit pays
    coloured: int = 12
    mixed: int = 6


game = Game("perfect-pairs", PairsRules, banked=True)
outcome = game.pay_table(
    lambda rules: {
        "One suit": rules.perfect,
        "One colour": rules.coloured,
        "Mixed": rules.mixed,
        "No pair": -1,
    }
)


def is_red(card: int) -> bool:
    return suit_of(card) in (DIAMONDS, HEARTS)


@game.play
def play(rules: PairsRules, table: Table) -> None:
    one, other = table.draw(), table.draw()
    if rank_of(one) != rank_of(other):
        row = 3
    else:
        row = 0 if one == other else 1 if is_red(one) == is_red(other) else 2
    profit = (rules.perfect, rules.coloured, rules.mixed, -1)[row]
    table.score(0, profit)
    outcome.record(table, profit, row)
