"""What the sections of a report share: the scenario, and the means to simulate and calculate others."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from cardsim.algorithms.solving.reply import Reply, best_reply
from cardsim.algorithms.strategies import EQUILIBRIUM
from cardsim.commands.report.strongest import affordable, is_quickly_learnt, searches, strongest
from cardsim.compiler.waiting import awaited
from cardsim.engine.execute import Outcome, execute
from cardsim.engine.planning.banks import is_lifelike
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.study import Study
from cardsim.engine.playing.exact import Effort, every_deal, exact
from cardsim.engine.playing.match import Match
from cardsim.engine.statistics.rows import exact_row
from cardsim.errors import CardsimError, caution
from cardsim.model.blocks import Block
from cardsim.model.estimate import Row
from cardsim.model.game import Game
from cardsim.model.scenario import Exact, Scenario
from cardsim.results.records import result_record

LONGER = 100  # than a plain run, where there is a calculation to check
SIDE_SHARE = 4  # a side study plays this many times fewer than the main one
FEWEST_ON_THE_SIDE = 1000
MOST_ON_THE_SIDE = 50_000_000  # deals that are gone through, for each change of rule or strategy
MOST_SOLVERS = 2  # at once: each holds its own tables


def _calculation(scenario: Scenario) -> Exact | None:
    try:
        return exact(scenario, Effort(most=MOST_ON_THE_SIDE))
    except CardsimError:
        return None


def calculate(scenario: Scenario) -> Row | None:
    """The exact result, if the game has a way to it."""
    found = _calculation(scenario)
    return exact_row(found, scenario.game.measures(scenario.rules)) if found else None


@dataclass
class Draft:
    """One report in the making. `records` and `details` gather its figures for scripts."""

    study: Study
    options: Options
    command: str
    bankroll: int
    rounds: int
    on_progress: Callable[[float], None] = lambda share_of_section: None
    records: list[dict[str, Any]] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def scenario(self) -> Scenario:
        """What the report is about."""
        return self.study.scenarios[0]

    @property
    def game(self) -> Game[Any]:
        """Its game."""
        return self.study.game

    def play(self, study: Study) -> Outcome:
        """Simulate to the end: a report has no use for part of a study."""
        outcome = execute(study, self.options, self.on_progress)
        if outcome.partial:
            raise KeyboardInterrupt
        return outcome

    @cached_property
    def simulated(self) -> Outcome:
        """The main run."""
        length_given = self.options.n or self.options.precision
        if self.has_solver and not is_lifelike(self.scenario):
            longer = LONGER
        else:
            longer = 1 if Match(self.scenario).is_slow else LONGER // 10
        return self.play(
            replace(self.study, n=self.study.n * longer) if self.exact and not length_given else self.study
        )

    @cached_property
    def calculation(self) -> Exact | None:
        """The main scenario by calculation, where it is against a bank and that can be had."""
        if not self.game.banked or self.game.cut(self.scenario.rules):
            return None
        return _calculation(self.scenario) if self.has_solver else self.from_a_shuffle

    @cached_property
    def from_a_shuffle(self) -> Exact | None:
        """Every deal from a fresh pack, with the effects of removal, if they can be gone through."""
        try:
            return every_deal(self.scenario, Effort(self.on_progress, self.options.jobs, finds_removals=True))
        except CardsimError:
            return None

    @cached_property
    def exact(self) -> Row | None:
        """That calculation, as a row."""
        found = self.calculation
        return exact_row(found, self.game.measures(self.scenario.rules)) if found else None

    @property
    def bank_chooses(self) -> bool:
        """Whether the report's bank is any but the default."""
        return bool(self.game.house and self.scenario.player.bank != self.game.house.default)

    @property
    def has_solver(self) -> bool:
        """Whether the game works out its own best play, and its value."""
        return self.game.solver.exact is not None

    @cached_property
    def learnt(self) -> Reply | None:
        """The best reply to the report's opponents, if the game's views are few and that is not yet known."""
        if self.plays_equilibrium or searches(self.scenario):
            return None
        try:
            deals = min(self.n, self.game.default_n)
            found = best_reply(self.scenario, self.study.seed, deals, self.options.jobs, self.on_progress)
        except CardsimError:
            return None
        return found if found.policy else None

    @property
    def plays_equilibrium(self) -> bool:
        """Whether every seat plays the general one."""
        is_general = not self.game.solver.best(self.scenario.rules) and not self.game.house
        return is_general and all(each.text == EQUILIBRIUM for each in self.scenario.players)

    def best_under(self, rules: Any) -> str:
        """The strongest play that can be afforded under some rules, which may be one of many changes."""
        may_learn = rules == self.scenario.rules or (
            self.plays_equilibrium and is_quickly_learnt(self.scenario)
        )
        return strongest(self.game, rules, may_learn)

    def can_play(self, variant: Scenario) -> bool:
        """Whether a user's game survives a change of rule that its author may never have meant."""
        try:
            if not self.game.bank.variations:  # those that a game lists are meant
                match = Match(variant)
                match.play(self.study.seed, np.arange(FEWEST_ON_THE_SIDE * (1 if match.is_slow else 50)))
        except CardsimError as error:
            caution(f"The report leaves out {variant.label}. {error}")
            return False
        return True

    @property
    def n(self) -> int:
        """How long the main run was."""
        return self.simulated.rows[0].n

    def on_the_side(self, scenarios: Sequence[Scenario]) -> Outcome:
        """A shorter simulation of other scenarios, on the first of the same deals."""
        n = max(self.n // SIDE_SHARE, min(self.n, FEWEST_ON_THE_SIDE))
        n = min([n, *(affordable(each) for each in scenarios if searches(each))])
        return self.play(
            replace(self.study, scenarios=tuple(scenarios), n=min(n, self.study.n), precision=None)
        )

    def _calculated(self, scenarios: Sequence[Scenario]) -> Iterator[Row | None]:
        pool = ThreadPoolExecutor(min(self.options.jobs, MOST_SOLVERS))
        try:
            futures = [pool.submit(calculate, scenario) for scenario in scenarios]
            for done, row in enumerate(map(awaited, futures), 1):
                self.on_progress(done / len(scenarios))
                yield row
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def evaluate(self, section: str, scenarios: Sequence[Scenario]) -> list[Row]:
        """Each scenario by calculation if the first allows that, and by simulation where that fails."""
        first = calculate(scenarios[0])
        found = [first, *self._calculated(scenarios[1:])] if first else [None] * len(scenarios)
        left = [scenario for scenario, row in zip(scenarios, found, strict=True) if row is None]
        simulated = iter(self.on_the_side(left).rows if left else ())
        rows = [row or next(simulated) for row in found]
        if first:  # what was simulated was paired with something else
            rows = [replace(row, delta=None, differing=None) for row in rows]
        self.keep(section, scenarios, rows)
        return rows

    def keep(self, section: str, scenarios: Sequence[Scenario], rows: Sequence[Row]) -> None:
        """Note results for the JSON, the CSV and the table."""
        pairs = zip(scenarios, rows, strict=True)
        self.records += [result_record(*pair) | {"section": section} for pair in pairs]


Section = Callable[[Draft], Iterator[Block]]
