"""Talking with a person at the terminal, or with whatever is at the other end of a pipe."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TextIO

from rich import box
from rich.console import Console, Group
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from cardsim.model.blocks import Listing
from cardsim.model.scene import Glimpse, Scene, Spread, plain_lines
from cardsim.present.terminal import printable

LONGEST_LINE = 1000
QUITS = ("quit", "q", "exit")
MOST_RECALLED = 8  # lines, above a spread
_RED = "(?:10|[2-9JQKA])[♥♦]"
_BLACK = "(?:10|[2-9JQKA])[♠♣]"


def _typed() -> Iterator[str]:
    """Lines of standard input. One that is too long is cut short."""
    stream = sys.stdin
    while stream and (line := stream.readline(LONGEST_LINE)):
        rest = line
        while len(rest) == LONGEST_LINE and not rest.endswith("\n"):
            rest = stream.readline(LONGEST_LINE)
        yield line


class Dialogue:
    """Prints lines and scenes, with cards in colour on a terminal, and reads the replies."""

    def __init__(self, replies: Iterable[str] | None = None, file: TextIO | None = None) -> None:
        self._console = Console(file=file, highlight=False, force_jupyter=False)
        self._replies = _typed() if replies is None else iter(replies)
        self._echoes = replies is not None or not (sys.stdin and sys.stdin.isatty())
        self._is_live = self._console.is_terminal and not self._echoes  # a person is watching, and typing
        self._recent: list[Text] = []  # what was said since the last reply

    def _text(self, line: str, style: str = "") -> Text:
        """It is never read as markup."""
        text = Text(printable(line, self._console.encoding), "" if self._console.no_color else style)
        if not self._console.no_color:
            text.highlight_regex(_RED, "bold red")
            text.highlight_regex(_BLACK, "bold")
        return text

    def say(self, line: str = "", style: str = "", end: str = "\n") -> None:
        """One line. A terminal breaks it between words."""
        if isinstance(line, Glimpse) and self._is_live:
            self._glimpse(line)
            return
        self._recent.append(self._text(line, style))
        self._console.print(self._recent[-1], end=end, soft_wrap=not (end and self._console.is_terminal))

    def _glimpse(self, line: Glimpse) -> None:
        with self.showing([*line.scene, str(line)]):
            reply = self.ask("Press Enter to go on.")
        if reply is None or reply.lower() in QUITS:
            self._replies, self._is_live = iter(()), False
        self.say(line.afterwards)

    def _drawn(self, part: str | Listing | Spread) -> Text | Table:
        if isinstance(part, str):
            return self._text(part)
        if isinstance(part, Spread):
            table = Table(
                box=box.SQUARE, show_header=False, show_lines=len(part.rows) <= 6, border_style="dim"
            )
            width = max(len(cell) for row in part.rows for cell in row)
            for row in part.rows:
                cells = (
                    self._text(cell.center(max(width, 3)), "" if cell.isdigit() else "bold") for cell in row
                )
                table.add_row(*cells)
            return table
        table = Table(
            *(Column(self._text(head)) for head in part.columns),
            box=None,
            header_style="dim",
            padding=(0, 3, 0, 0),
        )
        for row in part.rows:
            table.add_row(*map(self._text, row), style="bold" if "(you" in row[0] else "")
        return table

    @contextmanager
    def showing(self, scene: Scene) -> Iterator[None]:
        """Show a scene while a question is asked. A spread has a screen of its own, which is then wiped."""
        is_fleeting = self._is_live and any(isinstance(part, Spread) for part in scene)
        with self._console.screen(hide_cursor=False) if is_fleeting else nullcontext():
            for line in self._recent[-MOST_RECALLED:] if is_fleeting else ():
                self._console.print(line)
            if not self._console.is_terminal:
                for each in ["", *(f"  {each}" for each in plain_lines(scene))]:
                    self.say(each)
            elif scene:
                self._console.print(Panel.fit(Group(*map(self._drawn, scene)), border_style="green"))
            yield

    def ask(self, question: str) -> str | None:
        """The reply, or None at the end of input."""
        self.say(f"{question} > ", "cyan", end="")
        try:
            reply = next(self._replies, None)
        except KeyboardInterrupt:  # at a prompt it means quit, and the summary is still worth having
            reply = None
        if reply is None or self._echoes:
            self.say(str(reply or "").strip())
        self._recent.clear()
        return None if reply is None else str(reply).strip()
