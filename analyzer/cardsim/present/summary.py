"""A study's results in words and tables, answer first."""

from collections.abc import Iterable, Sequence
from typing import Any

from cardsim.core.blocks import Block, Heading, Listing, Text
from cardsim.core.estimate import Cell, Estimate, Row, unseen_bound
from cardsim.core.game import Game, Scenario
from cardsim.core.rules import Rules
from cardsim.core.tally import Measure
from cardsim.engine.execute import Outcome
from cardsim.engine.run import duration
from cardsim.engine.statistics import best_rows, headline

MOST_TOLD_IN_FULL = 12  # a longer comparison has only its main table


def written(measure: Measure, estimate: Estimate | None) -> str:
    """An estimate in its measure's units."""
    return estimate.text(measure.percent, measure.signed) if estimate else ""


def _shared(texts: Iterable[str]) -> list[str]:
    distinct = set(texts)
    return list(distinct) if len(distinct) == 1 else []


def rules_line(game: Game[Any], rule_sets: Sequence[Rules]) -> str:
    """The game, and the main rules that these sets share."""
    described = [game.describe(rules).split(" · ") for rules in dict.fromkeys(rule_sets)]
    parts = [part for part in described[0] if all(part in other for other in described)]
    return " · ".join(parts if parts and game.title in parts[0] else [game.title, *parts])


def setting(scenarios: Sequence[Scenario], with_players: bool = True) -> str:
    """What these scenarios have in common, in a line."""
    game, first = scenarios[0].game, scenarios[0]
    parts = [rules_line(game, [each.rules for each in scenarios])]
    if with_players:
        parts += _shared(f"you play {each.player.text}" for each in scenarios)
        copied = game.banked and all(each.against == each.player for each in scenarios)
        if not copied and any(game.seats(each.rules) > 1 for each in scenarios):
            parts += _shared(f"the others play {each.against.text}" for each in scenarios)
    return " · ".join(parts + ([] if first.seat is None else [f"you sit in seat {first.seat + 1}"]))


def _meaning(scenario: Scenario, row: Row, measure: Measure, value: Estimate) -> str:
    game, rules = scenario.game, scenario.rules
    how = "95% interval" if row.trials else "calculated" if row.caveat else "exact"
    par = game.par(rules)
    if row.trials > 1 and not value.margin and not value.bound:
        alike = scenario.player == scenario.against and scenario.seat is None
        return (
            "every seat plays alike, so over all seats this is exactly level"
            if alike
            else f"in every {game.unit}"
        )
    meaning = game.explain(rules, value.mean)
    if not meaning and par is not None and par:
        meaning = (
            f"an equal share is {Estimate(par).text(measure.percent, places=value.places(measure.percent))}"
        )
    return "; ".join(filter(None, [how, meaning]))


def breakdown_table(measure: Measure, cells: Sequence[Cell]) -> Listing:
    """One breakdown. Rows that never came up are left out unless their rarity is the point."""
    if measure.how_often:
        rows = [[c.label, c.how_often.text(percent=True), written(measure, c.average)] for c in cells]
        rows = [row for row, cell in zip(rows, cells, strict=True) if cell.average or cell.how_often.bound]
        return Listing([measure.rows_are, "How often", measure.title], rows)
    return Listing(
        [measure.rows_are, measure.title],
        [[c.label, written(measure, c.average)] for c in cells if c.average],
    )


def one_result(scenario: Scenario, row: Row) -> list[Block]:
    """Everything about one scenario."""
    game = scenario.game
    lead, value = headline(scenario, row)
    metric, measures = game.result(scenario.rules), game.measures(scenario.rules)
    figures = [
        [each.title, written(each, row.figures[each.name])]
        for each in measures
        if each.name in row.figures and each != lead
    ]
    if lead != metric:
        figures.insert(0, [metric.title, written(metric, row.result)])
    if row.sd is not None and not metric.percent:
        figures.append([f"Typical swing of one {game.unit} (standard deviation)", f"{row.sd:,.2f}"])
    blocks: list[Block] = [
        Text(f"{lead.title}   {written(lead, value)}   ({_meaning(scenario, row, lead, value)})", strong=True)
    ]
    blocks += [Listing(["Figure", "Value"], figures)] if figures else []
    tables = [
        breakdown_table(each, row.breakdowns[each.name]) for each in measures if each.name in row.breakdowns
    ]
    return blocks + [table for table in tables if table.rows] + game.remarks(scenario, row)


