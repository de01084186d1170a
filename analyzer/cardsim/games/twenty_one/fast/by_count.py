"""Make the tables for `shoes`, by putting every situation to a strategy at every count that it looks at."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.decisions import INSURE, playing, staking
from cardsim.games.twenty_one.fast import shoes
from cardsim.games.twenty_one.fast.shoes import Shoes
from cardsim.games.twenty_one.fast.single_round import STANDING_BITS
from cardsim.games.twenty_one.round import graph
from cardsim.games.twenty_one.round.bags import how_many, imbalance
from cardsim.games.twenty_one.round.counts import COUNTS, MOST, whole_count
from cardsim.games.twenty_one.round.graph import BY_COUNT, Graph, Place, Policy, banker_graph
from cardsim.games.twenty_one.round.measures import MOST_COUNT
from cardsim.games.twenty_one.round.setup import Plan, Sitting
from cardsim.games.twenty_one.rules import NEVER, TwentyOneRules
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.tabulate import (
    OF_THE_PAST,
    Asker,
    Reached,
    graph_of,
    hand_fields,
    insurance_at,
    stakes_at,
)
from cardsim.games.twenty_one.views import BUY_MAX, TWIST
from cardsim.model.player import Answer, Player

_EVERY_COUNT = range(-MOST, MOST + 1)
_MOST_BY_COUNT = 3000  # situations in which the count is looked at
_LARGEST_TABLE = 1 << 23


def _play_by_count(answer: Answer, rules: TwentyOneRules) -> tuple[Graph, list[tuple[int, ...]]] | None:
    """A graph whose `BY_COUNT` nodes number the rows of moves that come with it."""
    rows: dict[tuple[int, ...], int] = {}

    def policy(withheld: frozenset[str]) -> Policy:
        blind, seeing, asked = (
            Asker(answer, rules, withheld | {"true_count"}),
            Asker(answer, rules, withheld),
            set(),
        )

        def move(place: Place) -> int:
            fields = hand_fields(rules, place)
            try:
                return blind(*fields, 0)
            except Reached as reached:
                asked.add(place)
                if reached.args[0] != "true_count" or len(asked) > _MOST_BY_COUNT:
                    raise
            moves = tuple(seeing(*fields, count) for count in _EVERY_COUNT)
            return moves[0] if len(set(moves)) == 1 else BY_COUNT - rows.setdefault(moves, len(rows))

        return move

    found = graph_of(rules, policy)
    return (found, list(rows)) if found else None


def _by_count(table: Ints | None, answer: Answer, rules: TwentyOneRules, at: Callable[..., Ints]) -> Ints:
    """A table for each count: the one that there is, if the answer takes no notice of the count."""
    if table is not None:
        return np.array([table] * COUNTS)
    ask = Asker(answer, rules, OF_THE_PAST)
    return np.array([at(ask, rules, count) for count in _EVERY_COUNT])


def _steps(nodes: Ints, first: int, awaits: Ints) -> Ints:
    """A graph's nodes in the kernel's columns, when the first of them is at this row."""
    steps = np.zeros((len(nodes), shoes.WIDTH), np.int64)
    move, standing = nodes[:, graph.MOVE], nodes[:, graph.STANDING]
    steps[:, 1 : graph.PAIRED + 1] = (first + nodes[:, 1 : graph.PAIRED + 1]) * shoes.WIDTH
    steps[:, shoes.DRAWS], steps[:, shoes.MOVE] = (move >= TWIST) & (move <= BUY_MAX), move
    steps[:, shoes.ENDING], steps[:, shoes.AWAITS] = (
        nodes[:, graph.STAKED] << STANDING_BITS | standing,
        awaits[standing],
    )
    return steps


def _openings(play: Graph, classes: Ints) -> Ints:
    """[banker's rank, first rank, second rank]."""
    values, ranks = np.arange(16).clip(1, 10), np.arange(16).clip(1, 13)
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
    running, shown = (
        np.arange(-reach, reach + 1) / unit + removed @ tags,
        np.arange(sum(rules.shoe) + 1)[:, None] + removed.sum(),
    )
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
    reach = int(unit * np.abs(tags) @ [*rules.shoe[:9], sum(rules.shoe[9:])])
    is_alone = rules.seats == 1 and plan.keeps_to_rule and not rules.kitty and not rules.hand.bonuses
    if (
        not (is_alone and 0 < rules.cut < NEVER)
        or shoe.may_run_out
        or (unit * tags % 1).any()
        or reach * shoe.size > _LARGEST_TABLE
    ):
        return None
    try:
        stakes = _by_count(plan.stakes, staking(player), rules, stakes_at)
        insures = (
            _by_count(plan.insures, player.answers[INSURE], rules, insurance_at) if rules.insurance else None
        )
    except Reached:
        return None
    if not (found := (plan.play, []) if plan.play else _play_by_count(playing(player), rules)):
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
        law,
        tables,
        shoe,
        sitting.overtime,
        sitting.places.true_count,
        steps.ravel().astype(np.int32),
        play.starts * shoes.WIDTH,
        int(len(play.nodes) + bank.starts[0, 0]) * shoes.WIDTH,
        (_openings(play, tables.pair_classes) * shoes.WIDTH).ravel().astype(np.int32),
        choices.astype(np.int32),
        stakes,
        np.zeros((COUNTS, 11, 11), np.int64) if insures is None else insures,
        (unit * tags[np.arange(16).clip(1, 10) - 1]).astype(np.int64),
        counts,
        count_rows,
        2 * reach + 1,
        *_room(shoe.size, reach),
        sitting.by_count,
    )


def _room(size: int, reach: int) -> tuple[Any, Any, Any, Any]:
    running = np.full(size + 16, reach, np.int32)
    return np.ones(size + 16, np.int8), np.ones(size + 16, np.int8), running, np.zeros(shoes.SUMS, np.int64)


def afresh(made: Shoes, by_count: Ints) -> Shoes:
    """The same tables with working space of their own, for one thread."""
    ranks, values, running, sums = _room(made.shoe.size, made.span // 2)
    return made._replace(ranks=ranks, values=values, running=running, sums=sums, by_count=by_count)
