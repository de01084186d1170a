"""What `check` found."""

from collections.abc import Sequence
from typing import Any

from cardsim.algorithms.checking.checks import Finding
from cardsim.errors import CardsimError
from cardsim.model.blocks import Block, Bullets, Heading, Text
from cardsim.model.scenario import Scenario
from cardsim.results.output import Output
from cardsim.results.summary import rules_line

_VERDICTS = {True: "passed", False: "FAILED", None: "not tested"}


class Checked(Output):
    """Each check under each set of rules. `passed` says whether none failed, and `not_tested` names
    those that had nothing to try."""

    def __init__(self, found: Sequence[tuple[Scenario, str, Finding]], seed: int) -> None:
        self._found = found
        self._seed = seed
        self._game = found[0][0].game
        self.passed = all(finding.passed is not False for *_, finding in found)
        self.not_tested = list(dict.fromkeys(name for _, name, finding in found if finding.passed is None))

    def title(self) -> str:
        return rules_line(self._game, [scenario.rules for scenario, *_ in self._found])

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        several = len({scenario.label for scenario, *_ in self._found}) > 1
        lines = [
            (f"{scenario.label}: " if several else "")
            + f"{name}: {_VERDICTS[finding.passed]}. {finding.text}"
            for scenario, name, finding in self._found
        ]
        verdict = "No check failed." if self.passed else "A check failed."
        if self.not_tested:
            verdict += f" Not tested: {', '.join(self.not_tested)}."
        return [
            Heading(self.title()),
            Text(verdict, strong=True),
            Bullets(lines),
            Text(f"Repeat with --seed {self._seed}.", aside=True),
        ]

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        raise CardsimError("Checks have no plot. Save them as .md, .html, .json or .csv.")

    def _records(self) -> list[dict[str, Any]]:
        return [
            {
                "label": scenario.label,
                "check": name,
                "passed": finding.passed,
                "finding": finding.text,
                "verdict": _VERDICTS[finding.passed].lower(),
            }
            for scenario, name, finding in self._found
        ]

    def _fields(self) -> dict[str, Any]:
        return {
            "game": self._game.name,
            "seed": self._seed,
            "passed": self.passed,
            "not_tested": self.not_tested,
        }
