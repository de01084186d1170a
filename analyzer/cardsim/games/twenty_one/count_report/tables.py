"""The counter's report, table by table."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from cardsim.games.twenty_one.charts.casino import casino_blocks
from cardsim.games.twenty_one.charts.chart import card_label
from cardsim.games.twenty_one.charts.write import chart_blocks
from cardsim.games.twenty_one.count_report.pricing import COUNTS, paired, smoothed_kelly
from cardsim.games.twenty_one.count_report.study import Priced, System
from cardsim.games.twenty_one.counting.effects import correlation, effects_of_removal, insurance_correlation
from cardsim.games.twenty_one.counting.files import MOVE_NAMES, as_data
from cardsim.games.twenty_one.counting.indices import best_plays
from cardsim.games.twenty_one.counting.plays import IndexPlay, moves_otherwise, wanted_by, with_indices
from cardsim.games.twenty_one.counting.well_known import in_words
from cardsim.games.twenty_one.round.counts import DRIFT, IS_TRUE, MOST, ROUNDING, ROUNDINGS, START, STEP
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solved.tables import basic_chart
from cardsim.games.twenty_one.solver.chances import Problem
from cardsim.games.twenty_one.solver.charting import best_chart
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.views import BUY_MAX
from cardsim.model.blocks import Chart, Lines, Listing, Series
from cardsim.model.estimate import Estimate

_WORTH_A_ROW = 0.003  # of rounds; rarer counts share the rows at the ends
_INDEX_COLUMNS = "Move", "At a count", "Otherwise"
_ROUNDED = {
    "floor": "rounded down",
    "truncate": "with any fraction dropped",
    "nearest": "to the nearest whole",
}


def signed(count: int) -> str:
    """A count as counters write it."""
    return f"{count:+}" if count else "0"


def count_name(system: System) -> str:
    """What its count is called."""
    return "True count" if system.counter[IS_TRUE] else "Running count"


def _starting_count(system: System) -> str:
    """Of a running count."""
    return f"{system.counter[START]:+g}" if system.counter[START] else "0"


def _range(value: Estimate | None, form: str) -> str:
    if value is None:
        return "never"
    low, high = (format(each, form) if np.isfinite(each) else "never" for each in (value.low, value.high))
    mean = format(value.mean, form)
    return mean if low == high else f"{mean} ({low} to {high})"


def _risk(value: Estimate) -> str:
    return "under 0.1%" if value.high < 0.001 else _range(value, ".1%")


def prices(rows: Sequence[Priced], labels: Sequence[str], bankroll: int) -> list[Listing]:
    """What each ramp wins, and at what risk."""
    wins = [
        [
            label,
            each.price.mean.times(100).text(signed=True),
            each.price.sd.times(10).text(),
            f"{each.price.average_bet:.2f}",
            f"{each.price.share_played:.0%}",
        ]
        for label, each in zip(labels, rows, strict=True)
    ]
    risks = [
        [
            label,
            _range(each.price.score, ",.1f"),
            _range(each.price.n0, ",.0f"),
            _risk(each.price.risk_of_ruin),
        ]
        for label, each in zip(labels, rows, strict=True)
    ]
    return [
        Listing(
            ["Bets", "Win", "Standard deviation", "Average bet", "Rounds played"],
            wins,
            "In 100 rounds, in units",
        ),
        Listing(["Bets", "SCORE", "N0, in rounds", f"Risk of ruin with {bankroll:,} units"], risks),
    ]


def comparison(rows: Sequence[Priced]) -> Listing:
    """Systems, given best first. They go by SCORE, since a win grows with the average bet."""
    best = rows[0].price.scores
    lines = [
        [
            each.system.name,
            f"{each.price.score.mean:,.1f}",
            "" if each is rows[0] else paired(each.price.scores, best).text(signed=True),
        ]
        for each in rows
    ]
    title = f"The systems with {rows[0].bets}, on the same shoes"
    return Listing(["System", "SCORE", "Against the best"], lines, title)


def shortcuts(rules: TwentyOneRules, rows: Sequence[Priced]) -> Listing:
    """What each costs. The first row takes none."""
    lines = []
    for each in rows:
        step, plays = each.system.counter[STEP], each.system.indices
        taken = [judged(rules, step)] * bool(step) + [in_words(plays)] * (plays != rows[0].system.indices)
        cost = paired(rows[0].price.scores, each.price.scores).text() if taken else ""
        lines.append([", and ".join(taken) or "none", f"{each.price.score.mean:,.1f}", cost])
    title = f"What the shortcuts cost {rows[0].system.in_words} with {rows[0].bets}, on the same shoes"
    return Listing(["Shortcut", "SCORE", "Costs"], lines, title)


def by_count(system: System) -> list[dict[str, Any]]:
    """Every count that came up, on a flat bet. From these, any ramp can be priced.

    The mean and variance are of a round, with a unit on each spot. The edge is for each unit.
    """
    rounds, profit, squares = system.results
    totals, found = rounds.sum(axis=0), []
    for place in np.flatnonzero(totals).tolist():
        mean = profit[:, place].sum() / totals[place]
        spread = np.sqrt(((profit[:, place] - mean * rounds[:, place]) ** 2).sum()) / totals[place]
        facts = {
            "count": int(COUNTS[place]),
            "rounds": int(totals[place]),
            "how_often": float(totals[place] / totals.sum()),
        }
        found.append(
            {
                "system": system.name,
                **facts,
                "mean": float(mean),
                "se": float(spread),
                "variance": float(squares[:, place].sum() / totals[place] - mean**2),
                "edge": float(mean / system.spots),
                "edge_se": float(spread / system.spots),
            }
        )
    return found


def _usual(system: System) -> list[dict[str, Any]]:
    counts = by_count(system)
    return [each for each in counts if each["how_often"] >= _WORTH_A_ROW]


def count_table(system: System, rows: Sequence[Priced], bankroll: int) -> Listing:
    """Frequency, edge and variance by count, with each ramp's bet and Kelly's."""
    kelly, lines, usual = smoothed_kelly(system.results), [], _usual(system)
    for each in usual:
        place = each["count"] - COUNTS[0]
        edge = Estimate.from_trials(each["edge"], each["edge_se"], len(system.results.rounds))
        bets = [f"{row.ramp.by_count[place]:.0f}" for row in rows]
        lines.append(
            [
                signed(each["count"]),
                f"{each['how_often']:.1%}",
                edge.text(True, True, 2),
                f"{each['variance'] / system.spots:.2f}",
                *bets,
                f"{max(bankroll * kelly[place], 0):.1f}",
            ]
        )
    lines.append(
        ["Any other", f"{1 - sum(each['how_often'] for each in usual):z.1%}", *[""] * (len(rows) + 3)]
    )
    columns = [
        count_name(system),
        "How often",
        "Your edge",
        "Variance",
        *(row.name for row in rows),
        "Kelly bet",
    ]
    start = "" if system.counter[IS_TRUE] else f", which starts at {_starting_count(system)} after a shuffle"
    return Listing(columns, lines, f"By the count, with {system.in_words}{start}")


def edge_plot(systems: Sequence[System], note: str) -> Lines:
    """The edge by count, for the systems whose counts are like the first's."""
    alike = [each for each in systems if count_name(each) == count_name(systems[0])]
    counts = [each["count"] for each in _usual(systems[0])]
    tables = [{each["count"]: each for each in by_count(system)} for system in alike]
    lines = [
        Series(
            system.name,
            *(
                [factor * table.get(count, {}).get(name, np.nan) for count in counts]
                for name, factor in (("edge", 1), ("edge_se", 1.96))
            ),
        )
        for system, table in zip(alike, tables, strict=True)
    ]
    losing = [count for count in counts if tables[0][count]["mean"] <= 0]
    name = count_name(systems[0])
    title = "You have the edge at every usual count"
    if losing:
        title = (
            "No usual count gives you the edge"
            if losing[-1] == counts[-1]
            else f"You have the edge from a {name.lower()} of {signed(losing[-1] + 1)}"
        )
    return Lines(title, name, "Your edge on a flat bet", counts, lines, percent=True, note=note)


