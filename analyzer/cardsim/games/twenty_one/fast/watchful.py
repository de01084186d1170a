"""The vector kernel's tables for a banker who watches the punter. It leaves any round in which he tosses.

The punter's cards give his ending and the banker's way of playing. That way and the banker's cards give his.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.fast.endings import Ends, Entry, Folded, after_two, classify
from cardsim.games.twenty_one.fast.lanes import CODE_BITS, NO_REPLY, ROW, Endings, Lanes, count_lanes
from cardsim.games.twenty_one.round.graph import MAX_PRICE, MOVE, STAKED, STANDING
from cardsim.games.twenty_one.round.signals import BOUGHT, after_draw
from cardsim.games.twenty_one.solver.chances import Banker, Banking, Holdings, holdings_of
from cardsim.games.twenty_one.solver.hands import EMPTY, NONE
from cardsim.games.twenty_one.standings import BANKERS_STANDINGS, BUST
from cardsim.games.twenty_one.views import BUY, BUY_MAX, STICK, TWIST

_CARDS = np.arange(1, 11)
_MOST_WAYS = 400  # beyond this, the tables would take longer to make than they save


def _punters_hands(entry: Entry) -> tuple[Ints, Ints, Ints]:
    """[banker's card, the punter's five cards]: his node, his signal, and how many draws he made."""
    nodes, node = entry.play.nodes, after_two(entry, entry.rules.banker_shows)
    signal = draws = np.zeros_like(node)
    for _ in range(3):
        move, price = nodes[node, MOVE][..., None], nodes[node, MAX_PRICE][..., None]
        draw = np.where(move == TWIST, _CARDS, BOUGHT + np.where(move == BUY, 1, price))
        is_drawn = (move >= TWIST) & (move <= BUY_MAX)
        signal = np.where(is_drawn, after_draw(signal[..., None], draw), signal[..., None])
        node = nodes[node, 1:11]
        draws = np.broadcast_to(draws[..., None] + is_drawn, node.shape)
    return node, signal, draws


def _bankers_ends(holdings: Holdings, chances: Floats) -> tuple[NDArray[Any], Ints]:
    """[way, opening, last two cards]: his standing, or `NO_REPLY`; and the opening of each first three."""
    plus = np.vstack([holdings.handfuls.plus, np.full(10, NONE)])  # so that a bust leads to a bust
    standings, first = np.r_[holdings.standings, BUST].astype(np.uint8), np.arange(1000) // 100
    chances = np.pad(chances, ((0, 0), (0, 0), (0, 1)))
    twists, stops = chances == 1, np.where(chances > 0, NO_REPLY, standings).astype(np.uint8)
    two = plus[plus[EMPTY]].ravel().repeat(10)
    column, three = first % holdings.columns, plus[two, np.arange(1000) % 10]
    examples, openings = classify([column, two + 1, three + 1])
    column, two, three = (each[examples, None, None] for each in (column, two, three))
    four = plus[three[:, 0, 0]][..., None]
    ends = np.full((len(twists), len(examples), 10, 10), NO_REPLY, np.uint8)
    for held in plus[four[..., 0]], four, three, two:
        ends = np.where(twists[:, column, held], ends, stops[:, column, held])
    return ends.reshape(len(twists), len(examples), 100), openings


def _numbered(rows: Ints) -> tuple[Ints, Ints]:
    """The distinct rows, and the number of each row among them."""
    rows = np.ascontiguousarray(rows)
    _, examples, numbers = np.unique(rows.view(f"V{rows.strides[0]}").ravel(), True, True)
    return rows[examples], numbers


def fold_watchful(entry: Entry, banker: Banker) -> Folded | None:
    """The tables for one scenario, or None if the kernel cannot play it."""
    bankings: list[Banking] = [each for each in banker.bankings if each]
    twists = np.concatenate([each.twists for each in bankings])
    if any(len(list(banker.facing(stake))) > 1 for stake in entry.stakes.tolist()):
        return None
    nodes, (node, signal, draws) = entry.play.nodes, _punters_hands(entry)
    first_stake = np.broadcast_to(entry.stakes[1:].reshape(10, 1, 1, 1, 1), node.shape)
    level = np.array([banker.level(stake) for stake in range(entry.rules.max_stake + 1)])[first_stake]
    way, earlier = np.zeros_like(node), 0
    for place, banking in enumerate(bankings):
        way = np.where(level == place, earlier + banking.way(signal, 0, draws), way)
        earlier += len(banking.twists)
    is_over = nodes[node, MOVE] == STICK
    used, way = np.unique(np.where(is_over, way, 0), return_inverse=True)
    if len(used) > _MOST_WAYS:
        return None
    facts = [each[is_over] for each in (first_stake, nodes[node, STAKED], nodes[node, STANDING])]
    examples, endings = classify(facts)
    unfinished = len(examples) * BANKERS_STANDINGS
    ends, bankers_openings = _bankers_ends(holdings_of(entry.rules), twists[used])
    replies, columns = _numbered(ends.reshape(len(used), -1).T)
    rows = -(-len(replies) // ROW)
    if max(unfinished + BANKERS_STANDINGS, rows * len(used)) >> CODE_BITS:
        return None
    codes = np.full(node.shape, unfinished)
    codes[is_over] = endings * BANKERS_STANDINGS + (way.reshape(node.shape)[is_over] * rows << CODE_BITS)
    closing, openings = _numbered(codes.reshape(-1, 100))
    punters = Endings((100 * openings).astype(np.uint32), closing.ravel().astype(np.uint32))
    bankers = Endings((100 * bankers_openings).astype(np.uint32), columns.astype(np.uint32))
    table = np.pad(replies.T, ((0, 0), (0, rows * ROW - len(replies)))).ravel().astype(np.uint8)
    lanes = Lanes(
        entry.rules.packs,
        sum(entry.rules.shoe),
        entry.rules.banker_shows,
        punters,
        bankers,
        unfinished,
        table,
    )
    every = np.arange(BANKERS_STANDINGS)[None]
    may_leave = not is_over.all() or NO_REPLY in replies
    return Folded(
        partial(count_lanes, lanes),
        Ends(*(each[None, examples] for each in facts)),
        Ends(every, every, every),
        unfinished + BANKERS_STANDINGS * may_leave,
    )
