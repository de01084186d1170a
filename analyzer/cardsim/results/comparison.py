"""Several scenarios side by side: which is best, and how each differs from the first."""

from collections.abc import Mapping, Sequence
from math import isclose
from typing import Any

from cardsim.engine.planning.banks import is_lifelike
from cardsim.engine.second_bank import Second
from cardsim.engine.statistics.rows import best_rows, headline, judged
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.estimate import Estimate, Row, number, unseen_bound
from cardsim.model.scenario import Scenario
from cardsim.results.alike import are_level, main_difference, what_varies
from cardsim.results.summary import meaning_with, places_in, second_figure, written
from cardsim.results.wording import against_whom

MOST_TOLD_IN_FULL = 12  # a longer comparison has only its main table
MOST_FIGURES = 4
MOST_NAMED = 4  # sets of rules, in a sentence


def column(
    estimates: Sequence[Estimate | None], percent: bool, signed: bool, exact_places: int | None = None
) -> list[str]:
    """Estimates to one number of places, as far as that hides no interval."""
    known = [each for each in estimates if each and not each.bound]
    sampled = [each.places(percent) for each in known if each.margin]
    if exact_places is None:
        exact_places = 3 if percent else 4
    common = min(sampled, default=exact_places)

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
        return "no clear difference" if row.trials or row.delta.proved else "no difference"
    if scenario.merit(row.delta.mean) > 0:
        return "you gain" if game.banked else "better for you"
    if not game.banked:
        return "worse for you"
    return f"the {game.words.player if scenario.for_banker else game.words.bank} gains"


def changes(scenario: Scenario, rows: Sequence[Row]) -> list[str]:
    """Each row's difference from the first. Against a bank it is counted over 100 rounds."""
    factor = -100 if scenario.for_banker else 100 if scenario.game.banked else 1
    deltas = [row.delta.times(factor) if row.delta and row.differing != 0 else None for row in rows]
    return column(deltas, scenario.game.result(scenario.rules).percent, signed=True)


def _rival(scenario: Scenario) -> str:
    """Who is on the other side of a bank that has choices.

    Like the rules, that is not the reader's choice.
    """
    house, player = scenario.game.house, scenario.player
    if not house or house.passes(scenario.rules):
        return ""
    rules = scenario.rules
    return player.name(rules) if scenario.for_banker else f"banker: {player.bank_name(rules)}"


def _own_side(scenario: Scenario) -> object:
    player = scenario.player
    if not _rival(scenario):
        return player
    return player.bank if scenario.for_banker else (player.text, player.functions[:-1])


def _by_rules(scenarios: Sequence[Scenario]) -> dict[str, list[int]]:
    """The rows of each set of rules, by its label, if several strategies were played under several sets."""
    places: dict[Any, list[int]] = {}
    for index, scenario in enumerate(scenarios):
        places.setdefault((scenario.rules, _rival(scenario)), []).append(index)
    if len({_own_side(each) for each in scenarios}) == 1:
        return {}
    rivals_differ = len({rival for _, rival in places}) > 1
    groups = {
        ", ".join(filter(None, [scenarios[rows[0]].rules_label, rival if rivals_differ else ""])): rows
        for (_, rival), rows in places.items()
    }
    if not 1 < len(groups) < len(scenarios):
        return {}
    return groups


def _differ_in_size(scenarios: Sequence[Scenario]) -> bool:
    """Whether an equal share is not the same in every row, so that a higher figure is no better play."""
    return len({each.game.par(each.rules) for each in scenarios} - {None}) > 1


def _own_label(scenario: Scenario) -> str:
    if scenario.for_banker or (_rival(scenario) and any(part.is_bank for part in scenario.player.parts)):
        return (scenario.player.bank_name if scenario.for_banker else scenario.player.name)(scenario.rules)
    return scenario.label.removeprefix(f"{scenario.rules_label},").lstrip()


def _best_under(scenarios: Sequence[Scenario], rows: Sequence[Row], group: Sequence[int]) -> str:
    best, *close = (_own_label(scenarios[index]) for index in best_rows(scenarios, rows, group))
    others = ", ".join(close[:2]) + (" and more" if len(close) > 2 else "")
    return (
        f"{best} ({'not clearly ahead of' if rows[0].trials else 'level with'} {others})" if close else best
    )


