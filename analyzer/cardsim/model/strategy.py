"""`@strategy`: a plain function that answers one decision, and whose keyword arguments are its parameters."""

import inspect
import math
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, overload

from cardsim.compiler.primitives.records import layout_of, size_of
from cardsim.errors import CardsimError, ForbiddenError, unknown
from cardsim.inputs.values import dashed, plain_value, spell
from cardsim.model.phrases import Says

Function = TypeVar("Function", bound=Callable[..., Any])

# The arguments that the simulator fills in. The last is for cardsim's own strategies, and has these words.
SUPPLIED = ("rng", "memory", "table", "seat_state")
(
    CHANCE,
    SEAT,
    ODOMETER,  # its address, when every deal is being gone through
    ROOM,  # the address of what `Strategy.rooms` made
    RECALL,  # a digest of the seat's turns so far, which a chart keeps
    MEMORY,  # from here on
) = range(6)
DEFAULT_MEMORY = 256  # integers
MOST_MEMORY = 10_000_000
DEFER = -(1 << 62)


@dataclass(frozen=True)
class Between:
    """The range of a parameter, as in `stick: Annotated[int, Between(12, 21)] = 16`. `tune` searches it."""

    low: float
    high: float


@dataclass(frozen=True)
class Parameter:
    """One keyword argument of a strategy."""

    name: str
    kind: type
    default: Any
    between: Between | None = None
    choices: Mapping[str, Any] | None = None
    says: Says | None = None

    @property
    def values(self) -> str:
        """What it takes, in words."""
        if self.choices:
            return ", ".join(self.choices)
        if self.kind is tuple:
            return f"{len(self.default)} numbers joined by /"
        span = f" from {self.between.low:g} to {self.between.high:g}" if self.between else ""
        return {int: "a whole number", float: "a number"}.get(self.kind, "text") + span

    def parse(self, text: str) -> Any:
        """The value that this text stands for."""
        if self.default is None and dashed(text) == "none":
            return None
        if self.choices:
            name = spell(plain_value(text)) if self.kind is bool else dashed(text)
            if name not in self.choices:
                raise unknown(f"value of {dashed(self.name)}", text, self.choices)
            return self.choices[name]
        if self.kind is tuple:
            parts = text.replace("/", " ").split()
            if len(parts) != len(self.default):
                raise CardsimError(self._refusal(text))
            return tuple(self._number(float, part) for part in parts)
        return self._number(self.kind, text) if self.kind in (int, float) else text

    def _number(self, kind: type, text: str) -> Any:
        try:
            number = float(text[:-1]) / 100 if text.endswith("%") and kind is float else kind(text)
        except ValueError:
            number = math.nan
        if not abs(number) < 2**53:
            raise CardsimError(self._refusal(text))
        if self.between and not self.between.low <= number <= self.between.high:
            raise ForbiddenError(self._refusal(text))
        return number

    def _refusal(self, text: str) -> str:
        return f"{dashed(self.name)} cannot be '{text[:40]}': it takes {self.values}."


def _parameter(name: str, annotation: Any, default: Any) -> Parameter:
    between = says = None
    while get_origin(annotation) in (Annotated, Union, UnionType):
        parts = [part for part in get_args(annotation) if part is not NoneType]
        between = next((part for part in parts if isinstance(part, Between)), between)
        says = next((part for part in parts if isinstance(part, Says)), says)
        annotation = parts[0]
    if get_origin(annotation) is Literal:
        return Parameter(
            name, type(default), default, None, {spell(c): c for c in get_args(annotation)}, says
        )
    known = isinstance(annotation, type) and annotation is not inspect.Parameter.empty
    kind: type = annotation if known else type(default)
    if issubclass(kind, Enum):
        return Parameter(name, kind, default, None, {dashed(k): v for k, v in kind.__members__.items()}, says)
    return Parameter(name, kind, default, between, {"no": False, "yes": True} if kind is bool else None, says)


