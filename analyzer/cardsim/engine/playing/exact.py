"""`--exact`: a scenario's Result and measures, added up over every deal."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.decorators import unchecked
from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.compiler.waiting import awaited
from cardsim.engine.playing.counted_pack import MARKS, NO_SUIT, counted_pack
from cardsim.engine.playing.enumeration import MOST_WAYS, Enumeration, Piece, Survey
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.odometer import new_odometer
from cardsim.engine.playing.trust import retrying
from cardsim.errors import CardsimError
from cardsim.model.measure import OUTCOME, RESULT, cells_of, first_cells
from cardsim.model.packs import Declared, are_playing_cards
from cardsim.model.scenario import Exact, Scenario
from cardsim.model.table import TOUCHED, Table
from cardsim.model.tally import VALUE, WEIGHT

MOST_DEALS = 1_000_000_000  # from one seat
MOST_SLOW_DEALS = 300_000  # the same, in plain Python
MOST_RESULTS = 256  # different ones, whose chances are listed


class Effort(NamedTuple):
    """How a calculation is to be made."""

    progress: Callable[[float], None] = lambda share: None
    jobs: int = 1
    most: int = MOST_DEALS
    finds_removals: bool = False
    is_symmetric: bool | None = None  # None leaves it to the survey


USUAL_EFFORT = Effort()


class TooManyDealsError(CardsimError):
    """A game has too many deals to go through."""


class Totals(NamedTuple):
    """Sums over deals, each times its weight."""

    cells: Floats  # [cell, VALUE or WEIGHT]
    results: Ints  # the different Results, as they are met
    weights: Floats  # of each, and 0 after the last
    squares: Floats  # one entry
    unseen: Floats  # by kind of card, if wanted: the Result, times the chance that one would have come next


@unchecked
def add_deal(totals: Totals, table: Table, score: int, weight: float) -> bool:
    """The watcher that adds up the Result and the measures."""
    if not weight:
        return True
    for index in range(-1, table.state[TOUCHED]):
        cell = RESULT if index < 0 else table.touched[index]
        totals.cells[cell, VALUE] += weight * table.cells[cell, VALUE]
        totals.cells[cell, WEIGHT] += weight * table.cells[cell, WEIGHT]
    totals.squares[0] += weight * score * score
    place = 0
    while place < MOST_RESULTS and totals.weights[place] and totals.results[place] != score:
        place += 1
    if place < MOST_RESULTS:
        totals.results[place] = score
        totals.weights[place] += weight
    if len(totals.unseen):
        pack: Any = table.pack
        each = weight * score / pack.left() if pack.left() else math.nan
        for kind in range(len(totals.unseen)):
            totals.unseen[kind] += each * pack.rest[kind]
    return True


def new_totals(match: Match, kinds: int = 0) -> Totals:
    """Empty ones."""
    cells, results = np.zeros((first_cells(match.measures)[-1], 2)), np.zeros(MOST_RESULTS, np.int64)
    return Totals(cells, results, np.zeros(MOST_RESULTS), np.zeros(1), np.zeros(kinds))


@retrying
def deals_in(scenario: Scenario) -> float:
    """About how many `every_deal` would play, from each seat."""
    match = Match(scenario)
    return Enumeration(match, add_deal, match.compiles).survey(new_totals(match)).size


@retrying
def seems_symmetric(scenario: Scenario) -> bool:
    """Whether swapping suits changes no Result or measure, in many random deals."""
    match = Match(scenario)
    return Enumeration(match, add_deal, match.compiles).seems_symmetric(new_totals(match))


def remedies(match: Match) -> str:
    """What would leave a user's game fewer deals, as sentences."""
    game, found = match.game, []
    if game.uses("draw", "deal"):
        found.append("Where the order of some cards makes no difference, deal them with table.hand(n).")
    if are_playing_cards(game.pack(match.scenario.rules)):
        found.append("If only their values count, give Game a pack= of those, as in {0: 16, 1: 4, 2: 4}.")
        if not game.symmetric_suits:
            found.append("If no suit is special, say symmetric_suits=True.")
    if match.is_slow:
        found.append("Code that compiles can go through far more.")
    return "" if game.is_ours else " ".join(found)


def _too_many(match: Match, survey: Survey, deals: str, most: int) -> CardsimError:
    is_denied = match.game.symmetric_suits and not survey.is_symmetric
    sentences = [
        f"{match.game.title} cannot be calculated exactly: it has {deals} deals, and --exact goes through"
        f" {most:,} at most.",
        "Its suits cannot be swapped, as they matter to it or to its strategy." if is_denied else "",
        remedies(match),
        "Leave out --exact to simulate it.",
    ]
    return TooManyDealsError(" ".join(filter(None, sentences)))


