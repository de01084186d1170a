"""Against a bank, the PAR sheet: what each outcome returns, how widely that swings, and each card's part."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from cardsim.commands.report.draft import Draft
from cardsim.engine.evenings import history
from cardsim.engine.statistics.rows import per_result
from cardsim.model.blocks import Bars, Block, Heading, Listing, Text
from cardsim.model.cards import JOKER, RANK_NAMES, SUIT_SIGNS, rank_of, suit_of
from cardsim.model.estimate import Estimate, Row
from cardsim.model.measure import OUTCOME, cells_of
from cardsim.model.packs import are_playing_cards
from cardsim.model.tally import VALUE
from cardsim.results.pictures import series

SURE = 0.9  # the share of runs that a range holds, as is usual on such a sheet
PLAYS = (1000, 10_000, 100_000, 1_000_000, 10_000_000)
RUNS = 100_000  # of each length, that are drawn from the chances of the results
MOST_SAMPLED = 1_000_000  # results, where their chances are not calculated
MOST_DIFFERENT = 100  # results; more are put in groups
MOST_BARS = 30
USUAL_DEPTH = 0.75
WORTH_COUNTING = 0.02  # units in 100 deals
_NORMAL = NormalDist()


class _Line(NamedTuple):
    name: str
    pays: str
    how_often: Estimate
    average: Estimate | None
    share: Estimate  # of the Result
    combinations: int | None


def _by_outcome(draft: Draft, row: Row, combinations: Mapping[float | str, int]) -> Iterator[_Line]:
    """A simulated share is a mean over trials, with an error of its own."""
    scenario = draft.scenario
    payouts, cells = (
        draft.game.bank.payouts(scenario.rules),
        cells_of(draft.game.measures(scenario.rules), OUTCOME),
    )
    for cell in row.breakdowns[OUTCOME]:
        share = cell.how_often.times(cell.average.mean if cell.average else 0)
        if row.trials:
            share = per_result(draft.simulated.progress.tallies[0], cells[cell.label], VALUE, scenario.scale)
        pays = payouts.get(cell.label, "")
        yield _Line(cell.label, pays, cell.how_often, cell.average, share, combinations.get(cell.label))


def _outcomes(draft: Draft) -> tuple[Row, list[_Line]]:
    """The lines of the pay table or, without one, each amount that can be won."""
    found = draft.calculation
    if draft.game.bank.payouts(draft.scenario.rules):
        row = draft.exact if draft.exact and OUTCOME in draft.exact.breakdowns else draft.simulated.rows[0]
        return row, list(_by_outcome(draft, row, found.combinations if found else {}))
    lines = (
        [
            _Line(
                f"{'Win' if won > 0 else 'Lose'} {abs(won):g}" if won else "Push",
                f"{won:+g}" if won else "0",
                Estimate(chance),
                Estimate(won),
                Estimate(won * chance),
                found.combinations.get(won),
            )
            for won, chance in sorted(found.chances.items(), reverse=True)
        ]
        if found
        else []
    )
    return draft.exact or draft.simulated.rows[0], lines


def _one_in(chance: Estimate) -> str:
    if not chance.mean:
        return ""
    odds = 1 / chance.mean
    return (
        f"{float(f'{odds:.2g}'):,g}".replace("e+0", "e")
        if chance.margin
        else f"{odds:,.{2 * (odds < 1000)}f}"
    )


def money(draft: Draft) -> Iterator[Block]:
    """Each outcome's combinations, chance, payout and share of the return."""
    (row, lines), game, unit = _outcomes(draft), draft.game, draft.scenario.unit
    if not lines:
        return
    draft.details["outcomes"] = [
        {"outcome": each.name, "combinations": each.combinations, "how_often": each.how_often.mean}
        | {"share": each.share.mean, "share_se": each.share.se}
        for each in lines
    ]
    side, places = draft.scenario.merit(1), None if row.trials else 4 if game.is_plain else 2
    if row.result.proved:
        places = min(row.result.places(percent=True), 2)
    seen = sorted((each for each in lines if each.average), key=lambda each: -side * each.share.mean)
    shares = {each.name: each.share.times(100 * side) for each in seen}
    texts = {name: share.text(signed=True, places=places) for name, share in shares.items()}
    listed = lines if game.is_plain else [*seen, *(each for each in lines if not each.average)]
    listed = [each for each in listed if each.average or each.how_often.bound]
    ways = draft.calculation.ways if draft.calculation else 0
    columns = {
        "Outcome": [*(each.name for each in listed), "All together"],
        "Combinations": [*(f"{each.combinations or 0:,}" for each in listed), f"{ways:,}"] if ways else [],
        "How often": [*(each.how_often.text(percent=True, places=places) for each in listed), ""],
        "1 in": [*(_one_in(each.how_often) for each in listed), ""],
        "Pays": [*(each.pays for each in listed), ""],
        "Average result": []
        if game.is_plain
        else [
            *(
                e.average.times(side).text(signed=True, places=places and 2) if e.average else ""
                for e in listed
            ),
            "",
        ],
        "Share of the return": [
            *(texts.get(each.name, "") for each in listed),
            row.result.times(100 * side).text(signed=True, places=places),
        ],
    }
    columns, per_100 = {name: cells for name, cells in columns.items() if cells}, f"Units per 100 {unit}s"
    yield Heading("Where the money goes")
    title = f"Your best earner is “{seen[0].name}”, and your heaviest loss “{seen[-1].name}”"
    if len(seen) <= MOST_BARS:
        yield Bars(
            title, per_100, "", list(shares), series(per_100, list(shares.values())), list(texts.values())
        )
    yield Listing(list(columns), list(zip(*columns.values(), strict=True)))
    player, stake = game.words.player, game.words.stake
    said = [f"A share of the return is what the outcome adds to 100 {unit}s, in units."]
    if side < 0:
        said.append(f"The outcomes, and what they pay, are the {player}'s; the results are yours.")
    if not game.is_plain:
        said.append(f"Pays is for each unit of the {stake}; the average result includes any raised {stake}.")
    if not game.is_plain or sum(each.how_often.mean for each in lines) > 1 + 1e-9:
        said.append(f"A {unit} may have more than one outcome, so the chances can add up to over 100%.")
    yield Text(" ".join(said), aside=True)


