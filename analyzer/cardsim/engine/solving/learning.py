"""Policy iteration: at every view take the choice that gains most, and go round again until none gains."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from cardsim.engine.planning.view_charts import Fields, Policy, outline
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.trust import retrying
from cardsim.engine.solving.ceiling import ceiling
from cardsim.engine.solving.gains import Gains, calculated, enumeration, simulated
from cardsim.engine.solving.notebook import (
    CHOICES,
    CHOSEN,
    COUNT,
    FILLED,
    MOST_TRAIL,
    MOST_VIEWS,
    NONE,
    TRAIL,
    Notebook,
)
from cardsim.errors import CardsimError
from cardsim.model.decision import Decision
from cardsim.model.measure import RESULT
from cardsim.model.scenario import Scenario
from cardsim.model.tally import VALUE

SHARES = (0.1, 0.25, 0.5, 1.0, 1.0, 0.5, 0.5, 1.0, 1.0)  # of the deals, in each round of simulation
WANDERING = 5  # so many of the first rounds wander, to meet more views
ASKS_A_DEAL = 40  # a round of a long game stops sooner, when it has put this many decisions for each deal
MOST_EXACT_DEALS = 50_000_000  # in one round of calculation
MOST_EXACT_ROUNDS = 12
SLOWER = 1000  # plain Python is given this many times fewer deals
FEWEST_VISITS = 30  # with fewer, a view's standard errors cannot be trusted
CLEAR = 2.5  # a lead of so many standard errors is not luck
NOTHING = 1e-9


@dataclass(frozen=True)
class Learnt:
    """A chart. Unless it `is_exact`, another may do better."""

    policy: Policy
    close: Mapping[Decision, set[Fields]]  # the views at which another choice may be as good
    left_out: Mapping[str, str]  # why, by the name of the decision
    value: float | None  # its Result, if every deal was gone through
    is_settled: bool  # whether the last round found nothing to change
    is_exact: bool  # whether it is proved to be the best reply


class Learner:
    """Learns to play a scenario's seats against its opponents."""

    def __init__(self, scenario: Scenario, decisions: list[Decision]) -> None:
        self.book, self.decisions = Notebook.new(), decisions
        self.match = Match(replace(scenario, player=self.book.player(scenario.game, decisions)))
        self._sign = scenario.merit(1.0)
        self.close = np.zeros(len(self.book.views), bool)

    def _judge(self, gains: Gains, line: int, exact: bool) -> int:
        """The choice to keep at a view. An earlier one stays unless another is clearly better."""
        count, now, visits = self.book.views[line, COUNT], self.book.views[line, CHOSEN], gains.visits[line]
        means, products = self._sign * gains.sums[line, :count] / visits, gains.products[line, :count, :count]
        best = int(np.argmax(means >= means.max() - NOTHING))
        leads = means[best] - means
        squares = (products[best, best] - 2 * products[best] + products.diagonal()) / visits
        errors = np.sqrt(np.maximum(squares - leads**2, 0) / visits)
        is_known = exact or visits >= FEWEST_VISITS
        is_clear = (leads > CLEAR * errors + NOTHING) & is_known
        is_alike = (squares == 0) & is_known  # such as a raise at the limit, and a match
        self.close[line] = not (is_clear | is_alike).all()
        if now != NONE:
            return best if is_clear[now] else int(now)
        if not is_known:
            return NONE
        unchanged = np.flatnonzero(products.diagonal() == 0)  # the choices that did just as the default does
        return best if exact or not len(unchanged) or is_clear[unchanged[0]] else int(unchanged[0])

    def improve(self, gains: Gains, exact: bool = False) -> bool:
        """Take the better choices, and say whether there were any."""
        before = self.book.views[:, CHOSEN].copy()
        for line in (np.flatnonzero(gains.visits[1:]) + 1).tolist():
            self.book.views[line, CHOSEN] = self._judge(gains, line, exact)
        return bool((self.book.views[:, CHOSEN] != before).any())

    def can_be_calculated(self) -> bool:
        """Whether nobody else uses chance, and a round through every deal is quick."""
        learnt = {(1, decision.number) for decision in self.decisions}
        others = (bound for place, bound in self.match.bound.items() if place not in learnt)
        if any("rng" in each.supplied for bound in others for each in bound.strategies):
            return False
        longest = int(np.count_nonzero(self.book.state[TRAIL : TRAIL + MOST_TRAIL]))
        passes = longest * self.book.views[:, COUNT].max() + 1
        return bool(passes < self._rounds_afforded())

    def _rounds_afforded(self) -> float:
        """How many rounds through every deal are quick."""
        try:
            size = enumeration(self.match, self.book, Gains.new(), np.zeros(1)).size()
        except CardsimError:  # one deal has too many draws
            return 0
        return MOST_EXACT_DEALS / (SLOWER if self.match.is_slow else 1) / size / len(self.match.heroes)

    @retrying
    def value(self) -> float:
        """The notebook's Result, from every deal."""
        totals = enumeration(self.match, self.book, Gains.new(), np.zeros(1)).run()
        return float(totals.cells[RESULT, VALUE]) / len(self.match.heroes) / self.match.scenario.scale

    def is_best(self, value: float, progress: Callable[[], None]) -> bool:
        """Whether it can be proved that no strategy has a better Result than this."""
        if any(decision.coarse for decision in self.decisions):
            return False
        try:
            most = ceiling(self.match, self.book, self._rounds_afforded(), progress)
        except CardsimError:  # some other line of play has too many deals
            return False
        return most is not None and self._sign * (most - value) < NOTHING

    def learnt(
        self, left_out: Mapping[str, str], value: float | None, is_settled: bool, is_exact: bool = False
    ) -> Learnt:
        """What the notebook holds."""
        views, policy, close = self.book.views, {}, {}
        for decision in self.decisions:
            lines = {
                view: line for view, line in self.book.lines(decision).items() if views[line, CHOSEN] != NONE
            }
            if lines:
                policy[decision] = {
                    view: int(views[line, CHOICES + views[line, CHOSEN]]) for view, line in lines.items()
                }
                close[decision] = {view for view, line in lines.items() if self.close[line]}
        return Learnt(policy, close, left_out, value, is_settled, is_exact)


