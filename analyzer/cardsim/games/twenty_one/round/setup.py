"""What the plain round is given: the rules as numbers, the graphs to walk, and room for a round."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import HALF_WORD, Floats, Ints
from cardsim.games.twenty_one.round.counts import COUNTS, LENGTH
from cardsim.games.twenty_one.round.graph import (
    ASK,
    CHOSEN,
    COLUMNS,
    PAIRED,
    Graph,
    banker_graph,
    rules_graph,
)
from cardsim.games.twenty_one.round.hands import pair_classes
from cardsim.games.twenty_one.round.measures import Places, places, row_of_kind
from cardsim.games.twenty_one.round.settlement import (
    SUPER_AGAINST,
    awaits_banker,
    line_paid_once,
    one_given_suit,
    outcomes,
    surrenders_early,
    winnings,
)
from cardsim.games.twenty_one.round.shoe import Shoe, may_run_out, new_shoe
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.standings import SIX_SEVEN_EIGHT, STANDINGS
from cardsim.games.twenty_one.views import SHOWN_FIELDS
from cardsim.model.scenario import Scenario

# The columns of `Setup.hands`. A punter's hands are together, in order of play, and the first says
# who holds them, how many they are, the first stake, and whether it is insured. Its cards come last.
# One table was measured to play a seventh faster than an array for each column.
NODE, SIZE, HELD, FACE_DOWN, SHOT, DRAWS, SEAT, HANDS, FIRST_STAKE, INSURED, RANKS = range(11)
MOST_HANDS = 4  # of one punter
MOST_CARDS = 23  # in one hand
BANKERS_HAND = 7 * MOST_HANDS

# The entries of `Setup.bank`.
HOLDER, KITTY, OPEN_SHOTS, SHOWN_CARD, ROUNDS_KEPT = range(5)
LAST_ROUND, ALL_ROUNDS = range(2)  # the columns of `Setup.profits`


class Law(NamedTuple):
    """The rules that the graphs and the settlement table do not hold."""

    players: int
    spots: int
    is_casino: bool
    min_stake: int
    max_stake: int
    stake_first: bool
    allows_sitting_out: bool
    most_hands: int
    banker_shows: bool
    banker_checks: bool
    line_paid_once: int
    scale: int
    rounds: int
    cut: int  # how many cards are dealt before a shuffle is due
    bank_passes: bool
    wins_pontoon_ties: bool
    kitty: int
    most_kitty: int
    insurance_row: int  # of the breakdown by outcome, or 0 where there is no insurance
    surrenders_early: bool
    no_surrender_against: int
    super_against: int


class StandIn(NamedTuple):
    """How a punter's cards are played when he sits out. A count is numbered from the lowest."""

    play: Graph
    moves: list[tuple[int, ...]]  # [row of a `BY_COUNT` node, count]
    insures: Ints  # [count, first card, second card]
    plays_alike: bool  # every move is the punter's own
    may_sit_out: bool  # and so the punter is not shown his card until he has staked


class StandIns(NamedTuple):
    """The same as arrays, by how far a seat is to the left of the strategy under study."""

    starts: Ints
    moves: Ints
    insures: Ints
    plays_alike: Ints
    may_sit_out: Ints


class Tables(NamedTuple):
    """All that is looked up. A side is 1 for the strategy under study, and 0 for the others."""

    nodes: Ints  # read with `at`
    starts: Ints  # [side, banker's card, split value]
    bankers_starts: Ints  # by side
    stakes: Ints  # [side, first card]; `ASK` where the punter must be asked
    insures: Ints  # [side, first card, second card]; likewise
    counters: Floats  # by side
    awaits_banker: Ints
    all_spades: Ints  # [standing less `SIX_SEVEN_EIGHT`]: the chance, as a numerator and a denominator
    pair_classes: Ints
    winnings: Ints
    outcomes: Ints
    row_of_kind: Ints
    stand_ins: StandIns


class Setup(NamedTuple):
    """Everything that a round reads and writes."""

    law: Law
    tables: Tables
    shoe: Shoe
    hands: Ints
    bank: Ints
    shown: Ints  # room for a `Bank`'s `all_hands`
    profits: Ints  # by seat: as a punter in this sitting, in `1 / scale`s


class Sitting(NamedTuple):
    """Everything that a run of rounds reads and writes."""

    setup: Setup
    places: Places
    tags: tuple[float, ...]  # of the true count that results are broken down by
    has_own_rows: bool  # the strategy's own count does for that instead
    tens: int  # the ten-cards in a pack
    scores_everyone: bool  # all play alike, so one seating does for all of them
    overtime: int  # the most rounds by which it may run on
    history: Ints  # each round's result, as long as there is room
    by_count: Ints  # [count from its lowest; rounds, their results, and those squared], or empty

    @property
    def passing_fields(self) -> tuple[str, ...]:
        """The fields that are new for each chunk of trials."""
        return ("history",)


class Plan(NamedTuple):
    """As much of a player as could be tabulated."""

    play: Graph | None = None
    stakes: Ints | None = None
    keeps_to_rule: bool = False  # as banker
    insures: Ints | None = None
    counter: Floats | None = None


def at(nodes: Ints, node: int, column: int) -> int:
    """One column of a node. The mask tells the compiler that the index is not negative."""
    return int(nodes[node + column & HALF_WORD])


def rank_of(hands: Ints, hand: int, card: int) -> int:
    """One of a hand's cards, counting from 0 in the order that they were dealt."""
    return int(hands[hand, RANKS + card])


