"""One scenario's results in words and tables, answer first, and the lines around every study."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from cardsim.engine.execute import Outcome
from cardsim.engine.forecast import duration
from cardsim.engine.planning.banks import is_best_play
from cardsim.engine.second_bank import Second, flatters
from cardsim.engine.statistics.rows import headline
from cardsim.inputs.values import counted
from cardsim.model.blocks import Block, Heading, Listing, Text
from cardsim.model.estimate import Cell, Estimate, Row
from cardsim.model.game import Game
from cardsim.model.measure import Measure
from cardsim.model.rules import Rules
from cardsim.model.scenario import Scenario
from cardsim.results.alike import are_level, is_fixed, seat_finding
from cardsim.results.wording import against_whom, assumptions, heading, meaning_of


def written(measure: Measure, estimate: Estimate | None, places: int | None = None) -> str:
    """An estimate in its measure's units."""
    return estimate.text(measure.percent, measure.signed, places) if estimate else ""


def places_in(row: Row, percent: bool) -> int | None:
    """How roughly a row's lesser figures are shown, if its Result is only proved to lie between bounds."""
    if not row.result.proved:
        return None
    return min(row.result.places(percent), 1 if percent else 2)


def figure_of(row: Row, measure: Measure, estimate: Estimate | None) -> str:
    """One of a row's figures, in its measure's units."""
    return written(
        measure, estimate, None if estimate and estimate.proved else places_in(row, measure.percent)
    )


def meaning_with(scenario: Scenario, row: Row, second: Second | None) -> str:
    """What the headline means. A win that flatters is not called one, but beside the second figure."""
    if flatters(scenario, row) and not second:
        return ""
    return meaning_of(scenario, headline(scenario, row)[1])


def second_figure(second: Second | None) -> list[Block]:
    """The headline against the other bank."""
    if second is None:
        return []
    scenario, row = second
    (measure, value), whom = headline(scenario, row), against_whom(scenario).strip()
    play = ", with best play" if is_best_play(scenario) else ""
    start = f"{whom[0].upper()}{whom[1:]} (--bank {scenario.player.bank}){play}"
    figure = f"the {measure.title.lower()} is {written(measure, value)}"
    return [Text(f"{start}, {figure}: {meaning_of(scenario, value)}.")]


def _shared(texts: Iterable[str]) -> list[str]:
    distinct = set(texts)
    return list(distinct) if len(distinct) == 1 else []


def rules_line(game: Game[Any], rule_sets: Sequence[Rules], fixed_bank: bool = True) -> str:
    """The game, and the main rules that these sets share. A bank that chooses has no rule to state."""
    described = [heading(game, rules).split(" · ") for rules in dict.fromkeys(rule_sets)]
    parts = [part for part in described[0] if part and all(part in other for other in described)]
    parts = [part for part in parts if fixed_bank or not part.startswith("banker sticks")]
    return " · ".join(parts if parts and game.title in parts[0] else [game.title, *parts])


def rules_of(scenarios: Sequence[Scenario]) -> str:
    """The game, and the main rules and the bank that these scenarios share."""
    game = scenarios[0].game
    fixed_bank = not game.house or all(each.player.bank == game.house.default for each in scenarios)
    parts = [rules_line(game, [each.rules for each in scenarios], fixed_bank)]
    parts += filter(None, _shared(map(_banker_plays, scenarios))) if game.house else []
    return " · ".join(parts)


def _banker_plays(scenario: Scenario) -> str:
    house, bank = scenario.game.house, scenario.player.bank_name(scenario.rules)
    assert house
    if scenario.for_banker or house.passes(scenario.rules):
        return f"you bank by {bank}" if scenario.for_banker or bank != house.default else ""
    return f"the banker plays {bank}" if bank != house.default else ""


def _you_play(scenario: Scenario) -> str:
    name = scenario.player.name(scenario.rules)
    if scenario.for_banker:
        return f"against {name}"
    for shortcut in scenario.game.shortcuts:
        if re.fullmatch(rf"{shortcut.strategy}:{shortcut.option}=[\w-]+", scenario.player.text):
            return f"you {name.partition(' (')[2].removesuffix(')')}"
    return f"you play {name}"


def setting(scenarios: Sequence[Scenario], with_players: bool = True) -> str:
    """What these scenarios have in common, in a line."""
    game, first = scenarios[0].game, scenarios[0]
    parts = [rules_of(scenarios)]
    if with_players and first.others:
        parts.append(f"round the table: {', '.join(each.name(first.rules) for each in first.players)}")
    elif with_players and game.decisions:
        parts += _shared(map(_you_play, scenarios))
        copied = game.banked and all(each.is_alike for each in scenarios)
        if not copied and any(game.seats(each.rules) > 1 for each in scenarios):
            parts += _shared(f"the others play {each.against.name(each.rules)}" for each in scenarios)
    return " · ".join(parts + ([] if first.seat is None else [f"you sit in seat {first.seat + 1}"]))


