"""A turn in fewer words: roughly, for a crib against given opponents, and finely, for the equilibrium."""

from enum import IntEnum
from typing import NamedTuple

from cardsim.cards import count, highest, holds
from cardsim.games.brag.game import FIRST_STAKE, RETIRE, SEE, Blind, BragRules, Turn, ranking_of
from cardsim.games.brag.hands import HandClass, Value, percentile_of, value_name
from cardsim.model.decision import Coarse

CHOICES = ("retire", "match", "see", "raise 1", "raise all")
_PLURALS = {"J": "jacks", "Q": "queens", "K": "kings", "A": "aces"}
_LOOKS = ("blind", "look")


def move(turn: Turn, choice: int) -> int:
    """The answer that a choice stands for. One who may not yet see, or raise any more, matches."""
    see = SEE if turn.may_see else turn.stake
    return (RETIRE, turn.stake, see, min(turn.stake + 1, turn.max_stake), turn.max_stake)[choice]


def band_of(value: float, starts: tuple[float, ...]) -> int:
    """How many of these a value has reached."""
    band = 0
    for start in starts:
        band += value >= start
    return band


def _in_short(value: Value) -> str:
    """Such as 'K-9 high' or 'pair of 8s'. Any lower card is left out."""
    hand_class = value[0]
    name, _, cards = value_name(value).rpartition(" ")
    top, second, _ = cards.split("-")
    if hand_class == HandClass.HIGH_CARD:
        return f"{top}-{second} high"
    if top == second:
        name = {HandClass.PAIR: "pair of", HandClass.WILD_PAIR: "wild"}.get(hand_class, name)
        return f"{name} {_PLURALS.get(top, f'{top}s')}"
    return f"{top}-high flush" if hand_class == HandClass.FLUSH else f"{name} {cards}"


def worst_hands(rules: BragRules, percentiles: tuple[float, ...]) -> list[str]:
    """The worst hand that reaches each, which a player can compare with their own."""
    values = ranking_of(rules).values
    worst = (
        next((each for each in values if percentile_of(each) >= start), max(values)) for start in percentiles
    )
    return [_in_short(values[strength]) for strength in worst]


# Finely

# Where each strength after the first begins. They are narrow at the top, where the pools grow large.
STRENGTHS = (
    15.0,
    30.0,
    42.0,
    52.0,
    60.0,
    66.0,
    71.0,
    75.0,
    79.0,
    82.5,
    85.5,
    88.0,
    90.5,
    92.5,
    94.5,
    96.0,
    97.2,
    98.2,
    99.0,
    99.6,
)
UNSEEN = len(STRENGTHS) + 1  # the strength of a hand that has not been looked at
LAST_CIRCUIT = 3
LARGE_STAKE = 8  # above it, amounts are told apart only by their size
# With the usual limit these are all the legal moves. The equilibrium would have no answer to one left out.
FINE_CHOICES = (
    "retire",
    "match",
    "see",
    "raise 1",
    "raise half",
    "raise most",
    "raise all",
)
BY_ONE = FINE_CHOICES.index("raise 1")


def fine_move(turn: Turn, choice: int) -> int:
    """As `move`, with raises that go so many quarters of the way to the limit."""
    quarters = choice - BY_ONE + 1
    return (
        move(turn, choice)
        if choice <= BY_ONE
        else turn.stake + ((turn.max_stake - turn.stake) * quarters + 3) // 4
    )


class Betting(NamedTuple):
    """What everybody can see. With rougher amounts, a rival could bluff where histories look alike."""

    circuit: int  # from 0, with 2 for any later one but the last
    rivals: int  # who are still in
    raisers: int  # of those, up to 2
    blind_rivals: int  # the same
    you_raised: bool
    stake: int
    is_at_limit: bool
    pool: int
    paid: int


class Situation(NamedTuple):
    """What the equilibrium goes by, beside the seat."""

    strength: int
    betting: Betting


def roughly(amount: int, digits: int) -> int:
    """An amount, rounded down to so many binary digits. With 3: 1 to 8, 10, 12, 14, 16, 20 and so on."""
    spare = max(highest(amount | 1) + 1 - digits, 0)
    return amount >> spare << spare


