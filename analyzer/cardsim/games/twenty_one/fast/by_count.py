"""Make the tables for `shoes`, from a strategy's tables by the count."""

from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints, stream_key
from cardsim.games.twenty_one.decisions import INSURE, playing, staking
from cardsim.games.twenty_one.fast import shoes
from cardsim.games.twenty_one.fast.shoe_dealing import LANES, Dealt, new_dealt
from cardsim.games.twenty_one.fast.shoes import Shoes
from cardsim.games.twenty_one.round import graph
from cardsim.games.twenty_one.round.bags import how_many, imbalance
from cardsim.games.twenty_one.round.counts import COUNTS, MOST, whole_count
from cardsim.games.twenty_one.round.graph import BY_COUNT, Graph, banker_graph
from cardsim.games.twenty_one.round.measures import MOST_COUNT, WAS_CHECKED, WAS_SPLIT
from cardsim.games.twenty_one.round.setup import Plan, Sitting, Tables
from cardsim.games.twenty_one.rules import NEVER, TwentyOneRules
from cardsim.games.twenty_one.standings import BANKERS_STANDINGS, PONTOON, STANDINGS, VALUES
from cardsim.games.twenty_one.tabulate import (
    NEVER_INSURES,
    insurance_by_count,
    play_by_count,
    stakes_by_count,
)
from cardsim.games.twenty_one.views import BUY_MAX, STICK, TWIST
from cardsim.model.player import Player

_VALUES = np.arange(16).clip(1, 10)  # by rank
# What the kernel has bits for.
_MOST_TAGS = 1 << 11
_MOST_WON = 1 << 15


def _steps(nodes: Ints, first: int, awaits: Ints) -> Ints:
    """A graph's nodes in the kernel's columns, when the first of them is at this row."""
    steps = np.zeros((len(nodes), shoes.WIDTH), np.int64)
    move, standing = nodes[:, graph.MOVE], nodes[:, graph.STANDING]
    steps[:, : shoes.PAIRED + 1] = (first + nodes[:, [*_VALUES[: shoes.PAIRED], graph.PAIRED]]) * shoes.WIDTH
    steps[:, shoes.DRAWS], steps[:, shoes.MOVE] = LANES * ((move >= TWIST) & (move <= BUY_MAX)), move
    steps[:, shoes.ENDING] = (nodes[:, graph.STAKED] << 6 | standing) << shoes.STANDING_BITS
    steps[:, shoes.AWAITS] = awaits[standing]
    steps[:, shoes.IS_UNUSUAL] = (move != STICK) | (standing == PONTOON)  # for a banker's hand
    return steps


def _settled(tables: Tables) -> Ints:
    """[stake, standing, banker's standing], padded to powers of two."""
    rows = tables.row_of_kind[:STANDINGS, None] << 8 | tables.outcomes
    return np.pad(tables.winnings << 16 | rows, ((0, 0), (0, 64 - STANDINGS), (0, 32 - BANKERS_STANDINGS)))


def _openings(play: Graph, classes: Ints) -> Ints:
    """[banker's rank, first rank, second rank]."""
    values, ranks = _VALUES, np.arange(16).clip(1, 13)
    pairs = (classes[ranks, None] == classes[ranks]) & (classes[ranks] > 0)
    firsts = play.nodes[play.starts[values, :1], values]
    openings: Ints = play.nodes[firsts[..., None], np.where(pairs, graph.PAIRED, values)]
    return openings


def _count_tables(
    sitting: Sitting, rules: TwentyOneRules, tags: Floats, unit: int, reach: int
) -> tuple[Any, Any]:
    """[cards seen, their tags in `1 / unit`s + `reach`]: the count from the lowest, and the row of
    the breakdown.
    """
    removed = np.array([how_many(sitting.setup.shoe.removed, value) for value in VALUES])
    running = np.arange(-reach, reach + 1) / unit + removed @ tags
    shown = np.arange(sum(rules.shoe) + 1)[:, None] + removed.sum()
    counts = whole_count(sitting.setup.tables.counters[1], running, shown) + 0 * shown
    pack, unseen = sum(rules.PACK), sum(rules.whole_shoe) - shown
    true = np.trunc((pack * running - imbalance(sitting.tags, sitting.tens) * shown) / unseen.clip(1))
    rows = (counts if sitting.has_own_rows else true).clip(-MOST_COUNT, MOST_COUNT) + MOST_COUNT
    return (counts + MOST).astype(np.int8).ravel(), rows.astype(np.int8).ravel()


