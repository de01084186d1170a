"""Any game's equilibrium: calculated where its tree is small, learnt where its views are few, and kept."""

import io
import threading
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.algorithms.solving import cfr
from cardsim.algorithms.solving.book import COUNT, FIRST, PARENT
from cardsim.algorithms.solving.learning import Budget, Learner, TooManyViewsError
from cardsim.algorithms.solving.plan import Plan
from cardsim.algorithms.solving.sampling import CHANCE, MET, TOTAL, VISITS
from cardsim.algorithms.solving.tree import Tree, can_be_walked, walked
from cardsim.compiler import cache as disk
from cardsim.compiler.dependencies import fingerprint
from cardsim.compiler.primitives.rng import Floats
from cardsim.engine import charts
from cardsim.engine.charts.outline import finest
from cardsim.engine.charts.playing import BY_SEAT_AND_RECALL
from cardsim.engine.planning.options import usable_cores
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.study import seated
from cardsim.engine.playing.enumeration import UnlistedChanceError
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.program import program
from cardsim.engine.playing.trust import retrying
from cardsim.errors import CardsimError, notes
from cardsim.inputs.workspace import current
from cardsim.model.game import Game
from cardsim.model.scenario import Scenario

Progress = Callable[[float], None]

BUDGET = Budget(deals=1_000_000, work=800_000_000, views=1_000_000, deals_a_view=20_000)
SEED = -1  # no study has a negative one, so it is never scored on the deals that it was learnt from
# A move that is made this much less often than the commonest is left over from early play, and is dropped.
LEAST_CALCULATED = 0.002
LEAST_LEARNT = 0.02
SLOW_SHARE = 0.02  # of the learning. Before that, the views may yet turn out to be too many
SMALL = 1_000_000  # leaves
MOST_KEPT = 8  # in one process
MOST_STORED = 300_000_000  # bytes


class TooLargeError(CardsimError):
    """A game has no equilibrium here. `cause` is the end of a sentence."""

    def __init__(self, title: str, cause: str) -> None:
        super().__init__(f"{title} is too large for an equilibrium: {cause}.")
        self.cause = cause


@dataclass(frozen=True)
class Equilibrium:
    """A strategy for every seat. Only one that was calculated has `values` and `gains`."""

    plan: Plan
    values: Floats  # by seat
    gains: Floats  # by seat: what its best reply would add
    is_constant_sum: bool  # whether one seat's gain is known always to be the others' loss
    deals: int  # that it was learnt from

    @property
    def is_calculated(self) -> bool:
        """Whether it was, from the whole tree."""
        return len(self.values) > 0

    @property
    def exploitability(self) -> float:
        """What a best reply gains in a deal, averaged over the seats."""
        return max(float(self.gains.mean()), 0.0)

    @cached_property
    def tables(self) -> Callable[[int], Floats]:
        """What plays each decision, by its number."""
        return cache(self.plan.table)


def solved(tree: Tree, sign: float, progress: Progress) -> Equilibrium:
    """That of a tree. `sign` is -1 if lower scores are better."""
    game = cfr.layout_of(tree)
    is_alone = tree.slots.shape[1] == 1  # and so has only to reply to the cards
    chances = (
        cfr.judged(game, np.ones(len(game.reach))).replies if is_alone else cfr.equilibrium(game, progress)
    )
    tidied = cfr.shared_out(game.firsts, game.ends, chances, chances, LEAST_CALCULATED)
    gap, tidy_gap = (cfr.judged(game, each).exploitability for each in (chances, tidied))
    chances = tidied if tidy_gap <= gap or tidy_gap < min(4 * gap, cfr.ENOUGH) else chances
    verdict, book = cfr.judged(game, chances), tree.book
    plan = Plan(
        book.lines, book.choices, book.words, chances, game.reach[book.lines[:, PARENT]], BY_SEAT_AND_RECALL
    )
    sums = tree.worths.sum(axis=1) / tree.odds
    is_constant_sum = bool(np.ptp(sums) <= 1e-9 * game.largest)
    return Equilibrium(plan, sign * verdict.values, verdict.bests - verdict.values, is_constant_sum, 0)


