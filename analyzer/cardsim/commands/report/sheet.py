"""Against a bank, the PAR sheet: what each outcome returns, and how widely that swings."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from cardsim.commands.report.draft import Draft
from cardsim.engine.evenings import history
from cardsim.engine.playing.whole_shoe import cards_in_shoe
from cardsim.engine.statistics.rows import per_result
from cardsim.model.blocks import Bars, Block, Heading, Listing, Text
from cardsim.model.estimate import Estimate, Row
from cardsim.model.measure import OUTCOME, cells_of
from cardsim.model.scenario import Exact
from cardsim.model.tally import VALUE
from cardsim.results.pictures import series

SURE = 0.9  # the share of runs that a range holds, as is usual on such a sheet
PLAYS = (1000, 10_000, 100_000, 1_000_000, 10_000_000)
RUNS = 100_000  # of each length, that are drawn from the chances of the results
MOST_SAMPLED = 1_000_000  # results, where their chances are not calculated
MOST_DIFFERENT = 100  # of those; more are put in groups
MOST_BARS = 30


class _Line(NamedTuple):
    name: str
    pays: str
    how_often: Estimate
    average: Estimate | None
    share: Estimate  # of the Result
    combinations: int | None


def _by_outcome(draft: Draft, row: Row) -> Iterator[_Line]:
    """The lines of the pay table. A simulated share is a mean over trials, with an error of its own."""
    game, scenario = draft.game, draft.scenario
    payouts, cells = game.bank.payouts(scenario.rules), cells_of(game.measures(scenario.rules), OUTCOME)
    combinations = draft.calculation.combinations if draft.calculation else {}
    for cell in row.breakdowns[OUTCOME]:
        share = cell.how_often.times(cell.average.mean if cell.average else 0)
        if row.trials:
            share = per_result(draft.simulated.progress.tallies[0], cells[cell.label], VALUE, scenario.scale)
        pays = payouts.get(cell.label, "")
        yield _Line(cell.label, pays, cell.how_often, cell.average, share, combinations.get(cell.label))


def _by_result(found: Exact) -> Iterator[_Line]:
    """A line for each amount that can be won."""
    for won, chance in sorted(found.chances.items(), reverse=True):
        name, pays = (f"{'Win' if won > 0 else 'Lose'} {abs(won):g}", f"{won:+g}") if won else ("Push", "0")
        figures = Estimate(chance), Estimate(won), Estimate(won * chance)
        yield _Line(name, pays, *figures, found.combinations.get(won))


def _one_in(chance: Estimate) -> str:
    """A simulated chance gives two digits."""
    if not chance.mean:
        return ""
    odds = 1 / chance.mean
    places = 1 - math.floor(math.log10(odds)) if chance.margin else 2 * (odds < 1000)
    return f"{round(odds, places):,.{max(places, 0)}f}"


def _table(draft: Draft, row: Row, lines: Sequence[_Line], places: int | None) -> Listing:
    """A user's pay table is just what is paid, where ours may pay on a raised stake."""
    side, ways = draft.scenario.merit(1), draft.calculation.ways if draft.calculation else 0
    rarest = min(each.how_often.mean for each in lines if each.average)
    fine = max(places, math.ceil(-math.log10(rarest)) - 1) if places and draft.game.is_plain else places
    rows = [
        {
            "Outcome": each.name,
            "Combinations": f"{each.combinations or 0:,}",
            "How often": each.how_often.text(percent=True, places=fine),
            "1 in": _one_in(each.how_often),
            "Pays": each.pays,
            "Average result": each.average.times(side).text(signed=True, places=places and 2)
            if each.average
            else "",
            "Share of the return": each.share.times(100 * side).text(signed=True, places=places)
            if each.average
            else "",
        }
        for each in lines
    ]
    whole = row.result.times(100 * side).text(signed=True, places=places)
    rows.append({"Outcome": "All together", "Combinations": f"{ways:,}", "Share of the return": whole})
    is_wanted = {"Combinations": ways > 0, "Average result": not draft.game.is_plain}
    columns = [name for name in rows[0] if is_wanted.get(name, True)]
    return Listing(columns, [[each.get(name, "") for name in columns] for each in rows])


def _note(draft: Draft, lines: Sequence[_Line]) -> str:
    words, unit, is_ours = draft.game.words, draft.scenario.unit, not draft.game.is_plain
    said = [f"A share of the return is what the outcome adds to 100 {unit}s, in units."]
    if draft.scenario.for_banker:
        said.append(f"The outcomes, and what they pay, are the {words.player}'s; the results are yours.")
    if is_ours:
        stake = words.stake
        said.append(f"Pays is for each unit of the {stake}; the average result includes any raised {stake}.")
    if is_ours or sum(each.how_often.mean for each in lines) > 1 + 1e-9:
        said.append(f"A {unit} may have more than one outcome, so the chances can add up to over 100%.")
    return " ".join(said)