def shoes_of(rules: TwentyOneRules, player: Player, plan: Plan, sitting: Sitting) -> Shoes | None:
    """The kernel's tables, or None if it cannot play these rules or this player."""
    law, tables, shoe = sitting.setup[:3]
    tags = tables.counters[1, :10]
    unit = 1 if not (tags % 1).any() else 2
    by_rank = unit * tags[_VALUES[1:14] - 1]
    reach = int(max(by_rank.clip(0) @ rules.shoe, -by_rank.clip(max=0) @ rules.shoe))
    is_alone = rules.seats == 1 and plan.keeps_to_rule and not rules.kitty and not rules.hand.bonuses
    if (
        not (is_alone and 0 < rules.cut < NEVER)
        or shoe.may_run_out
        or (unit * tags % 1).any()
        or reach >= _MOST_TAGS
        or np.abs(tables.winnings).max() >= _MOST_WON
    ):
        return None
    stakes = stakes_by_count(staking(player), rules)
    insures = insurance_by_count(player.answers[INSURE], rules) if rules.insurance else NEVER_INSURES
    if stakes is None or insures is None:
        return None
    if not (found := (plan.play, []) if plan.play else play_by_count(playing(player), rules)):
        return None
    (play, rows), bank = found, banker_graph(rules)
    steps = np.vstack(
        [
            _steps(play.nodes, 0, tables.awaits_banker),
            _steps(bank.nodes, len(play.nodes), tables.awaits_banker),
        ]
    )
    choosing = np.flatnonzero(play.nodes[:, graph.MOVE] <= BY_COUNT)
    steps[choosing, shoes.CHOICE] = COUNTS * (1 + np.arange(len(choosing)))
    chosen = [
        play.nodes[node, graph.CHOSEN + np.array(rows[BY_COUNT - play.nodes[node, graph.MOVE]])]
        for node in choosing
    ]
    # Node 0 is a bust, which no choice leads to at once, so 0 can stand for no choice.
    choices = np.concatenate([np.zeros(COUNTS, np.int64), *chosen]) * shoes.WIDTH
    counts, count_rows = _count_tables(sitting, rules, tags, unit, reach)
    return Shoes(
        law=law,
        overtime=sitting.overtime,
        steps=_narrow(steps),
        splits=_narrow(play.starts[_VALUES][:, _VALUES] * shoes.WIDTH),
        bankers_start=int(len(play.nodes) + bank.starts[0, 0]) * shoes.WIDTH,
        pair_classes=tables.pair_classes,
        openings=_narrow(_openings(play, tables.pair_classes) * shoes.WIDTH),
        choices=_narrow(choices),
        stakes=_narrow(stakes[:, _VALUES]),
        insures=insures[:, _VALUES][..., _VALUES].ravel().astype(np.int8),
        settled=_narrow(_settled(tables)),
        checked_row=int(tables.row_of_kind[WAS_CHECKED]),
        split_row=int(tables.row_of_kind[WAS_SPLIT]),
        counts=counts,
        rows=count_rows,
        span=2 * reach + 1,
        dealt=new_dealt(rules.shoe, by_rank.astype(np.int64)),
        work=np.zeros(shoes.WORK, np.int32),
        by_count=sitting.by_count,
    )


def _narrow(table: Ints) -> shoes.Narrow:
    return table.ravel().astype(np.int32)


def play_ahead(made: Shoes, seed: int, trials: Ints, by_count: Ints) -> Ints:
    """[trial, entry]: play some sittings, in working space of their own. `by_count` is added to."""
    own = made._replace(
        dealt=Dealt._make(each.copy() for each in made.dealt), work=made.work.copy(), by_count=by_count
    )
    sittings = np.zeros((len(trials), shoes.SUMS), np.int64)
    shoes.play_shoes(own, stream_key(seed, "deal"), trials, sittings)
    return sittings
