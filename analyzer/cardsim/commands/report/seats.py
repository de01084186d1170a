"""Between players: the edge of each seat, the league, and the game's own breakdowns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from cardsim.algorithms.solving.equilibrium import equilibrium as equilibrium_of
from cardsim.commands import equilibrium
from cardsim.commands.report.draft import FEWEST_ON_THE_SIDE, Draft
from cardsim.commands.report.edge import solved_charts
from cardsim.commands.report.strongest import NOT_JUDGED, is_careless, searches
from cardsim.commands.thumbs import DEALS, crib_sheet
from cardsim.engine.league import plan_league, quick_players
from cardsim.engine.statistics.rows import best_rows
from cardsim.model.blocks import Bars, Block, Heading, Listing, Text
from cardsim.model.estimate import Estimate
from cardsim.results import summary
from cardsim.results.labels import what_they_do
from cardsim.results.league import League
from cardsim.results.pictures import breakdown_plot, series

LEAGUE_SHARE = 20  # with -n, each pairing plays this many times fewer than the main run
MOST_BARS = 20


def _is_level(draft: Draft) -> bool:
    """Whether the main run's Result is no news, because everybody plays alike from every seat."""
    scenario = draft.scenario
    return scenario.is_alike and len(draft.game.seatings(scenario)) > 1


def result(draft: Draft) -> Iterator[Block]:
    """How the strategy under study fares."""
    row = draft.simulated.rows[0]
    draft.keep("result", [draft.scenario], [row])
    if not _is_level(draft):
        yield Heading("The result")
        yield summary.one_result(draft.scenario, row)[0]


def seats(draft: Draft) -> Iterator[Block]:
    """The Result in each seat when everybody plays alike, so that only the seat differs."""
    game = draft.game
    rules = draft.scenario.rules
    player = draft.scenario.against
    count = game.seats(rules)
    metric = game.result(rules)
    par = game.par(rules)
    if count == 1:
        return
    if is_careless(draft.scenario, player) and not draft.options.against:
        yield Heading("The edge of each seat")
        yield Text(NOT_JUDGED, strong=True)
        return
    scenarios = [replace(draft.scenario, player=player, seat=k, label=f"Seat {k + 1}") for k in range(count)]
    rows = draft.play(replace(draft.study, scenarios=tuple(scenarios), n=draft.n, precision=None)).rows
    draft.keep("seats", scenarios, rows)
    best, *close = (str(index + 1) for index in best_rows(scenarios, rows))
    finding = f"Seat {best} is best" + (
        f", though not clearly ahead of {' or '.join(sorted(close))}" if close else ""
    )
    if len(close) + 1 == count:
        finding = "No seat is clearly better than another"
    edges = [
        Estimate(row.result.mean - par, row.result.se, row.result.margin) if par else row.result
        for row in rows
    ]
    texts = [each.text(metric.percent, signed=par is not None) for each in edges]
    labels, higher = [each.label for each in scenarios], game.higher_is_better(rules)
    axis = (
        f"{metric.title}, less an equal share of {Estimate(par).text(metric.percent, places=2)}"
        if par
        else metric.axis
    )
    yield Heading("The edge of each seat")
    yield Text(f"{finding}.", strong=True)
    note = f"{rows[0].n:,} {draft.scenario.unit}s in which everybody plays {player.name(rules)}."
    note += " Higher is better." if higher else " Lower is better."
    yield Bars(
        finding,
        axis,
        "",
        labels,
        series(axis, edges),
        texts,
        percent=metric.percent,
        note=note,
        higher_is_better=higher,
    )
    lines = [[label, summary.written(metric, row.result)] for label, row in zip(labels, rows, strict=True)]
    yield Listing(["", metric.title], lines, f"When everybody plays {player.name(rules)}", plotted=not par)


def league(draft: Draft) -> Iterator[Block]:
    """Every quick strategy, and the report's own, against every other."""
    given = replace(draft.options, strategy=() if searches(draft.scenario) else draft.options.strategy)
    if len(quick_players(draft.game, draft.scenario.rules)) + len(given.strategy) < 2:
        return
    n = max(draft.n // LEAGUE_SHARE, min(draft.n, FEWEST_ON_THE_SIDE)) if given.n or given.precision else None
    outcome = draft.play(plan_league(draft.game, replace(given, against=None, n=n, precision=None)))
    draft.keep("league", outcome.study.scenarios, outcome.rows)
    yield Heading("The league")
    yield from (block for block in League(outcome).blocks() if not isinstance(block, Heading))


def _best_play(draft: Draft) -> Iterable[Block]:
    game, rules = draft.game, draft.scenario.rules
    if draft.plays_equilibrium:
        return equilibrium.how_to_play(draft.scenario, equilibrium_of(game, rules))
    if game.advice.thumbs:
        given = replace(draft.options, strategy=(), n=min(DEALS, draft.n), precision=None, progress=False)
        return crib_sheet(game, rules, given).blocks[1:]
    return solved_charts(draft) if game.is_ours and not game.banked else []


def how_to_play(draft: Draft) -> Iterator[Block]:
    """The equilibrium, rules of thumb or a solver's chart. Failing those, what the report's strategy does."""
    blocks = list(_best_play(draft))
    if not blocks and draft.game.decisions and (draft.game.is_ours or not draft.learnt):
        said = Text("No best play is known for these rules. This is what the report's own player does.")
        blocks = [said, *lines] if (lines := what_they_do([draft.scenario])) else []
    yield from [Heading("How to play"), *blocks] if blocks else []


def breakdowns(draft: Draft) -> Iterator[Block]:
    """The figures and breakdowns of the main run, each with a plot if it is short enough for one."""
    game = draft.game
    scenario = draft.scenario
    row = draft.simulated.rows[0]
    measures = [each for each in game.measures(scenario.rules) if each.name in row.breakdowns]
    tables = [summary.breakdown_table(each, row.breakdowns[each.name]) for each in measures]
    by_seat = [record["mean"] for record in draft.records if record["section"] == "seats"]
    yield Heading("In detail")
    for block in summary.details(scenario, row):
        if isinstance(block, Listing) and block in tables:
            measure = measures[tables.index(block)]
            averages = [cell.average.mean for cell in row.breakdowns[measure.name] if cell.average]
            if averages == by_seat:  # it has had a section of its own
                continue
            if 1 < len(averages) <= MOST_BARS:
                yield replace(breakdown_plot(scenario, row, measure), note="")
                block = replace(block, plotted=not measure.how_often)
        yield block
