"""Warn of the slips with cards that run without error, and play nonsense. They are found in the source."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from tokenize import TokenError
from types import FunctionType, ModuleType
from typing import Any

from cardsim.compiler.dependencies import helper, reached, scope_of, unwrapped
from cardsim.compiler.views import Shape, shape_of
from cardsim.errors import notes
from cardsim.inputs.user_files import OUR_PACKAGES
from cardsim.model import cards
from cardsim.model.cards import Card, Cards
from cardsim.model.decision import Decision
from cardsim.model.strategy import Strategy

_TAKE_A_CARD = (cards.rank_of, cards.suit_of, cards.card_name, cards.only)
_TAKE_ONE = "Take one first, as with max(cards) or 'for card in cards'"
_GIVE_A_SET = (cards.of_suit, cards.of_rank, cards.above, cards.below, cards.only, cards.parse_cards, Cards)


class _Source:
    """One function of a strategy, with what its names are known to hold."""

    def __init__(self, function: FunctionType, view: type, is_first: bool) -> None:
        self.function, self.home = function, sys.modules.get(view.__module__)
        self.tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
        arguments = function.__code__.co_varnames[: function.__code__.co_argcount]
        annotated = [
            name for name in arguments if function.__annotations__.get(name) in (view, view.__name__)
        ]
        self.shapes = dict.fromkeys(annotated or arguments[: int(is_first)], shape_of(view))
        stored = [
            n.id for n in ast.walk(self.tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        ]
        for node in ast.walk(self.tree):
            match node:
                case ast.Assign([ast.Name(name)], value) if stored.count(name) == 1 and (
                    shape := self.shape(value)
                ):
                    self.shapes[name] = shape

    def value(self, node: ast.AST) -> Any:
        """What an outside name stands for."""
        if isinstance(node, ast.Attribute) and isinstance(owner := self.value(node.value), ModuleType):
            return getattr(owner, node.attr, None)
        is_outside = isinstance(node, ast.Name) and node.id not in self.function.__code__.co_varnames
        return scope_of(self.function).get(node.id) if is_outside else None  # type: ignore[attr-defined]

    def shape(self, node: ast.AST) -> Shape | None:
        """The shape of an expression, if it is a part of the view or a set of cards."""
        match node:
            case ast.Name(name):
                return self.shapes.get(name)
            case ast.Attribute(owner, name) if shape := self.shape(owner):
                return dict(zip(getattr(shape.kind, "_fields", ()), shape.items, strict=False)).get(name)
            case ast.Call(function) if any(self.value(function) is each for each in _GIVE_A_SET):
                return Shape(Cards)
            case ast.BinOp(left, ast.BitAnd() | ast.BitOr() | ast.BitXor(), right):
                return Shape(Cards) if Shape(Cards) in (self.shape(left), self.shape(right)) else None
        return None

    def _compared(self, node: ast.AST, is_with_a_card: bool) -> Iterator[str]:
        name, own_blank = ast.unparse(node).rpartition(".")[2], getattr(self.home, "NO_CARD", None)
        if name == "ACE" and self.value(node) == cards.ACE and getattr(self.home, "LOW_ACE", None):
            yield "aces are low in this game, so no rank is ACE. Use card.is_ace, or LOW_ACE"
        if name == "NO_CARD" and is_with_a_card and own_blank is not None and self.value(node) != own_blank:
            yield f"this is another game's NO_CARD, and here it is {own_blank}. Use card.exists"

    def slips(self) -> Iterator[tuple[int, str]]:
        """Each slip, with its line."""
        for node in ast.walk(self.tree):
            match node:
                case ast.Call(function, [given]) if self.shape(given) == Shape(Cards):
                    if any(self.value(function) is each for each in _TAKE_A_CARD):
                        taker, cards = ast.unparse(function), ast.unparse(given)
                        yield (
                            node.lineno,
                            f"{taker} takes one card, and {cards} is a set of them. {_TAKE_ONE}",
                        )
                case ast.Compare(left, _, others):
                    has_card = Shape(Card) in map(self.shape, [left, *others])
                    for each in (part for side in (left, *others) for part in getattr(side, "elts", [side])):
                        yield from ((node.lineno, slip) for slip in self._compared(each, has_card))


def _is_ours(function: object) -> bool:
    return isinstance(function, FunctionType) and str(function.__module__).partition(".")[0] in OUR_PACKAGES


@lru_cache(maxsize=256)
def _warn(strategy: Strategy, view: type) -> None:
    first, leading = unwrapped(strategy.function)
    for function in filter(None, map(helper, reached(strategy.function))):
        code = function.__code__
        if _is_ours(function):
            continue
        try:
            slips = dict.fromkeys(_Source(function, view, function is first and not leading).slips())
        except (OSError, SyntaxError, TokenError):
            # Its source is not at hand, or has changed, or is a lambda within a longer line.
            continue
        for line, slip in slips:
            place = f"{code.co_filename}, line {code.co_firstlineno + line - 1}"
            notes.warning(f"Warning: strategy '{strategy.name}' ({place}): {slip}.")


def warn_of_traps(strategy: Strategy, decision: Decision) -> None:
    """Say, once, where a user's strategy makes one of these slips."""
    if not _is_ours(strategy.function):
        _warn(strategy, decision.view)