@retrying
def _learnt(match: Match, jobs: int, progress: Progress) -> Equilibrium:
    game, waits = match.game, list[bool]()

    def on_progress(share: float) -> None:
        if share > SLOW_SHARE:
            if not waits:
                waits.append(True)
                notes.info("Learning the equilibrium of these rules. It may take a minute, and is then kept.")
            progress(share)

    try:
        outlines = [finest(decision) for decision in game.asked(match.scenario.rules)]
    except CardsimError as error:
        raise TooLargeError(game.title, str(error)) from None
    learner = Learner(match, outlines, SEED, is_self_play=True, is_by_seat=True)
    try:
        learner.learn(BUDGET, jobs, on_progress)
    except TooManyViewsError as error:
        raise TooLargeError(game.title, f"'{error.decision.name}' has too many views") from None
    firsts = learner.lines[:, FIRST].copy()
    ends = firsts + learner.lines[:, COUNT]
    chances = cfr.shared_out(firsts, ends, learner.figure(TOTAL), learner.figure(CHANCE), LEAST_LEARNT)
    weights = learner.figure(MET)[firsts] + (learner.figure(VISITS)[firsts] > 0)
    return Equilibrium(learner.plan(chances, weights), np.zeros(0), np.zeros(0), False, learner.deals)


def _work_out(scenario: Scenario, jobs: int, progress: Progress) -> Equilibrium:
    match, seats = Match(scenario), range(scenario.game.seats(scenario.rules))
    try:
        tree = walked(match, seats, lambda share: progress(share / 2)) if can_be_walked(scenario) else None
    except UnlistedChanceError:
        tree = None
    if tree is None:
        return _learnt(match, jobs, progress)
    return solved(tree, scenario.merit(1.0), lambda share: progress((1 + share) / 2))


@cache
def _method() -> str:
    """Changes with any edit to how an equilibrium is found or played."""
    folders = Path(__file__).parent, Path(charts.__file__).parent
    return fingerprint(*(path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py"))))


def _name(scenario: Scenario) -> str:
    game, rules = scenario.game, scenario.rules
    decisions = [(each.name, each.view, each.moves, each.legal, each.coarse) for each in game.asked(rules)]
    table = repr([rules, game.pack(rules), game.seats(rules), game.higher_is_better(rules)])
    return "equilibrium_" + fingerprint(_method(), *program(scenario, True), *decisions, table)


def _store(name: str, found: Equilibrium) -> None:
    values = vars(found.plan) | {each.name: getattr(found, each.name) for each in fields(found)[1:]}
    if sum(np.asarray(each).nbytes for each in values.values()) <= MOST_STORED:
        np.savez(content := io.BytesIO(), **values)
        disk.store(name, content.getvalue())


def _fetch(name: str) -> Equilibrium | None:
    if (content := disk.fetch(name)) is None:
        return None
    values = {key: each if each.ndim else each.item() for key, each in np.load(io.BytesIO(content)).items()}
    return Equilibrium(Plan(*(values.pop(each.name) for each in fields(Plan))), **values)


_kept: dict[str, Equilibrium | str] = {}  # or why there is none
_lock = threading.RLock()


def _table(game: Game[Any], rules: Any) -> Scenario:
    usual = read_player(game, game.default_strategy)
    return seated(game, rules, usual, usual, 1)


def is_small(game: Game[Any], rules: Any) -> bool:
    """Whether its equilibrium can be calculated in a moment."""
    scenario = _table(game, rules)
    try:
        seats = range(game.seats(rules))
        return (
            can_be_walked(scenario) and walked(Match(scenario), seats, lambda share: None, SMALL) is not None
        )
    except UnlistedChanceError:
        return False


def equilibrium(game: Game[Any], rules: Any, progress: Progress = lambda share: None) -> Equilibrium:
    """It depends on no seed, and on no number of threads."""
    scenario = _table(game, rules)
    name = _name(scenario)
    with _lock:
        if (found := _kept.pop(name, None) or _fetch(name)) is None:
            try:
                _store(
                    name, found := _work_out(scenario, min(current().jobs, default=usable_cores()), progress)
                )
            except TooLargeError as error:
                found = error.cause
        _kept[name] = found
        if len(_kept) > MOST_KEPT:
            del _kept[next(iter(_kept))]
    if isinstance(found, str):
        raise TooLargeError(game.title, found)
    return found
