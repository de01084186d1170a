"""The best reply to given opponents: calculated where the tree is small, and otherwise learnt."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import numpy as np

from cardsim.algorithms.odds import Script, chances_of
from cardsim.algorithms.solving import cfr
from cardsim.algorithms.solving.book import COUNT, DECISION, FIRST, KEY, PARENT, SEAT
from cardsim.algorithms.solving.learning import Budget, Learner, TooManyViewsError
from cardsim.algorithms.solving.plan import MOST_CHARTED, Plan, chart_of, is_chartable
from cardsim.algorithms.solving.sampling import REGRET, SQUARES, VISITS
from cardsim.algorithms.solving.tree import Tree, can_be_walked, walked
from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.engine.charts.outline import Mix, Outline, Policy, Words, finest, outline
from cardsim.engine.charts.playing import BY_SEAT_AND_RECALL
from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.answers import checked_answer
from cardsim.engine.playing.enumeration import UnlistedChanceError
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.trust import retrying
from cardsim.errors import CardsimError
from cardsim.model.decision import Decision
from cardsim.model.player import Answer
from cardsim.model.scenario import Scenario
from cardsim.model.strategy import DEFER

Progress = Callable[[float], None]

DEALS = 4  # to learn from, for each that is asked for
WORK = 300  # the same, in decisions: a long game stops sooner
FEWEST_VIEWS = 8000  # that a chart may have
DEALS_A_VIEW = 10  # where more deals allow more views
MOST_ASKED = 300_000  # views of a rival's whose chances are worked out in Python
FEWEST_VISITS = 30  # with fewer, a view's standard errors cannot be trusted
CLEAR = 2.5  # a lead of so many standard errors is not luck


@dataclass(frozen=True)
class Reply:
    """A chart. Unless it has a `value`, it was learnt, and another may do better."""

    policy: Policy
    value: float | None = None  # its Result, which is then proved to be the best
    close: Mapping[Outline, set[Words]] = field(default_factory=dict)  # where another choice may be as good
    left_out: Mapping[str, str] = field(default_factory=dict)  # why, by the name of the decision

    @property
    def is_exact(self) -> bool:
        """Whether it is proved to be the best reply."""
        return self.value is not None


# By calculation


def _mix_finder(answer: Answer, rules: Any) -> Callable[[Words], Mix]:
    """What gives the chances of a strategy's moves at a view, by following every way that its rng can go."""
    answers, chart = [answer.under(rules), *filter(None, [answer.fallback])], outline(answer.decision)
    if any(set(each.strategy.supplied) - {"rng", "table"} for each in answers):
        raise UnlistedChanceError("its moves depend on its memory too")
    tables = [np.asarray(each.table(rules), np.float64) for each in answers]

    def move(view: Any, rng: Script) -> int:
        for each, table in zip(answers, tables, strict=True):
            offered = {"rng": rng, "table": table}
            if (
                found := checked_answer(each, view, {n: offered[n] for n in each.strategy.supplied})
            ) != DEFER:
                break
        return found

    @cache
    def mix(words: Words) -> Mix:
        view = chart.view(words)
        if answer.strategy.is_sure:  # it is `random`
            listed = Counter(map(int, chart.choices(view)))
            return {choice: times / listed.total() for choice, times in listed.items()}
        try:
            found = chances_of(partial(move, view)) if mix.cache_info().currsize < MOST_ASKED else None
        except CardsimError:  # a real mistake will be met again, and told, as the reply is learnt
            found = None
        if found is None:
            raise UnlistedChanceError("its use of rng cannot be followed")
        return found

    return mix


def _plan(tree: Tree, chances: Floats) -> Plan:
    lines, choices, words = tree.book[2:]
    return Plan(lines, choices, words, chances, np.zeros(len(lines)), BY_SEAT_AND_RECALL)


def _rivals_chances(tree: Tree, scenario: Scenario) -> Floats:
    plan = _plan(tree, np.zeros(len(tree.book.choices)))
    theirs = np.flatnonzero(plan.lines[:, SEAT] != scenario.seat)
    answers = (scenario.against.answers[each] for each in scenario.game.asked(scenario.rules) if len(theirs))
    finders = {each.decision.number: _mix_finder(each, scenario.rules) for each in answers}
    for line, (number, first, count) in zip(
        theirs, plan.lines[theirs][:, [DECISION, FIRST, COUNT]], strict=True
    ):
        mix = finders[number](plan.view(int(line)))
        plan.chances[first : first + count] = [
            mix.get(each, 0.0) for each in plan.choices[first : first + count]
        ]
    return plan.chances


def _reply_from(scenario: Scenario, progress: Progress) -> tuple[Plan, float] | None:
    """From one seat. Rivals simply answer. If they toss coins, every move of theirs is walked too."""
    assert scenario.seat is not None
    match = Match(scenario)
    try:
        tree = walked(match, [scenario.seat], progress)
    except UnlistedChanceError:
        tree = walked(match, range(scenario.game.seats(scenario.rules)), progress)
    if tree is None:
        return None
    game, chances = cfr.layout_of(tree), _rivals_chances(tree, scenario)
    verdict = cfr.judged(game, chances)
    plan = _plan(tree, verdict.replies)
    is_own = plan.lines[:, SEAT] == scenario.seat
    cfr.judged(game, np.where(np.append(is_own, False)[plan.owners()], verdict.replies, chances))
    plan.weights[:] = is_own * game.reach[plan.lines[:, PARENT]]
    return plan, scenario.merit(float(verdict.bests[scenario.seat]))


