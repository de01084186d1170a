"""What a game declares. The engine, the presenters and the command line know a game by this alone."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeVar

from cardsim.engine.planning.registry import find_game
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.values import dashed
from cardsim.model.rules import Rules

if TYPE_CHECKING:
    from cardsim.compiler.primitives.rng import Floats, Ints
    from cardsim.engine.planning.players import Player
    from cardsim.model.blocks import Block
    from cardsim.model.estimate import Estimate, Row
    from cardsim.model.strategy import Strategy
    from cardsim.model.table import Table
    from cardsim.model.tally import Measure, Tally

GameRules = TypeVar("GameRules", bound=Rules)


@dataclass(frozen=True)
class Decision:
    """A question that a game puts to a player.

    The view is a named tuple of `int`, `bool`, `float` and `Ints`. `legal` is compiled into every answer.
    """

    name: str
    view: type
    question: str
    legal: Callable[[Any, int], bool]
    choices: Callable[[Any], str]  # the legal answers, in words
    spell: Callable[[int], str] = str  # any answer, legal or not, in words
    describe: Callable[[Any], str] = repr  # the situation, in words
    yes_or_no: bool = False  # only then are True and False answers


@dataclass(frozen=True)
class Shortcut:
    """An option that stands for a strategy: one of its parameters, or else any answer to one decision."""

    option: str
    help: str
    strategy: str = ""
    decision: str = ""
    phrase: str = ""  # such as 'you stick on {}', for a heading


@dataclass(frozen=True)
class Scenario:
    """A game, its rules, and who plays how in which seat."""

    game: Game[Any]
    rules: Any
    player: Player
    against: Player
    seat: int | None = None  # counted from 0; None for every seat equally
    label: str = ""
    given: tuple[int, ...] = ()  # from `Game.openings`: the player's cards, and a first move to force
    varied: Mapping[str, str] = field(default_factory=dict)  # what sets it apart in its study
    rules_label: str = ""  # the part of its label that names its rules

    @property
    def scale(self) -> int:
        """How many of the kernel's whole numbers make one of the Result."""
        return self.game.result(self.rules).scale

    def merit(self, result: float) -> float:
        """A Result, or a difference of two, with the sign that makes more of it better for the player."""
        return result if self.game.higher_is_better(self.rules) else -result


@dataclass(frozen=True)
class Exact:
    """A calculated Result, with any figures and breakdowns by the names of their measures."""

    mean: float
    sd: float | None = None
    figures: Mapping[str, float] = field(default_factory=dict)
    breakdowns: Mapping[str, Sequence[tuple[float, float]]] = field(default_factory=dict)  # (how often, mean)
    caveat: str = ""  # what is approximated, and the bound on the error
    se: float = 0.0  # above 0 only if a strategy's use of chance had to be sampled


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
    chart_csv: str | None = None  # what `-o FILE.csv` writes, in place of the values


@dataclass(frozen=True)
class Question:
    """What `solve` is asked, beside the rules."""

    hand: str | None = None
    player: Player | None = None  # a strategy to judge against best play
    seat: int | None = None
    options: Mapping[str, str] = field(default_factory=dict)  # those of `Game.solve_options` that were given
    progress: Callable[[float], None] = lambda share_done: None


class Runner(Protocol):
    """Plays ranges of trials for scenarios that share their deals. Many threads may call it at once."""

    def play(self, seed: int, start: int, stop: int, keep: bool = False) -> list[Tally]:
        """A tally for each scenario, paired with the first. With `keep`, each holds its `results`."""

    def tell(self, seed: int, trial: int, scenario: int) -> list[str]:
        """One trial, card by card."""


