"""21+3: a side bet that your two cards and the dealer's make a flush, a straight or three of a kind."""

from cardsim import Game, Rules, Table
from cardsim.cards import ACE, rank_of, suit_of


class SideBetRules(Rules):
    decks: int = 6
    pays: int = 9


WINS = ("Three of a kind", "Straight", "Flush")
game = Game("21+3", SideBetRules, banked=True)
outcome = game.pay_table(lambda rules: {**dict.fromkeys(WINS, rules.pays), "Nothing": -1})


def row_of(cards: list[int]) -> int:
    low, middle, high = sorted([rank_of(card) for card in cards])
    if low == high:
        return 0
    if middle == low + 1 and (high == middle + 1 or (low == 2 and high == ACE)):
        return 1
    return 2 if suit_of(cards[0]) == suit_of(cards[1]) == suit_of(cards[2]) else 3


@game.play
def play(rules: SideBetRules, table: Table) -> None:
    row = row_of(table.deal(3))
    profit = rules.pays if row < len(WINS) else -1
    table.score(0, profit)
    outcome.record(table, profit, row)