def tags_table(rules: TwentyOneRules, systems: Sequence[System]) -> Listing:
    """The effects of removal, beside each system's tags and correlations."""
    effects = effects_of_removal(rules)
    lines = [
        [
            card_label(value),
            f"{effect:+z.3%}",
            *(f"{each.tags[place]:+g}" if each.tags[place] else "0" for each in systems),
        ]
        for place, (value, effect) in enumerate(zip(VALUES, effects, strict=True))
    ]
    lines.append(
        ["Betting correlation", "", *(f"{correlation(rules, each.tags, effects):.2f}" for each in systems)]
    )
    if rules.insurance:
        lines.append(
            [
                "Insurance correlation",
                "",
                *(f"{insurance_correlation(rules, each.tags):.2f}" for each in systems),
            ]
        )
    names = [each.in_words for each in systems]
    return Listing(
        ["Card", "Effect", *names], lines, "What taking out one card does to your edge, and the tags"
    )


def ranked_indices(rules: TwentyOneRules, row: Priced, calculated: str | None) -> list[dict[str, Any]]:
    """The plays with what each earns in a round on a ramp, the most first. A user's own keep their order."""
    system = row.system
    table = with_indices(wanted_by(basic_chart(rules)), system.plays)

    def described(play: IndexPlay) -> dict[str, Any]:
        others = map(rules.WORDS.move, moves_otherwise(table, play)) if play.row else ["decline"]
        return as_data(rules, play) | {"otherwise": " or ".join(others)}

    if not calculated:
        return list(map(described, system.plays))
    staked = system.results.rounds.sum(axis=0) * row.ramp.by_count / system.results.rounds.sum()
    found = [
        described(each.play) | {"earns": float(each.gains @ staked)}
        for each in best_plays(rules, np.r_[system.counter[:STEP], 0], calculated)
    ]
    return sorted(found, key=lambda each: -each["earns"])