def _verdict(scenario: Scenario, row: Row) -> str:
    """Who gains by this row, against the first."""
    game = scenario.game
    if row.delta is None:
        return "not comparable"
    if row.differing == 0:
        return f"no {game.unit} differed (under {100 * unseen_bound(row.trials):.1g}% can)"
    if not row.delta.is_clear or abs(row.delta.mean) < 1e-12:
        return "no clear difference" if row.trials else "no difference"
    if (row.delta.mean > 0) == game.higher_is_better(scenario.rules):
        return "you gain" if game.banked else "better for you"
    return "the banker gains" if game.banked else "worse for you"


def change(scenario: Scenario, row: Row) -> str:
    """A row's difference from the first. Against a bank it is counted over 100 rounds."""
    if row.delta is None or row.differing == 0:
        return ""
    if scenario.game.banked:
        return row.delta.times(100).text(signed=True, places=None if row.trials else 4)
    return row.delta.text(scenario.game.result(scenario.rules).percent, signed=True)


def finding(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> str:
    """Which row is best for the player, in a short sentence."""
    best, *close = best_rows(scenarios, rows)
    if not close:
        return f"{scenarios[best].label} is best for you"
    if len(close) + 1 == len(rows):
        return (
            "No row is clearly better than another" if rows[0].trials else "Every row is as good as the next"
        )
    others = ", ".join(scenarios[index].label for index in close[:3]) + (
        " and more" if len(close) > 3 else ""
    )
    return f"{scenarios[best].label} is best for you, but " + (
        f"not clearly ahead of {others}" if rows[0].trials else f"level with {others}"
    )


def _figures_table(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> list[Block]:
    game = scenarios[0].game
    measures = {each.name: each for scenario in scenarios for each in game.measures(scenario.rules)}
    shown = [
        each
        for each in measures.values()
        if each.name != game.headline and all(each.name in row.figures for row in rows)
    ][:4]
    lines = [
        [s.label, *(written(m, row.figures[m.name]) for m in shown)]
        for s, row in zip(scenarios, rows, strict=True)
    ]
    return [Listing(["", *(measure.title for measure in shown)], lines)] if shown else []


def comparison(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> list[Block]:
    """Several scenarios, each against the first."""
    game, first = scenarios[0].game, scenarios[0]
    leads = [headline(scenario, row) for scenario, row in zip(scenarios, rows, strict=True)]
    best = best_rows(scenarios, rows)[0]
    lead = leads[0][0]
    answer = f"{finding(scenarios, rows)}: {lead.title[0].lower()}{lead.title[1:]} {written(*leads[best])}."
    lines = [
        [
            scenario.label,
            written(measure, value) + ("" if measure.name == lead.name else f" {measure.name}"),
            change(scenario, row),
            "the baseline" if scenario is first else _verdict(scenario, row),
        ]
        for scenario, row, (measure, value) in zip(scenarios, rows, leads, strict=True)
    ]
    against = f"Change per 100 {game.unit}s" if game.banked else "Change"
    blocks: list[Block] = [Text(answer, strong=True), Listing(["", lead.title, against, "In short"], lines)]
    if len(rows) <= MOST_TOLD_IN_FULL:
        blocks += _figures_table(scenarios, rows)
    metric = game.result(first.rules).title.lower()
    note = f"Change is in your {metric}, against the first row."
    if rows[0].trials:
        note = f"± gives the 95% interval. {note} Naming the best allows for the number of rows."
    return [*blocks, Text(note, aside=True)]


def footer(outcome: Outcome, timed: bool) -> list[Block]:
    """How the figures were got, and how to get them again. Only a terminal is told the time."""
    study, rows = outcome.study, outcome.rows
    blocks: list[Block] = [
        Text(caveat, aside=True) for caveat in dict.fromkeys(row.caveat for row in rows) if caveat
    ]
    if not rows[0].trials:
        return [*blocks, Text("Calculated, not simulated.", aside=True)]
    game, first = study.game, study.scenarios[0]
    count = f"{rows[0].n:,} {game.unit}{'s' if rows[0].n > 1 else ''}" + (
        " for each row" if len(rows) > 1 else ""
    )
    if len(game.seatings(first)) > 1:
        count += ", each played from every seat" + ("," if timed else "")
    time = f" in {duration(outcome.seconds)}" if timed else ""
    partial = "PARTIAL RESULT, stopped early: " if outcome.partial else ""
    return [*blocks, Text(f"{partial}{count}{time} · repeat with --seed {study.seed}", aside=True)]


def stories(outcome: Outcome) -> list[Block]:
    """The trials that `--show` asked for."""
    blocks: list[Block] = []
    for heading, lines in outcome.stories:
        blocks += [Heading(heading), Text("\n".join(lines), verbatim=True)]
    return blocks
