"""The moves of a position, best first, with the reason."""

from collections.abc import Sequence
from typing import Any

from cardsim.inputs.values import counted
from cardsim.model.advice import OF_ROW, Ranking, Valued
from cardsim.model.blocks import Block, Heading, Listing, Text
from cardsim.model.estimate import Row
from cardsim.model.measure import Measure
from cardsim.model.scenario import Scenario
from cardsim.model.scene import Scene, plain_lines
from cardsim.results import summary
from cardsim.results.comparison import column
from cardsim.results.output import Output
from cardsim.results.pictures import bars
from cardsim.results.records import record


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    return f"{text[:1].upper()}{text[1:]}."


def verdict(ranking: Ranking, own: int | None = None) -> list[str]:
    """The best move, and why: beside your own idea if that is worse, or else the first that clearly is."""
    best, *others = ranking.moves
    if not others:
        return [f"The only move is {best.name}."]
    worse = [each for each in others if ranking.is_worse(each)]
    level = [each.name for each in others if each not in worse]
    close = f", but not clearly ahead of {', '.join(level[:3])}" if level else ""
    if len(level) > 3:
        close += " and more"
    rival = next((each for each in worse if each.move == own), worse[0] if worse else None)
    return [f"Best: {best.name}{close}.", *([sentence(rival.reason)] if rival else [])]


class Ranked(Output):
    """What `solve --so-far` gives back."""

    def __init__(
        self, scenario: Scenario, seed: int, ranking: Ranking, own: int | None, situation: Scene
    ) -> None:
        self._scenario = scenario
        self.seed = seed
        self._ranking = ranking
        self._own = own
        self._situation, self._metric = situation, scenario.game.result(scenario.rules)

    def title(self) -> str:
        return summary.rules_line(self._scenario.game, [self._scenario.rules])

    def _name(self, move: Valued) -> str:
        return f"{move.name} (yours)" if move.move == self._own else move.name

    def _table(self) -> Listing:
        moves = self._ranking.moves
        game = self._scenario.game
        percent = self._metric.percent
        measures: Sequence[Measure] = game.measures(self._scenario.rules)
        shown = [
            m for m in measures if m.name in game.advice.reasons and all(m.name in e.figures for e in moves)
        ]
        columns = [
            list(map(self._name, moves)),
            column([each.value for each in moves], percent, self._metric.signed),
            column([None, *(each.loss for each in moves[1:])], percent, False),
            *([f"{each.figures[m.name].mean:.0%}" for each in moves] for m in shown[:4]),
        ]
        heads = ["Move", self._metric.title, "Gives up", *(each.title for each in shown[:4])]
        return Listing(heads, list(zip(*columns, strict=True)))

    def _fact(self) -> list[str]:
        name, words = self._scenario.game.advice.fact
        figure = self._ranking.moves[0].figures.get(name)
        return [words.format(figure.text(percent=True))] if figure else []

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        first, *why = verdict(self._ranking, self._own)
        deals = f"{counted(self._ranking.deals, 'imagined deal')} for each move · ± gives the 95% interval"
        return [
            Heading(self.title()),
            Text(first, strong=True),
            *map(Text, [*why, *self._ranking.reversals, *self._fact()]),
            self._table(),
            *(
                block
                for part in self._situation
                for block in ([part] if isinstance(part, Listing) else map(Text, plain_lines([part])))
            ),
            *([] if terminal else self._pictures(None)),
            Text(self._ranking.assumptions),
            *([Text(f"{deals} · repeat with --seed {self.seed}", aside=True)] if self._ranking.deals else []),
        ]

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        if kind is not None:
            return super()._pictures(kind)
        found = [(self._name(each), each.value) for each in self._ranking.moves]
        return [bars(verdict(self._ranking)[0], self._metric, found, [self._scenario])]

    def _records(self) -> list[dict[str, Any]]:
        scenario, found = self._scenario, []
        for place, each in enumerate(self._ranking.moves):
            delta = each.loss.times(scenario.merit(-1)) if place else None
            figures = {name: figure for name, figure in each.figures.items() if OF_ROW not in name}
            row = Row(each.value, self._ranking.deals, figures=figures, delta=delta)
            more = {
                "against": scenario.against.text,
                "is_yours": each.move == self._own,
                "reason": each.reason or None,
                "assumption": " ".join([self._ranking.assumptions, *self._ranking.reversals]),
            }
            found.append(record(scenario.game, scenario.rules, row, each.name, scenario.player.text) | more)
        return found

    def _fields(self) -> dict[str, Any]:
        said = {
            "advice": " ".join([*verdict(self._ranking, self._own), *self._ranking.reversals]),
            "assumption": self._ranking.assumptions,
        }
        return {"game": self._scenario.game.name, "seed": self.seed, **said}
