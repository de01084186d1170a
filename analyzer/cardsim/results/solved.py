"""What `solve` found: a solver's answer, or the first moves of a hand ranked by simulation."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from cardsim.algorithms.advising.reasons import reason
from cardsim.engine.execute import Outcome
from cardsim.engine.planning.variants import Variant
from cardsim.engine.running.run import Progress
from cardsim.engine.statistics.rows import exact_row
from cardsim.model.advice import Valued
from cardsim.model.blocks import Block, Chart, Heading, Plot, Text
from cardsim.model.estimate import Estimate
from cardsim.model.game import Game
from cardsim.model.scenario import Question, Solution
from cardsim.results import summary
from cardsim.results.labels import rules_label
from cardsim.results.output import Output
from cardsim.results.pictures import bars
from cardsim.results.ranked import sentence
from cardsim.results.records import record
from cardsim.results.simulation import Results


def _with_bank(title: str, bank: str) -> str:
    return f"{title} · the banker plays {bank}" if bank else title


class Solved(Output):
    """Best play under one set of rules, or several."""

    def __init__(
        self, game: Game[Any], found: Sequence[tuple[Variant, Solution]], questions: Sequence[Question]
    ) -> None:
        self._game, self._found = game, found
        self._strategy = questions[0].player.text if questions[0].player else ""
        self._banks = [each.banker.bank if each.banker else "" for each in questions]
        self._is_fixed = not (any(self._banks) or questions[0].for_banker)

    def title(self) -> str:
        rules = summary.rules_line(self._game, [variant.rules for variant, _ in self._found], self._is_fixed)
        return _with_bank(rules, self._banks[0]) if len(set(self._banks)) == 1 else rules

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        blocks: list[Block] = [Heading(self.title())]
        for (variant, solution), bank in zip(self._found, self._banks, strict=True):
            if len(self._found) > 1:
                name = rules_label(self._game, variant.rules, variant.label)
                blocks.append(Heading(_with_bank(name, bank if len(set(self._banks)) > 1 else "")))
            blocks += solution.blocks
        return blocks

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        blocks = super()._pictures(kind)
        if any(isinstance(block, Plot | Chart) for block in blocks):
            return blocks
        values = [(each["label"], Estimate(each["mean"])) for each in self._records()]
        return [bars(self.title(), self._game.result(self._found[0][0].rules), values, ())]

    def _records(self) -> list[dict[str, Any]]:
        house = self._game.house
        return [
            record(
                self._game,
                variant.rules,
                exact_row(exact, self._game.measures(variant.rules)),
                ",".join(filter(None, [variant.label, label])),
                label if solution.by_strategy or label == self._strategy else "optimal",
            )
            | ({"bank": bank or house.default} if house else {})
            | dict(solution.fields.get(label, {}))
            for (variant, solution), bank in zip(self._found, self._banks, strict=True)
            for label, exact in solution.values.items()
        ]

    def _fields(self) -> dict[str, Any]:
        details = [{"label": variant.label, **solution.details} for variant, solution in self._found]
        return {"game": self._game.name, "seed": details[0].get("seed"), "solutions": details}

    def _file_text(self, suffix: str) -> str:
        chart = self._found[0][1].chart_csv
        if not (chart and suffix == ".csv" and len(self._found) == 1):
            return super()._file_text(suffix)
        return chart() if callable(chart) else chart


def _ranked(outcome: Outcome) -> Outcome:
    """Best first. The favourite from the heats stays on top, because every other is measured against it."""
    study, progress = outcome.study, outcome.progress
    merits = [study.scenarios[0].merit(row.result.mean) for row in outcome.rows]
    order = [0, *sorted(range(1, len(merits)), key=lambda row: -merits[row])]

    def ordered(items: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(items[row] for row in order)

    return replace(
        outcome,
        study=replace(study, scenarios=ordered(study.scenarios)),
        rows=ordered(outcome.rows),
        progress=Progress(progress.done, ordered(progress.tallies), list(map(ordered, progress.history))),
    )


class Advice(Results):
    """The first moves of a hand, best first, each played out on the same deals."""

    def __init__(self, outcome: Outcome, question: Question, reversals: Sequence[str] = ()) -> None:
        super().__init__(_ranked(outcome))
        self._reversals = reversals
        self._remarks = outcome.study.game.advice.remarks(question, self._found)

    def _findings(self, terminal: bool) -> list[Block]:
        first, row = self._found[0]
        said = first.game.words.remarks(first, row) if len(self._found) > 1 else []
        answer, *tables = super()._findings(terminal)
        return [answer, *self._reason(), *map(Text, self._reversals), *tables, *self._remarks, *said]

    def _records(self) -> list[dict[str, Any]]:
        def assumed(row: dict[str, Any]) -> str | None:
            return " ".join(filter(None, [row.get("assumption"), *self._reversals])) or None

        return [row | {"assumption": assumed(row)} for row in super()._records()]

    def _reason(self) -> list[Block]:
        """Why the best move beats the first that is clearly worse."""
        first = self._found[0][0]
        best, *others = (
            Valued(0, each.label, row.result, row.delta or row.result, row.figures)
            for each, row in self._found
        )
        worse = (each for each in others if each.loss.is_clear and first.merit(each.loss.mean) < 0)
        return [Text(sentence(reason(first, best, each))) for each in islice(worse, 1)]
