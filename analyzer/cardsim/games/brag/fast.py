"""Brag's fast path, for strategies that tell only a few kinds of hand apart.

Two deals go alike if each seat has the same kind of hand in both, and the hands rank in the same order. So
a vector kernel need only deal, and give each deal a code. The plain round plays one deal for each code.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.rng import Ints, stream_key
from cardsim.engine.playing.alike import Alike
from cardsim.engine.playing.lanes import LANES, Rows, draw_cards, is_plain, new_rows, start_lanes
from cardsim.engine.playing.match import Match
from cardsim.games.brag.hands import CLASS_BITS
from cardsim.games.brag.kinds import Kinds
from cardsim.games.brag.rules import ranking_of
from cardsim.model.parts import Group
from cardsim.model.scenario import Scenario

KIND_BITS = 16
MOST_BYTES = 1 << 29  # for all the rows of a study
Words = NDArray[np.uint32]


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
    if rules.blind or not is_plain(match):
        return None
    try:
        kinds = Kinds(match)
    except Exception:  # if a strategy has failed, the plain round will say how, should the case ever arise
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
