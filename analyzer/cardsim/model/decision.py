"""A decision: a question that a game puts to a player, and the answers that it allows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import IntEnum
from functools import cache, cached_property
from pkgutil import resolve_name
from typing import Any, NamedTuple

from cardsim.compiler.decorators import Namespace
from cardsim.compiler.dependencies import reached
from cardsim.compiler.primitives.faults import fault, is_a, is_checked, is_whole
from cardsim.compiler.primitives.pointers import address_of, call, is_truth, natural, whole
from cardsim.compiler.primitives.rng import Rng
from cardsim.compiler.primitives.values import item_at
from cardsim.compiler.views import copier, leaves, shape_of
from cardsim.errors import CardsimError
from cardsim.inputs.values import spell
from cardsim.model.cards import Card, Cards, card_name, card_names, card_spellings
from cardsim.model.groups import note_view
from cardsim.model.scene import Scene
from cardsim.model.table import (
    ASKS_LEFT,
    CODE,
    DATA,
    FORCED,
    FORCED_MOVE,
    MOST_ASKED,
    NOBODY,
    TRIAL,
    Table,
    check_seat,
    note_answer,
)

MOST_DECISIONS = 32
_MOST_LISTED = 60

Moves = Callable[[Any], Sequence[int]]


def _none(rules: Any) -> Mapping[str, Sequence[str]]:
    return {}


class Coarse(NamedTuple):
    """A coarser view of a decision and a short list of moves, from which `solve` can learn a chart.

    `of(view)` makes a `view`, and `move(view, choice)` is the legal move for a place in `choices`.

    >>> class Rough(NamedTuple):
    ...     is_strong: bool
    >>> all_or_nothing = Coarse(
    ...     Rough, lambda turn: Rough(turn.rank > 10), ["fold", "all in"], lambda turn, bet: bet * turn.chips
    ... )
    >>> all_or_nothing.choices[1]
    'all in'
    """

    view: type
    of: Callable[[Any], Any]
    choices: Sequence[str]
    move: Callable[[Any, int], int]
    headings: Callable[[Any], Mapping[str, Sequence[str]]] = _none  # by rules: each field's values, in words
    finer: "Coarse | None" = None  # for the equilibrium, if this one is kept rough so as to be read


def _as_it_is(view: Any, move: int) -> int:
    return move


def _always(rules: Any) -> bool:
    return True


def _never(view: Any) -> bool:
    return False


def _check_kind(move: Any) -> None:
    if not is_whole(move):
        fault("a move must be a whole number, True or False, or an IntEnum, and not {!r}", move)


def _is_listed(moves: Moves) -> Callable[[Any, int], bool]:
    def legal(view: Any, answer: int) -> bool:
        for move in moves(view):
            _check_kind(move)
            if move == answer:
                return True
        return False

    return legal


def _lists_truths(moves: Moves) -> Callable[[Any], bool]:
    def is_yes_or_no(view: Any) -> bool:
        for move in moves(view):
            _check_kind(move)
            return is_truth(move)
        return False

    return is_yes_or_no


def nth_move(moves: Sequence[int], index: int) -> int:
    """One of the moves, by its place."""
    if index >= len(moves):
        fault("the decision has no legal move")
    return whole(item_at(moves, index))


def _drawn_from(moves: Moves) -> Callable[[Any, Rng], int]:
    def draw(view: Any, rng: Rng) -> int:
        listed = moves(view)
        return nth_move(listed, rng.integers(len(listed)))

    return draw


def _kind_of_fields(moves: Moves | None, view: type) -> set[type]:
    """The class of the fields that `moves` reads, if they are of one, and it counts nothing out."""
    words = getattr(getattr(moves, "__code__", None), "co_names", ())
    shapes = (shape for _, name, shape in leaves(shape_of(view)) if name.split()[-1] in words)
    kinds = {(shape.items[0] if shape.items else shape).kind for shape in shapes}
    return kinds if len(kinds) == 1 and not {"range", "len"}.intersection(words) else set()


@cache
def _found_names(moves: Moves | None, view: type) -> dict[str, int]:
    """The members of the enumeration that `moves` lists, and yes and no if it has True and False."""
    used = list(reached(moves))
    kinds = {each if isinstance(each, type) else type(each) for each in used}
    if not any(issubclass(kind, IntEnum) for kind in kinds):
        kinds = _kind_of_fields(moves, view)
    names = {spell(move): int(move) for kind in kinds if issubclass(kind, IntEnum) for move in kind}
    written = (
        each for function in used for each in getattr(getattr(function, "__code__", 0), "co_consts", ())
    )
    has_truths = any(each is True for each in reached((*written, *(e for e in used if isinstance(e, bool)))))
    return names | {"no": 0, "yes": 1} | names if has_truths else names


def _asker(
    number: int, kind: type, fit: Callable[[Any, int], int], always_arises: bool
) -> Callable[[Table, int, Any], int]:
    copied = copier(kind)

    def ask(table: Table, seat: int, view: Any) -> int:
        state, answers = table.state, table.answers
        if is_checked():
            state[ASKS_LEFT] -= 1
            if state[ASKS_LEFT] < 0:
                fault("the game never ends: one deal has had {:,} decisions", state[MOST_ASKED])
        check_seat(table, seat)
        seat = natural(seat)
        if is_checked() and not (is_a(view, kind) and (always_arises or answers[seat, number, CODE])):
            fault("this decision takes a view of another class, or its when= says that it does not arise")
        if table.has_opening and state[FORCED] == forced_at(seat, number):
            state[FORCED] = NOBODY
            return fit(view, state[FORCED_MOVE])
        code, data = answers[seat, number, CODE], answers[seat, number, DATA]
        shown = copied(view)
        note_view(table.groups, number, table.you, seat, state[TRIAL], shown)
        move = call(code, shown, address_of(table.seat_states[seat]), data)
        if table.is_watched:
            note_answer(table, move)
        return move

    return ask


def forced_at(seat: int, number: int) -> int:
    """One number for a seat and a decision."""
    return seat * MOST_DECISIONS + number


def _installed(game: str, number: int) -> Any:
    return resolve_name("cardsim.model.game:_installed")(game).decisions[number]


@dataclass(eq=False)
class Decision(Namespace):
    """Made by `Game.decision`. `ask(table, seat, view)` gives a seat's answer, which is always legal.

    moves: lists the legal answers to a view. `random`, `solve`, `check` and error messages come from it.
    legal, draw: test an answer, and draw one, where the moves are too many to list, or too slow.
    spell, describe, choices: an answer, a view and the legal answers, in words.
    when: whether it arises under some rules.
    answer: `Card` if an answer is a card, or `Cards` if it is a set, which may then be given as a list.
    names: moves by the names that strategies and players may call them. An `IntEnum`'s are found for you.
    omit: the fields that a table of decisions leaves out.
    picture, say: for `play`, the lines and tables that show a view, and the name of a move at it.
    automatic: by the rules and the view, a move that `play` makes without asking.
    meant: turns a named move into the answer that it means at a view.
    fit: turns a first move that is forced for advice into one that the view allows.
    """

    number: int
    name: str
    view: type
    _: KW_ONLY
    moves: Moves | None = None
    legal: Callable[[Any, int], bool] = None  # type: ignore[assignment]
    draw: Callable[[Any, Rng], int] = None  # type: ignore[assignment]
    question: str = ""
    spell: Callable[[int], str] = str
    describe: Callable[[Any], str] = repr
    choices: Callable[[Any], str] = None  # type: ignore[assignment]
    when: Callable[[Any], object] = _always
    fit: Callable[[Any, int], int] = _as_it_is
    coarse: Coarse | None = None
    answer: type = int
    names: Mapping[str, int] = field(default_factory=dict)
    omit: Sequence[str] = ()
    picture: Callable[[Any], Scene] | None = None
    say: Callable[[Any, int], str] | None = None
    automatic: Callable[[Any, Any], int | None] = lambda rules, view: None
    meant: Callable[[Any, int], int] = _as_it_is
    ask: Callable[[Table, int, Any], int] = field(init=False)
    is_yes_or_no: Callable[[Any], bool] = field(init=False)  # only then are True and False answers
    installed_in: str = field(init=False, default="")  # the game's entry point, if it has one

    def __reduce_ex__(self, protocol: Any) -> Any:
        """An installed game is pickled by its name, and would not know a copy of its decision."""
        return (
            (_installed, (self.installed_in, self.number))
            if self.installed_in
            else super().__reduce_ex__(protocol)
        )

    def __post_init__(self) -> None:
        for view in self.view, self.coarse.view if self.coarse else self.view:
            try:
                shape_of(view)
            except (TypeError, NameError) as error:
                raise CardsimError(f"{getattr(view, '__name__', view)} cannot be a view: {error}.") from None
        if not (callable(self.moves) or (self.legal and self.draw)):  # type: ignore[truthy-function]
            raise CardsimError(f"Decision '{self.name}' needs moves=, a function that lists a view's moves.")
        self.draws_are_legal = self.legal is None and self.draw is None  # as both come from one list
        if self.moves:
            self.legal = self.legal or _is_listed(self.moves)  # type: ignore[truthy-function]
            self.draw = self.draw or _drawn_from(self.moves)  # type: ignore[truthy-function]
        self.is_yes_or_no = _lists_truths(self.moves) if self.moves else _never
        self.choices = self.choices or self._listed  # type: ignore[truthy-function]
        if self.spell is str and self.answer in (Card, Cards):
            self.spell = card_name if self.answer is Card else card_names
        self.ask = _asker(self.number, self.view, self.fit, self.when is _always)

    @cached_property
    def spellings(self) -> dict[str, int]:
        """Each move that has a name, by that name in capitals, in small letters and with a capital."""
        names = {
            **(card_spellings() if self.answer is Card else _found_names(self.moves, self.view)),
            **self.names,
        }
        return {
            case(name).replace("-", gap): int(move)
            for name, move in names.items()
            for case in (str.lower, str.upper, str.capitalize)
            for gap in "-_ "
        }

    def _listed(self, view: Any) -> str:
        moves = list(self.moves(view)) if self.moves else []
        names = [getattr(move, "name", None) or self.spell(move) for move in moves[:_MOST_LISTED]]
        return ", ".join([*names, "..."] if len(moves) > _MOST_LISTED else names) or "there are none"

    def spelt(self, view: Any, answer: int) -> str:
        """A legal answer in words: as the decision spells it, or else as its own list of moves has it."""
        listed = (move for move in (self.moves(view) if self.moves else ()) if move == answer)
        return self.spell(answer) if self.spell is not str else spell(next(listed, answer))

    def called(self, answer: int) -> str:
        """An answer as a player would say it: its cards, its first name, or else its number."""
        if self.answer in (Card, Cards):
            return str(self.answer(answer))
        found = _found_names(self.moves, self.view)
        names = {**self.names, **{name: move for name, move in found.items() if name not in self.names}}
        return next((name for name, move in names.items() if move == answer), str(answer))

    def said(self, view: Any, answer: int) -> str:
        """An answer to this view, as a player would say it."""
        if self.say:
            return self.say(view, answer)
        is_unnamed = self.answer is int and self.called(answer) == str(answer)
        return self.spelt(view, answer) if is_unnamed else self.called(answer)

    def takes(self, view: Any) -> bool:
        """Whether a strategy's annotation means this decision's view. Its file may have its own copy."""
        fields = getattr(view, "__name__", None), getattr(view, "_fields", None)
        return view is self.view or fields == (self.view.__name__, self.view._fields)  # type: ignore[attr-defined]
