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
    LOOK,
    LOOKED,
    UNSEEN,
    WIN,
    WON_UNSEEN,
    classes_dealt,
)
from cardsim.games.brag.hands import (
    CLASS_BITS,
    HANDS,
    HandClass,
    class_name,
    class_of,
    hand_number,
    percentile_of,
)
from cardsim.games.brag.rules import BragRules, ranking_of
from cardsim.games.brag.views import RETIRE, SEE, Blind, Turn
from cardsim.model.cards import Cards
from cardsim.model.story import announce, announce_in_play, tell
from cardsim.model.table import Table

DEALER_PAYS = 1  # unless the rules have another opening stake
UNSEEN_STRENGTH = HANDS << CLASS_BITS  # what a blind player's view shows: a high card, half-way up


class Terms(NamedTuple):
    """The rules of the betting, as numbers."""

    players: int
    ante: int
    max_stake: int
    see_doubles: bool
    circuits: int
    opening_stake: int
    blind: bool
    sees_two: bool
    asker_loses: bool

    @classmethod
    def of(cls, rules: BragRules) -> "Terms":
        """The terms of these rules."""
        betting = rules.players, rules.ante, rules.max_stake, rules.see_cost == "double", rules.circuits
        return cls(
            *betting, rules.opening_stake, rules.blind, rules.see_with == "two", rules.tied_see != "share"
        )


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
        announce("{:Seat} retires.", turn.seat)
    elif move == SEE:
        announce("{:Seat} pays {} to see.", turn.seat, turn.see_cost)
    else:
        how = ", blind" if turn.blind else f", paying {move * turn.price}" * (turn.price > 1)
        announce("{:Seat} {} {}{}.", turn.seat, "matches" if move == turn.stake else "raises to", move, how)


@narrator
def _tell_end(setup: Setup, still_in: int, winners: int, pool: int, profit: float) -> None:
    for seat in range(setup.terms.players if count(still_in) > 1 else 0):
        if still_in >> seat & 1:
            name = class_name(class_of(setup.strengths[seat]))
            announce_in_play("{:Seat} shows {:cards}: {}.", seat, setup.cards[seat], name)
    seats = [nth(winners, index) for index in range(count(winners))]
    who = " and ".join(["{:Seat}"] + ["{:seat}"] * (len(seats) - 1))
    how = "unseen" if count(still_in) == 1 else "when the hands are shown"
    announce(f"{who} {'share' if seats[1:] else 'takes'} the pool of {pool} {how}.", *seats)
    tell("Your profit is {:+g}.", profit)


def _deal(setup: Setup, table: Table) -> int:
    """Deal three cards to each seat in turn, and return the greatest strength."""
    best = 0
    for seat in range(table.seats):
        cards = table.deal_set(seat, 3)
        strength = setup.strength_of[hand_number(cards)]
        setup.cards[seat], setup.strengths[seat] = cards, strength
        best = max(best, strength)
        _tell_hand(seat, cards, strength)
    return best


class Betting(NamedTuple):
    """How the betting stands."""

    still_in: int  # a set of seats
    blind: int  # those who have not looked, whether or not they are still in
    pool: int
    stake: int
    asker: int  # the one who has paid to see, as a set


def _after_looking(setup: Setup, table: Table, now: Betting, seat: int, circuit: int) -> Betting:
    """Offer a blind player a look."""
    terms, blind = setup.terms, now.blind & now.still_in
    view = Blind(
        seat,
        terms.players,
        count(now.still_in),
        now.pool,
        setup.paid[seat],
        now.stake,
        terms.max_stake,
        circuit,
        terms.circuits,
        blind,
        setup.bets[: circuit * terms.players + seat],
    )
    if not LOOK.ask(table, seat, view):
        return now
    announce("{:Seat} looks.", seat)
    return Betting(now.still_in, now.blind ^ 1 << seat, now.pool, now.stake, 0)


def turn_of(setup: Setup, now: Betting, seat: int, circuit: int) -> Turn:
    """What a seat knows on its turn."""
    terms, blind, taken = setup.terms, now.blind & now.still_in, circuit * setup.terms.players + seat
    is_blind = blind >> seat & 1 == 1
    strength, price = (
        UNSEEN_STRENGTH if is_blind else setup.strengths[seat],
        1 + (terms.blind and not is_blind),
    )
    is_barred = (terms.sees_two and count(now.still_in) > 2) or (blind != 0 and not is_blind)
    return Turn(
        Cards(0 if is_blind else setup.cards[seat]),
        class_of(strength),  # type: ignore[arg-type]
        percentile_of(strength),
        seat,
        terms.players,
        count(now.still_in),
        now.pool,
        setup.paid[seat],
        now.stake,
        terms.max_stake,
        may_see(terms, taken) and not is_barred,
        price * see_cost(terms, now.stake),
        circuit,
        terms.circuits,
        setup.bets[:taken],
        is_blind,
        blind,
        price,
    )


def after_move(setup: Setup, now: Betting, turn: Turn, move: int) -> Betting:
    """Pay for a move, and note it."""
    seat, cost = turn.seat, turn.see_cost if move == SEE else move * turn.price
    setup.bets[len(turn.bets)] = move
    setup.paid[seat] += cost
    still_in = now.still_in ^ int(move == RETIRE) << seat
    return Betting(still_in, now.blind, now.pool + cost, max(now.stake, move), int(move == SEE) << seat)


def open_betting(setup: Setup) -> Betting:
    """Pay the antes and the dealer's stake."""
    terms, everybody = setup.terms, (1 << setup.terms.players) - 1
    for seat in range(terms.players):
        setup.paid[seat] = terms.ante
    setup.paid[terms.players - 1] += terms.opening_stake
    pool = terms.opening_stake + terms.ante * terms.players
    return Betting(everybody, everybody * terms.blind, pool, terms.opening_stake, 0)


def is_over(now: Betting) -> bool:
    """Whether somebody has paid to see, or is left alone."""
    return (now.asker != 0) | (count(now.still_in) == 1)


def _bet(setup: Setup, table: Table) -> Betting:
    """Go round until the betting ends."""
    terms, now = setup.terms, open_betting(setup)
    announce("The pool starts at {}. {:Seat} deals.", now.pool, terms.players - 1)
    for circuit in range(terms.circuits):
        for seat in range(terms.players):
            if not now.still_in >> seat & 1:
                setup.bets[circuit * terms.players + seat] = RETIRE
                continue
            if now.blind >> seat & 1:
                now = _after_looking(setup, table, now, seat, circuit)
            turn = turn_of(setup, now, seat, circuit)
            move = BET.ask(table, seat, turn)
            _tell_move(turn, move)
            now = after_move(setup, now, turn, move)
            if is_over(now):
                return now
    return now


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
    still_in, blind, pool, _, asker = _bet(setup, table)
    winners, strength = _winners(setup, still_in), setup.strengths[table.you]
    if setup.terms.asker_loses and winners != asker:
        winners &= ~asker
    won, unseen = winners >> table.you & 1, count(still_in) == 1
    profit = won * pool / count(winners) - setup.paid[table.you]
    _tell_end(setup, still_in, winners, pool, profit)
    table.score(table.you, profit)
    WIN.record(table, won)
    WON_UNSEEN.record(table, won & unseen)
    UNSEEN.record(table, unseen)
    BEST_HAND.record(table, strength == best_dealt)
    LOOKED.record(table, not blind >> table.you & 1)
    BY_CLASS.record(table, profit, setup.class_rows[class_of(strength)])
    BY_SEAT.record(table, profit, table.you)
