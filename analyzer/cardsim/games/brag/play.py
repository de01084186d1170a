"""The kernel: one deal of Brag."""

from math import lcm
from typing import NamedTuple

import numpy as np

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.bits import count, nth
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.brag.hands import HandClass, class_name, class_of, hand_number, percentile_of
from cardsim.games.brag.rules import BragRules, ranking_of
from cardsim.games.brag.views import RETIRE, SEE, Turn
from cardsim.model.cards import PACK, only
from cardsim.model.table import Table, ask, record, score, tell

BET = 0
WIN, WON_UNSEEN, UNSEEN, BEST_HAND, BY_CLASS, BY_SEAT = range(6)
DEALER_PAYS = FIRST_STAKE = 1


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
    scale: int
    given_cards: int  # the hand in question, or 0
    given_move: int  # its first move, as if the stake were still 1
    strength_of: Ints  # [hand number]
    class_rows: Ints  # [hand class]
    shares: Ints  # [winners]: each one's share of a unit, in `1 / scale`s
    cards: Ints  # [seat]
    strengths: Ints  # [seat]
    paid: Ints  # [seat]
    bets: Ints  # [turn]


def scale_of(rules: BragRules) -> int:
    """Parts of a unit in which any number of winners can share a pool."""
    return lcm(*range(1, rules.players + 1))


def classes_dealt(rules: BragRules) -> list[HandClass]:
    """The classes that some hand falls into, best first."""
    wild = (HandClass.WILD_PAIR, HandClass.WILD_THREE)
    return [each for each in reversed(rules.classes) if rules.braggers != "none" or each not in wild]


def set_up(rules: BragRules, given: tuple[int, ...]) -> Setup:
    """A new setup, with a hand and its first move if they are given."""
    classes, scale = classes_dealt(rules), scale_of(rules)
    class_rows = np.zeros(len(HandClass), np.int64)
    class_rows[classes] = range(len(classes))
    given_cards, given_move = given or (0, RETIRE)
    return Setup(
        Terms.of(rules),
        scale,
        given_cards,
        given_move,
        ranking_of(rules).strengths,
        class_rows,
        scale // np.maximum(np.arange(rules.players + 1, dtype=np.int64), 1),
        cards=np.zeros(rules.players, np.int64),
        strengths=np.zeros(rules.players, np.int64),
        paid=np.zeros(rules.players, np.int64),
        bets=np.zeros(rules.players * rules.circuits, np.int64),
    )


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
def _tell_end(still_in: int, winners: int, pool: int, profit: int, scale: int) -> None:
    seats = [nth(winners, index) for index in range(count(winners))]
    who = " and ".join(["{:Seat}"] + ["{:seat}"] * (len(seats) - 1))
    how = "unseen" if count(still_in) == 1 else "when the hands are shown"
    tell(f"{who} {'share' if seats[1:] else 'takes'} the pool of {pool} {how}.", *seats)
    tell("Your profit is {:+g}.", profit / scale)


def _deal(setup: Setup, table: Table) -> int:
    """Deal three cards to each seat in turn, and return the greatest strength."""
    pack, best = PACK ^ setup.given_cards, 0
    left = count(pack)
    for seat in range(setup.terms.players):
        cards = setup.given_cards
        if cards == 0 or seat != table.hero:
            before = pack
            for _ in range(3):
                pack ^= only(nth(pack, table.deal.integers(left)))
                left -= 1
            cards = before ^ pack
        strength = setup.strength_of[hand_number(cards)]
        setup.cards[seat], setup.strengths[seat], setup.paid[seat] = cards, strength, setup.terms.ante
        best = max(best, strength)
        _tell_hand(seat, cards, strength)
    return best


def _given_move(move: int, turn: Turn) -> int:
    """A forced first move, fitted to the betting so far."""
    if move == SEE:
        return SEE if turn.may_see else turn.stake
    return RETIRE if move == RETIRE else min(turn.stake + move - FIRST_STAKE, turn.max_stake)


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
                setup.cards[seat],
                class_of(setup.strengths[seat]),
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
            forced = setup.given_cards != 0 and taken == table.hero
            move = _given_move(setup.given_move, turn) if forced else ask(table, seat, BET, turn)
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


def play(setup: Setup, table: Table) -> None:
    """Deal, bet and settle."""
    best_dealt = _deal(setup, table)
    still_in, pool = _bet(setup, table)
    winners, strength = _winners(setup, still_in), setup.strengths[table.hero]
    won, unseen = winners >> table.hero & 1, int(count(still_in) == 1)
    profit = won * pool * setup.shares[count(winners)] - setup.paid[table.hero] * setup.scale
    _tell_end(still_in, winners, pool, profit, setup.scale)
    score(table, profit)
    record(table, WIN, 0, won)
    record(table, WON_UNSEEN, 0, won & unseen)
    record(table, UNSEEN, 0, unseen)
    record(table, BEST_HAND, 0, int(strength == best_dealt))
    record(table, BY_CLASS, setup.class_rows[class_of(strength)], profit)
    record(table, BY_SEAT, table.hero, profit)