def _joined(graphs: Sequence[Graph]) -> tuple[Ints, list[Ints]]:
    """Several graphs in one flat array, and where each one's hands start. A node becomes its row's offset."""
    parts, starts, offset = [], {}, 0
    for graph in {id(each): each for each in graphs}.values():
        parts.append(graph.nodes.copy())
        for links in parts[-1][:, 1 : PAIRED + 1], parts[-1][:, CHOSEN:]:
            links[:] = links * COLUMNS + offset
        starts[id(graph)] = graph.starts * COLUMNS + offset
        offset += graph.nodes.size
    return np.concatenate(parts).ravel(), [starts[id(graph)] for graph in graphs]


def _as_arrays(stand_ins: Sequence[StandIn], starts: Sequence[Ints]) -> StandIns:
    moves = np.zeros((len(stand_ins), max(len(each.moves) for each in stand_ins), COUNTS), np.int64)
    for rows, each in zip(moves, stand_ins, strict=True):
        rows[: len(each.moves)] = np.reshape(each.moves, (-1, COUNTS))
    return StandIns(
        np.array(starts),
        moves,
        np.array([each.insures for each in stand_ins]),
        np.array([each.plays_alike for each in stand_ins], np.int64),
        np.array([each.may_sit_out for each in stand_ins], np.int64),
    )


def new_tables(rules: TwentyOneRules, ours: Plan, theirs: Plan, stand_ins: Sequence[StandIn]) -> Tables:
    """The tables for two sides. Whatever a plan leaves out is asked as it arises."""
    plans = theirs, ours
    graphs = [plan.play or rules_graph(rules) for plan in plans]
    banks = [banker_graph(rules, chooses=not plan.keeps_to_rule) for plan in plans]
    nodes, starts = _joined([*banks, *graphs, *(each.play for each in stand_ins)])
    unplanned = np.full(11, 1 if rules.max_stake == 1 and not rules.IS_CASINO else ASK)
    return Tables(
        nodes,
        np.array(starts[2:4]),
        np.array([each[0, 0] for each in starts[:2]]),
        np.array([unplanned if plan.stakes is None else plan.stakes for plan in plans]),
        np.array([np.full((11, 11), ASK) if plan.insures is None else plan.insures for plan in plans]),
        np.array([np.zeros(LENGTH) if plan.counter is None else plan.counter for plan in plans]),
        awaits_banker(rules),
        np.array(
            [one_given_suit(rules, each).as_integer_ratio() for each in range(SIX_SEVEN_EIGHT, STANDINGS)]
        ),
        pair_classes(rules.hand),
        winnings(rules),
        outcomes(rules),
        row_of_kind(rules),
        _as_arrays(stand_ins, starts[4:]),
    )


def new_setup(rules: TwentyOneRules, tables: Tables) -> Setup:
    """Fresh working space around some tables."""
    law = Law(
        players=rules.players,
        spots=rules.spots,
        is_casino=rules.IS_CASINO,
        min_stake=rules.min_stake,
        max_stake=rules.max_stake,
        stake_first=rules.stake_first,
        allows_sitting_out=rules.allows_sitting_out,
        most_hands=rules.most_hands,
        banker_shows=rules.banker_shows,
        banker_checks=rules.banker_checks,
        line_paid_once=line_paid_once(rules),
        scale=rules.scale,
        rounds=rules.rounds,
        cut=rules.cut,
        bank_passes=rules.bank_passes,
        wins_pontoon_ties=rules.bank_passes and getattr(rules, "pontoon_ties", "") == "punter",
        kitty=rules.kitty,
        most_kitty=rules.most_kitty,
        insurance_row=list(rules.payouts()).index("Insurance") if rules.insurance else 0,
        surrenders_early=surrenders_early(rules),
        no_surrender_against=rules.no_surrender_against,
        super_against=SUPER_AGAINST if "Super bonus" in rules.payouts() else -1,
    )
    left = sum(rules.shoe) - max(law.cut - 1, 0)
    shoe = new_shoe(rules, may_run_out(rules.packs, left, rules.players * law.most_hands + 1))
    hands = np.zeros((BANKERS_HAND + 1, RANKS + MOST_CARDS), np.int64)
    bank, shown = np.zeros(ROUNDS_KEPT + 1, np.int64), np.zeros(BANKERS_HAND * SHOWN_FIELDS, np.int64)
    return Setup(law, tables, shoe, hands, bank, shown, np.zeros((8, 2), np.int64))


def open_ended(scenario: Scenario) -> bool:
    """Whether a sitting must run on until the table is as it began, so that no kind of round is favoured.

    A bank that passes needs that only for one seat: over all the seats, who holds it evens out.
    """
    rules: TwentyOneRules = scenario.rules
    return rules.carries_cards_over or rules.kitty > 0 or (rules.bank_passes and scenario.seat is not None)


def new_sitting(
    scenario: Scenario,
    tables: Tables,
    tags: tuple[float, ...],
    has_own_rows: bool,
    scores_everyone: bool,
    kept: int,
) -> Sitting:
    """Fresh working space for sittings, with room for the results of `kept` rounds."""
    rules = scenario.rules
    overtime = rules.overtime if open_ended(scenario) else 0
    history = np.zeros(kept, np.int64)
    by_count = np.zeros((0, 3), np.int64)
    return Sitting(
        new_setup(rules, tables),
        places(rules),
        tags,
        has_own_rows,
        sum(rules.PACK[9:]),
        scores_everyone,
        overtime,
        history,
        by_count,
    )
