"""Brag's fast path, for strategies that tell only a few kinds of hand apart.

Two deals go alike if each seat has the same kind of hand in both, and the hands rank in the same order. So
a vector kernel need only deal, and give each deal a code. The plain round plays one deal for each code.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.dependencies import is_users
from cardsim.compiler.kernel import Kernel, kernel
from cardsim.compiler.primitives.rng import Ints, stream_key
from cardsim.engine.playing.alike import MOST_CODES, Alike
from cardsim.engine.playing.lanes import LANES, Rows, draw_cards, is_plain, new_rows, start_lanes
from cardsim.engine.playing.match import Match
from cardsim.errors import CardsimError
from cardsim.games.brag.game import (
    BET,
    RETIRE,
    SEE,
    Betting,
    Deal,
    after_move,
    is_over,
    open_betting,
    prepare,
    ranking_of,
    turn_of,
)
from cardsim.games.brag.hands import CLASS_BITS, HANDS, class_of
from cardsim.model.cards import holds
from cardsim.model.parts import Group
from cardsim.model.scenario import Scenario
from cardsim.model.table import Table

KIND_BITS = 16
MOST_BYTES = 1 << 29  # for all the rows of a study
MOST_TURNS = 1000  # that are gone through to sort the hands into kinds
Words = NDArray[np.uint32]


class DeclinedError(Exception):
    """The strategies tell too many hands apart, or bet in too many ways, or a user's has failed."""


@kernel
def _ask_each(
    deal: Deal, table: Table, now: Betting, taken: int, cards: Ints, hands: Ints, moves: Ints
) -> None:
    circuit, seat = divmod(taken, table.seats)
    for index, hand in enumerate(hands):
        deal.cards[seat], deal.strengths[seat] = cards[hand], deal.strength_of[hand]
        moves[index] = BET.ask(table, seat, turn_of(deal, now, seat, circuit))


class Kinds:
    """Sorts hands by going through all the betting. Those of a kind have one class, and always bet alike."""

    def __init__(self, match: Match) -> None:
        rules, workspace = match.scenario.rules, match.workspace(0, compiled=True)
        self._deal, self._cards, self._turns = prepare(rules), ranking_of(rules).cards, 0
        answers = (player.answers[BET] for player in match.scenario.players)
        self._has_users_code = any(is_users(each.strategy.function) for each in answers)
        self.of_hand = np.zeros(HANDS, np.int64)
        self._split(np.arange(HANDS), class_of(self._deal.strength_of))  # type: ignore[arg-type]
        for answers in np.unique(workspace.answers, axis=0):
            self._table = workspace.table._replace(answers=answers)
            self._follow(open_betting(self._deal, rules.opening_stake), 0, [np.arange(HANDS)] * rules.players)

    def _split(self, hands: Ints, marks: Ints) -> None:
        """Part the kinds of these hands by their marks, which are below 128."""
        marked, players = self.of_hand * 128, self._deal.terms.players
        marked[hands] += marks
        self.of_hand = (np.cumsum(np.bincount(marked) > 0) - 1)[marked]
        self.digits = (int(self.of_hand.max()) + 1) * players  # a seat's kind, and how many it beats
        if self.digits**players > MOST_CODES:
            raise DeclinedError

    def _follow(self, now: Betting, taken: int, hands: list[Ints]) -> None:
        """Go on from a turn, with the hands that each seat may hold by then."""
        deal, (circuit, seat) = self._deal, divmod(taken, len(hands))
        if is_over(now) or circuit == deal.terms.circuits:
            return
        if not holds(now.still_in, seat):
            deal.bets[taken] = RETIRE
            self._follow(now, taken + 1, hands)
            return
        self._turns += 1
        if self._turns > MOST_TURNS:
            raise DeclinedError
        moves, turn = np.empty(len(hands[seat]), np.int64), turn_of(deal, now, seat, circuit)
        try:
            _ask_each(deal, self._table, now, taken, self._cards, hands[seat], moves)
        except (RuntimeError, CardsimError):  # a strategy has failed, as machine code or in Python
            if not self._has_users_code:
                raise
            raise DeclinedError from None  # the plain round will say how, should this turn ever arise
        made = (np.flatnonzero(np.bincount(moves - SEE)) + SEE).tolist()
        if len(made) > 1:
            self._split(hands[seat], moves - SEE)
        for move in made:
            after = Betting(*map(int, after_move(deal, now, turn, move)))
            self._follow(after, taken + 1, [*hands[:seat], hands[seat][moves == move], *hands[seat + 1 :]])
            deal.paid[seat] = turn.paid


