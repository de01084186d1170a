"""`cardsim solve --against`, or for one seat: find a chart, and score it on fresh deals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from cardsim.algorithms.solving.learning import SLOWER
from cardsim.algorithms.solving.reply import Reply, best_reply
from cardsim.engine.charts import files
from cardsim.engine.charts.playing import strategies_of
from cardsim.engine.execute import execute
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import assemble, part_of
from cardsim.engine.planning.study import plan
from cardsim.engine.playing.exact import remedies
from cardsim.engine.playing.match import Match
from cardsim.errors import CardsimError
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.estimate import Estimate, Row
from cardsim.model.scenario import Exact, Scenario, Solution
from cardsim.results.crib import crib, left_out
from cardsim.results.summary import written

NAME = "learnt-chart"
LABEL = "best-reply"  # of its row in the data, where `is_exact` says whether it is that


def playing(learnt: Reply, scenario: Scenario) -> Scenario:
    """The scenario, with the chart in the place of its strategy."""
    charts = strategies_of(learnt.policy, NAME)
    return replace(
        scenario, player=assemble(scenario.game, [part_of(scenario.game, NAME, charts)]), label=NAME
    )


def doubt(learnt: Reply, scenario: Scenario) -> str:
    """What a reader must know of a chart that is not proved to be the best."""
    if learnt.is_exact:
        return ""
    bound = "a lower" if scenario.merit(1) > 0 else "an upper"
    return f"The chart was learnt, and better play may exist, so its result is only {bound} bound."


def _proved(scenario: Scenario, value: float) -> str:
    measure = scenario.game.result(scenario.rules)
    rivals = f" to {scenario.against.name(scenario.rules)}" if scenario.game.seats(scenario.rules) > 1 else ""
    edge = f", a house edge of {-value:z.4%}" if scenario.game.banked and scenario.game.is_plain else ""
    return (
        f"{measure.title} with the best reply{rivals}: {written(measure, Estimate(round(value, 12)))}{edge}"
    )


def _answer(scenario: Scenario, learnt: Reply, usual: Row, reply: Row) -> str:
    if learnt.value is not None:
        return _proved(scenario, learnt.value)
    measure, value = scenario.game.result(scenario.rules), reply.result
    rivals = (
        f" against {scenario.against.name(scenario.rules)}" if scenario.game.seats(scenario.rules) > 1 else ""
    )
    bound = "at least" if scenario.merit(1) > 0 else "at most"
    how = "a learnt chart"
    if _is_beaten(scenario, reply):
        value, how = usual.result, scenario.player.text
    return f"{measure.title} that can be had{rivals}: {bound} {written(measure, value)}, by {how}"


def _is_beaten(scenario: Scenario, reply: Row) -> bool:
    """Whether the scenario's own strategy clearly does better than the chart."""
    return bool(reply.delta and reply.delta.is_clear and scenario.merit(reply.delta.mean) < 0)


def _warnings(scenario: Scenario, learnt: Reply, reply: Row) -> list[str]:
    found = [doubt(learnt, scenario)]
    if _is_beaten(scenario, reply):
        own = scenario.player.name(scenario.rules)
        found.append(f"{own} does better than the chart. It sees more, or -n is too low.")
    return list(filter(None, [*found, *reply.warnings]))


def _assumptions(scenario: Scenario, learnt: Reply) -> list[str]:
    found = []
    if scenario.game.seats(scenario.rules) > 1:
        found.append("Other opponents call for another chart (--against), and may exploit this one.")
        if scenario.seat is None and not learnt.is_exact:
            found.append("It serves all seats together; --seat solves for one.")
    elif not learnt.is_exact and (fewer := remedies(Match(scenario))):
        found.append(f"With fewer deals it could be calculated. {fewer}")
    return found


def _findings(scenario: Scenario, learnt: Reply, usual: Row, reply: Row) -> Iterator[Block]:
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
    method = "The chart was learnt by trying each move on the same sampled deals."
    if learnt.is_exact:
        method = "The chart is calculated, from every deal and every choice."
    yield Text(" ".join([method, *_assumptions(scenario, learnt)]), aside=True)


def _fields(scenario: Scenario, learnt: Reply, usual: Row, reply: Row) -> dict[str, dict[str, Any]]:
    """What each row of the data has, beside its value."""
    assumed = [*left_out(learnt, scenario), *_assumptions(scenario, learnt)]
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


def simulated(
    scenarios: Sequence[Scenario], given: Options, progress: Callable[[float], None]
) -> Sequence[Row]:
    """Their rows, paired with the first. Plain Python plays fewer deals, unless it is told how many."""
    study = plan(scenarios, given)
    if any(Match(each).is_slow for each in scenarios[:2]) and not (given.n or given.precision):
        study = replace(study, n=max(20 * study.n // SLOWER, min(study.n, 1000)))
    outcome = execute(study, given, progress)
    if outcome.partial:
        raise KeyboardInterrupt
    return outcome.rows


def solution(scenario: Scenario, given: Options, progress: Callable[[float], None]) -> Solution:
    """The chart, and its Result beside that of the scenario's own strategy."""
    deals = given.n or scenario.game.default_n
    learnt = best_reply(scenario, given.seed, deals, given.jobs, lambda share: progress(0.9 * share))
    if learnt.value is not None and not learnt.policy:
        said = f"{_proved(scenario, learnt.value)}. It has too many views for a chart."
        return Solution(
            [Text(said, strong=True)], {LABEL: Exact(learnt.value)}, fields={LABEL: {"is_exact": True}}
        )
    if not learnt.policy:
        raise CardsimError(f"{deals:,} {scenario.unit}s met no view often enough to learn from. Raise -n.")
    usual, reply = simulated(
        [scenario, playing(learnt, scenario)], given, lambda share: progress(0.9 + share / 10)
    )
    caveat = f"Simulated against {scenario.against.text}, on {reply.n:,} fresh {scenario.unit}s."
    values = {
        name: Exact(row.result.mean, row.sd, caveat=caveat, se=row.result.error)
        for name, row in ((LABEL, reply), (scenario.player.text, usual))
    }
    if learnt.value is not None:
        values[LABEL] = Exact(learnt.value, reply.sd)
    return Solution(
        [*_findings(scenario, learnt, usual, reply), Text(f"Repeat with --seed {given.seed}.", aside=True)],
        values,
        {
            "seed": given.seed,
            "against": scenario.against.text,
            "exact": learnt.value,
            "is_exact": learnt.is_exact,
        },
        lambda: files.write(learnt.policy),
        by_strategy=True,
        fields=_fields(scenario, learnt, usual, reply),
    )
