"""The summary of a game in the terminal: what was won, and how much of that was luck."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from cardsim.inputs.values import counted
from cardsim.model.advice import Valued
from cardsim.model.blocks import Block, Heading, Text
from cardsim.model.estimate import Estimate, number
from cardsim.model.scenario import Scenario
from cardsim.results import summary
from cardsim.results.output import Output
from cardsim.results.pictures import bars
from cardsim.results.ranked import sentence

WORST = 3


class Mistake(NamedTuple):
    """A move that was clearly worse than the best."""

    trial: int
    made: Valued
    better: Valued
    command: str


def amount(value: float, signed: bool = False) -> str:
    """To no more places than matter."""
    if value == round(value):
        return number(value, 0, signed=signed)
    return number(value, 2 if abs(value) >= 0.1 else 3, signed=signed)


def cost_of(scenario: Scenario, loss: Estimate) -> str:
    """What a mistake gave up, with its units."""
    metric = scenario.game.result(scenario.rules)
    text = loss.text(metric.percent, places=None if loss.se else 3)
    return f"{text} of your chance of winning" if metric.percent else f"{text} in {metric.name}"


@dataclass(repr=False)
class Played(Output):
    """What `play` gives back."""

    scenario: Scenario
    seed: int
    total: float  # the Results, added up
    played: int
    judged: int  # moves
    mistakes: Sequence[Mistake]
    usual: float | None  # what the computer averages in this seat
    assumptions: str
    notes: Sequence[str] = ()
    unfinished: int | None = None  # the trial that was left, whose mistakes had no part in the total

    @property
    def cost(self) -> Estimate:
        """Of all the mistakes. Their errors are independent."""
        losses = [each.made.loss for each in self.mistakes]
        se, margin = (sum(getattr(each, name) ** 2 for each in losses) ** 0.5 for name in ("se", "margin"))
        return Estimate(sum(each.mean for each in losses), se, margin if se else 0.0)

    @property
    def luck(self) -> float | None:
        """How much better you did than the computer would on average, with your mistakes put right."""
        if self.usual is None:
            return None
        lost = sum(each.made.loss.mean for each in self.mistakes if each.trial != self.unfinished)
        return self.scenario.merit(self.total - self.usual * self.played) + lost

    def _own(self, result: float) -> float:
        return -result if self.scenario.for_banker else result

    def title(self) -> str:
        scenario = self.scenario
        if scenario.for_banker:
            return f"{summary.rules_line(scenario.game, [scenario.rules], False)} · you bank"
        return summary.rules_of([scenario])

    def _outcome(self) -> str:
        scenario, length = self.scenario, counted(self.played, self.scenario.unit)
        metric, total = scenario.game.result(scenario.rules), self._own(self.total)
        if not self.played:
            return f"No {scenario.unit} was finished." if not self.notes else ""
        if metric.percent:
            return f"You won {amount(total)} of {length}."
        return f"Your {metric.name}: {amount(total, metric.signed)} in {length}."

    def _skill_and_luck(self) -> str:
        scenario, moves = self.scenario, counted(self.judged, "move")
        units = (
            "games"
            if scenario.game.result(scenario.rules).percent
            else f"in {scenario.game.result(scenario.rules).name}"
        )
        skill = f"Skill: no clear mistake in {moves}."
        if self.mistakes:
            cost = self.cost.text(places=None if self.cost.se else 3)
            skill = f"Skill: {counted(len(self.mistakes), 'mistake')} in {moves} cost you {cost} {units}."
        if self.luck is None or self.usual is None or not self.played:
            return skill
        usual = amount(self._own(self.usual) * self.played, scenario.game.result(scenario.rules).signed)
        computer = scenario.player.bank if scenario.for_banker else scenario.player.text
        helped = "gave" if scenario.game.higher_is_better(scenario.rules) else "saved"
        luck = f"{helped if self.luck >= 0 else 'cost'} you {amount(abs(self.luck))} {units}"
        return (
            f"{skill} Luck: {computer} would average {usual}, so the cards, with any slips"
            f" too small to prove, {luck}."
        )

    def _worst(self) -> list[Mistake]:
        return sorted(self.mistakes, key=lambda each: -each.made.loss.mean)[:WORST]

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        blocks: list[Block] = [Heading(self.title())]
        blocks += [Text(each, strong=True) for each in (*self.notes, self._outcome()) if each]
        if self.judged:
            blocks.append(Text(self._skill_and_luck()))
        for place, each in enumerate(self._worst(), 1):
            said = (
                f"{each.made.name} cost {cost_of(self.scenario, each.made.loss)}, beside {each.better.name}"
            )
            blocks += [
                Text(f"{place}. {sentence(said)} {sentence(each.made.reason)}"),
                Text(each.command, verbatim=True),
            ]
        return [*blocks, Text(f"{self.assumptions} Repeat with --seed {self.seed}.".strip(), aside=True)]

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        found = [(f"{each.made.name}, not {each.better.name}", each.made.loss) for each in self.mistakes]
        metric = self.scenario.game.result(self.scenario.rules)
        return [bars("What each mistake cost", metric, found, ())] if found else []

    def _records(self) -> list[dict[str, Any]]:
        metric = self.scenario.game.result(self.scenario.rules).name
        skill = {
            "moves": self.judged,
            "mistakes": len(self.mistakes),
            "cost": self.cost.mean,
            "cost_se": self.cost.se,
        }
        return [
            {
                "label": "you",
                "metric": metric,
                "n": self.played,
                "total": self._own(self.total),
                **skill,
                "luck": self.luck,
                "assumption": self.assumptions or None,
            }
        ]

    def _fields(self) -> dict[str, Any]:
        mistakes = [
            {
                "trial": trial + 1,
                "move": made.name,
                "better": better.name,
                "cost": made.loss.mean,
                "cost_se": made.loss.se,
                "reason": made.reason,
                "command": command,
            }
            for trial, made, better, command in self.mistakes
        ]
        return {"game": self.scenario.game.name, "seed": self.seed, "mistakes": mistakes}