def _chartable(scenario: Scenario, left_out: dict[str, str]) -> list[Decision]:
    decisions = scenario.game.asked(scenario.rules)
    for decision in decisions:
        try:
            outline(decision)
        except CardsimError as error:
            left_out[decision.name] = str(error)
    if kept := [decision for decision in decisions if decision.name not in left_out]:
        return kept
    if not decisions:
        raise CardsimError(f"{scenario.game.title} has no decisions to solve. For its value, use --exact.")
    raise CardsimError(
        f"{scenario.game.title} cannot be solved under these rules: {next(iter(left_out.values()))}."
        " To improve a strategy, use cardsim tune."
        + (
            " In the trick games, --strategy search looks ahead, and solve --hand ranks one hand's moves."
            if scenario.game.advice.first_moves
            else " Or give the decision a coarse= view."
        )
    )


def learn(scenario: Scenario, seed: int, deals: int, progress: Callable[[float], None]) -> Learnt:
    """A reply to a scenario's opponents, in each decision whose views are few."""
    left_out: dict[str, str] = {}
    while True:
        learner = Learner(scenario, _chartable(scenario, left_out))
        if (is_settled := _simulate(learner, seed, deals, progress)) is not None:
            break
        widest = max(learner.decisions, key=lambda decision: len(learner.book.lines(decision)))
        left_out[widest.name] = f"'{widest.name}' has too many views, and a chart holds {MOST_VIEWS:,}"
    if not learner.can_be_calculated():
        return learner.learnt(left_out, None, is_settled)
    for _ in range(MOST_EXACT_ROUNDS):
        gains = calculated(learner.match, learner.book, lambda: progress(1))
        if is_settled := not learner.improve(gains, exact=True):
            break
    value = learner.value()
    is_exact = not left_out and learner.is_best(value, lambda: progress(1))
    return learner.learnt(left_out, value, is_settled, is_exact)


def _simulate(learner: Learner, seed: int, deals: int, progress: Callable[[float], None]) -> bool | None:
    """Learn by simulation, and say whether that settled. None if the views are too many."""
    deals = max(deals // SLOWER, min(deals, 2000)) if learner.match.is_slow else deals
    changed = True
    for number, share in enumerate(SHARES):

        def on_progress(part: float, before: float = sum(SHARES[:number]), share: float = share) -> None:
            progress((before + part * share) / sum(SHARES))

        # No study has a negative seed, so the chart is never scored on the deals that it was learnt from.
        own_seed, trials = -1 - seed * len(SHARES) - number, max(int(deals * share), 1)
        args = trials, trials * ASKS_A_DEAL, number < WANDERING, on_progress
        gains = simulated(learner.match, learner.book, own_seed, *args)
        if learner.book.state[FILLED] == MOST_VIEWS:
            return None
        before = learner.book.views[:, CHOSEN].copy()
        learner.improve(gains)
        changed = bool(((learner.book.views[:, CHOSEN] != before) & (before != NONE) & ~learner.close).any())
    return not changed
