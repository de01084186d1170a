"""The Letter: a game for two, with a pack of sixteen cards of its own.

You hold one card. On your turn you draw another, and play one of the two. The last player in wins, or, when
the pack runs out, whoever holds the higher card.
"""

from enum import IntEnum
from typing import NamedTuple

from cardsim import Game, Rules, Table


class Role(IntEnum):
    GUARD = 1  # name the other's card, and they are out
    SPY = 2  # see the other's card
    DUELLIST = 3  # compare cards, and the lower is out
    MAID = 4  # nothing touches you until your next turn
    HERALD = 5  # the other's card goes back into the pack, and they draw again
    PRINCESS = 6  # play her, and you are out


class LetterRules(Rules):
    guards: int = 6


class Turn(NamedTuple):
    low: Role
    high: Role
    seen: Role  # the other's card, if your spy has seen it and they may still hold it; else 0


class Guess(NamedTuple):
    held: Role
    seen: Role


def pack(rules: LetterRules) -> dict[Role, int]:
    return {
        Role.GUARD: rules.guards,
        Role.SPY: 3,
        Role.DUELLIST: 2,
        Role.MAID: 2,
        Role.HERALD: 2,
        Role.PRINCESS: 1,
    }


game = Game("letter", LetterRules, title="The Letter", pack=pack, seats=lambda rules: 2, default_n=100_000)
choice = game.decision("card", Turn, moves=lambda turn: sorted({turn.low, turn.high}))
guess = game.decision("guess", Guess, moves=lambda you: [role for role in Role if role != Role.GUARD])
NOBODY = -1


def attack(table: Table, card: int, me: int, held: list[int], seen: list[int]) -> int:
    """Use a card against the other player, and say who is out."""
    other = 1 - me
    if card == Role.GUARD:
        named = guess.ask(table, me, Guess(held[me], seen[me]))
        table.announce("{:Seat} names the {:card}.", me, named)
        return other if named == held[other] else NOBODY
    if card == Role.SPY:
        table.show(held[other], to=me)
        table.whisper(me, "{:Seat} sees the {:card}.", me, held[other])
        seen[me] = held[other]
    elif card == Role.DUELLIST and held[me] != held[other]:
        return me if held[me] < held[other] else other
    elif card == Role.HERALD:
        table.put_back([held[other]])
        held[other], seen[me] = table.hand(1, other)[0], 0
    return NOBODY


@game.play
def play(rules: LetterRules, table: Table) -> None:
    table.hide(table.draw())
    held = [table.hand(1, seat)[0] for seat in range(2)]
    seen, is_safe, me, loser = [0, 0], [False, False], 0, NOBODY
    while table.left() and loser == NOBODY:
        drawn = table.hand(1, me)[0]
        table.tell("{:Seat} holds the {}, and draws the {}.", me, held[me], drawn)
        card = choice.ask(table, me, Turn(min(held[me], drawn), max(held[me], drawn), seen[me]))
        table.announce("{:Seat} plays the {:card}.", me, card)
        if card == held[me]:
            held[me] = drawn
        if card == seen[1 - me]:
            seen[1 - me] = 0
        is_safe[me] = card == Role.MAID
        if card == Role.PRINCESS:
            loser = me
        elif not is_safe[1 - me]:
            loser = attack(table, card, me, held, seen)
        me = 1 - me
    if loser == NOBODY and held[0] != held[1]:
        loser = 0 if held[0] < held[1] else 1
    for seat in range(2):
        table.score(seat, 0 if loser == NOBODY else -1 if seat == loser else 1)


@game.strategy(default=True)
def keep_high(turn: Turn) -> Role:
    """Play your lower card."""
    return turn.low


@game.strategy(default=True)
def informed(you: Guess) -> Role:
    """Name the card that you have seen, or else the princess, since players keep her."""
    if you.seen > Role.GUARD:
        return you.seen
    return Role.HERALD if you.held == Role.PRINCESS else Role.PRINCESS
