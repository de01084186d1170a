"""What the plain round is given: the rules as numbers, the graphs to walk, and room for a round."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import HALF_WORD, Ints
from cardsim.games.twenty_one.round.graph import CHOSEN, COLUMNS, PAIRED, Graph, banker_graph, rules_graph
from cardsim.games.twenty_one.round.hands import pair_classes
from cardsim.games.twenty_one.round.measures import Places, places, row_of_kind
from cardsim.games.twenty_one.round.settlement import outcomes, winnings
from cardsim.games.twenty_one.round.shoe import Shoe, may_run_out, new_shoe
from cardsim.games.twenty_one.rules import PontoonRules
from cardsim.games.twenty_one.views import SHOWN_FIELDS
from cardsim.model.scenario import Scenario

# The columns of `Setup.hands`. A punter's hands are together, in order of play, and the first says
# who holds them, how many they are, and the first stake.
NODE, SIZE, HELD, FACE_DOWN, SHOT, DRAWS, SEAT, HANDS, FIRST_STAKE, RANKS = range(10)
MOST_HANDS, MOST_CARDS = 4, 23
BANKERS_HAND = 7 * MOST_HANDS

# The entries of `Setup.bank`.
HOLDER, KITTY, OPEN_SHOTS, SHOWN_CARD, ROUNDS_KEPT = range(5)

NEVER = 1 << 62


class Law(NamedTuple):
    """The rules that the graphs and the settlement table do not hold."""

    players: int
    max_stake: int
    stake_first: bool
    most_hands: int
    banker_shows: bool
    banker_checks: bool
    scale: int
    rounds: int
    cut: int  # how many cards are dealt before a shuffle is due
    bank_passes: bool
    wins_pontoon_ties: bool
    kitty: int


class Tables(NamedTuple):
    """All that is looked up. A side is 1 for the strategy under study, and 0 for the others."""

    nodes: Ints  # read with `at`
    starts: Ints  # [side, banker's card, split value]
    bankers_starts: Ints  # by side
    stakes: Ints  # [side, first card]; 0 where the punter must be asked
    pair_classes: Ints
    winnings: Ints
    outcomes: Ints
    row_of_kind: Ints


class Setup(NamedTuple):
    """Everything that a round reads and writes."""

    law: Law
    tables: Tables
    shoe: Shoe
    hands: Ints
    bank: Ints
    shown: Ints  # room for a `Bank`'s `all_hands`


class Sitting(NamedTuple):
    """Everything that a run of rounds reads and writes."""

    setup: Setup
    places: Places
    tags: tuple[float, ...]  # of the true count that results are broken down by
    scores_everyone: bool  # all play alike, so one seating does for all of them
    overtime: int  # the most rounds by which it may run on
    history: Ints  # each round's result, as long as there is room


class Plan(NamedTuple):
    """As much of a player as could be tabulated."""

    play: Graph | None = None
    stakes: Ints | None = None
    keeps_to_rule: bool = False  # as banker


def at(nodes: Ints, node: int, column: int) -> int:
    """One column of a node. The mask tells the compiler that the index is not negative."""
    return int(nodes[node + column & HALF_WORD])


def _joined(graphs: Sequence[Graph]) -> tuple[Ints, list[Ints]]:
    """Several graphs in one flat array, and where each one's hands start. A node becomes its row's offset."""
    parts, starts, offset = [], [], 0
    for graph in graphs:
        parts.append(graph.nodes.copy())
        for links in parts[-1][:, 1 : PAIRED + 1], parts[-1][:, CHOSEN:]:
            links[:] = links * COLUMNS + offset
        starts.append(graph.starts * COLUMNS + offset)
        offset += graph.nodes.size
    return np.concatenate(parts).ravel(), starts


def new_tables(rules: PontoonRules, ours: Plan, theirs: Plan) -> Tables:
    """The tables for two sides. Whatever a plan leaves out is asked as it arises."""
    plans = theirs, ours
    graphs = [plan.play or rules_graph(rules) for plan in plans]
    distinct = graphs[:1] if graphs[0] is graphs[1] else graphs
    banks = [banker_graph(rules, chooses=not plan.keeps_to_rule) for plan in plans]
    banks = banks[:1] if banks[0] is banks[1] else banks
    nodes, starts = _joined([*banks, *distinct])
    bankers, starts = starts[: len(banks)], starts[len(banks) :]
    unplanned = np.full(11, rules.max_stake == 1, np.int64)
    return Tables(
        nodes,
        np.array([starts[0], starts[-1]]),
        np.array([bankers[0][0, 0], bankers[-1][0, 0]]),
        np.array([unplanned if plan.stakes is None else plan.stakes for plan in plans]),
        pair_classes(rules),
        winnings(rules),
        outcomes(rules),
        row_of_kind(rules),
    )


def _cut(rules: PontoonRules) -> int:
    if not rules.carries_cards_over:
        return 0
    if rules.shuffle == "after-pontoon":
        return NEVER
    return ceil(round(float(rules.shuffle.removesuffix("%")) * 52 * rules.packs / 100, 6))


def new_setup(rules: PontoonRules, tables: Tables) -> Setup:
    """Fresh working space around some tables."""
    law = Law(
        rules.players,
        rules.max_stake,
        rules.stake_first,
        rules.most_hands,
        rules.banker_shows,
        rules.banker_checks,
        rules.scale,
        rules.sitting,
        _cut(rules),
        rules.bank_passes,
        rules.pontoon_ties == "punter",
        rules.kitty,
    )
    left = 52 * rules.packs - max(law.cut - 1, 0)
    shoe = new_shoe(
        rules.packs, law.cut == NEVER, may_run_out(rules.packs, left, rules.players * law.most_hands + 1)
    )
    hands = np.zeros((BANKERS_HAND + 1, RANKS + MOST_CARDS), np.int64)
    bank, shown = np.zeros(ROUNDS_KEPT + 1, np.int64), np.zeros(BANKERS_HAND * SHOWN_FIELDS, np.int64)
    return Setup(law, tables, shoe, hands, bank, shown)


def open_ended(scenario: Scenario) -> bool:
    """Whether a sitting must run on until the table is as it began, so that no kind of round is favoured.

    A bank that passes needs that only for one seat: over all the seats, who holds it evens out.
    """
    rules: PontoonRules = scenario.rules
    return rules.carries_cards_over or rules.kitty > 0 or (rules.bank_passes and scenario.seat is not None)


def new_sitting(
    scenario: Scenario, tables: Tables, tags: tuple[float, ...], scores_everyone: bool, kept: int
) -> Sitting:
    """Fresh working space for sittings, with room for the results of `kept` rounds."""
    rules = scenario.rules
    overtime = rules.overtime if open_ended(scenario) else 0
    history = np.zeros(kept, np.int64)
    return Sitting(new_setup(rules, tables), places(rules), tags, scores_everyone, overtime, history)