class Game(ABC, Generic[GameRules]):
    """Subclass this, and import what is heavy inside the methods that need it: `--help` loads every game."""

    name: ClassVar[str]
    title: ClassVar[str]
    rules: type[GameRules]
    presets: ClassVar[Mapping[str, Mapping[str, Any]]]  # the first is the default
    decisions: ClassVar[tuple[Decision, ...]]  # `ask` names one by its place here
    default_strategy: ClassVar[str]
    shortcuts: ClassVar[tuple[Shortcut, ...]] = ()
    examples: ClassVar[tuple[str, ...]] = ()  # commands for the help
    unit: ClassVar[str] = "deal"  # what `-n` counts
    default_n: ClassVar[int] = 1_000_000
    headline: ClassVar[str] = ""  # a figure to lead with, if not the Result: what the player loses
    banked: ClassVar[bool] = False  # played against a bank, so the other seats copy the player by default
    simple_strategies: ClassVar[tuple[str, ...]] = ()  # what a bank's report sets against best play
    first_league: ClassVar[tuple[str, ...]] = ()  # release 0.1's league, where today's has other members
    solve_defaults: ClassVar[Mapping[str, Any]] = {}  # keys that `solve` changes unless the user has set them
    solve_options: ClassVar[Mapping[str, str]] = {}  # further options of `solve`, with their help

    def __reduce__(self) -> tuple[Any, ...]:
        return find_game, (self.name,)

    def preset(self, name: str | None = None) -> GameRules:
        """The rules of a preset, or of the default one."""
        chosen = dashed(name) if name else next(iter(self.presets))
        if chosen not in self.presets:
            raise unknown(f"{self.name} preset", chosen, self.presets)
        return self.rules.of(self.presets[chosen])

    @abstractmethod
    def describe(self, rules: GameRules) -> str:
        """The main rules in a line, such as '4 players · 3 lives'."""

    @abstractmethod
    def rules_in_words(self, rules: GameRules) -> list[str]:
        """How the game is played under these rules, a sentence or two an item."""

    @abstractmethod
    def result(self, rules: GameRules) -> Measure:
        """The game's Result, which its kernel scores."""

    @abstractmethod
    def measures(self, rules: GameRules) -> tuple[Measure, ...]:
        """What else its kernel records. `record` names one by its place here."""

    @abstractmethod
    def seats(self, rules: GameRules) -> int:
        """How many seats have a strategy."""

    @abstractmethod
    def kernel(self, scenario: Scenario) -> tuple[Callable[[Any, Table], None], Any]:
        """`play(setup, table)`, which plays one seating of one trial, and a new `setup` for it.

        The setup is a named tuple of numbers and `int64` arrays: the rules, look-up tables and working space.
        """

    def higher_is_better(self, rules: GameRules) -> bool:
        """Whether a player wants the Result high."""
        return True

    def par(self, rules: GameRules) -> float | None:
        """The average Result over the seats, if the rules fix it: 0 where one's gain is another's loss."""
        return None

    def explain(self, rules: GameRules, value: Estimate) -> str:
        """What this value of the headline figure means to a player."""
        return ""

    def remarks(self, scenario: Scenario, row: Row) -> list[Block]:
        """Findings that follow from a scenario's estimates, shown after them."""
        return []

    def side(self, rules: GameRules, hero: int) -> int:
        """The seats that the strategy under study plays when it sits at `hero`, a bit for each."""
        return 1 << hero

    def seatings(self, scenario: Scenario) -> Sequence[int]:
        """The seats from which each trial is played."""
        return range(self.seats(scenario.rules)) if scenario.seat is None else [scenario.seat]

    def asked(self, rules: GameRules) -> Sequence[Decision]:
        """The decisions that arise under these rules."""
        return self.decisions

    def trial_length(self, rules: GameRules) -> int:
        """How many of `unit` make one independent trial, at the least."""
        return 1

    def open_ended(self, scenario: Scenario) -> bool:
        """Whether a trial may run on past that length."""
        return False

    def cautions(self, scenario: Scenario, row: Row) -> list[str]:
        """What a reader must know so as not to be misled by these estimates."""
        return []

    def impossible(self, scenario: Scenario) -> Collection[tuple[str, str]]:
        """The measures, and the rows of them, that cannot come up. A figure's row is ''."""
        return ()

    def long_odds(self, rules: GameRules) -> Mapping[str, float]:
        """The rows of the breakdown by outcome that pay long odds, each with the most that it can pay."""
        return {}

    def twins(self, rules: GameRules) -> Collection[str]:
        """Strategies that play just as another does under these rules, and so stay out of a league."""
        return ()

    def correction(self, scenario: Scenario) -> str:
        """What was wrong with the figures that release 0.1 gave for this scenario, if anything."""
        return ""

    def runner(self, scenarios: Sequence[Scenario]) -> Runner:
        """What plays these scenarios, whose trials are all of one length."""
        from cardsim.engine.playing.runner import KernelRunner

        return KernelRunner(scenarios)

    def variations(self, rules: GameRules) -> Mapping[str, Sequence[Any]]:
        """For each key, the values worth pricing in a bank's report. It skips any that are forbidden."""
        return {}

    def payouts(self, rules: GameRules) -> Mapping[str, str]:
        """What each row of the breakdown named 'outcome' pays. Those rows share out the whole Result."""
        return {}

    def history(self, scenario: Scenario, seed: int, start: int, stop: int, rounds: int) -> Ints:
        """[evening, round]: the results of these evenings, played from `scenario.seat`, in `1 / scale`s."""
        results = self.runner([scenario]).play(seed, start * rounds, stop * rounds, keep=True)[0].results
        assert results is not None
        return results.reshape(-1, rounds)

    def read_chart(self, path: Path) -> list[Strategy]:
        """The strategies that play a chart file."""
        raise CardsimError(f"Cannot play {path}: {self.title} has no chart files. Name a strategy instead.")

    def exact(self, scenario: Scenario) -> Exact:
        """The Result by calculation."""
        raise CardsimError(f"{self.title} cannot be calculated exactly. Leave out --exact to simulate it.")

    def solve(self, rules: GameRules, question: Question) -> Solution | None:
        """Best play, or None if it cannot be calculated. A question about a hand then goes to `openings`."""
        return None

    def openings(self, rules: GameRules, question: Question) -> Mapping[str, tuple[int, ...]]:
        """The first moves open to the hand in question, each with the `Scenario.given` that forces it."""
        raise CardsimError(f"{self.title} has no hand to ask about under these rules.")

    def adviser(self, rules: GameRules) -> str:
        """The strategy with which a hand is played out for advice, unless the user names one."""
        return self.default_strategy

    def remarks_on_hand(self, question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
        """What can be said of the hand in question, beside the simulated values of its openings."""
        return []