def _play_name(play: dict[str, Any]) -> str:
    return str(play["hand"]) + (
        f" v {play['dealer']}" if play["dealer"] and play["hand"] != "insurance" else ""
    )


def _index_cells(rules: TwentyOneRules, play: dict[str, Any]) -> list[str]:
    move = rules.WORDS.move(BUY_MAX) if play["move"] == MOVE_NAMES[BUY_MAX] else play["move"]
    return [move, f"{'<' if play['when'] == 'below' else '≥'} {signed(play['index'])}", play["otherwise"]]


def index_table(rules: TwentyOneRules, plays: Sequence[dict[str, Any]]) -> Listing:
    """The index plays, to read."""
    lines = [
        [
            _play_name(each),
            *_index_cells(rules, each),
            f"{100 * each['earns']:.4f}" if "earns" in each else "",
        ]
        for each in plays
    ]
    return Listing(["Hand", *_INDEX_COLUMNS, "Earns in 100 rounds"], lines, "Index plays")


def judged(rules: TwentyOneRules, step: float) -> str:
    """An estimate of the cards left, in words."""
    return f"the {rules.WORDS.pack}s left to the nearest {'whole' if step == 1 else 'half'}"


def _how_to_count(rules: TwentyOneRules, system: System) -> str:
    said = f"Tags: start at {_starting_count(system)} after a shuffle, and add the tag of each card seen."
    if not system.counter[IS_TRUE]:
        return f"{said} The sum is the running count."
    pack, rounded = rules.WORDS.pack, _ROUNDED[ROUNDINGS[int(system.counter[ROUNDING])]]
    drift = f", less {system.counter[DRIFT]:g} for each {pack} seen," if system.counter[DRIFT] else ""
    said += f" The true count is the sum{drift} divided by the {pack}s that you have not seen, {rounded}."
    return f"{said} Judge {judged(rules, system.counter[STEP])}." if system.counter[STEP] else said


def _index_chart(rules: TwentyOneRules, plays: Sequence[dict[str, Any]]) -> Chart:
    cells = [_index_cells(rules, each) for each in plays]
    note = "Index plays overrule the charts. ≥ is that count or more, and < is below it."
    if rules.banker_shows:
        note += f" After v comes the {rules.WORDS.bank}'s card."
    if any(" or " in each["otherwise"] for each in plays):
        note += " Where there are two or three other moves, another line for that hand or its total decides."
    return Chart("Index plays", "Hand", "", list(map(_play_name, plays)), _INDEX_COLUMNS, cells, {}, note)


def card(rules: TwentyOneRules, row: Priced, plays: Sequence[dict[str, Any]]) -> list[Chart]:
    """All that the row's SCORE takes: the chart, the tags, the ramp and every index play."""
    chart, system = best_chart(Problem(rules))[0], row.system
    tags = [[f"{tag:+g}" if tag else "0" for tag in system.tags]]
    name = f"Tags of {system.name}" if system.in_words == system.name else system.in_words.capitalize()
    start = "" if system.counter[IS_TRUE] else f": start the count at {_starting_count(system)}"
    cards = list(map(card_label, VALUES))
    return [
        *(casino_blocks(rules, chart) if rules.IS_CASINO else chart_blocks(chart)),
        Chart(name + start, "", "Card", ["Tag"], cards, tags, {}, _how_to_count(rules, system)),
        _bets_on_the_card(row),
        *([_index_chart(rules, plays)] if plays else []),
    ]


def _bets_on_the_card(row: Priced) -> Chart:
    """A line for each run of counts with one bet."""
    counts, bets = [], []
    for bet, run in groupby(COUNTS.tolist(), lambda count: int(row.ramp.by_count[count + MOST])):
        low, *rest = run
        high = rest[-1] if rest else low
        if low == -MOST:
            counts.append("Any" if high == MOST else f"{signed(high)} or less")
        elif high == MOST:
            counts.append(f"{signed(low)} or more")
        else:
            counts.append(f"{signed(low)} to {signed(high)}" if rest else signed(low))
        bets.append([str(bet) if bet else "sit out"])
    title = "Bets" if row.system.spots == 1 else "Bets, on each spot"
    note = "Bets: a unit is your smallest bet. Go by the count before the round is dealt."
    return Chart(title, count_name(row.system), "", counts, ["Units"], bets, {}, note)