def money(draft: Draft) -> Iterator[Block]:
    """Each outcome's combinations, chance, payout and share of the return."""
    game, side, row = draft.game, draft.scenario.merit(1), draft.exact or draft.simulated.rows[0]
    if game.bank.payouts(draft.scenario.rules):
        row = row if OUTCOME in row.breakdowns else draft.simulated.rows[0]
        lines = list(_by_outcome(draft, row))
    else:
        lines = list(_by_result(draft.calculation)) if draft.calculation else []
    if not (
        seen := sorted((each for each in lines if each.average), key=lambda each: -side * each.share.mean)
    ):
        return
    draft.details["outcomes"] = [
        {"outcome": each.name, "combinations": each.combinations, "how_often": each.how_often.mean}
        | {"share": each.share.mean, "share_se": each.share.se}
        for each in lines
    ]
    places = None if row.trials else 4 if game.is_plain else 2
    if row.result.proved:
        places = min(row.result.places(percent=True), 2)
    names, shares = [each.name for each in seen], [each.share.times(100 * side) for each in seen]
    yield Heading("Where the money goes")
    if len(seen) <= MOST_BARS:
        title = f"Your best earner is “{names[0]}”, and your heaviest loss “{names[-1]}”"
        per_100, texts = (
            f"Units per 100 {draft.scenario.unit}s",
            [e.text(signed=True, places=places) for e in shares],
        )
        yield Bars(title, per_100, "", names, series(per_100, shares), texts)
    listed = lines if game.is_plain else [*seen, *(each for each in lines if not each.average)]
    yield _table(draft, row, [each for each in listed if each.average or each.how_often.bound], places)
    yield Text(_note(draft, lines), aside=True)


def _chances(draft: Draft) -> Mapping[float, float]:
    """Of each result: calculated, or else as they came in some deals."""
    if draft.calculation and draft.calculation.chances:
        return draft.calculation.chances
    rounds = min(draft.n, 1000)
    results = history(
        replace(draft.scenario, seat=draft.scenario.seat or 0),
        draft.study.seed,
        0,
        min(draft.n, MOST_SAMPLED) // rounds,
        rounds,
    )
    amounts = results.ravel() / draft.scenario.scale
    groups = np.unique(amounts, return_inverse=True)[1]
    groups = groups * MOST_DIFFERENT // max(groups.max() + 1, MOST_DIFFERENT)
    counts = np.bincount(groups)
    return dict(zip(np.bincount(groups, amounts) / counts, counts / counts.sum(), strict=True))


def _ranges(draft: Draft, mean: float) -> dict[int, list[float]]:
    """The return after so many plays. A long shot is lopsided, so no normal curve is assumed."""
    results, chances = np.array(list(_chances(draft).items())).T
    rng, ends = np.random.default_rng(0), [(1 - SURE) / 2, (1 + SURE) / 2]
    swings = results - results @ chances
    runs = {n: rng.multinomial(n, chances / chances.sum(), RUNS) @ swings / n for n in PLAYS}
    return {n: (1 + mean + np.quantile(each, ends, method="nearest")).tolist() for n, each in runs.items()}


def volatility(draft: Draft) -> Iterator[Block]:
    """How often a bet wins, and how far its return may stray. A whole shoe has no one stake to return."""
    if cards_in_shoe(draft.scenario):
        return
    row, unit = draft.exact or draft.simulated.rows[0], draft.scenario.unit
    sd, ranges = row.sd or 0, _ranges(draft, row.result.mean)
    index = NormalDist().inv_cdf((1 + SURE) / 2) * sd
    draft.details["volatility_index"] = index
    draft.details["returns"] = [{"plays": n, "low": low, "high": high} for n, (low, high) in ranges.items()]
    yield Heading("Hit rate and volatility")
    if (wins := row.figures.get("win")) and wins.mean:
        yield Text(
            f"You win {wins.text(percent=True)} of {unit}s: about 1 in {1 / wins.mean:,.3g}.", strong=True
        )
    yield Text(
        f"The standard deviation of one {unit} is {sd:.3g} units, and of 100 it is {10 * sd:.3g}."
        f" The volatility index is {index:.3g}, at {SURE:.0%} confidence."
    )
    lines = []
    for plays, (low, high) in ranges.items():
        places = min(max(math.ceil(-math.log10(max(high - low, 1e-9))) - 1, 0), 4)
        lines.append([f"{plays:,}", f"{low:.{places}%}", f"{high:.{places}%}"])
    yield Listing([f"{unit.capitalize()}s", "From", "To"], lines, "The return to player, 9 times in 10")
    stake = draft.game.words.stake
    said = f"Each range is from {RUNS:,} runs of independent {unit}s, with a {stake} of 1 given back."
    if row.trials:
        said += f" They share the simulated edge's error of ± {row.result.margin:.2%}."
    yield Text(said, aside=True)
