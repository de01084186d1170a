"""One deal of Brag."""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.bits import count, nth
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.brag.game import (
    BEST_HAND,
    BET,
    BY_CLASS,
    BY_SEAT,
    GAME,
    UNSEEN,
    WIN,
    WON_UNSEEN,
    classes_dealt,
)
from cardsim.games.brag.hands import HandClass, class_name, class_of, hand_number, percentile_of
from cardsim.games.brag.rules import BragRules, ranking_of
from cardsim.games.brag.views import FIRST_STAKE, RETIRE, SEE, Turn
from cardsim.model.cards import Cards
from cardsim.model.story import tell
from cardsim.model.table import Table

DEALER_PAYS = 1


class Terms(NamedTuple):
    """The rules of the betting, as numbers."""

    players: int
    ante: int
    max_stake: int
    see_doubles: bool
    circuits: int

    @classmethod
    def of(cls, rules: BragRules) -> "Terms":
        """The terms of these rules."""
        return cls(rules.players, rules.ante, rules.max_stake, rules.see_cost == "double", rules.circuits)


class Setup(NamedTuple):
    """The rules, look-up tables and working space."""

    terms: Terms
    strength_of: Ints  # [hand number]
    class_rows: Ints  # [hand class]
    cards: Ints  # [seat]
    strengths: Ints  # [seat]
    paid: Ints  # [seat]
    bets: Ints  # [turn]


@GAME.prepare
def prepare(rules: BragRules) -> Setup:
    """A new setup."""
    classes, class_rows = classes_dealt(rules), np.zeros(len(HandClass), np.int64)
    class_rows[classes] = range(len(classes))
    cards, strengths, paid = np.zeros((3, rules.players), np.int64)
    bets = np.zeros(rules.players * rules.circuits, np.int64)
    return Setup(Terms.of(rules), ranking_of(rules).strengths, class_rows, cards, strengths, paid, bets)


def see_cost(terms: Terms, stake: int) -> int:
    """What it costs to see at this stake."""
    return 2 * stake if terms.see_doubles else stake + 1


def may_see(terms: Terms, turns_taken: int) -> bool:
    """Nobody may see before the dealer's first turn."""
    return turns_taken >= terms.players - 1


@narrator
def _tell_hand(seat: int, cards: int, strength: int) -> None:
    tell("{:Seat} is dealt {:cards}: {}.", seat, cards, class_name(class_of(strength)))


@narrator
def _tell_move(turn: Turn, move: int) -> None:
    if move == RETIRE:
        tell("{:Seat} retires.", turn.seat)
    elif move == SEE:
        tell("{:Seat} pays {} to see.", turn.seat, turn.see_cost)
    else:
        tell("{:Seat} matches {}." if move == turn.stake else "{:Seat} raises to {}.", turn.seat, move)


@narrator
def _tell_end(still_in: int, winners: int, pool: int, profit: float) -> None:
    seats = [nth(winners, index) for index in range(count(winners))]
    who = " and ".join(["{:Seat}"] + ["{:seat}"] * (len(seats) - 1))
    how = "unseen" if count(still_in) == 1 else "when the hands are shown"
    tell(f"{who} {'share' if seats[1:] else 'takes'} the pool of {pool} {how}.", *seats)
    tell("Your profit is {:+g}.", profit)


def _deal(setup: Setup, table: Table) -> int:
    """Deal three cards to each seat in turn, and return the greatest strength."""
    best = 0
    for seat in range(table.seats):
        cards = table.deal_set(seat, 3)
        strength = setup.strength_of[hand_number(cards)]
        setup.cards[seat], setup.strengths[seat], setup.paid[seat] = cards, strength, setup.terms.ante
        best = max(best, strength)
        _tell_hand(seat, cards, strength)
    return best


def _bet(setup: Setup, table: Table) -> tuple[int, int]:
    """Go round until the betting ends, and return the set of seats still in, and the pool."""
    terms = setup.terms
    still_in, stake = (1 << terms.players) - 1, FIRST_STAKE
    pool = DEALER_PAYS + terms.ante * terms.players
    setup.paid[terms.players - 1] += DEALER_PAYS
    tell("The pool starts at {}. {:Seat} deals.", pool, terms.players - 1)
    for circuit in range(terms.circuits):
        for seat in range(terms.players):
            taken = circuit * terms.players + seat
            if not still_in >> seat & 1:
                setup.bets[taken] = RETIRE
                continue
            turn = Turn(
                Cards(setup.cards[seat]),
                class_of(setup.strengths[seat]),  # type: ignore[arg-type]
                percentile_of(setup.strengths[seat]),
                seat,
                terms.players,
                count(still_in),
                pool,
                setup.paid[seat],
                stake,
                terms.max_stake,
                may_see(terms, taken),
                see_cost(terms, stake),
                circuit,
                terms.circuits,
                setup.bets[:taken],
            )
            move = BET.ask(table, seat, turn)
            _tell_move(turn, move)
            setup.bets[taken] = move
            cost = turn.see_cost if move == SEE else move
            setup.paid[seat] += cost
            pool += cost
            stake = max(stake, move)
            still_in ^= int(move == RETIRE) << seat
            if (move == SEE) | (count(still_in) == 1):
                return still_in, pool
    return still_in, pool


def _winners(setup: Setup, still_in: int) -> int:
    """The set of seats that hold the best hand still in."""
    best = winners = 0
    for seat in range(setup.terms.players):
        best = max(best, setup.strengths[seat] * (still_in >> seat & 1))
    for seat in range(setup.terms.players):
        winners |= int(setup.strengths[seat] == best) << seat
    return winners & still_in


@GAME.play
def play(setup: Setup, table: Table) -> None:
    """Deal, bet and settle."""
    best_dealt = _deal(setup, table)
    still_in, pool = _bet(setup, table)
    winners, strength = _winners(setup, still_in), setup.strengths[table.you]
    won, unseen = winners >> table.you & 1, count(still_in) == 1
    profit = won * pool / count(winners) - setup.paid[table.you]
    _tell_end(still_in, winners, pool, profit)
    table.score(table.you, profit)
    WIN.record(table, won)
    WON_UNSEEN.record(table, won & unseen)
    UNSEEN.record(table, unseen)
    BEST_HAND.record(table, strength == best_dealt)
    BY_CLASS.record(table, profit, setup.class_rows[class_of(strength)])
    BY_SEAT.record(table, profit, table.you)
