"""Pontoon, as the engine sees it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from cardsim.games.pontoon import cautions, words
from cardsim.games.twenty_one.round import measures, settlement
from cardsim.games.twenty_one.round.setup import open_ended
from cardsim.games.twenty_one.rules import PRESETS, PontoonRules
from cardsim.games.twenty_one.views import DECISIONS
from cardsim.inputs.values import spell
from cardsim.model.estimate import TOO_CLOSE, Estimate, Row
from cardsim.model.game import Decision, Exact, Game, Question, Runner, Scenario, Shortcut, Solution

if TYPE_CHECKING:
    from cardsim.compiler.primitives.rng import Ints
    from cardsim.games.twenty_one.fast.tabulated import Playing
    from cardsim.model.blocks import Block
    from cardsim.model.strategy import Strategy
    from cardsim.model.tally import Measure

_SHORT_ODDS = 4  # up to here, a payout is within the usual swing of a round
_WINNERS = ("banker", "push", "punter")
_VARIATIONS: dict[str, Sequence[Any]] = {
    "decks": (1, 2, 8),
    "max-stake": (1, 5),
    "min-stick": (0, 15, 16),
    "trick-cards": (5, 6, "none"),
    "ties": _WINNERS,
    "pontoon-ties": _WINNERS,
    "pontoon-pays": (1, "3:2", 2, 3),
    "trick-pays": (1, 2, 3),
    "twenty-one-pays": (1, 2),
    "banker-pontoon-takes": (1, 2),
    "banker-trick-takes": (1, 2),
    "banker-sticks": (16, 17, 18),
    "buys": (0, 1, 3),
    "buy-max": (1, 2),
    "split": ("none", "aces", "rank", "value"),
    "max-hands": (2, 4),
}
_AT_THE_TABLE: dict[str, Sequence[Any]] = {
    "players": (1, 3, 7),
    "shuffle": ("every-round", "after-pontoon", "75%"),
    "bank-passes": (False, True),
    "kitty": (0, 10),
}


class Pontoon(Game[PontoonRules]):
    """Punters against a banker."""

    name = "pontoon"
    title = "Pontoon"
    rules = PontoonRules
    presets: ClassVar = PRESETS
    decisions = DECISIONS
    default_strategy = "optimal"
    simple_strategies = ("threshold:stick=15..18", "mimic", "book", "random")
    shortcuts = (
        Shortcut(
            "stick",
            "Stick at this total or more, else twist. Never buy or split.",
            "threshold",
            phrase="you stick on {}",
        ),
        Shortcut(
            "soft-stick",
            "With --stick: stick on a soft total only from here.",
            "threshold",
            phrase="you stick on soft {}",
        ),
    )
    examples = (
        "cardsim pontoon --stick 16 -n 1e6",
        "cardsim pontoon --stick 15..19 -n 1e8 -o stick.png",
        "cardsim pontoon --rules casino --strategy book --precision 0.01%",
        "cardsim pontoon --rules british-table",
        "cardsim pontoon --strategy mine.py:greedy --show 3",
    )
    unit = "round"
    headline = "house_edge"
    banked = True
    solve_options: ClassVar = {"banker": "With --hand: the banker's card, where it shows."}

    def describe(self, rules: PontoonRules) -> str:
        return words.describe(rules)

    def rules_in_words(self, rules: PontoonRules) -> list[str]:
        return words.rules_in_words(rules)

    def result(self, rules: PontoonRules) -> Measure:
        return measures.result(rules)

    def measures(self, rules: PontoonRules) -> tuple[Measure, ...]:
        return measures.measures(rules)

    def seats(self, rules: PontoonRules) -> int:
        return rules.seats

    def par(self, rules: PontoonRules) -> float | None:
        return 0 if rules.bank_passes else None

    def explain(self, rules: PontoonRules, value: Estimate) -> str:
        if value.margin and not value.is_clear:
            return TOO_CLOSE
        amount = f"{abs(100 * value.mean):.{1 if abs(value.mean) >= 0.01 else 2}f}"
        who = "as a punter you" if rules.bank_passes else "you"
        return f"{who} {'win' if value.mean < 0 else 'lose'} about {amount} for every 100 first staked"

    def open_ended(self, scenario: Scenario) -> bool:
        return open_ended(scenario)

    def cautions(self, scenario: Scenario, row: Row) -> list[str]:
        return cautions.cautions(scenario, row)

    def impossible(self, scenario: Scenario) -> Collection[tuple[str, str]]:
        return cautions.impossible(scenario)

    def long_odds(self, rules: PontoonRules) -> Mapping[str, float]:
        most_staked = rules.max_stake * (1 + rules.buys * rules.buy_max)
        lines = settlement.payouts(rules).items()
        return {name: float(most_staked * abs(odds)) for name, odds in lines if abs(odds) > _SHORT_ODDS}

    def correction(self, scenario: Scenario) -> str:
        if scenario.rules.stake_first and scenario.rules.max_stake > 1:
            return "let the punter see a card before staking, which these rules do not"
        return "cut each sitting short, which gave too much weight to early rounds" * open_ended(scenario)

    def remarks(self, scenario: Scenario, row: Row) -> list[Block]:
        from cardsim.games.pontoon.remarks import remarks

        return remarks(scenario, row)

    def asked(self, rules: PontoonRules) -> Sequence[Decision]:
        shoots = rules.kitty > 0
        arises = True, rules.max_stake > 1, shoots, shoots and rules.most_hands > 1, shoots
        return [decision for decision, does in zip(DECISIONS, arises, strict=True) if does]

    def trial_length(self, rules: PontoonRules) -> int:
        return rules.sitting if rules.in_sittings else 1

    def kernel(self, scenario: Scenario) -> Playing:
        from cardsim.games.twenty_one.fast.tabulated import kernel

        return kernel(scenario)

    def runner(self, scenarios: Sequence[Scenario]) -> Runner:
        from cardsim.games.twenty_one.fast.runner import PontoonRunner

        return PontoonRunner(scenarios)

    def history(self, scenario: Scenario, seed: int, start: int, stop: int, rounds: int) -> Ints:
        from cardsim.games.twenty_one.fast.tabulated import Planned

        scenario = replace(scenario, seat=scenario.seat or 0)
        if not scenario.rules.in_sittings:
            return super().history(scenario, seed, start, stop, rounds)
        evening = replace(scenario, rules=scenario.rules.model_copy(update={"sitting": rounds}))
        return Planned(evening).history(seed, np.arange(start, stop, dtype=np.int64))

    def variations(self, rules: PontoonRules) -> Mapping[str, Sequence[Any]]:
        settings = rules.settings().items()
        flips = {
            key: [not now] for key, now in settings if isinstance(now, bool) and key not in _AT_THE_TABLE
        }
        return _VARIATIONS | flips | (_AT_THE_TABLE if rules.in_sittings else {})

    def payouts(self, rules: PontoonRules) -> Mapping[str, str]:
        lines = settlement.payouts(rules).items()
        prices = {name: ("+" * (odds > 0) + spell(odds)).replace("-", "−") for name, odds in lines}
        others = {measures.SHOOTING: "±1", measures.BANKING: ""}
        return {row: (prices | others)[row] for row in measures.outcome_rows(rules)}

    def read_chart(self, path: Path) -> list[Strategy]:
        from cardsim.games.twenty_one.charts.play import read_chart

        return read_chart(path)

    def exact(self, scenario: Scenario) -> Exact:
        from cardsim.games.twenty_one.solver.exact import exact

        return exact(scenario)

    def solve(self, rules: PontoonRules, question: Question) -> Solution | None:
        from cardsim.games.twenty_one.solver.findings import solve

        return solve(rules, question)
