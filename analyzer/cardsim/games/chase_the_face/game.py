"""Chase the Face, as the engine sees it."""

from collections.abc import Callable
from typing import ClassVar

from cardsim.games.chase_the_face.play import Setup, play, setup_of
from cardsim.games.chase_the_face.rules import PRESETS, ChaseRules, in_a_line, in_words
from cardsim.games.chase_the_face.views import SWAP
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import RANK_NAMES
from cardsim.model.estimate import Row
from cardsim.model.game import Exact, Game, Question, Scenario, Shortcut, Solution
from cardsim.model.table import Table
from cardsim.model.tally import Measure, seat_names


class ChaseTheFace(Game[ChaseRules]):
    """A trial is a whole game."""

    name = "chase-the-face"
    title = "Chase the Face"
    rules = ChaseRules
    presets: ClassVar = PRESETS
    decisions = (SWAP,)
    default_strategy = "shrewd"
    unit = "game"
    default_n = 100_000
    shortcuts = (
        Shortcut("swap-below", "Swap, or cut, any rank below this (ace 1, king 13).", strategy="threshold"),
    )
    examples = (
        "cardsim chase-the-face --swap-below 2..13 --players 5 -o swap.png",
        "cardsim chase-the-face --rules le-her --swap-below 7,8 --against careful:swap-below=9 --exact",
        "cardsim solve chase-the-face --players 4",
    )

    def describe(self, rules: ChaseRules) -> str:
        return in_a_line(rules)

    def rules_in_words(self, rules: ChaseRules) -> list[str]:
        return in_words(rules)

    def seats(self, rules: ChaseRules) -> int:
        return rules.players

    def result(self, rules: ChaseRules) -> Measure:
        return Measure("win", "Games won", percent=True)

    def par(self, rules: ChaseRules) -> float:
        return 1 / rules.players

    def measures(self, rules: ChaseRules) -> tuple[Measure, ...]:
        seats = seat_names(rules.players, with_dealer=True)
        lost = Measure("round_loss", "Rounds lost", percent=True)
        return (
            lost,
            Measure("dealer_edge", "Dealer's advantage", scale=rules.players - 1, percent=True, signed=True),
            self.result(rules).by("win_by_seat", "Seat at the start", seats),
            lost.by("loss_by_seat", "Seat in the round", seats),
            lost.by("loss_by_card", "Card dealt", RANK_NAMES[1:14]),
        )

    def kernel(self, scenario: Scenario) -> tuple[Callable[[Setup, Table], None], Setup]:
        return play, setup_of(scenario.rules)

    def remarks(self, scenario: Scenario, row: Row) -> list[Block]:
        edge = row.figures["dealer_edge"]
        state = ("better" if edge.mean > 0 else "worse") if edge.is_clear else "not clearly better or worse"
        meaning = (
            "Rounds are counted while everybody is still in. The dealer's advantage is the others' average"
            " chance of losing one, less the dealer's."
        )
        return [Text(f"The dealer is {state} off than the average player."), Text(meaning, aside=True)]

    def exact(self, scenario: Scenario) -> Exact:
        from cardsim.games.chase_the_face.solver.exact import exact

        return exact(scenario)

    def solve(self, rules: ChaseRules, question: Question) -> Solution:
        from cardsim.games.chase_the_face.solver import advice, findings

        return (
            findings.solve(self, rules, question) if question.hand is None else advice.advise(rules, question)
        )
