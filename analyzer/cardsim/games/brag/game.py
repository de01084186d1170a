"""What Brag declares."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from cardsim.games.brag.hands import class_name
from cardsim.games.brag.play import Setup, classes_dealt, play, scale_of, set_up
from cardsim.games.brag.rules import PRESETS, BragRules, wild_cards
from cardsim.games.brag.views import BET
from cardsim.inputs.values import counted
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import card_names
from cardsim.model.estimate import TOO_CLOSE, Estimate, Row
from cardsim.model.game import Game, Question, Scenario, Shortcut, Solution
from cardsim.model.table import Table
from cardsim.model.tally import Measure, seat_names


def _hands_in_words(rules: BragRules) -> str:
    if rules.ranking == "modern":
        return (
            "From best to worst: prial (three of a kind; 3s are highest, then aces down), running flush, run"
            " (A-2-3 is highest, then A-K-Q down), flush, pair, high card."
        )
    if not wild_cards(rules):
        return "From best to worst: three of a kind, pair, high card. Runs and flushes count for nothing."
    return (
        f"The Braggers are wild: {card_names(wild_cards(rules))}. From best to worst: three of a kind,"
        " wild three, pair, wild pair, high card. Runs and flushes count for nothing."
    )


class Brag(Game[BragRules]):
    """Three cards each, and a fresh stake for every turn."""

    name = "brag"
    title = "Brag"
    rules = BragRules
    presets: ClassVar = PRESETS
    decisions = (BET,)
    default_strategy = "pot-odds"
    shortcuts = (
        Shortcut(
            "raise-with",
            "Raise by 1 with this class of hand or better.",
            strategy="threshold",
            phrase="you raise with {} or better",
        ),
        Shortcut(
            "stay-with",
            "Retire with less than this class of hand.",
            strategy="threshold",
            phrase="you stay with {} or better",
        ),
    )
    examples = (
        "cardsim brag --raise-with pair --stay-with wild-pair",
        "cardsim brag --rules modern --strategy bluffer:rate=0..0.3..0.1",
        "cardsim solve brag -o crib.pdf",
        'cardsim solve brag --hand "KS KH 4D"',
    )
    solve_defaults: ClassVar = {"players": 2}

    def describe(self, rules: BragRules) -> str:
        wild = f"{card_names(wild_cards(rules))} wild" if wild_cards(rules) else "nothing wild"
        parts = [f"{rules.players} players", "modern ranking" if rules.ranking == "modern" else wild]
        parts += [f"ante {rules.ante}"] * (rules.ante > 0)
        parts += [f"stakes up to {rules.max_stake}"] + ["double to see"] * (rules.see_cost == "double")
        return " · ".join([*parts, counted(rules.circuits, "circuit")])

    def rules_in_words(self, rules: BragRules) -> list[str]:
        ante = f" Everybody adds an ante of {rules.ante}." if rules.ante else ""
        raising = f" raise it as far as {rules.max_stake} and pay that;" if rules.max_stake > 1 else ""
        price = "twice the stake" if rules.see_cost == "double" else "the stake and one more"
        return [
            f"{rules.players} players get three cards each, aces high. The dealer puts 1 in the pool.{ante}",
            _hands_in_words(rules),
            "The stake starts at 1, and every turn costs it afresh. Starting on the dealer's left, you may"
            f" retire; match the stake;{raising} or see, for {price}.",
            "Seeing shows every hand still in. It is allowed from the dealer's first turn onwards.",
            f"The hands are also shown after {counted(rules.circuits, 'circuit')}. The best takes"
            " the pool, and equal hands share it.",
            "A player who is left alone takes the pool unseen.",
        ]

    def result(self, rules: BragRules) -> Measure:
        return Measure("profit", "Profit", scale_of(rules), signed=True, units="units a deal")

    def measures(self, rules: BragRules) -> tuple[Measure, ...]:
        profit = self.result(rules)
        classes = tuple(class_name(each).capitalize() for each in classes_dealt(rules))
        seats = seat_names(rules.players, with_dealer=True)
        return (
            Measure("win", "You take or share the pool", percent=True),
            Measure("won_unseen", "You take it unseen", percent=True),
            Measure("unseen", "Anybody takes it unseen", percent=True),
            Measure("best_hand", "You are dealt the best hand, or an equal", percent=True, detail=True),
            profit.by("by_class", "Your hand", classes, how_often=True),
            profit.by("by_seat", "Seat", seats),
        )

    def seats(self, rules: BragRules) -> int:
        return rules.players

    def kernel(self, scenario: Scenario) -> tuple[Callable[[Any, Table], None], Setup]:
        return play, set_up(scenario.rules, scenario.given)

    def par(self, rules: BragRules) -> float:
        return 0.0

    def explain(self, rules: BragRules, value: Estimate) -> str:
        if value.margin and not value.is_clear:
            return TOO_CLOSE
        units = f"{abs(value.mean) * 100:,.{0 if abs(value.mean) >= 0.1 else 1}f}"
        if float(units.replace(",", "")) == 0:
            return "you about break even"
        return f"you {'win' if value.mean > 0 else 'lose'} about {units} units in 100 deals"

    def remarks(self, scenario: Scenario, row: Row) -> list[Block]:
        if not scenario.given:
            return []
        chance = row.figures["best_hand"].text(percent=True)
        return [
            Text(
                f"Among {scenario.rules.players} players it is the best hand, or equal, in {chance} of deals."
            )
        ]

    def solve(self, rules: BragRules, question: Question) -> Solution | None:
        from cardsim.games.brag import advice, solve

        return solve.solve(rules, question) if question.hand is None else advice.solve_hand(rules, question)

    def openings(self, rules: BragRules, question: Question) -> Mapping[str, tuple[int, ...]]:
        from cardsim.games.brag import advice

        return advice.openings(rules, question)

    def remarks_on_hand(self, question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
        from cardsim.games.brag import advice

        return advice.standing(found[0][0].rules, question)


GAME = Brag()
