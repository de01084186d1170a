"""The lines that `--show` tells of a trial. None of this is compiled."""

from collections.abc import Callable, Collection
from contextvars import ContextVar
from numbers import Integral
from string import Formatter
from typing import Any

from cardsim.compiler.decorators import narrator
from cardsim.model.cards import PACK, SUIT_NAMES, Card, card_names
from cardsim.model.packs import Declared, cards_of, namer
from cardsim.model.scene import Glimpse, Scene


class Story(Formatter):
    """The lines told about one trial: all of them, or only what the seats that are `ours` could know."""

    def __init__(
        self, ours: Collection[int], lines: list[str], tells_all: bool = True, pack: Declared = PACK
    ) -> None:
        self.ours, self.lines, self.tells_all = ours, lines, tells_all
        # By the decision and its view: the table, where a game can show more than the view holds.
        self.scene: Callable[[Any, Any], Scene] | None = None
        self.between_rounds: Callable[[], None] = lambda: None  # of a sitting
        self.paid_out = 0.0  # by the bank, to all its punters together
        self._name, self._classes = namer(pack), {type(each) for each in cards_of(pack)} - {int, Card}

    def format_field(self, value: Any, format_spec: str) -> Any:
        if format_spec in ("seat", "Seat"):
            return f"{format_spec} {value + 1}" + (" (you)" if value in self.ours else "")
        if format_spec == "suit":
            return SUIT_NAMES[value]
        if format_spec == "cards" and not isinstance(value, Integral):  # a list, and not a set
            return " ".join(map(self._name, value))
        if not format_spec and type(value) in self._classes:
            return self._name(value)
        if not format_spec and isinstance(value, list) and self._classes.intersection(map(type, value)):
            return self.format_field(value, "cards")
        naming = {"card": self._name, "cards": card_names}.get(format_spec)
        return naming(int(value)) if naming else super().format_field(value, format_spec)


class StoryEndedError(Exception):
    """A trial has been played as far as is wanted."""


STORY: ContextVar[Story | None] = ContextVar("story", default=None)


@narrator
def tell(template: str, *values: Any) -> None:
    """A line for `--show`. Formats include {:seat}, {:Seat}, {:card}, {:cards} and {:suit}."""
    if (story := STORY.get()) and story.tells_all:
        story.lines.append(story.format(template, *values))


@narrator
def announce(template: str, *values: Any) -> None:
    """A line that the whole table hears, so that `play` has it as well as `--show`."""
    if story := STORY.get():
        story.lines.append(story.format(template, *values))


@narrator
def whisper(seat: int, template: str, *values: Any) -> None:
    """A line that only this seat hears. `--show` has it too."""
    if (story := STORY.get()) and (story.tells_all or seat in story.ours):
        story.lines.append(story.format(template, *values))


@narrator
def announce_in_play(template: str, *values: Any) -> None:
    """What the table hears of something that `--show` tells in other words."""
    if (story := STORY.get()) and not story.tells_all:
        story.lines.append(story.format(template, *values))


@narrator
def set_scene(scene: Callable[[Any, Any], Scene] | None) -> None:
    """Give `play` a function of a decision and its view that shows the table, in place of its `picture`."""
    if story := STORY.get():
        story.scene = scene


@narrator
def glimpse(scene: Scene, afterwards: str, template: str, *values: Any) -> None:
    """Announce cards that are then turned back. A terminal shows the scene, and keeps only `afterwards`."""
    if story := STORY.get():
        line, left = (story.format(each, *values) for each in (template, afterwards))
        story.lines.append(Glimpse(line, scene, left))
