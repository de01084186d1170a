"""The optional parts that a game may attach. Each field is a function, and each has a plain default."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, NamedTuple, Protocol

from cardsim.compiler.primitives.rng import Ints
from cardsim.model.advice import FirstMoves, Heard, Point, Position, Ranking, Reason, Thumb
from cardsim.model.blocks import Block
from cardsim.model.decision import Decision
from cardsim.model.estimate import Estimate, Row
from cardsim.model.phrases import Phrase
from cardsim.model.player import Player
from cardsim.model.scenario import Exact, Question, Scenario, Solution
from cardsim.model.tally import Tally

Program = tuple[Callable[[Any, Any], None], Any]  # a `play`, and a new first argument for it
Trials = Ints | range  # their numbers, in order


def lazy(package: str | None, target: str) -> Callable[..., Any]:
    """Stands for a package's `module:function`. Importing it only when called saves time."""
    return lambda *args, **options: resolve_name(f"{package}.{target}")(*args, **options)


class Shortcut(NamedTuple):
    """An option that stands for a strategy: one of its parameters, or else any answer to one decision."""

    option: str
    help: str
    strategy: str = ""
    decision: str = ""


class Words(NamedTuple):
    """How a game is put into words. Without these, its keys and its docstring are shown."""

    heading: Callable[[Any], str] | None = None  # the main rules in a line, such as '4 players · 3 lives'
    rules: Callable[[Any], list[str]] | None = None  # how it is played, a sentence or two an item
    meaning: Callable[[Any, Estimate], str] = lambda rules, value: ""  # of the headline figure, to a player
    remarks: Callable[[Scenario, Row], list[Block]] = lambda scenario, row: []  # shown after the estimates
    cautions: Callable[[Scenario, Row], list[str]] = lambda scenario, row: []  # why those might mislead
    assumptions: Callable[[Scenario], list[str]] = lambda scenario: []  # what every figure takes for granted
    bank: str = "house"  # what players call whoever plays for the house
    player: str = "player"  # and whoever plays against it
    stake: str = "stake"
    staked: str = "first staked"  # as in 'for every 100 first staked'
    keys: Mapping[str, Phrase] = {}  # each rule as a player would say it, for rows and titles


class Solver(NamedTuple):
    """Calculation that is special to a game. Without it, or if `solve` gives None, the engine's is used."""

    exact: Callable[[Scenario], Exact] | None = None
    solve: Callable[[Any, Question], Solution | None] = lambda rules, question: None
    defaults: Mapping[str, Any] = {}  # keys that `solve` sets, unless the user has
    best: Callable[[Any], str] = lambda rules: ""  # by rules: its strategy, if it has one, for `equilibrium`
    simple: str = ""  # a strategy of a few rules of thumb, which is set against a learnt equilibrium
    # (rules, a learnt equilibrium's plan) tells it as a player would, where its own chart is too long.
    crib: Callable[[Any, Any], list[Block]] | None = None


class Advice(NamedTuple):
    """How `solve` and the coach rank moves. A game that gives none of this still has a coach."""

    first_moves: Callable[[Any, Question], FirstMoves] | None = None  # by rules, for a hand
    remarks: Callable[[Question, Sequence[tuple[Scenario, Row]]], list[Block]] = lambda question, found: []
    strategy: Callable[[Any], str] = lambda rules: ""  # what plays the hand out, if not the default
    options: Mapping[str, str] = {}  # further options of `solve`, with their help
    # For the middle of a game: what reads a question, and the options that only it takes, with their help.
    position: Callable[[Scenario, Question], Position] | None = None
    facts: Mapping[str, str] = {}
    needs_position: Callable[[Any], bool] = lambda rules: False  # even for a first move
    heard: Mapping[str, Heard] = {}  # by decision
    kind_of: Callable[[Any, int], int] = lambda view, move: move  # telling moves of one kind say the same
    reasons: Mapping[str, Reason] = {}  # by measure
    # (rules, view, the better move, the other) gives what the cards say. The first that holds is said.
    points: Callable[[Any, Any, int, int], Iterable[Point]] = lambda rules, view, best, other: ()
    fact: tuple[str, str] = ("", "")  # a measure that no move changes, and a sentence about it
    thumbs: Callable[[Any], Sequence[Thumb]] | None = None  # by rules, for a crib sheet
    # (scenario, your views and moves so far) calculates the last view's moves, in place of any sampling.
    judge: Callable[[Scenario, Sequence[tuple[Any, int | None]]], Ranking | None] | None = None
    can_judge: Callable[[Scenario], bool] = lambda scenario: True  # where it cannot, deals are sampled
    rivals: Sequence[str] = ()  # others whom a player may well meet. Advice says if they reverse it
    naive: Sequence[str] = ()  # strategies that go wrong as people do. `--drill` deals their mistakes
    # (rules, view) gives a question for a drill, about what a player should have counted, and its answer.
    quiz: Callable[[Any, Any], tuple[str, int] | None] = lambda rules, view: None

    @property
    def all_facts(self) -> Mapping[str, str]:
        """Those of `facts`, or of the reader that a game has if it gives none, and calculates nothing."""
        shown = {
            "shown": "With --hand: any other cards that you have seen, in the order that they were dealt."
        }
        return self.facts if self.position or self.judge else shown


