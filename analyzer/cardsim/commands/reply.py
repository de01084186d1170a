"""`cardsim solve` for a game with no solver of its own: learn a chart, and score it on fresh deals."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from cardsim.engine.execute import execute
from cardsim.engine.planning import view_charts
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import assemble, part_of
from cardsim.engine.planning.study import plan
from cardsim.engine.playing.match import Match
from cardsim.engine.solving.learning import SLOWER, Learnt, learn
from cardsim.errors import CardsimError
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.estimate import Estimate, Row
from cardsim.model.scenario import Exact, Scenario, Solution
from cardsim.results.crib import crib, left_out, move_names
from cardsim.results.summary import written

NAME = "learnt-chart"
LABEL = "best-reply"  # of its row in the data, where `is_exact` says whether it is that


def playing(learnt: Learnt, scenario: Scenario) -> Scenario:
    """The scenario, with the chart in the place of its strategy."""
    charts = [view_charts.strategy_of(*each, NAME) for each in learnt.policy.items()]
    return replace(
        scenario, player=assemble(scenario.game, [part_of(scenario.game, NAME, charts)]), label=NAME
    )


def doubt(learnt: Learnt, scenario: Scenario) -> str:
    """What a reader must know of a chart that is not proved to be the best."""
    if learnt.is_exact:
        return ""
    bound = "a lower" if scenario.merit(1) > 0 else "an upper"
    return f"The chart was learnt, and better play may exist, so its result is only {bound} bound."


def _answer(scenario: Scenario, learnt: Learnt, usual: Row, reply: Row) -> str:
    measure = scenario.game.result(scenario.rules)
    value = reply.result if learnt.value is None else Estimate(round(learnt.value, 12))
    has_rivals = scenario.game.seats(scenario.rules) > 1
    if learnt.is_exact:
        rivals = f" to {scenario.against.text}" if has_rivals else ""
        return f"{measure.title} with the best reply{rivals}: {written(measure, value)}"
    rivals = f" against {scenario.against.text}" if has_rivals else ""
    bound = "at least" if scenario.merit(1) > 0 else "at most"
    how = "a learnt chart"
    if _is_beaten(scenario, reply):
        value, how = usual.result, scenario.player.text
    return f"{measure.title} that can be had{rivals}: {bound} {written(measure, value)}, by {how}"


def _is_beaten(scenario: Scenario, reply: Row) -> bool:
    """Whether the scenario's own strategy clearly does better than the chart."""
    return bool(reply.delta and reply.delta.is_clear and scenario.merit(reply.delta.mean) < 0)


def _warnings(scenario: Scenario, learnt: Learnt, reply: Row) -> list[str]:
    found = [doubt(learnt, scenario)]
    if not (learnt.is_settled or learnt.is_exact):
        found.append("It was still changing at the end, so a larger -n should find more.")
    if _is_beaten(scenario, reply):
        found.append(f"{scenario.player.text} does better than the chart. It sees more, or -n is too low.")
    return list(filter(None, [*found, *reply.warnings]))


def _assumptions(scenario: Scenario) -> list[str]:
    found = []
    if scenario.game.seats(scenario.rules) > 1:
        found.append("Other opponents call for another chart (--against), and may exploit this one.")
        if scenario.seat is None:
            found.append("It serves all seats together; --seat solves for one.")
    return found


def _findings(scenario: Scenario, learnt: Learnt, usual: Row, reply: Row) -> Iterator[Block]:
    measure, gain = scenario.game.result(scenario.rules), reply.delta or Estimate(0)
    yield Text(_answer(scenario, learnt, usual, reply), strong=True)
    if warnings := _warnings(scenario, learnt, reply):
        yield Text(" ".join(warnings))
    yield from crib(learnt, scenario)
    lines = [
        [NAME, written(measure, reply.result), gain.text(measure.percent, signed=True)],
        [scenario.player.text, written(measure, usual.result), ""],
    ]
    yield Listing(["Strategy", measure.title, "Difference"], lines, f"On {reply.n:,} fresh {scenario.unit}s")
    how = "by paired simulation" if learnt.value is None else "exactly, from every deal"
    method = f"The chart was improved move by move, {how}."
    yield Text(" ".join([method, *_assumptions(scenario)]), aside=True)


def _fields(scenario: Scenario, learnt: Learnt, usual: Row, reply: Row) -> dict[str, dict[str, Any]]:
    """What each row of the data has, beside its value."""
    assumed = [*left_out(learnt, scenario), *_assumptions(scenario)]
    chart = {
        "strategy": NAME,
        "n": reply.n,
        "is_exact": learnt.is_exact,
        "exact": learnt.value,
        "assumption": " ".join(assumed) or None,
        "warning": " ".join(_warnings(scenario, learnt, reply)) or None,
    }
    own = {"n": usual.n, "is_exact": False, "warning": " ".join(usual.warnings) or None}
    return {LABEL: chart, scenario.player.text: own}


def best_reply(scenario: Scenario, given: Options, progress: Callable[[float], None]) -> Solution:
    """The chart, and its Result beside that of the scenario's own strategy."""
    study = plan([scenario], given)
    deals = given.n or scenario.game.default_n
    learnt = learn(scenario, given.seed, deals, lambda share: progress(0.9 * share))
    if not learnt.policy:
        raise CardsimError(f"{deals:,} {scenario.unit}s met no view often enough to learn from. Raise -n.")
    scenarios = scenario, playing(learnt, scenario)
    if any(Match(each).is_slow for each in scenarios) and not (given.n or given.precision):
        study = replace(study, n=10 * study.n // SLOWER)
    outcome = execute(replace(study, scenarios=scenarios), given, lambda share: progress(0.9 + share / 10))
    if outcome.partial:
        raise KeyboardInterrupt
    usual, reply = outcome.rows
    caveat = f"Simulated against {scenario.against.text}, on {reply.n:,} fresh {scenario.unit}s."
    names = {decision: move_names(decision, choices) for decision, choices in learnt.policy.items()}
    values = {
        name: Exact(row.result.mean, row.sd, caveat=caveat, se=row.result.error)
        for name, row in ((LABEL, reply), (scenario.player.text, usual))
    }
    return Solution(
        [*_findings(scenario, learnt, usual, reply), Text(f"Repeat with --seed {given.seed}.", aside=True)],
        values,
        {
            "seed": given.seed,
            "against": scenario.against.text,
            "exact": learnt.value,
            "is_exact": learnt.is_exact,
            "settled": learnt.is_settled,
        },
        view_charts.write(learnt.policy, names),
        by_strategy=True,
        fields=_fields(scenario, learnt, usual, reply),
    )