def _number_hands(first: Rows, second: Rows, third: Rows, numbers: Words) -> None:
    """As `hand_number` does, by arithmetic. The division by 6 is exact, so an inverse serves for the 3."""
    for lane in range(LANES):
        a, b, c = first[lane], second[lane], third[lane]
        low, high = min(a, b, c), max(a, b, c)
        middle = np.int16(a + b + c - low - high)
        threes = np.uint16(np.uint16(high * (high - 1)) >> 1) * (high - 2) * 0xAAAB
        numbers[lane] = np.uint16(threes + (np.uint16(middle * (middle - 1)) >> 1) + low)


def _look_up(hands: Words, table: Words) -> None:
    for lane in range(LANES):
        hands[lane] = table[hands[lane]]


def _start_digit(codes: Words, hands: Words, digits: int) -> None:
    for lane in range(LANES):
        codes[lane] = codes[lane] * digits + np.uint16(hands[lane])


def _count_beaten(codes: Words, hands: Words, others: Words) -> None:
    for lane in range(LANES):
        codes[lane] += np.uint16(hands[lane] >> KIND_BITS) > np.uint16(others[lane] >> KIND_BITS)


@partial(Kernel, wide=True)
def _code_deals(
    table: Words, digits: int, key: int, start: int, chance: Ints, cards: Rows, hands: Words, codes: Words
) -> None:
    """`table` has each hand's first digit, and above `KIND_BITS` its strength."""
    players = len(hands)
    for batch in range(len(codes)):
        start_lanes(chance, key, start + batch * LANES)
        draw_cards(cards, chance, 3 * players)
        for seat in range(players):
            _number_hands(cards[3 * seat], cards[3 * seat + 1], cards[3 * seat + 2], hands[seat])
            _look_up(hands[seat], table)
        for seat in range(players):
            _start_digit(codes[batch], hands[seat], digits)
            for other in range(players):
                if other != seat:
                    _count_beaten(codes[batch], hands[seat], hands[other])


def _codes(table: Words, digits: int, players: int, seed: int, start: int, stop: int) -> Words:
    codes = np.zeros((-(-(stop - start) // LANES), LANES), np.uint32)
    work = np.zeros(LANES, np.int64), new_rows(3 * players), np.zeros((players, LANES), np.uint32)
    _code_deals(table, digits, stream_key(seed, "deal"), start, *work, codes)
    return codes.ravel()[: stop - start]


def _alike(match: Match) -> Alike | None:
    rules = match.scenario.rules
    if rules.blind or rules.dealer_chooses or not is_plain(match):
        return None
    try:
        kinds = Kinds(match)
    except DeclinedError:
        return None
    table = ranking_of(rules).strengths >> CLASS_BITS << KIND_BITS | kinds.of_hand * rules.players
    coder = partial(_codes, table.astype(np.uint32), kinds.digits, rules.players)
    return Alike(match, coder, kinds.digits**rules.players)


def groups(scenarios: Sequence[Scenario]) -> list[Group]:
    """A group for each scenario that it can play, while there is room."""
    found, room = [], MOST_BYTES
    for place, scenario in enumerate(scenarios):
        if room > 0 and (alike := _alike(Match(scenario))):
            found.append(Group([place], alike.play))
            room -= alike.size
    return found