class Bank(NamedTuple):
    """What the house-edge report, and the statistics, are told of a banked game's payouts."""

    payouts: Callable[[Any], Mapping[str, str]] = lambda rules: {}  # of each row of the breakdown by outcome
    long_odds: Callable[[Any], Mapping[str, float]] = lambda rules: {}  # the most that its rare rows can pay
    impossible: Callable[[Scenario], Collection[tuple[str, str]]] = lambda scenario: ()  # (measure, row)
    variations: Callable[[Any], Mapping[str, Sequence[Any]]] | None = None  # the values worth pricing, by key
    simple_strategies: Sequence[str] = ()  # what the report sets against the default
    side_bets: Callable[[Any], Iterable[Block]] | None = None  # by rules: a casino's further section


class House(NamedTuple):
    """For a banked game in which the bank has choices too. `--bank` names what makes them."""

    decision: Decision
    default: str
    # (rules, player, others) gives both players again, with each answer that replies told its rival.
    facing: Callable[[Any, Player, Player], tuple[Player, Player]]
    lifelike: Callable[[Any], str]  # by rules: the bank that players really meet, if the default is not it
    passes: Callable[[Any], bool]  # by rules: whether the players take turns at the bank
    named: Callable[[Scenario], str]  # its bank, as a sentence names him. Nothing if there is only one
    quick: str  # a bank that chooses and needs no working out, to stand in for one that does
    rule_keys: frozenset[str]  # the keys that only the default bank goes by
    solved: Collection[str] = ()  # the strategies that take a while to work out for each set of rules
    # What the Result is proved to lie between, if both sides play their best and that is only come near.
    bounds: Callable[[Scenario], tuple[float, float] | None] = lambda scenario: None
    solved_for: Callable[[Any], Hashable] = lambda rules: rules  # rules that give the same share that work
    simple: Sequence[str] = ()  # the banks that a banker's report compares


class CountFindings(Protocol):
    """What a game that can be counted tells `cardsim count`."""

    def title(self) -> str: ...
    def blocks(self, terminal: bool) -> Sequence[Block]: ...
    def pictures(self, kind: str | None) -> Sequence[Block]: ...
    def records(self) -> list[dict[str, Any]]: ...
    def fields(self) -> dict[str, Any]: ...
    def indices_csv(self) -> str: ...
    def priced(self, **options: Any) -> "CountFindings": ...


class Form(NamedTuple):
    """A quicker `play` for one scenario, with the same tallies, such as one that has strategies in tables.

    An answer is known by its side (1 for the strategy under study, else 0) and its decision's number.
    """

    play: Callable[[Any, Any], None]
    setup: Callable[[int, Trials], Any]  # a first argument for it, given the seed and the trials to come
    heroes: Sequence[int] = ()  # the seats to play it from, if not the usual ones
    unasked: Collection[tuple[int, int]] = ()  # the answers that it never asks for


class Sittings(NamedTuple):
    """For a game whose rounds may depend on one another, so that one trial holds several."""

    length: Callable[[Any], int] = lambda rules: 1  # the rounds in a trial, at the least
    open_ended: Callable[[Scenario], bool] = lambda scenario: False  # whether one may run on past that
    program: Callable[[Scenario], Program] | None = None  # what plays a trial, in place of the game's `play`
    forms: Callable[[Sequence[Scenario]], Iterable[Form | None]] = lambda scenarios: [None] * len(scenarios)
    # (scenario, seed, start, stop, rounds) gives [evening, round], or None if rounds are independent.
    evenings: Callable[[Scenario, int, int, int, int], Ints | None] = lambda *question: None


class League(NamedTuple):
    """Who stays out of a league."""

    twins: Callable[[Any], Collection[str]] = lambda rules: ()  # they play just as another does


class Group(NamedTuple):
    """Scenarios that a fast path plays together, by their places in the study.

    `play(seed, start, stop, keep)` gives the very tallies that the game's own `play` would.
    """

    places: Sequence[int]
    play: Callable[[int, int, int, bool], list[Tally]]
    is_paired: bool = False  # it begins with the study's first scenario, and has paired the others with it


FastPath = Callable[[Sequence[Scenario]], Sequence[Group]]  # it declines whatever is in none of its groups
