"""Liar's dice as OpenSpiel has it: two players with a die each, and sixes wild."""

from typing import NamedTuple

from cardsim import Game, Rules, Table, key

NOBODYS = -1  # as the last bid


class LiarsRules(Rules):
    """More sides make a larger tree: it has `sides**2 * (4**sides - 1)` leaves."""

    players: int = key(2, "2", "How many play.", ge=2, le=2)
    sides: int = key(6, "2 to 12", "Of each die. The highest is wild.", ge=2, le=12)


class Turn(NamedTuple):
    """Bid `sides * (number - 1) + face - 1`, which must beat the last bid, or call with `2 * sides`."""

    die: int
    last: int
    call: int


game = Game("liars-dice", LiarsRules)
bid = game.decision("bid", Turn, moves=lambda turn: range(turn.last + 1, turn.call + (turn.last != NOBODYS)))


@game.play
def play(rules: LiarsRules, table: Table) -> None:
    """Bid in turn until somebody calls the other a liar."""
    dice, call = (table.roll(rules.sides), table.roll(rules.sides)), 2 * rules.sides
    seat, last, move = 1, NOBODYS, NOBODYS
    while move != call:
        seat, last = 1 - seat, move
        move = bid.ask(table, seat, Turn(dice[seat], last, call))
    number, face = last // rules.sides + 1, last % rules.sides + 1
    is_true = sum(die == face or die == rules.sides for die in dice) >= number
    table.score(seat, -1 if is_true else 1)
    table.score(1 - seat, 1 if is_true else -1)
