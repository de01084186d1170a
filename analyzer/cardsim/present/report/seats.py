"""Between players: the edge of each seat, the league, and the game's own breakdowns."""

from collections.abc import Iterator
from dataclasses import replace

from cardsim.core.blocks import Bars, Block, Heading, Listing, Text
from cardsim.core.estimate import Estimate
from cardsim.engine.league import plan_league
from cardsim.engine.statistics import best_rows
from cardsim.present import summary
from cardsim.present.league import League
from cardsim.present.pictures import breakdown_plot, series
from cardsim.present.report.inquiry import FEWEST_ON_THE_SIDE, Inquiry

LEAGUE_SHARE = 20  # with -n, each pairing plays this many times fewer than the main run
MOST_BARS = 20


def _is_level(inquiry: Inquiry) -> bool:
    """Whether the main run's Result is no news, because everybody plays alike from every seat."""
    scenario = inquiry.scenario
    return scenario.player == scenario.against and len(inquiry.game.seatings(scenario)) > 1


def result(inquiry: Inquiry) -> Iterator[Block]:
    """How the strategy under study fares."""
    row = inquiry.simulated.rows[0]
    inquiry.keep("result", [inquiry.scenario], [row])
    if not _is_level(inquiry):
        yield Heading("The result")
        yield summary.one_result(inquiry.scenario, row)[0]


def seats(inquiry: Inquiry) -> Iterator[Block]:
    """The Result in each seat when everybody plays alike, so that only the seat differs."""
    game, rules, player = inquiry.game, inquiry.scenario.rules, inquiry.scenario.against
    count, metric, par = game.seats(rules), game.result(rules), game.par(rules)
    if count == 1:
        return
    scenarios = [
        replace(inquiry.scenario, player=player, seat=k, label=f"Seat {k + 1}") for k in range(count)
    ]
    rows = inquiry.play(replace(inquiry.study, scenarios=tuple(scenarios), n=inquiry.n, precision=None)).rows
    inquiry.keep("seats", scenarios, rows)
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
    note = f"{rows[0].n:,} {game.unit}s in which everybody plays {player.text}."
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
    yield Listing(["", metric.title], lines, f"When everybody plays {player.text}", plotted=not par)


def league(inquiry: Inquiry) -> Iterator[Block]:
    """Every quick strategy, and the report's own, against every other."""
    given = inquiry.options
    n = (
        max(inquiry.n // LEAGUE_SHARE, min(inquiry.n, FEWEST_ON_THE_SIDE))
        if given.n or given.precision
        else None
    )
    outcome = inquiry.play(plan_league(inquiry.game, replace(given, against=None, n=n, precision=None)))
    inquiry.keep("league", outcome.study.scenarios, outcome.rows)
    yield Heading("The league")
    yield from (block for block in League(outcome).blocks() if not isinstance(block, Heading))


def breakdowns(inquiry: Inquiry) -> Iterator[Block]:
    """The figures and breakdowns of the main run, each with a plot if it is short enough for one."""
    game, scenario, row = inquiry.game, inquiry.scenario, inquiry.simulated.rows[0]
    measures = [each for each in game.measures(scenario.rules) if each.name in row.breakdowns]
    tables = [summary.breakdown_table(each, row.breakdowns[each.name]) for each in measures]
    by_seat = [record["mean"] for record in inquiry.records if record["section"] == "seats"]
    yield Heading("In detail")
    for block in summary.one_result(scenario, row)[1:]:
        if isinstance(block, Listing) and block in tables:
            measure = measures[tables.index(block)]
            averages = [cell.average.mean for cell in row.breakdowns[measure.name] if cell.average]
            if averages == by_seat:  # it has had a section of its own
                continue
            if 1 < len(averages) <= MOST_BARS:
                yield replace(breakdown_plot(scenario, row, measure), note="")
                block = replace(block, plotted=not measure.how_often)
        yield block