@retrying
def _add_up(match: Match, effort: Effort, kinds: int) -> tuple[Survey, list[Totals]]:
    """The totals of each batch. They are the same on any number of threads."""
    enumeration, seatings = Enumeration(match, add_deal, match.compiles), len(match.heroes)
    most = min(effort.most, MOST_SLOW_DEALS) if match.is_slow else effort.most
    survey = enumeration.survey(new_totals(match, kinds), effort.is_symmetric)
    if survey.size > most:
        raise _too_many(
            match, survey, f"about {survey.size:.0e}" if survey.size < 1e25 else "over 1e25", most
        )
    played, is_stopped = list[int](), False

    def play(piece: Piece) -> list[Totals]:
        found = list[Totals]()

        def fresh() -> Totals:
            found.append(new_totals(match, kinds))
            return found[-1]

        for deals in enumeration.batches(survey, piece, fresh):
            played.append(deals)
            if is_stopped or sum(played) > 2 * most * seatings:
                raise _too_many(match, survey, f"over {2 * most:,}", most)
            effort.progress(min(sum(played) / survey.size / seatings, 1))
        return found

    if effort.jobs == 1 or len(survey.pieces) == 1 or match.is_slow:
        return survey, [totals for piece in survey.pieces for totals in play(piece)]
    pool = ThreadPoolExecutor(effort.jobs)
    try:
        futures = [pool.submit(play, piece) for piece in survey.pieces]
        return survey, [totals for future in futures for totals in awaited(future)]
    finally:
        is_stopped = True
        pool.shutdown(cancel_futures=True)


def _weights_by_result(batches: Sequence[Totals], scale: int) -> dict[float, float]:
    """Nothing if they are too many to list."""
    found = defaultdict[float, float](float)
    for totals in batches:
        for place in np.flatnonzero(totals.weights):
            found[int(totals.results[place]) / scale] += float(totals.weights[place])
    return {} if len(found) >= MOST_RESULTS else dict(found)


def _removals(scenario: Scenario, survey: Survey, unseen: Floats, mean: float) -> dict[int, float]:
    """A deal from a pack that lacks a card is a deal from the whole pack, given that the card comes next."""
    if not (len(unseen) and np.isfinite(unseen).all()):
        return {}
    shoe: tuple[Declared, int] = scenario.game.shoe(scenario.rules)
    pack = counted_pack(new_odometer(), *shoe, survey.is_symmetric)
    alike = [
        card if suit == NO_SUIT else card & ~3 | pack.state[MARKS + suit]
        for card, suit in zip(pack.cards, pack.suits, strict=True)
    ]
    groups = np.unique(alike, return_inverse=True)[1]
    without = np.bincount(groups, unseen) / np.bincount(groups, pack.whole / pack.left())
    return dict(zip(pack.cards.tolist(), (without[groups] - mean).tolist(), strict=True))


def _with_combinations(found: Exact, weights: dict[Any, float], ways: int) -> Exact:
    """Where a rare deal, or a mixed move, has left a weight that is not whole, there are none to give."""
    are_whole = 1 < ways <= MOST_WAYS and all(each == round(each) for each in weights.values())
    return (
        replace(found, combinations={k: round(v) for k, v in weights.items()}, ways=ways)
        if are_whole
        else found
    )


def every_deal(scenario: Scenario, effort: Effort = USUAL_EFFORT) -> Exact:
    """A deal from a fresh shuffle, with no error but rounding."""
    match, game = Match(scenario), scenario.game
    # The effects are worked out from the cards that are left, so the game must neither see nor change those.
    has_effects = game.packs(scenario.rules) and not game.uses("unseen", "left", "shuffle", "put_back")
    kinds = len(game.reader(scenario.rules).copies) if effort.finds_removals and has_effects else 0
    survey, batches = _add_up(match, effort, kinds)
    ways, scale = survey.ways * len(match.heroes), scenario.scale
    sums, squares, unseen = (
        np.sum([getattr(each, name) for each in batches], axis=0) for name in ("cells", "squares", "unseen")
    )
    match.check_pays(sums / ways)
    figures, breakdowns = {}, {}
    for measure, start in zip(match.measures, first_cells(match.measures), strict=False):
        cells = sums[start : start + (len(measure.rows) or 1)].tolist()
        places = 17 if measure.is_chance else 10  # a chance may be tiny, and has no rounding error to hide
        rows = [
            (weight / ways, round(value / weight / measure.scale, places) if weight else 0.0)
            for value, weight in cells
        ]
        if measure.rows:
            breakdowns[measure.name] = rows
        elif rows[0][0]:
            figures[measure.name] = rows[0][1]
    mean, weights = float(sums[RESULT, VALUE]) / ways / scale, _weights_by_result(batches, scale)
    found = Exact(
        round(mean, 12),
        max(float(squares[0]) / ways / scale**2 - mean**2, 0) ** 0.5,
        figures,
        breakdowns,
        chances={result: weight / ways for result, weight in weights.items()},
        removals=_removals(scenario, survey, unseen / ways / scale, mean),
    )
    lines = cells_of(match.measures, OUTCOME) if game.pays else {}
    return _with_combinations(found, weights | {k: float(sums[v, WEIGHT]) for k, v in lines.items()}, ways)


def exact(scenario: Scenario, effort: Effort = USUAL_EFFORT) -> Exact:
    """A scenario by its game's own calculation, or else by going through every deal."""
    own: Callable[[Scenario], Exact] | None = scenario.game.solver.exact
    if scenario.game.cut(scenario.rules):
        raise CardsimError(
            f"{scenario.game.title} can be calculated only where every {scenario.unit} has a fresh pack:"
            " penetration=0. Leave out --exact to simulate these rules."
        )
    scenario.game.need_whole_pack(scenario.rules, "--exact")
    return own(scenario) if own else every_deal(scenario, effort)
