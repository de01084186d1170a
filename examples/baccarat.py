"""Baccarat (punto banco): bet on the banker's hand, the player's, or a tie. The nearer to 9 wins."""

from typing import Literal

from cardsim import Game, Rules, Table


class BaccaratRules(Rules):
    decks: int = 8
    bet: Literal["banker", "player", "tie"] = "banker"
    commission: float = 0.05  # on a winning bet on the banker
    tie_pays: int = 8
    penetration: float = 0


BANKER, PLAYER, TIE = range(3)
# Only values count. An ace is 1, and tens and court cards are 0.
game = Game("baccarat", BaccaratRules, banked=True, pack={0: 16, **dict.fromkeys(range(1, 10), 4)})


def pays(rules: BaccaratRules) -> tuple[float, float, float]:
    """If the banker wins, if the player does, and if they tie."""
    if rules.bet == "tie":
        return -1.0, -1.0, 1.0 * rules.tie_pays
    return (1.0 - rules.commission, -1.0, 0.0) if rules.bet == "banker" else (-1.0, 1.0, 0.0)


outcome = game.pay_table(lambda rules: dict(zip(["Banker", "Player", "Tie"], pays(rules), strict=True)))


def banker_draws(banker: int, third: int) -> bool:
    """After the player's third card."""
    if banker == 3:
        return third != 8
    return banker < 3 or (banker < 7 and 2 * (banker - 3) <= third <= 7)


@game.play
def play(rules: BaccaratRules, table: Table) -> None:
    player, banker = sum(table.deal(2)) % 10, sum(table.deal(2)) % 10
    if max(player, banker) < 8:
        draws = banker < 6
        if player < 6:
            third = table.draw()
            player, draws = (player + third) % 10, banker_draws(banker, third)
        if draws:
            banker = (banker + table.draw()) % 10
    winner = TIE if player == banker else PLAYER if player > banker else BANKER
    profit = pays(rules)[winner]
    table.score(0, profit)
    outcome.record(table, profit, winner)
