"""The equilibrium's punter, alone against any banker in a table. Both may toss, with the very coins that
their strategies would. Like the vector kernel it only counts how rounds end, and leaves the long ones.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.pointers import natural
from cardsim.compiler.primitives.rng import HALF_WORD, Floats, Ints, Rng, stream_key, word
from cardsim.games.twenty_one.fast.endings import Ends, Folded
from cardsim.games.twenty_one.fast.lanes import Codes, deal_lanes, new_work
from cardsim.games.twenty_one.round.graph import ASK, MOVE, PAIRED, STAKED, STANDING
from cardsim.games.twenty_one.round.hands import pair_classes
from cardsim.games.twenty_one.round.shoe import RESERVED, value_of
from cardsim.games.twenty_one.round.signals import joined
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solved.lookup import drawn
from cardsim.games.twenty_one.solved.tables import equilibrium_chances
from cardsim.games.twenty_one.solver.chances import Banking, holdings_of
from cardsim.games.twenty_one.solver.equilibrium import equilibrium
from cardsim.games.twenty_one.solver.hands import DRAWS, EMPTY, NONE, Tree, tree_of
from cardsim.games.twenty_one.standings import BANKERS_STANDINGS, BUST, STAKES, STANDINGS
from cardsim.games.twenty_one.views import SPLIT, STICK, TWIST

UNFINISHED = STAKES * STANDINGS * BANKERS_STANDINGS  # as the code of a round
RANKS = range(1, 14)


class Punter(NamedTuple):
    """His hands are those of a `Tree`, and then a bust for each stake."""

    roots: Ints  # [first rank, second rank]
    chances: Floats  # [hand, move]
    children: NDArray[np.int32]  # [hand, move - TWIST, value - 1]
    endings: Ints  # [hand]: its part of a round's code
    ways: Ints  # [hand]: the banker's way against it


class Banker(NamedTuple):
    """By handful. The last is a bust, so that `NONE` finds it."""

    twists: Floats  # [way, handful]
    plus: Ints  # [handful, value - 1]
    is_asked: NDArray[np.bool_]
    standings: Ints


def _punters_hand(punter: Punter, ranks: int, rng: Rng) -> int:
    """The hand that he ends with, or NONE if he splits or needs more cards than are reserved."""
    hand = punter.roots[ranks & 15, ranks >> 4 & 15]
    for slot in range(2, RESERVED + 1):
        move = drawn(punter.chances[natural(hand)], rng)
        if move == STICK:
            return int(hand)
        if move == SPLIT or slot == RESERVED:
            break
        hand = punter.children[natural(hand), move - TWIST, value_of(ranks >> 4 * slot & 15) - 1]
    return NONE


def _bankers_standing(banker: Banker, way: int, ranks: int, rng: Rng) -> int:
    """Or NONE, if he needs more cards than are reserved."""
    held = banker.plus[EMPTY, value_of(ranks & 15) - 1]
    for cards in range(2, RESERVED + 1):
        held = banker.plus[held, value_of(ranks >> 4 * (cards - 1) & 15) - 1]
        if banker.is_asked[held] and cards == 2:
            rng.random()  # the toss that would choose among his bankings, were there several
        if (rng.random() if banker.is_asked[held] else 0.0) >= banker.twists[way, held]:
            return int(banker.standings[held])
    return NONE


@kernel
def _code_rounds(punter: Punter, banker: Banker, keys: Ints, start: int, dealt: Ints, rng: Rng) -> None:
    """Put each round's code in place of its cards."""
    for index in range(len(dealt)):
        rng.state[0] = word(keys[0], start + index)
        hand = _punters_hand(punter, dealt[index] & HALF_WORD, rng)
        rng.state[0] = word(keys[1], start + index)
        standing = _bankers_standing(banker, punter.ways[hand], dealt[index] >> 32, rng)
        dealt[index] = UNFINISHED if NONE in (hand, standing) else punter.endings[hand] + standing


def _count(
    rules: TwentyOneRules, sides: tuple[Punter, Banker], seed: int, trials: range, counts: Ints, codes: Codes
) -> Ints:
    dealt, keys = np.empty(len(trials), np.int64), np.array([stream_key(seed, f"seat {n}") for n in range(2)])
    deal_lanes(rules.packs, sum(rules.shoe), stream_key(seed, "deal"), trials.start, new_work(), dealt)
    _code_rounds(*sides, keys, trials.start, dealt, Rng(np.zeros(1, np.int64)))
    counts += np.bincount(dealt, minlength=len(counts))
    codes[: len(dealt)] = dealt[: len(codes)]
    return trials.start + np.flatnonzero(dealt == UNFINISHED)


def _roots(rules: TwentyOneRules, tree: Tree) -> Ints:
    deals, classes = tree.deals, pair_classes(rules.hand)
    unsplit = {(deals.first[n], deals.second[n]): tree.roots[n] for n in np.flatnonzero(deals.origin == 0)}
    roots = np.zeros((RANKS.stop, RANKS.stop), np.int64)
    for first in RANKS:
        for second in RANKS:
            is_pair = classes[first] == classes[second] != 0 and rules.most_hands > 1
            roots[first, second] = unsplit.get((value_of(first), PAIRED if is_pair else value_of(second)), 0)
    return roots


def _punter(rules: TwentyOneRules, banking: Banking) -> Punter:
    tree = tree_of(rules, joined(equilibrium(rules).punter.sight, banking.sight))
    stakes, hands = tree.fact(STAKED), len(tree.state)
    busts = hands + np.minimum(stakes + tree.prices[list(DRAWS)], STAKES - 1)[:, None]
    children = np.where(tree.children == 0, busts, tree.children).transpose(2, 0, 1)
    endings = np.r_[stakes * STANDINGS + tree.fact(STANDING), np.arange(STAKES) * STANDINGS + BUST]
    return Punter(
        _roots(rules, tree),
        np.vstack([equilibrium_chances(rules, tree), np.eye(SPLIT + 1)[[STICK] * STAKES]]),
        np.ascontiguousarray(children, np.int32),
        endings * BANKERS_STANDINGS,
        np.pad(banking.way(tree.signal, tree.split, tree.draws), (0, STAKES)),
    )


def fold_tossing(rules: TwentyOneRules, banking: Banking) -> Folded:
    """For rules with one first stake, in which the banker shows no card."""
    holdings = holdings_of(rules)
    banker = Banker(
        np.pad(banking.twists[:, 0], ((0, 0), (0, 1))),
        holdings.handfuls.plus,
        np.append(holdings.facts[:, MOVE] == ASK, False),
        np.append(holdings.standings, BUST),
    )
    stake, standing = np.divmod(np.arange(STAKES * STANDINGS)[None], STANDINGS)
    every = np.arange(BANKERS_STANDINGS)[None]
    return Folded(
        partial(_count, rules, (_punter(rules, banking), banker)),
        Ends(np.ones_like(stake), stake, standing),
        Ends(every, every, every),
        UNFINISHED + 1,
    )
