"""`cardsim solve` between players: the equilibrium, each seat's value, and how far it can be exploited."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cardsim.algorithms.solving import cfr
from cardsim.algorithms.solving.equilibrium import Equilibrium, equilibrium
from cardsim.algorithms.solving.learning import Budget
from cardsim.algorithms.solving.plan import MOST_CHARTED, Plan, chart_of, is_chartable
from cardsim.algorithms.solving.reply import best_reply, exploiter
from cardsim.algorithms.strategies import EQUILIBRIUM
from cardsim.commands.reply import playing, simulated
from cardsim.engine.charts import files
from cardsim.engine.charts.outline import Policy, finest
from cardsim.engine.charts.playing import player_of
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import assemble, part_of, read_player
from cardsim.engine.planning.study import seated
from cardsim.errors import CardsimError
from cardsim.model.blocks import Block, Chart, Text
from cardsim.model.estimate import Estimate, rounded_up
from cardsim.model.game import Game
from cardsim.model.player import Player
from cardsim.model.scenario import Exact, Question, Scenario, Solution
from cardsim.model.strategy import Strategy
from cardsim.results.crib import charts
from cardsim.results.summary import written

Progress = Callable[[float], None]

# For each deal of `-n`, a reply to a learnt equilibrium is learnt from so many deals, or else decisions.
DEALS, WORK = 4, 500
PLAY_IT = f"Play it with --strategy {EQUILIBRIUM}."


def _part(progress: Progress, start: float, share: float) -> Progress:
    return lambda done: progress(start + share * done)


def _player(scenario: Scenario, plan: Plan) -> Player:
    def strategy(decision: Any) -> Strategy:
        table = plan.table(decision.number)
        return Strategy(player_of(finest(decision)), "learnt-reply", prepare=lambda rules: table, defers=True)

    game = scenario.game
    return assemble(game, [part_of(game, "learnt-reply", list(map(strategy, game.asked(scenario.rules))))])


@dataclass(frozen=True)
class _Verdict:
    """Each seat's value, and what a reply gains."""

    values: Sequence[Estimate]
    gain: Estimate
    n: int = 0  # deals, if they were simulated
    given_up: Estimate | None = None  # by the game's rules of thumb


def _sampled(table: Scenario, found: Equilibrium, given: Options, progress: Progress) -> _Verdict:
    seats = [replace(table, seat=seat) for seat in range(table.game.seats(table.rules))]
    deals = given.n or table.game.default_n
    plan = exploiter(
        table,
        found.plan,
        Budget(DEALS * deals, WORK * deals, sys.maxsize),
        given.seed,
        given.jobs,
        _part(progress, 0, 0.8),
    )
    simple = [
        replace(table, player=read_player(table.game, name))
        for name in filter(None, [table.game.solver.simple])
    ]
    scenarios = [table, replace(table, player=_player(table, plan)), *seats, *simple]
    own, reply, *rows = simulated(scenarios, given, _part(progress, 0.8, 0.2))
    gains = [(row.delta or Estimate(0)).times(table.merit(1)) for row in (reply, *rows[len(seats) :])]
    return _Verdict(
        [row.result for row in rows[: len(seats)]], gains[0], own.n, gains[1].times(-1) if simple else None
    )


def _exploitability(table: Scenario, verdict: _Verdict) -> str:
    is_percent, unit = table.game.result(table.rules).percent, table.unit
    if not verdict.n:
        return (
            f"Exploitability {rounded_up(verdict.gain.mean, is_percent)}: that is the most that a best reply"
            f" gains in a {unit}, averaged over the seats. It is calculated, from every deal and choice."
        )
    return (
        f"A learnt best reply gained {verdict.gain.text(is_percent, signed=True)} a {unit} from it, averaged"
        " over the seats. That is only a lower bound on its exploitability: a better reply may exist."
    )


def _guarantee(table: Scenario, found: Equilibrium) -> str:
    """What an equilibrium does, and does not, promise at such a table."""
    seats = table.game.seats(table.rules)
    if seats == 2 and found.is_constant_sum:
        return "Whoever plays it gets that seat's value against anybody, to within twice that."
    if seats == 2:
        return (
            "The exploitability is of one seat's changing its play. Unless one's gain is always the other's"
            " loss, a value is not guaranteed, and other equilibria may have other values."
        )
    return (
        "The exploitability is of one seat's changing its play alone. With more than two seats a value is not"
        " guaranteed: two who change together may take more, and other equilibria may have other values."
    )


def _headline(table: Scenario, found: Equilibrium, verdict: _Verdict, texts: Sequence[str]) -> str:
    title = table.game.result(table.rules).title
    if not found.is_calculated:
        kind = "the learnt equilibrium"
    elif verdict.gain.mean < cfr.ENOUGH:
        kind = "the equilibrium"
    else:
        kind = "the nearest to an equilibrium that was found"
    return f"{title} at {kind}: {', '.join(f'seat {seat} {text}' for seat, text in enumerate(texts, 1))}."


def _value_texts(table: Scenario, verdict: _Verdict) -> list[str]:
    """A calculated value has no more digits than the exploitability leaves sure."""
    measure = table.game.result(table.rules)
    if verdict.n:
        return [written(measure, each) for each in verdict.values]
    places = next(
        (n for n in range(4, 0, -1) if verdict.gain.mean * 100**measure.percent < 10 ** (1 - n) / 2), 1
    )
    return [each.text(measure.percent, measure.signed, places=places) for each in verdict.values]