def finding(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> str:
    """Which row is best for the player, in a short sentence. Rules are not the player's to choose."""
    if are_level(scenarios, rows):
        return main_difference(scenarios, rows)[1]
    if groups := list(_by_rules(scenarios).items()):
        named = [
            f"with {label}, {_best_under(scenarios, rows, group)}" for label, group in groups[:MOST_NAMED]
        ]
        if len(groups) > MOST_NAMED:
            named.append("and so on")
        return f"Best for you: {'; '.join(named)}"
    if _differ_in_size(scenarios):
        return "An equal share differs between these rules, so no row is named as best"
    best, *close = (scenarios[index].label for index in best_rows(scenarios, rows))
    simulated, start = rows[0].trials > 0, "Best at this table" if scenarios[0].others else "Best for you"
    best = best.partition(": ")[2] + f" ({best.partition(': ')[0]})" if scenarios[0].others else best
    if not close:
        return f"{start}: {best}"
    if len(close) + 1 == len(rows):
        return "No row is clearly better than another" if simulated else "Every row is as good as the next"
    others = ", ".join(close[:3]) + (" and more" if len(close) > 3 else "")
    return f"{start}: {best}, but {'not clearly ahead of' if simulated else 'level with'} {others}"


def figures_table(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> list[Block]:
    """The first few measures that every row has."""
    leads = [headline(scenario, row)[1] for scenario, row in zip(scenarios, rows, strict=True)]
    shown = [
        each
        for each in scenarios[0].game.measures(scenarios[0].rules)
        if not each.detail
        and all(each.name in row.figures for row in rows)
        and not all(
            isclose(row.figures[each.name].mean, lead.mean) for row, lead in zip(rows, leads, strict=True)
        )
    ][:MOST_FIGURES]
    rough = [each for row in rows if (each := places_in(row, percent=True)) is not None]
    columns = [
        column([row.figures[each.name] for row in rows], each.percent, each.signed, min(rough, default=None))
        for each in shown
    ]
    lines = list(zip((each.label for each in scenarios), *columns, strict=True))
    return [Listing(["", *(measure.title for measure in shown)], lines)] if shown else []


def _for_each_set_of_rules(
    scenarios: Sequence[Scenario], rows: Sequence[Row], title: str, values: Sequence[str]
) -> list[Block]:
    """The best strategy under each set of rules, and then every row."""
    groups, verdicts = _by_rules(scenarios), dict.fromkeys(range(len(rows)), "worse for you")
    winners = []
    for label, group in groups.items():
        best, *close = best_rows(scenarios, rows, group)
        verdicts |= dict.fromkeys(close, "not clearly worse" if rows[0].trials else "as good")
        verdicts[best] = "the best"
        winners.append([label, _best_under(scenarios, rows, group), values[best]])
    lines = [[each.label, values[index], verdicts[index]] for index, each in enumerate(scenarios)]
    note = "± gives the 95% interval. Naming the best allows for the number of rows."
    return [
        Text("The best strategy for each set of rules:", strong=True),
        Listing(["Rules", "Best for you", title], winners),
        Listing(["", title, "Under its rules"], lines),
        *([Text(note, aside=True)] if rows[0].trials else []),
    ]


def _against_an_equal_share(
    scenarios: Sequence[Scenario], rows: Sequence[Row], title: str, values: Sequence[str]
) -> list[Block]:
    """One strategy under rules whose equal shares differ, each beside its own."""
    pars = [each.game.par(each.rules) for each in scenarios]
    percent = scenarios[0].game.result(scenarios[0].rules).percent
    shares = ["" if par is None else number(par, 1 if percent else 2, percent) for par in pars]
    lines = list(zip((each.label for each in scenarios), values, shares, strict=True))
    return [
        Text(f"{finding(scenarios, rows)}.", strong=True),
        Listing(["", title, "An equal share"], lines),
        *figures_table(scenarios, rows),
    ]


def _all_alike(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> list[Block]:
    """What differs between rules under which nobody has an edge, and then the share that everybody gets."""
    metric, columns = scenarios[0].game.result(scenarios[0].rules), what_varies(scenarios, rows)
    texts = {each.title: column(each.values, each.measure.percent, each.measure.signed) for each in columns}
    said = "Everybody plays alike, so no row is better for you than for the others."
    shares = [written(metric, row.result) for row in rows]
    if len(set(shares)) == 1:
        said += f" {metric.title}: {shares[0]} in every row."
    else:
        texts.setdefault(metric.title, shares)
    if rows[0].sd is not None and not metric.percent:
        texts["Swing"] = [f"{row.sd or 0:,.2f}" for row in rows]
    lines = list(zip((each.label for each in scenarios), *texts.values(), strict=True))
    notes = "± gives the 95% interval. " * bool(rows[0].trials)
    notes += "A seat's edge is how much better it does than the average. " * any("seat's" in e for e in texts)
    notes += f"Swing is the standard deviation of one {scenarios[0].unit}." * ("Swing" in texts)
    return [
        Text(f"{finding(scenarios, rows)}.", strong=True),
        *([Listing(["", *texts], lines)] if texts else []),
        Text(f"{said} To see what a strategy gains, name it with --strategy."),
        *([Text(notes.strip(), aside=True)] if notes else []),
    ]


def _banks(scenarios: Sequence[Scenario], seconds: Mapping[int, Second]) -> dict[str, Sequence[str]]:
    """More columns, where the user left the bank open: who keeps it, and the default one's figure."""
    columns: dict[str, Sequence[str]] = {}
    if not any(map(is_lifelike, scenarios)):
        return columns
    if len(set(banks := [each.player.bank for each in scenarios])) > 1:
        columns["Banker"] = banks
    if seconds:
        scenario, row = next(iter(seconds.values()))
        lead, _ = headline(scenario, row)
        figures = [headline(*seconds[index])[1] if index in seconds else None for index in range(len(banks))]
        columns[f"With --bank {scenario.player.bank}"] = column(figures, lead.percent, lead.signed)
    return columns


def comparison(
    scenarios: Sequence[Scenario], rows: Sequence[Row], seconds: Mapping[int, Second] | None = None
) -> list[Block]:
    """Several scenarios, each against the first. `seconds` are their figures against the other bank."""
    if are_level(scenarios, rows):
        return _all_alike(scenarios, rows)
    seconds = seconds or {}
    game, first = scenarios[0].game, scenarios[0]
    leads = [headline(scenario, row) for scenario, row in zip(scenarios, rows, strict=True)]
    lead, top = leads[0][0], best_rows(scenarios, rows)[0]
    best = leads[top][1]
    if all(measure.name == lead.name for measure, _ in leads):
        values = column([value for _, value in leads], lead.percent, lead.signed)
    else:
        values = [f"{written(measure, value)} {measure.name}" for measure, value in leads]
    if _by_rules(scenarios):
        return _for_each_set_of_rules(scenarios, rows, lead.title, values)
    if _differ_in_size(scenarios):
        return _against_an_equal_share(scenarios, rows, lead.title, values)
    compared = judged(scenarios, rows)
    verdicts = ["the baseline", *map(_verdict, scenarios[1:], compared[1:])]
    labels, banks = [each.label for each in scenarios], _banks(scenarios, seconds)
    lines = list(zip(labels, values, changes(first, compared), verdicts, *banks.values(), strict=True))
    change = f"Your gain in 100 {game.unit}s" if game.banked else "Change"
    meaning = meaning_with(scenarios[top], rows[top], seconds.get(top))
    answer = f"{finding(scenarios, rows)}. {lead.title}: {written(lead, best)}{against_whom(scenarios[top])}"
    change = change if compared is rows else f"Your gain in 100 {game.words.staked}"
    blocks: list[Block] = [
        Text(f"{answer} ({meaning})." if meaning else f"{answer}.", strong=True),
        *([] if is_lifelike(scenarios[top]) else second_figure(seconds.get(top))),
        Listing(["", lead.title, change, "In short", *banks], lines),
    ]
    if len(rows) <= MOST_TOLD_IN_FULL:
        blocks += figures_table(scenarios, rows)
    note = "Each row is set against the first."
    if rows[0].trials:
        note = f"± gives the 95% interval. {note} Naming the best allows for the number of rows."
    return [*blocks, Text(note, aside=True)]
