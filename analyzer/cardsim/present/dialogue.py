"""Talking with a person at the terminal, or with whatever is at the other end of a pipe."""

import sys
from collections.abc import Iterable, Iterator
from typing import TextIO

from rich.console import Console
from rich.text import Text

from cardsim.present.terminal import printable

LONGEST_LINE = 1000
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
    """Prints lines, with cards in colour on a terminal, and reads the replies."""

    def __init__(self, replies: Iterable[str] | None = None, file: TextIO | None = None) -> None:
        self._console = Console(file=file, highlight=False, force_jupyter=False, soft_wrap=True)
        self._replies = _typed() if replies is None else iter(replies)
        self._echoes = replies is not None or not (sys.stdin and sys.stdin.isatty())

    def say(self, line: str = "", style: str = "", end: str = "\n") -> None:
        """One line. It is never read as markup."""
        text = Text(printable(line, self._console.encoding), "" if self._console.no_color else style)
        if not self._console.no_color:
            text.highlight_regex(_RED, "bold red")
            text.highlight_regex(_BLACK, "bold")
        self._console.print(text, end=end)

    def ask(self, question: str) -> str | None:
        """The reply, or None at the end of input."""
        self.say(f"{question} > ", "cyan", end="")
        try:
            reply = next(self._replies, None)
        except KeyboardInterrupt:  # at a prompt it means quit, and the summary is still worth having
            reply = None
        if reply is None or self._echoes:
            self.say(str(reply or "").strip())
        return None if reply is None else str(reply).strip()