def betting(view: Turn | Blind, is_blind_game: bool = True) -> Betting:
    """The betting so far, in a few numbers. A blind game has many more histories, so it keeps less."""
    raisers, seat, stake = 0, 0, FIRST_STAKE
    for bet in view.bets:
        if bet > stake:
            raisers, stake = raisers | 1 << seat, bet
        elif bet == RETIRE:
            raisers &= ~(1 << seat)
        seat = seat + 1 if seat + 1 < view.players else 0
    others, digits = ~(1 << view.seat), 1 if view.stake > LARGE_STAKE else 2 if is_blind_game else 3
    return Betting(
        circuit=LAST_CIRCUIT if 0 < view.circuit == view.circuits - 1 else min(view.circuit, 2),
        rivals=view.still_in - 1,
        raisers=min(count(raisers & others), 1 if is_blind_game else 2),
        blind_rivals=min(count(view.blind_seats & others), 2),
        you_raised=holds(raisers, view.seat),
        stake=roughly(view.stake, digits),
        is_at_limit=view.stake == view.max_stake,
        pool=roughly(view.pool, digits if view.still_in <= 3 else min(digits, 2)),
        paid=0 if is_blind_game else roughly(view.paid, digits),
    )


def situation(turn: Turn) -> Situation:
    """A turn, finely."""
    strength = UNSEEN if turn.blind else band_of(turn.percentile, STRENGTHS)
    return Situation(strength, betting(turn, turn.blind or turn.price > 1))


# Roughly

Strength = IntEnum("Strength", "WORST_THIRD MIDDLE_THIRD TOP_33 TOP_20 TOP_10 TOP_5 TOP_2", start=0)
Price = IntEnum("Price", "UNRAISED RAISED AT_THE_LIMIT", start=0)
Rivals = IntEnum("Rivals", "ONE SEVERAL", start=0)
Circuit = IntEnum("Circuit", "FIRST SECOND LATER", start=0)
_PERCENTILES = (33.3, 66.7, 80.0, 90.0, 95.0, 98.0)  # at which each strength after the first begins


class Position(NamedTuple):
    """What a crib against given opponents goes by."""

    hand: Strength
    circuit: Circuit
    stake: Price
    rivals: Rivals


def _standing(view: Turn | Blind) -> tuple[int, int, int]:
    stake = 0 if view.stake == FIRST_STAKE else 1 if view.stake < view.max_stake else 2
    return min(view.circuit, 2), stake, int(view.still_in > 2)


def position(turn: Turn) -> Position:
    """A turn, roughly."""
    circuit, stake, rivals = _standing(turn)
    return Position(band_of(turn.percentile, _PERCENTILES), circuit, stake, rivals)  # type: ignore[arg-type]


class Offer(NamedTuple):
    """The same, for the offer of a look."""

    circuit: Circuit
    stake: Price
    rivals: Rivals
    all_blind: bool


def offer(blind: Blind) -> Offer:
    """The offer of a look, roughly."""
    circuit, stake, rivals = _standing(blind)
    return Offer(circuit, stake, rivals, count(blind.blind_seats) == blind.still_in)  # type: ignore[arg-type]


def _looks(blind: Blind, choice: int) -> int:
    return choice


def headings(rules: BragRules) -> dict[str, list[str]]:
    """Each field's values, as a player would put them."""
    return {
        "hand": ["less", *(f"{name}+" for name in worst_hands(rules, _PERCENTILES))],
        "circuit": ["Your first turn", "Your second", "Later"],
        "stake": ["nobody has raised", "after a raise", "at the top stake"],
        "rivals": ["two left", "three or more in"],
        "all_blind": ["somebody has looked", "all are blind"],
    }


CRIB = Coarse(
    Position, position, CHOICES, move, headings, finer=Coarse(Situation, situation, FINE_CHOICES, fine_move)
)
LOOKING = Coarse(Offer, offer, _LOOKS, _looks, headings, finer=Coarse(Betting, betting, _LOOKS, _looks))