def policy_of(table: Scenario, found: Equilibrium) -> Policy:
    """The equilibrium's chart."""
    if not is_chartable([found.plan]):
        raise CardsimError(
            f"The equilibrium has too many views for a chart, which holds {MOST_CHARTED:,}. {PLAY_IT}"
        )
    return chart_of([found.plan], {each.number: finest(each) for each in table.game.asked(table.rules)})


def how_to_play(table: Scenario, found: Equilibrium) -> Iterator[Block]:
    """The game's own crib for it, or else its charts."""
    if table.game.solver.crib:
        yield from table.game.solver.crib(table.rules, found.plan)
    elif not is_chartable([found.plan]):
        yield Text(f"Its {len(found.plan.lines):,} views are more than a chart can hold. {PLAY_IT}")
    else:
        yield from (blocks := list(charts(policy_of(table, found), table.rules, {})))
        if any(isinstance(each, Chart) for each in blocks):
            yield Text(
                "Where a cell has several moves, choose by chance. A blank seldom or never comes.", aside=True
            )


def _cost_of_thumbs(table: Scenario, verdict: _Verdict) -> Iterator[Text]:
    if verdict.given_up:
        cost, name = verdict.given_up.text(table.game.result(table.rules).percent), table.game.solver.simple
        yield Text(
            f"These rules are --strategy {name}. Against the equilibrium they give up {cost} a {table.unit}."
        )


def _judged(
    table: Scenario, player: Player, given: Options, progress: Progress
) -> tuple[Text, Exact, dict[str, Any]]:
    """What a best reply gains from a table of one strategy."""
    own = replace(table, player=player, against=player, seat=given.seat and given.seat - 1)
    game, is_percent = own.game, own.game.result(own.rules).percent
    reply = best_reply(own, given.seed, given.n or game.default_n, given.jobs, _part(progress, 0, 0.9))
    if not reply.policy:
        raise CardsimError(f"No reply to {player.text} could be charted. Raise -n, or leave out --strategy.")
    usual, better = simulated([own, playing(reply, own)], given, _part(progress, 0.9, 0.1))
    gain = better.delta or Estimate(0)
    if reply.value is not None:
        gain = Estimate(reply.value).minus(usual.result)
    gain = gain.times(own.merit(1))
    who = "A best reply gains" if reply.is_exact else "A learnt reply shows that a best one gains at least"
    said = Text(
        f"{who} {gain.text(is_percent)} a {own.unit} from a table of {player.name(own.rules)}.", strong=True
    )
    fields = {
        "exploitability": max(gain.mean, 0.0),
        "exploitability_is_exact": reply.is_exact and not gain.se,
    }
    return said, Exact(own.merit(-gain.mean), se=gain.se), fields


def table_of(game: Game[Any], rules: Any) -> Scenario:
    """Everybody plays the equilibrium."""
    player = read_player(game, EQUILIBRIUM)
    return seated(game, rules, player, player, None)


def solution(game: Game[Any], rules: Any, question: Question, given: Options) -> Solution:
    """A row for each seat, and then one for any strategy that is judged. It may raise `TooLargeError`."""
    progress, table = _part(question.progress, 0, 0.7 if question.player else 1), table_of(game, rules)
    found = equilibrium(game, rules, _part(progress, 0, 0.7))
    if found.is_calculated:
        verdict = _Verdict(
            [Estimate(round(each, 12)) for each in found.values.tolist()], Estimate(found.exploitability)
        )
    else:
        verdict = _sampled(table, found, given, _part(progress, 0.7, 0.3))
    bound, guarantee = _exploitability(table, verdict), _guarantee(table, found)
    method = "A seat knows its own views and moves so far, and nothing else."
    if not found.is_calculated:
        method = (
            f"It was learnt from {found.deals:,} {table.unit}s, and scored on {verdict.n:,} others, with seed"
            f" {given.seed}."
        )
    blocks: list[Block] = [
        Text(_headline(table, found, verdict, _value_texts(table, verdict)), strong=True),
        Text(f"{bound} {guarantee}"),
        *how_to_play(table, found),
        *_cost_of_thumbs(table, verdict),
        Text(f"{method} {PLAY_IT} For the best reply to given opponents, use --against.", aside=True),
    ]
    gain = {"exploitability": max(verdict.gain.mean, 0.0), "exploitability_is_exact": found.is_calculated}
    shown = range(len(verdict.values)) if question.seat is None else [question.seat]
    values = {
        f"seat {s + 1}": Exact(verdict.values[s].mean, se=verdict.values[s].se, caveat=bound) for s in shown
    }
    fields: dict[str, dict[str, Any]] = {
        label: {"strategy": EQUILIBRIUM, "seat": seat + 1, "n": verdict.n, "assumption": guarantee}
        for label, seat in zip(values, shown, strict=True)
    }
    fields[next(iter(values))] |= gain
    if (player := question.player) and player.text != EQUILIBRIUM:
        said, values[player.text], fields[player.text] = _judged(
            table, player, given, _part(question.progress, 0.7, 0.3)
        )
        blocks.insert(0, said)
    details = {
        "seed": given.seed,
        **gain,
        "exploitability_se": verdict.gain.se,
        "views": len(found.plan.lines),
    }
    return Solution(
        blocks, values, details, lambda: files.write(policy_of(table, found)), not found.is_calculated, fields
    )
