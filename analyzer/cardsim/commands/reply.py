"""`cardsim solve` for a game with no solver of its own: learn the best reply, and score it on fresh deals."""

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
from cardsim.model.game import Game
from cardsim.model.scenario import Exact, Scenario, Solution
from cardsim.results.crib import crib, move_names
from cardsim.results.summary import written

NAME = "best-reply"


def playing(learnt: Learnt, scenario: Scenario) -> Scenario:
    """The scenario, with the chart in the place of its strategy."""
    charts = [view_charts.strategy_of(*each, NAME) for each in learnt.policy.items()]
    return replace(
        scenario, player=assemble(scenario.game, [part_of(scenario.game, NAME, charts)]), label=NAME
    )


def _findings(scenario: Scenario, learnt: Learnt, usual: Row, reply: Row) -> Iterator[Block]:
    game: Game[Any] = scenario.game
    measure, seats = game.result(scenario.rules), game.seats(scenario.rules)
    gain = reply.delta or Estimate(0)
    rivals = f" to {scenario.against.text}" if seats > 1 else ""
    found = written(measure, reply.result if learnt.value is None else Estimate(round(learnt.value, 12)))
    yield Text(f"{measure.title} with the best reply{rivals}: {found}", strong=True)
    yield from crib(learnt, scenario)
    lines = [
        [NAME, written(measure, reply.result), gain.text(measure.percent, signed=True)],
        [scenario.player.text, written(measure, usual.result), ""],
    ]
    yield Listing(["Strategy", measure.title, "Difference"], lines, f"On {reply.n:,} fresh {scenario.unit}s")
    if gain.is_clear and scenario.merit(gain.mean) < 0:
        yield Text(
            f"Warning: {scenario.player.text} does better than the chart. It sees more, or -n is too low."
        )
    how = "by paired simulation" if learnt.value is None else "exactly, from every deal"
    settled = (
        "no one move clearly gains" if learnt.is_settled else "it was still changing, so more may be gained"
    )
    others = " Other opponents call for another chart (--against), and may exploit this one." * (seats > 1)
    pooled = " It serves all seats together; --seat solves for one." * (seats > 1 and scenario.seat is None)
    yield Text(
        f"The chart was improved move by move, {how}; at the end {settled}.{others}{pooled}", aside=True
    )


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
    return Solution(
        [*_findings(scenario, learnt, usual, reply), Text(f"Repeat with --seed {given.seed}.", aside=True)],
        {
            name: Exact(row.result.mean, row.sd, caveat=caveat, se=row.result.se)
            for name, row in ((NAME, reply), (scenario.player.text, usual))
        },
        {
            "seed": given.seed,
            "against": scenario.against.text,
            "exact": learnt.value,
            "settled": learnt.is_settled,
        },
        view_charts.write(learnt.policy, names),
        by_strategy=True,
    )