def calculated(scenario: Scenario, progress: Progress) -> Reply | None:
    """The best reply from each of a scenario's seats, or None where that cannot be proved."""
    game, seats, plans, total = scenario.game, scenario.game.seatings(scenario), list[Plan](), 0.0
    if not can_be_walked(scenario) or any(game.own_seats(scenario.rules, seat) != {seat} for seat in seats):
        return None
    for seat in seats:
        try:
            found = _reply_from(
                replace(scenario, seat=seat), lambda part: progress((len(plans) + part) / len(seats))
            )
        except UnlistedChanceError:
            return None
        if found is None:
            return None
        plans.append(found[0])
        total += found[1]
    outlines = {each.number: outline(each) for each in game.asked(scenario.rules)}
    return Reply(chart_of(plans, outlines) if is_chartable(plans) else {}, total / len(seats))


# By learning


def _best_slots(learner: Learner) -> Ints:
    """The slot with most regret in each line. Of equals, it is the first."""
    firsts, counts, regrets = learner.lines[:, FIRST], learner.lines[:, COUNT], learner.figure(REGRET)
    most = np.repeat(np.maximum.reduceat(regrets, firsts), counts)
    places = np.where(regrets[firsts[0] :] == most, np.arange(firsts[0], len(regrets)), len(regrets))
    return np.asarray(np.minimum.reduceat(places, firsts - firsts[0]))


def _purest(learner: Learner) -> Plan:
    """The best choice at each view that was met often enough."""
    chances = np.zeros(len(learner.figure(REGRET)))
    chances[_best_slots(learner) if len(learner.lines) else []] = 1.0
    visits = learner.figure(VISITS)[learner.lines[:, FIRST]]
    return learner.plan(chances, visits * (visits >= FEWEST_VISITS))


def _close_calls(learner: Learner) -> Any:
    """By line: whether some other choice is not clearly worse, and is not the very same."""
    firsts, counts, best = learner.lines[:, FIRST], learner.lines[:, COUNT], _best_slots(learner)
    regrets, squares = learner.figure(REGRET), learner.figure(SQUARES)
    leads = np.repeat(regrets[best], counts) - regrets[firsts[0] :]
    errors = np.sqrt(np.repeat(squares[best], counts) + squares[firsts[0] :])
    return np.logical_or.reduceat((leads > 0) & (leads < CLEAR * errors), firsts - firsts[0])


@retrying
def _learn(match: Match, outlines: Sequence[Outline], seed: int, budget: Budget, **how: Any) -> Learner:
    # No study has a negative seed, so the chart is never scored on the deals that it was learnt from.
    learner = Learner(match, outlines, -2 - seed, is_self_play=False, is_by_seat=how.pop("is_by_seat"))
    learner.learn(budget, **how)
    return learner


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
        " Give the decision a coarse= view. Or use --strategy search, which looks ahead; solve --hand, which"
        " ranks one hand's moves; or cardsim tune, which improves a strategy."
    )


def learnt(scenario: Scenario, seed: int, deals: int, jobs: int, progress: Progress) -> Reply:
    """One chart for all the scenario's seats, in each decision whose views are few."""
    usual = read_player(scenario.game, scenario.game.default_strategy)
    match, left_out = Match(replace(scenario, player=usual)), dict[str, str]()
    budget = Budget(DEALS * deals, WORK * deals, max(FEWEST_VIEWS, min(deals // DEALS_A_VIEW, MOST_CHARTED)))
    while True:
        outlines = {each.number: outline(each) for each in _chartable(scenario, left_out)}
        try:
            learner = _learn(
                match, list(outlines.values()), seed, budget, is_by_seat=False, jobs=jobs, progress=progress
            )
            break
        except TooManyViewsError as error:
            name = error.decision.name
            left_out[name] = f"the views of '{name}' are too many to chart, at over {budget.views:,}"
    plan, close = _purest(learner), dict[Outline, set[Words]]()
    if plan.weights.any():
        for _, chart, spot in plan.spots(outlines, _close_calls(learner) & (plan.weights > 0)):
            close.setdefault(chart, set()).add(spot.words)
    return Reply(chart_of([plan], outlines), None, close, left_out)


def best_reply(scenario: Scenario, seed: int, deals: int, jobs: int, progress: Progress) -> Reply:
    """By calculation if that can be done, or else learnt from about so many deals."""
    return calculated(scenario, progress) or learnt(scenario, seed, deals, jobs, progress)


def exploiter(
    scenario: Scenario, own: Plan, budget: Budget, seed: int, jobs: int, progress: Progress
) -> Plan:
    """A learnt reply to an equilibrium, on its own fine views and seat by seat.

    It keeps to the equilibrium at views that it has seldom met.
    """
    outlines = [finest(each) for each in scenario.game.asked(scenario.rules)]
    learner = _learn(Match(scenario), outlines, seed, budget, is_by_seat=True, jobs=jobs, progress=progress)
    found, chances = _purest(learner), own.chances.copy()
    known = found.lines[found.weights > 0]
    _, ours, theirs = np.intersect1d(known[:, KEY], own.lines[:, KEY], return_indices=True)
    for first, count, start in zip(
        known[ours, FIRST], known[ours, COUNT], own.lines[theirs, FIRST], strict=True
    ):
        chances[start : start + count] = found.chances[first : first + count]
    return replace(own, chances=chances)