@dataclass(frozen=True, eq=False)
class Strategy:
    """A function that answers one decision, with what its decorator said."""

    function: Callable[..., Any]
    name: str
    memory: int = DEFAULT_MEMORY
    prepare: Callable[..., Any] | None = None
    check: Callable[..., None] | None = None
    slow: bool = False
    is_sure: bool = False  # its answers are legal by the way that it finds them, and need no test
    defers: bool = False  # it may answer DEFER, and the game's default strategy is then asked
    is_solved: bool = False  # it takes a while to work out, so a league plays it only if it is named
    rooms: Callable[[Any], Any] | None = None  # by scenario: what gives each workspace a room to search in
    about: str = ""  # in place of its function's docstring
    stand_in: Callable[[Any], Any] = lambda rules: None  # by rules: an `Answer` that plays in its place

    @cached_property
    def _arguments(self) -> list[inspect.Parameter]:
        try:
            arguments = list(inspect.signature(self.function, eval_str=True).parameters.values())
        except (NameError, AttributeError, SyntaxError, TypeError, ValueError) as error:
            raise CardsimError(f"Cannot read the arguments of strategy '{self.name}': {error}.") from None
        if not arguments:
            raise CardsimError(f"Strategy '{self.name}' needs a first argument: what its player can see.")
        return arguments

    @property
    def label(self) -> str:
        """Its name, with whatever a `functools.partial` has fixed."""
        if not isinstance(self.function, partial):
            return self.name
        named = (f"{dashed(name)}={spell(value)}" for name, value in self.function.keywords.items())
        return f"{self.name}({textwrap.shorten(' '.join([*map(spell, self.function.args), *named]), 60)})"

    @property
    def view(self) -> Any:
        """The annotation of the first argument, which says what decision this answers."""
        return self._arguments[0].annotation

    @property
    def summary(self) -> str:
        """The first paragraph of the docstring."""
        return self.about or " ".join((inspect.getdoc(self.function) or "").partition("\n\n")[0].split())

    @property
    def described(self) -> str:
        """The whole docstring, whose later paragraphs say what its parameters mean."""
        return self.about or " ".join((inspect.getdoc(self.function) or "").split())

    @property
    def supplied(self) -> tuple[str, ...]:
        """Which of `rng`, `memory` and `table` it asks for."""
        return tuple(argument.name for argument in self._arguments[1:] if argument.name in SUPPLIED)

    @cached_property
    def layout(self) -> Any:
        """The named fields of its `memory`, if that is annotated with a class of its own. Otherwise None."""
        kind = next((each.annotation for each in self._arguments[1:] if each.name == "memory"), None)
        if not (isinstance(kind, type) and getattr(kind, "__annotations__", None)):
            return None
        try:
            return layout_of(kind)
        except (TypeError, NameError) as error:
            raise CardsimError(f"{kind.__name__} cannot be the memory of '{self.name}': {error}.") from None

    @property
    def words(self) -> int:
        """How many integers it remembers."""
        size = size_of(self.layout) if self.layout else self.memory if "memory" in self.supplied else 0
        if not (isinstance(size, int) and 0 <= size <= MOST_MEMORY):
            raise CardsimError(f"The memory of '{self.name}' may hold up to {MOST_MEMORY:,} integers.")
        return size

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Its parameters, by the names that the command line uses."""
        named = (
            each for each in self._arguments[1:] if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        )
        own = [argument for argument in named if argument.name not in SUPPLIED]
        for argument in own:
            if argument.default is argument.empty:
                raise CardsimError(f"Parameter '{argument.name}' of strategy '{self.name}' needs a default.")
        return {dashed(each.name): _parameter(each.name, each.annotation, each.default) for each in own}


@overload
def strategy(function: Function, /) -> Function: ...
@overload
def strategy(
    *,
    name: str | None = None,
    memory: int = DEFAULT_MEMORY,
    prepare: Callable[..., Any] | None = None,
    check: Callable[..., None] | None = None,
    slow: bool = False,
) -> Callable[[Function], Function]: ...
def strategy(function: Any = None, /, *, name: str | None = None, **options: Any) -> Any:
    """Mark a function as a strategy. It stays an ordinary function, which other strategies may call.

    name: what the command line calls it. Functions for different decisions may share one.
    memory: how many integers its `memory` argument holds, unless that is a class of named fields.
    prepare: `prepare(rules, <any parameters>)` makes the array of floats that its `table` argument receives.
        In Pontoon it may also take `rival`, the player on the other side of the bank.
    check: `check(rules, <any parameters>)` raises `ForbiddenError` for values that the rules do not allow.
    slow: it takes far longer than the others, so a league or a report plays it only if it is named.

    >>> @strategy(name="cautious")
    ... def stick_early(hand, stick: Annotated[int, Between(15, 21)] = 15) -> int:
    ...     return 0 if hand.total >= stick else 1
    >>> import cardsim
    >>> cardsim.simulate("pontoon", stick_early, n=10).table["strategy"][0]
    'cautious'
    """

    def mark(function: Any) -> Any:
        function.cardsim_strategy = Strategy(function, name or _name_of(function), **options)
        return function

    return mark(function) if function else mark


def strategy_of(function: Callable[..., Any]) -> Strategy:
    """What a function's decorator said. The decorator is optional on a function that is named directly."""
    marked = getattr(function, "cardsim_strategy", None)
    if marked is None and isinstance(function, partial):
        return replace(strategy_of(function.func), function=function)
    return marked or Strategy(function, _name_of(function))


def _name_of(function: Callable[..., Any]) -> str:
    named = function.func if isinstance(function, partial) else function
    return dashed(getattr(named, "__name__", type(named).__name__))
