"""What `cardsim solve chase-the-face` says."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.planning.players import read_player
from cardsim.engine.playing import runner
from cardsim.games.chase_the_face.game import ChaseRules
from cardsim.games.chase_the_face.solver import duel, sampled
from cardsim.games.chase_the_face.solver.best import best_chart
from cardsim.games.chase_the_face.solver.chart import OWN, PASSED, STOPPED, situations_at
from cardsim.games.chase_the_face.solver.exact import exact
from cardsim.model.blocks import Block, Chart, Listing, Text
from cardsim.model.cards import ACE_LOW_PACK, KING, RANK_NAMES, SUIT_SIGNS, card_name, holds
from cardsim.model.estimate import Estimate
from cardsim.model.game import Game
from cardsim.model.measure import seat_names
from cardsim.model.player import Player
from cardsim.model.scenario import Exact, Question, Scenario, Solution

GAMES = 200_000  # played to value a strategy, at a table of three to five
ROUND_BY_ROUND = "The chart saves lives round by round, whatever lives are left."
TITLES = {
    OWN: "With the card that you were dealt",
    PASSED: "Passed a card that does not beat the one you gave up",
    STOPPED: "Once an earlier player has been left with a passed card",
}
# The two rules that no chart shows are in the legend, so that they reach a printed crib sheet.
LEGEND = {
    "Swap": "swap, or cut. Always cut if everybody else shows a king",
    "Mix": "swap these suits, or this often",
    "Keep": "keep. Always keep a card that beats the one you gave up",
}


def _cell(chances: Floats) -> str:
    """What to do with the four cards of one rank."""
    if not chances.any():
        return "Keep"
    if (chances == 1).all():
        return "Swap"
    if (chances == chances[0]).all():
        return f"Mix {Fraction(chances[0]).limit_denominator(1000)}"
    return "Mix " + "".join(
        sign + (f" {chance:.0%}" if chance < 1 else "")
        for sign, chance in zip(SUIT_SIGNS, chances, strict=True)
        if chance
    )


def charts(chart: Floats) -> list[Chart]:
    """One chart for each situation that can arise."""
    players, found = len(chart), []
    for seen, title in TITLES.items():
        places = [place for place in range(players) if seen in situations_at(place)]
        cells = [list(map(_cell, chart[place, seen].reshape(-1, 4)[1:])) for place in places]
        seats = [seat_names(players, with_dealer=True)[place] for place in places]
        if places:
            found.append(Chart(title, "Seat", "Your card", seats, RANK_NAMES[1:KING], cells, LEGEND))
    return found


def _win_share(game: Game[ChaseRules], rules: ChaseRules, player: Player, seat: int | None) -> Exact:
    """The share of whole games that a player wins when the others follow the chart."""
    scenario = Scenario(game, rules, player, read_player(game, "optimal"), seat)
    if rules.players == 2:
        return exact(scenario)
    games = GAMES * min(1, 5 / rules.players) ** 2  # a game's length grows as the square of the table
    return runner.sampled(scenario, int(games / len(game.seatings(scenario))))


def _percent(share: Exact) -> str:
    return Estimate.from_trials(share.mean, share.se, GAMES).text(percent=True)


def _exact_answer(rules: ChaseRules) -> tuple[str, list[str], list[float]]:
    """The finding, each seat's chance of losing a round, and what each could save."""
    policy = duel.following(rules, duel.equilibrium(rules))
    _, first, dealer, both = (Fraction(n, duel.DEALS) for n in duel.outcomes(rules, policy).sum(axis=(0, 1)))
    gains = duel.gains(rules, policy)
    survives = 1 - first - both
    finding = (
        f"With best play, seat 1 survives a round with chance {survives} = {float(survives):.7f}. This is"
        f" exact, and the most that either player can gain by leaving the chart is {max(gains)}."
    )
    losses = [Estimate(float(alone + both)).text(percent=True) for alone in (first, dealer)]
    return finding, losses, list(map(float, gains))


def _sampled_answer(rules: ChaseRules, question: Question) -> tuple[str, list[str], list[float]]:
    """The same for more players. Each saving is an upper bound, and there are none for a large table."""
    chart = best_chart(rules)
    losses = [each.text(percent=True) for each in sampled.losses(rules, chart)]
    if rules.players > sampled.MOST_CHECKED:
        unchecked = f"With over {sampled.MOST_CHECKED} players, the gain from leaving it is not measured."
        return f"This chart is approximate, from sampled rounds. {unchecked}", losses, []
    gains = [math.ceil(gain * 1e5) / 1e5 for gain in sampled.gains(rules, chart, question.progress)]
    finding = (
        f"If the others follow this chart, no player can save more than {max(gains):.5f} of a life a round by"
        " leaving it. The chart is from sampled rounds, and that is a 95% bound from fresh ones."
    )
    return finding, losses, gains


def _details(chart: Floats, gains: Sequence[float]) -> dict[str, Any]:
    names = {OWN: "own", PASSED: "passed", STOPPED: "stopped"}

    def swapped(chances: Floats) -> dict[str, float]:
        return {card_name(c): p for c, p in enumerate(chances.tolist()) if p and holds(ACE_LOW_PACK, c)}

    swaps = [
        {names[seen]: swapped(chart[place, seen]) for seen in situations_at(place)}
        for place in range(len(chart))
    ]
    return {"swap_chances": swaps, "most_gain": list(gains) or None}


def solve(game: Game[ChaseRules], rules: ChaseRules, question: Question) -> Solution:
    """The chart, how good it is, and what each seat can expect by it."""
    seats = seat_names(rules.players, with_dealer=True)
    chart, optimal = best_chart(rules), read_player(game, "optimal")
    finding, losses, gains = _exact_answer(rules) if rules.players == 2 else _sampled_answer(rules, question)
    shares = [_win_share(game, rules, optimal, seat) for seat in range(rules.players)]
    columns = {"Seat": seats, "Rounds lost": losses, "Games won from this seat": list(map(_percent, shares))}
    if gains and rules.players > 2:
        columns["Lives a round to gain"] = [f"under {gain:.5f}" for gain in gains]
    table = Listing(list(columns), list(zip(*columns.values(), strict=True)), "When all follow the chart")
    blocks: list[Block] = [Text(finding, strong=True), *charts(chart), table]

    shown = range(rules.players) if question.seat is None else [question.seat]
    values = {f"seat {seat + 1}": shares[seat] for seat in shown}
    if question.player:
        judged = values[question.player.text] = _win_share(game, rules, question.player, question.seat)
        best = Exact(1 / rules.players) if question.seat is None else shares[question.seat]
        verdict = f"Against it, {question.player.name(rules)} wins {_percent(judged)} of games"
        blocks.insert(1, Text(f"{verdict}, where the chart wins {_percent(best)}.", strong=True))
    note = f"{ROUND_BY_ROUND} Play it with --strategy optimal."
    if rules.players > 2:
        values = {label: replace(each, caveat=f"{each.caveat} {finding}") for label, each in values.items()}
    fields: dict[str, dict[str, Any]] = {label: {"assumption": ROUND_BY_ROUND} for label in values}
    if rules.players == 2 and rules.lives == 1:  # only then is a round the whole game
        gain = {"exploitability": sum(gains) / 2, "exploitability_is_exact": True}
        fields[next(iter(values))] |= gain
    return Solution([*blocks, Text(note, aside=True)], values, _details(chart, gains), fields=fields)