def _meaning(scenario: Scenario, row: Row, measure: Measure, value: Estimate, second: Second | None) -> str:
    game, rules = scenario.game, scenario.rules
    how = "calculated" if row.caveat else "exact"
    if row.trials:
        how = "95% interval"
    if value.proved and value.range_text(measure.percent) != written(measure, value):
        how = f"proved to be {value.range_text(measure.percent)}"
    par = game.par(rules)
    if row.trials > 1 and not value.margin and not value.bound:
        alike = scenario.is_alike and scenario.seat is None and row.sd
        return (
            "every seat plays alike, so over all seats this is exactly level"
            if alike
            else f"in every {scenario.unit}"
        )
    meaning = meaning_with(scenario, row, second)
    if not meaning and par is not None and par:
        places = value.places(measure.percent) if value.margin else None
        meaning = f"an equal share is {Estimate(par).text(measure.percent, places=places)}"
    return "; ".join(filter(None, [how, meaning]))


def breakdown_table(measure: Measure, cells: Sequence[Cell], row: Row | None = None) -> Listing:
    """One breakdown. The rows that never came up share one line, which bounds how often they can."""
    seen = [cell for cell in cells if cell.average]
    if not measure.how_often:
        return Listing(
            [measure.rows_are, measure.title], [[c.label, written(measure, c.average)] for c in seen]
        )
    often, places = (places_in(row, percent) if row else None for percent in (True, measure.percent))
    rows = [
        [c.label, c.how_often.text(True, places=often), written(measure, c.average, places)] for c in seen
    ]
    unseen = [cell.how_often for cell in cells if not cell.average and cell.how_often.bound]
    rows += [["Any other", unseen[0].text(percent=True), ""]] if unseen else []
    return Listing([measure.rows_are, "How often", measure.title], rows)


def _figures(scenario: Scenario, row: Row) -> list[list[str]]:
    """The figures beside the headline. One that repeats the headline, or is an equal share, is left out."""
    game = scenario.game
    metric, (lead, value) = game.result(scenario.rules), headline(scenario, row)
    lines = [] if lead == metric else [[metric.title, written(metric, row.result)]]
    for measure in game.measures(scenario.rules):
        figure = row.figures.get(measure.name)
        if figure and is_fixed(row, figure) and are_level([scenario], [row]):
            continue
        if figure and not measure.detail and (figure != value or lead == metric):
            lines.append([measure.title, figure_of(row, measure, figure)])
    if row.sd is not None and not metric.percent:
        lines.append([f"Swing of one {scenario.unit} (standard deviation)", f"{row.sd:,.2f}"])
    return lines


def details(scenario: Scenario, row: Row, splits: Sequence[Block] = ()) -> list[Block]:
    """One scenario's figures and remarks. The `splits` of `--by` stand in place of its usual breakdowns."""
    game = scenario.game
    tables = [Listing(["Figure", "Value"], _figures(scenario, row))] + [
        breakdown_table(measure, row.breakdowns[measure.name], row)
        for measure in game.measures(scenario.rules)
        if measure.name in row.breakdowns and not measure.detail and not splits
    ]
    whose = Text(f"The figures below are the {game.words.player}'s.", aside=True)
    return [
        *([whose] if scenario.for_banker else []),
        *(each for each in tables if each.rows),
        *splits,
        *([] if scenario.for_banker else game.words.remarks(scenario, row)),
    ]


def one_result(
    scenario: Scenario, row: Row, splits: Sequence[Block] = (), second: Second | None = None
) -> list[Block]:
    """Everything about one scenario, the answer first."""
    lead, value = headline(scenario, row)
    meaning = _meaning(scenario, row, lead, value, second)
    answer = f"{lead.title}   {written(lead, value)}{against_whom(scenario)}   ({meaning})"
    news = seat_finding(scenario, row) if are_level([scenario], [row]) else ""
    return [
        *([Text(f"{news}.", strong=True), Text(answer)] if news else [Text(answer, strong=True)]),
        *second_figure(second),
        *details(scenario, row, splits),
    ]


def footer(outcome: Outcome, timed: bool) -> list[Block]:
    """How the figures were got, and how to get them again. Only a terminal is told the time."""
    study, rows = outcome.study, outcome.rows
    blocks: list[Block] = [
        Text(caveat, aside=True) for caveat in dict.fromkeys(row.caveat for row in rows) if caveat
    ]
    assumed = (each for scenario in study.scenarios for each in assumptions(scenario))
    blocks += [Text(each) for each in dict.fromkeys(assumed)]
    blocks += [Text(f"Warning: {warning}") for warning in outcome.warnings]
    if not rows[0].trials:
        return [*blocks, Text("Calculated, not simulated.", aside=True)]
    game, first = study.game, study.scenarios[0]
    fewest, most = min(row.n for row in rows), max(row.n for row in rows)
    count = counted(fewest, first.unit)
    if most > fewest:
        count += " or more"
    if len(rows) > 1:
        count += " for each row"
    if len(game.seatings(first)) > 1:
        count += ", each played from every seat" + ("," if timed else "")
    time = f" in {duration(outcome.seconds)}" if timed and outcome.seconds else ""
    partial = "PARTIAL RESULT, stopped early: " if outcome.partial else ""
    return [*blocks, Text(f"{partial}{count}{time} · repeat with --seed {study.seed}", aside=True)]


def stories(outcome: Outcome) -> list[Block]:
    """The trials that `--show` asked for."""
    blocks: list[Block] = []
    for title, lines in outcome.stories:
        blocks += [Heading(title), Text("\n".join(lines), verbatim=True)]
    return blocks
