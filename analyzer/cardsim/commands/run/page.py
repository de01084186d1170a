"""A study's questions with their answers, as one page."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from cardsim.commands.run.reading import Ask, StudyFile
from cardsim.model.blocks import Block, Heading, Plot, Text
from cardsim.results.command_line import command_line
from cardsim.results.output import Output
from cardsim.version import __version__


def _paragraphs(prose: str) -> list[Block]:
    return [Text(" ".join(each.split())) for each in re.split(r"\n\s*\n", prose) if each.strip()]


def _command(ask: Ask) -> str:
    options = {key: value for key, value in ask.options.items() if key not in ("output", "variants")}
    words = [ask.game] if ask.command == "simulate" else [ask.command, ask.game]
    return command_line(*words, *ask.options.get("variants", ()), **options)


def _answer_blocks(ask: Ask, answer: Output, terminal: bool) -> Iterator[Block]:
    """An answer within its question: its own title becomes small print, and its sections subsections."""
    for block in answer.blocks(terminal):
        if block == Heading(answer.title()):
            yield from [Text(answer.title(), aside=True)] if ask.title else []
        elif isinstance(block, Heading):
            yield Heading(block.text, block.level + 1)
        elif isinstance(block, Plot) and "plot" in ask.options:
            yield from answer._pictures(ask.options["plot"])
        else:
            yield block


class StudyPage(Output):
    """What `run` gives back for each file. `answers` has what each question's own function would give."""

    _is_document = True

    def __init__(self, study: StudyFile, answers: Sequence[Output]) -> None:
        self._study, self.answers = study, answers

    def title(self) -> str:
        return self._study.title

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        blocks = [Heading(self.title()), *_paragraphs(self._study.about)]
        for ask, answer in zip(self._study.questions, self.answers, strict=True):
            blocks += [Heading(ask.title or answer.title()), *_paragraphs(ask.about)]
            blocks += _answer_blocks(ask, answer, terminal)
            blocks += [] if ask.command == "report" else [Text(_command(ask), verbatim=True)]
        return [*blocks, Text(f"Made by cardsim {__version__} from {self._study.path.name}.", aside=True)]

    def _records(self) -> list[dict[str, Any]]:
        numbered = enumerate(self.answers, 1)
        return [
            record | {"question": number}
            for number, answer in numbered
            for record in answer._warned_records()
        ]

    def _fields(self) -> dict[str, Any]:
        questions = [
            {"title": ask.title, "command": _command(ask), **answer._fields()}
            for ask, answer in zip(self._study.questions, self.answers, strict=True)
        ]
        shared = {key: {each[key] for each in questions} for key in ("game", "seed")}
        head = {key: values.pop() if len(values) == 1 else None for key, values in shared.items()}
        return {**head, "title": self.title(), "questions": questions}
