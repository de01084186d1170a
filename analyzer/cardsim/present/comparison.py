"""Several scenarios side by side: which is best, and how each differs from the first."""

from collections.abc import Sequence

from cardsim.core.blocks import Block, Listing, Text
from cardsim.core.estimate import Estimate, Row, unseen_bound
from cardsim.core.game import Scenario
from cardsim.engine.statistics import best_rows, headline, judged
from cardsim.present.summary import written

MOST_TOLD_IN_FULL = 12  # a longer comparison has only its main table
MOST_FIGURES = 4


def column(estimates: Sequence[Estimate | None], percent: bool, signed: bool) -> list[str]:
    """Estimates to one number of places, as far as that hides no interval."""
    known = [each for each in estimates if each and not each.bound]
    sampled = [each.places(percent) for each in known if each.margin]
    common = min(sampled) if sampled else 3 if percent else 4

    def places(each: Estimate) -> int | None:
        return None if each.margin and round(each.margin * (100 if percent else 1), common) == 0 else common

    return [each.text(percent, signed, places(each)) if each else "" for each in estimates]


def _verdict(scenario: Scenario, row: Row) -> str:
    """Who gains by this row, against the first."""
    game = scenario.game
    if row.delta is None:
        return "not comparable"
    if row.differing == 0:
        return f"no clear difference: {Estimate(0, bound=unseen_bound(row.trials)).text(True)} can differ"
    if not row.delta.is_clear or abs(row.delta.mean) < 1e-12:
        return "no clear difference" if row.trials else "no difference"
    if (row.delta.mean > 0) == game.higher_is_better(scenario.rules):
        return "you gain" if game.banked else "better for you"
    return "the banker gains" if game.banked else "worse for you"


def changes(scenario: Scenario, rows: Sequence[Row]) -> list[str]:
    """Each row's difference from the first. Against a bank it is counted over 100 rounds."""
    factor = 100 if scenario.game.banked else 1
    deltas = [row.delta.times(factor) if row.delta and row.differing != 0 else None for row in rows]
    return column(deltas, scenario.game.result(scenario.rules).percent, signed=True)


def finding(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> str:
    """Which row is best for the player, in a short sentence."""
    best, *close = (scenarios[index].label for index in best_rows(scenarios, rows))
    simulated = rows[0].trials > 0
    if not close:
        return f"Best for you: {best}"
    if len(close) + 1 == len(rows):
        return "No row is clearly better than another" if simulated else "Every row is as good as the next"
    others = ", ".join(close[:3]) + (" and more" if len(close) > 3 else "")
    return f"Best for you: {best}, but {'not clearly ahead of' if simulated else 'level with'} {others}"


def _figures_table(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> list[Block]:
    leads = [headline(scenario, row)[1] for scenario, row in zip(scenarios, rows, strict=True)]
    shown = [
        each
        for each in scenarios[0].game.measures(scenarios[0].rules)
        if not each.detail
        and all(each.name in row.figures for row in rows)
        and [row.figures[each.name] for row in rows] != leads
    ][:MOST_FIGURES]
    columns = [column([row.figures[each.name] for row in rows], each.percent, each.signed) for each in shown]
    lines = list(zip((each.label for each in scenarios), *columns, strict=True))
    return [Listing(["", *(measure.title for measure in shown)], lines)] if shown else []


def comparison(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> list[Block]:
    """Several scenarios, each against the first."""
    game, first = scenarios[0].game, scenarios[0]
    leads = [headline(scenario, row) for scenario, row in zip(scenarios, rows, strict=True)]
    lead, top = leads[0][0], best_rows(scenarios, rows)[0]
    best = leads[top][1]
    if all(measure.name == lead.name for measure, _ in leads):
        values = column([value for _, value in leads], lead.percent, lead.signed)
    else:
        values = [f"{written(measure, value)} {measure.name}" for measure, value in leads]
    compared = judged(scenarios, rows)
    verdicts = ["the baseline", *map(_verdict, scenarios[1:], compared[1:])]
    lines = list(
        zip((each.label for each in scenarios), values, changes(first, compared), verdicts, strict=True)
    )
    change = f"Your gain in 100 {game.unit}s" if game.banked else "Change"
    meaning = game.explain(scenarios[top].rules, best.mean)
    answer = f"{finding(scenarios, rows)}. {lead.title}: {written(lead, best)}"
    change = change if compared is rows else "Your gain in 100 first staked"
    blocks: list[Block] = [
        Text(f"{answer} ({meaning})." if meaning else f"{answer}.", strong=True),
        Listing(["", lead.title, change, "In short"], lines),
    ]
    if len(rows) <= MOST_TOLD_IN_FULL:
        blocks += _figures_table(scenarios, rows)
    note = "Each row is set against the first."
    if rows[0].trials:
        note = f"± gives the 95% interval. {note} Naming the best allows for the number of rows."
    return [*blocks, Text(note, aside=True)]
