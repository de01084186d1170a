"""A user's function as it was written, with what can be told of its names without running it."""

import ast
import inspect
import linecache
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType
from typing import Any

from cardsim.compiler.dependencies import scope_of
from cardsim.compiler.views import Shape
from cardsim.model import cards
from cardsim.model.cards import Card, Cards

CARD, CARDS, NUMBER = Shape(Card), Shape(Cards), Shape(int)
_GIVE_A_SET = (cards.of_suit, cards.of_rank, cards.above, cards.below, cards.only, cards.parse_cards, Cards)
_GIVE_A_NUMBER = (cards.rank_of, cards.suit_of)


def _set_once(statements: Iterable[ast.AST]) -> dict[str, ast.expr]:
    """What each name stands for, where these statements give it just one value."""
    nodes = [node for each in statements for node in ast.walk(each)]
    stores = Counter(n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    found: dict[str, ast.expr] = {}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                found[name] = value
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)) if len(names) == len(values):
                found |= dict(zip(map(ast.unparse, names), values, strict=True))
    return {name: value for name, value in found.items() if stores[name] == 1}


class Source:
    """`view` is the shape of any argument that is annotated with it, or else of the first if `is_first`."""

    def __init__(self, function: FunctionType, view: Shape | None, is_first: bool) -> None:
        self.function, code = function, function.__code__
        self.tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
        self._arguments: dict[str, Shape] = {}
        if view:
            names, spellings = code.co_varnames[: code.co_argcount], (view.kind, view.kind.__name__)
            annotated = [name for name in names if function.__annotations__.get(name) in spellings]
            self._arguments = dict.fromkeys(annotated or names[: int(is_first)], view)
        module = ast.parse("".join(linecache.getlines(code.co_filename)))
        outside = _set_once(each for each in module.body if isinstance(each, ast.Assign | ast.AnnAssign))
        self._own = {*code.co_varnames, *code.co_cellvars}
        self._defined = {name: value for name, value in outside.items() if name not in self._own}
        self._defined |= {k: v for k, v in _set_once([self.tree]).items() if k not in self._arguments}

    def value(self, node: ast.AST) -> Any:
        """What an outside name stands for."""
        if isinstance(node, ast.Attribute) and isinstance(owner := self.value(node.value), ModuleType):
            return getattr(owner, node.attr, None)
        is_outside = isinstance(node, ast.Name) and node.id not in self._own
        return scope_of(self.function).get(ast.unparse(node)) if is_outside else None

    def members(self, node: ast.AST, seen: frozenset[str] = frozenset()) -> Iterator[ast.AST]:
        """An expression, and all that it lists or is a name for."""
        yield node
        if isinstance(node, ast.Name) and node.id in self._defined and node.id not in seen:
            yield from self.members(self._defined[node.id], seen | {node.id})
        for item in node.keys if isinstance(node, ast.Dict) else getattr(node, "elts", ()):
            yield from self.members(item, seen) if item else ()

    def shape(self, node: ast.AST, seen: frozenset[str] = frozenset()) -> Shape | None:
        """The shape of an expression, if it is a part of the view, a set of cards, a rank or a suit."""
        match node:
            case ast.Name(name) if name in self._defined and name not in seen:
                return self.shape(self._defined[name], seen | {name})
            case ast.Name(name):
                return self._arguments.get(name)
            case ast.Attribute(owner, name):
                held = self.shape(owner, seen) or NUMBER
                if held == CARD:
                    return NUMBER if name in ("rank", "suit") else None
                fields = dict(zip(getattr(held.kind, "_fields", ()), held.items, strict=False))
                return fields.get(name)
            case ast.Call(function) if self.is_one_of(function, _GIVE_A_SET):
                return CARDS
            case ast.Call(function) if self.is_one_of(function, _GIVE_A_NUMBER):
                return NUMBER
            case ast.BinOp(left, ast.BitAnd() | ast.BitOr() | ast.BitXor() | ast.Sub(), right):
                return CARDS if CARDS in (self.shape(left, seen), self.shape(right, seen)) else None
        return None

    def is_one_of(self, node: ast.AST, values: Iterable[object]) -> bool:
        """Whether an outside name stands for one of these."""
        return any(self.value(node) is each for each in values)
