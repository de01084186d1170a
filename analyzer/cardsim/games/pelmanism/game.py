"""Pelmanism, as the engine sees it."""

from collections.abc import Callable, Collection
from typing import ClassVar

from cardsim.games.pelmanism.play import Setup, play, setup_of, whole_win
from cardsim.games.pelmanism.rules import PelmanismRules, in_a_line, in_words
from cardsim.games.pelmanism.views import TURN
from cardsim.model.blocks import Block, Text
from cardsim.model.estimate import Row
from cardsim.model.game import Exact, Game, Question, Scenario, Shortcut, Solution
from cardsim.model.table import Table
from cardsim.model.tally import Measure, seat_names


def _length(rules: PelmanismRules, row: Row) -> list[Block]:
    """How long a game lasts, without the idle turns that the rules count out to declare a stalemate."""
    if "game_turns" not in row.figures:
        return []
    turns, stalemates = row.figures["game_turns"], row.figures["stalemates"].mean
    if not stalemates:
        return [Text(f"A game lasts {turns.text()} turns.")]
    return [
        Text(f"The last pair is taken after about {turns.mean - stalemates * rules.stalemate:,.0f} turns.")
    ]


class Pelmanism(Game[PelmanismRules]):
    """A trial is a whole game."""

    name = "pelmanism"
    title = "Pelmanism"
    rules = PelmanismRules
    presets: ClassVar = {"standard": {}}
    decisions = (TURN,)
    default_strategy = "crafty:fight=yes"
    first_league = ("crafty:fight=yes", "perfect", "random", "none", "recent", "fading", "crafty")
    unit = "game"
    default_n = 50_000
    shortcuts = (
        Shortcut(
            "memory", "How well you remember: perfect, none, recent:cards=K, fading:rate=R.", decision="turn"
        ),
    )
    examples = (
        "cardsim pelmanism --memory perfect --players 1",
        "cardsim pelmanism --memory recent:cards=4..40..4 --against fading",
        "cardsim solve pelmanism --set pairs=7",
    )

    def describe(self, rules: PelmanismRules) -> str:
        return in_a_line(rules)

    def rules_in_words(self, rules: PelmanismRules) -> list[str]:
        return in_words(rules)

    def seats(self, rules: PelmanismRules) -> int:
        return rules.players

    def result(self, rules: PelmanismRules) -> Measure:
        if rules.players == 1:
            return Measure("turns", "Turns")
        return Measure("win", "Games won", scale=whole_win(rules.players), percent=True)

    def higher_is_better(self, rules: PelmanismRules) -> bool:
        return rules.players > 1

    def par(self, rules: PelmanismRules) -> float | None:
        return 1 / rules.players if rules.players > 1 else None

    def measures(self, rules: PelmanismRules) -> tuple[Measure, ...]:
        alone = Measure("pairs_taken", "Pairs taken"), Measure("stalemates", "Stalemates", percent=True)
        if rules.players == 1:
            return alone
        seats = seat_names(rules.players)
        return (
            *alone,
            Measure("starter_lead", "Starter's lead in pairs", scale=rules.players - 1, signed=True),
            Measure("game_turns", "Turns, with those of a stalemate", detail=True),
            self.result(rules).by("win_by_seat", "Seat", seats),
            alone[0].by("pairs_by_seat", "Seat", seats),
        )

    def twins(self, rules: PelmanismRules) -> Collection[str]:
        return ("none",)  # it plays as `random`

    def kernel(self, scenario: Scenario) -> tuple[Callable[[Setup, Table], None], Setup]:
        return play, setup_of(scenario.rules)

    def remarks(self, scenario: Scenario, row: Row) -> list[Block]:
        if scenario.rules.players == 1:
            unfinished = Text("A stalemate counts the turns played so far, though the table is not clear.")
            return [unfinished] if row.figures["stalemates"].mean else []
        length = _length(scenario.rules, row)
        if scenario.player != scenario.against:
            return length
        lead = row.figures["starter_lead"]
        effect = ("gains" if lead.mean > 0 else "costs") if lead.is_clear else "does not clearly gain or cost"
        return [*length, Text(f"Starting {effect} pairs, against the average of the other seats.")]

    def exact(self, scenario: Scenario) -> Exact:
        from cardsim.games.pelmanism.solver.exact import exact

        return exact(scenario)

    def solve(self, rules: PelmanismRules, question: Question) -> Solution | None:
        from cardsim.games.pelmanism.solver.findings import solve

        return solve(self, rules, question) if question.hand is None else None
