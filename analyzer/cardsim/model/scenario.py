"""What is played or asked, and what a solver answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.compiler.primitives.rng import Floats
from cardsim.model.advice import Position
from cardsim.model.blocks import Block
from cardsim.model.player import Player


class Split(NamedTuple):
    """What `--by` breaks results down by: a function of one decision's view."""

    name: str
    decision: int  # by its number
    function: Callable[[Any], Any]
    kind: type = object  # of the field, if it reads one
    path: Path | None = None  # of the function's file, if it was named


@dataclass(frozen=True)
class Scenario:
    """A game, its rules, and who plays how in which seat."""

    game: Any  # a `Game`, whose own parts take scenarios
    rules: Any
    player: Player
    against: Player
    seat: int | None = None  # counted from 0; None for every seat equally
    label: str = ""
    opening: Position | None = None  # one with no history, from which every trial starts
    first_move: tuple[int, int] = (-1, 0)  # from that position: a decision's number, and the answer to force
    varied: Mapping[str, str] = field(default_factory=dict)  # what sets it apart in its study
    rules_label: str = ""  # the part of its label that names its rules
    for_banker: bool = False  # results are worded and ranked from the bank's side
    others: tuple[Player, ...] = ()  # a mixed table, in order from the player's left; `against` is the first
    by: Split | None = None
    second_bank: str = ""  # where the user left the bank open: the other one that he may have meant

    @property
    def players(self) -> tuple[Player, ...]:
        """The player, and then whoever else is at the table."""
        return self.player, *(self.others or [self.against])

    @property
    def is_alike(self) -> bool:
        """Whether every seat plays the same."""
        return all(each == self.player for each in self.players)

    @property
    def unit(self) -> str:
        """What `-n` counts: a round, a deal or a game."""
        return str(self.game.unit_under(self.rules))

    @property
    def scale(self) -> int:
        """How many of the kernel's whole numbers make one of the Result."""
        return int(self.game.result(self.rules).scale)

    def without_search(self) -> "Scenario":
        """With the default strategy in the place of the general search, which needs a deal that is real."""

        def player(real: Player) -> Player:
            if not any(each.strategy.rooms for each in real.answers.values()):
                return real
            answers = {
                key: (each.strategy.rooms and each.fallback) or each for key, each in real.answers.items()
            }
            parts = tuple(part for part in real.parts if not any(e.rooms for e in part.strategies.values()))
            text = "+".join(part.text for part in parts) or self.game.default_strategy
            return Player(text, parts, answers, tuple(each.strategy.function for each in answers.values()))

        others = tuple(map(player, self.others))
        return replace(self, player=player(self.player), against=player(self.against), others=others)

    def merit(self, result: float) -> float:
        """A Result, or a difference of two, with the sign that makes more of it better for the reader."""
        return result if self.game.higher_is_better(self.rules) != self.for_banker else -result


@dataclass(frozen=True)
class Exact:
    """A calculated Result, with any figures and breakdowns by the names of their measures."""

    mean: float
    sd: float | None = None
    figures: Mapping[str, float] = field(default_factory=dict)
    breakdowns: Mapping[str, Sequence[tuple[float, float]]] = field(default_factory=dict)  # (how often, mean)
    caveat: str = ""  # what is approximated, and the bound on the error
    chances: Mapping[float, float] = field(default_factory=dict)  # of each Result, where they were listed
    # Of so many equally likely `ways`, how many give each Result, and each line of a pay table by its name.
    combinations: Mapping[float | str, int] = field(default_factory=dict)
    ways: int = 0
    removals: Mapping[int, float] = field(default_factory=dict)  # what taking one card out adds to the Result
    se: float = 0.0  # above 0 only if a strategy's use of chance had to be sampled
    # Where the play only comes near an equilibrium: what the game's value is proved to lie between.
    bounds: tuple[float, float] | None = None
    figure_bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)


def breakdown_of(often: Floats, totals: Floats) -> list[tuple[float, float]]:
    """One of `Exact.breakdowns`, from how often each row comes and what it adds to the whole."""
    pairs = zip(often.tolist(), totals.tolist(), strict=True)
    return [(share, total / share if share else 0.0) for share, total in pairs]


@dataclass(frozen=True)
class Solution:
    """What a solver found: blocks to read, answer first, and labelled values for scripts."""

    blocks: Sequence[Block]
    values: Mapping[str, Exact]
    details: Mapping[str, Any] = field(default_factory=dict)  # more plain data for the JSON
    chart_csv: str | Callable[[], str] | None = None  # what `-o FILE.csv` writes, in place of the values
    by_strategy: bool = False  # each value's label is the strategy that scored it
    fields: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # more for a value's row, by label


@dataclass(frozen=True)
class Question:
    """What `solve` is asked, beside the rules."""

    hand: str | None = None
    player: Player | None = None  # a strategy to judge against best play
    seat: int | None = None
    options: Mapping[str, str] = field(default_factory=dict)  # those of `Advice.options` that were given
    progress: Callable[[float], None] = lambda share_done: None
    banker: Player | None = None  # who plays the bank, unless it is the default
    is_lifelike: bool = False  # the user named no bank, so the default one's figure is given second
    for_banker: bool = False
    so_far: str | None = None  # the moves that have been made
