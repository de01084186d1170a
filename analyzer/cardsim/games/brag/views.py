"""What a player knows on their turn, and what they may answer."""

from typing import NamedTuple

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.brag.hands import HandClass, class_name
from cardsim.model.cards import Cards, card_names

# Any other answer is the stake that the player pays: the present one to match, a higher one to raise.
RETIRE = 0
SEE = -1
FIRST_STAKE = 1
_MATCH, _RAISE = -10, -11  # these are only names, for stakes that depend on the turn
NAMES = {"retire": RETIRE, "fold": RETIRE, "pack": RETIRE, "see": SEE, "show": SEE}
NAMES |= {"match": _MATCH, "call": _MATCH, "chaal": _MATCH, "raise": _RAISE}


class Turn(NamedTuple):
    """A player's turn to bet. Answer `RETIRE`, `SEE`, or the stake to pay, from `stake` to `max_stake`."""

    cards: Cards  # the player's three cards, as a set
    hand_class: HandClass
    percentile: float  # 0 to 100: the share of all hands that are worse, counting half of the equal ones
    seat: int  # 0 is on the dealer's left, and `players - 1` is the dealer
    players: int
    still_in: int  # how many have not retired, this player included
    pool: int
    paid: int  # this player's part of the pool
    stake: int  # what it costs to match
    max_stake: int
    may_see: bool
    see_cost: int
    circuit: int  # 0 is the first
    circuits: int
    bets: Ints  # every turn so far, at `circuit * players + seat`: the stake paid, or `RETIRE` if out
    blind: bool = (
        False  # you have not looked, so `cards` is empty, the class a high card and the percentile 50
    )
    blind_seats: int = 0  # those still in who have not looked, as a set
    price: int = 1  # what you pay for each unit of stake: 2 once you have looked in a blind game


class Blind(NamedTuple):
    """Before each turn of a player who has not looked. Answer True to look, or False to stay blind."""

    seat: int
    players: int
    still_in: int
    pool: int
    paid: int
    stake: int
    max_stake: int
    circuit: int
    circuits: int
    blind_seats: int
    bets: Ints


def is_legal(turn: Turn, move: int) -> bool:
    """Whether the rules allow this answer."""
    return (
        (move == RETIRE) | ((move == SEE) & turn.may_see) | ((turn.stake <= move) & (move <= turn.max_stake))
    )


def meant(turn: Turn, move: int) -> int:
    """To "match" is to pay the stake. To "raise" is to pay 1 more, if the limit allows."""
    return turn.stake if move == _MATCH else min(turn.stake + 1, turn.max_stake) if move == _RAISE else move


def moves(turn: Turn) -> list[int]:
    """Every legal answer."""
    return [move for move in range(SEE, turn.max_stake + 1) if is_legal(turn, move)]


def choices(turn: Turn) -> str:
    """The legal answers in words."""
    words = ["RETIRE", f"{turn.stake} to match"]
    if turn.stake < turn.max_stake:
        least = turn.stake + 1
        words.append(f"{least} to raise" if least == turn.max_stake else f"{least}–{turn.max_stake} to raise")
    return ", ".join(words + ["SEE"] * bool(turn.may_see))


def spell(move: int) -> str:
    """An answer in words."""
    return {RETIRE: "RETIRE", SEE: "SEE"}.get(move, f"a stake of {move}")


def describe(turn: Turn) -> str:
    """The situation in words."""
    hand = "is blind" if turn.blind else f"holds {card_names(turn.cards)} ({class_name(turn.hand_class)})"
    return (
        f"seat {turn.seat + 1} of {turn.players} {hand} in circuit {turn.circuit + 1},"
        f" with {turn.still_in} still in,"
        f" a pool of {turn.pool} and a stake of {turn.stake}."
    )


def say(turn: Turn, move: int) -> str:
    """A move as a player would say it."""
    return {RETIRE: "retire", SEE: "see", turn.stake: "match"}.get(move, f"raise to {move}")


def kind_of(turn: Turn, move: int) -> int:
    """What a move says of a hand: it gives up, it stays, or it raises."""
    return 0 if move == RETIRE else 2 if move > turn.stake else 1


def picture_of_pool(view: Turn | Blind) -> list[str]:
    """What everybody can see."""
    return [
        f"You are seat {view.seat + 1}, with {view.still_in} still in. The pool is {view.pool}, of which"
        f" you paid {view.paid}, and the stake is {view.stake}."
    ]


def picture(turn: Turn) -> list[str]:
    """What a player can see."""
    hand = "You are blind." if turn.blind else f"Your hand: {turn.cards} ({class_name(turn.hand_class)})."
    costs = f" To match costs {turn.stake * turn.price}" + f", and to see {turn.see_cost}" * bool(
        turn.may_see
    )
    return [*picture_of_pool(turn), f"{hand}{costs}."]