def _chances(draft: Draft) -> Mapping[float, float]:
    """Of each result: calculated, or else as they came in some deals."""
    if draft.calculation and 0 < len(draft.calculation.chances) <= MOST_DIFFERENT:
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
    """How often a bet wins, and how far its return may stray."""
    row, unit = draft.exact or draft.simulated.rows[0], draft.scenario.unit
    sd, ranges = row.sd or 0, _ranges(draft, row.result.mean)
    index = _NORMAL.inv_cdf((1 + SURE) / 2) * sd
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
    said = f"Each range is from {RUNS:,} runs of independent {unit}s, with a {draft.game.words.stake} of 1 given back."
    if row.trials:
        said += f" They share the simulated edge's error of ± {row.result.margin:.2%}."
    yield Text(said, aside=True)


def _effects_table(draft: Draft, effects: Mapping[int, float]) -> Listing:
    """Playing cards have a line for each rank, and a column for each suit if that makes a difference."""
    rules, title = draft.scenario.rules, "What taking out one card adds to your edge"
    is_plain, name = are_playing_cards(draft.game.pack(rules)), draft.game.card_namer(rules)
    lines = defaultdict[str, dict[int, str]](dict)
    for card, effect in effects.items():
        rank, suit = (
            (RANK_NAMES[rank_of(card)], suit_of(card)) if is_plain and card != JOKER else (name(card), 0)
        )
        lines[rank][suit] = f"{effect:+z.4%}"
    if all(len(set(suits.values())) == 1 for suits in lines.values()):
        return Listing(
            ["Card", "Effect"], [[rank, *set(suits.values())] for rank, suits in lines.items()], title
        )
    rows = [[rank, *(suits.get(suit, "") for suit in range(4))] for rank, suits in lines.items()]
    return Listing(["Card", *SUIT_SIGNS], rows, title)


def _count_worth(effects: list[float], mean: float, dealt: int) -> tuple[float, float]:
    """How often a bet is in your favour, and what betting only then wins, if the effects simply add up.

    `effects` has every copy of every card. This is Griffin's method, in The Theory of Blackjack.
    """
    size, gone = len(effects), np.arange(1, dealt + 1)
    swings = np.sqrt(np.mean(np.square(effects)) * gone * (size - 1) / (size - gone)).clip(1e-12)
    often = np.array([_NORMAL.cdf(mean / swing) for swing in swings])
    wins = mean * often + swings * np.array([_NORMAL.pdf(mean / swing) for swing in swings])
    return float(often.mean()), float(wins.mean())


def removals(draft: Draft) -> Iterator[Block]:
    """The effect of removing each card, and whether a count could use it."""
    found, game, rules = draft.from_a_shuffle, draft.game, draft.scenario.rules
    if not (game.uses("draw", "deal", "hand", "deal_set", "turn_up") and game.packs(rules)):
        return
    yield Heading("The effect of each card")
    if not (found and found.removals):
        yield Text("It cannot be calculated for this game. To try some cards, simulate with --removed.")
        return
    draft.details["effects_of_removal"] = {game.card_namer(rules)(k): v for k, v in found.removals.items()}
    effects = [found.removals[card] for card in game.reader(rules).copies.elements()]
    dealt = min(game.cut(rules) or int(USUAL_DEPTH * len(effects)), len(effects) - 1)
    often, wins = _count_worth(effects, found.mean, max(dealt, 1))
    if found.mean > 0:
        yield Text("This bet is in your favour without any counting.", strong=True)
    elif 100 * wins < WORTH_COUNTING:
        yield Text("A count that gives each card a tag would win next to nothing from this bet.", strong=True)
    elif game.cut(rules):
        yield Text("This bet can be counted.", strong=True)
    else:
        yield Text("This bet could be counted, if its pack lasted from one deal to the next.", strong=True)
    yield Text(
        f"With {dealt:,} of the {len(effects):,} cards dealt between shuffles, the best tags would put it"
        f" in your favour in about {often:.1%} of {draft.scenario.unit}s. Betting 1 only then would win about"
        f" {100 * wins:.2f} units for every 100 that are watched."
    )
    yield _effects_table(draft, found.removals)
    yield Text(
        "The effects are exact, for a fresh pack and the same play. The estimate takes them to add up. A bet"
        " on cards that match or run may gain from a lopsided pack in ways that no single card shows.",
        aside=True,
    )
