"""Rewrite everyday Python that numba lacks as list comprehensions that mean the same.

That covers a generator inside `sum`, `max` and the like, `any` and `all`, and a `key`, for which numba's own
sort does not keep equal items in order.
"""

import ast
import linecache
from types import CodeType
from typing import Any, TypeVar

from cardsim.compiler.dependencies import codes_in

Node = TypeVar("Node", bound=ast.AST)
_EAGER = {"sum", "max", "min", "sorted", "list", "set"}  # these read a generator to its end
_LAZY = {"any": "sum(0) > 0", "all": "sum(0) == 0"}  # the 0 stands for a count of the items that settle it
_PURE = {"abs", "len", "rank_of", "suit_of", "holds", "count", "range", "set", "sorted"}
_KEYED = {
    "max": "_in_order([(0, -_place, _item) for _place, _item in enumerate(0)])[-1][2]",
    "min": "_in_order([(0, _place, _item) for _place, _item in enumerate(0)])[0][2]",
    "sorted": "[_keyed[2] for _keyed in _in_order([(0, _place, _item) for _place, _item in enumerate(0)])]",
    "reversed": "[_k[2] for _k in _in_order([(0, -_place, _item) for _place, _item in enumerate(0)])[::-1]]",
}
_USED = {*_EAGER, *_LAZY, "enumerate"}


def _in_order(keyed: Any) -> Any:
    """Sort (key, place, item) triples. No two places are equal, so the items are never compared."""
    return sorted(keyed)


HELPERS = {"_in_order": _in_order}  # what rewritten code may call


def _filled(template: str, *parts: ast.expr) -> ast.expr:
    """An expression with these parts in place of its first zeros."""
    waiting = list(parts)

    class Filler(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            return waiting.pop(0) if waiting and node.value == 0 else node

    filled: ast.expr = Filler().visit(ast.parse(template, mode="eval").body)
    return filled


def _is_harmless(items: ast.expr) -> bool:
    """Whether working out every item does nothing that stopping early would not."""
    calls = (node.func for node in ast.walk(items) if isinstance(node, ast.Call))
    return all(getattr(each, "id", None) in _PURE or getattr(each, "attr", None) == "count" for each in calls)


def _sort_sets(name: str, items: ast.expr) -> None:
    """Compiled sets have an order of their own, and are refused. Where no order matters, any will do."""
    if not (isinstance(items, ast.GeneratorExp | ast.ListComp) and _is_harmless(items)):
        return
    is_count = name == "sum" and isinstance(items.elt, ast.Constant | ast.Compare)
    if is_count or name in ("any", "all", "max", "min", "sorted", "set"):
        for each in items.generators:
            if isinstance(each.iter, ast.Call) and ast.unparse(each.iter.func) == "set":
                each.iter = _placed(_filled("sorted(0)", each.iter), each.iter)


class _Rewriter(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name() as items, "sort"), [], [_, *_] as keywords):
                ordered = self.visit(ast.Call(ast.Name("sorted", ast.Load()), [items], keywords))
                target = ast.Subscript(items, ast.Slice(), ast.Store())
                return _placed(ast.Assign([target], ordered), node)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if not (isinstance(node.func, ast.Name) and len(node.args) == 1):
            return node
        name, (items,), keywords = node.func.id, node.args, {each.arg: each.value for each in node.keywords}
        if "key" not in keywords:
            _sort_sets(name, items)
        if name in _EAGER and isinstance(items, ast.GeneratorExp):
            node.args[0] = items = ast.copy_location(ast.ListComp(items.elt, items.generators), items)
        if name == "sorted" and "key" in keywords and ast.unparse(keywords.get("reverse", node)) == "True":
            name, keywords = "reversed", {"key": keywords["key"]}
        if name in _KEYED and list(keywords) == ["key"]:
            key = ast.Call(keywords["key"], [ast.Name("_item", ast.Load())], [])
            return _placed(_filled(_KEYED[name], key, items), node)
        if name in _LAZY and isinstance(items, ast.GeneratorExp | ast.ListComp) and _is_harmless(items):
            settles = _filled("1 if 0 else 0" if name == "any" else "1 - (1 if 0 else 0)", items.elt)
            return _placed(_filled(_LAZY[name], ast.ListComp(settles, items.generators)), node)
        return node


def _placed(new: Node, old: ast.AST) -> Node:
    """Give new code the line of the old, for any message about it."""
    for node in ast.walk(new):
        ast.copy_location(node, old)
    return new


def _bound(node: ast.AST) -> object:
    """The name that a node gives a meaning to, if any."""
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else None
    return getattr(node, "asname", None) or getattr(node, "name", None) or getattr(node, "arg", None)


def rewritten(code: CodeType) -> CodeType:
    """The code with those idioms replaced. It stays as it is unless its source is at hand, and unchanged."""
    if not {*_USED, "sort"}.intersection(name for each in codes_in(code) for name in each.co_names):
        return code
    linecache.checkcache(code.co_filename)
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
        before, text = compile(tree, code.co_filename, "exec", dont_inherit=True), ast.dump(tree)
    except (SyntaxError, ValueError):
        return code
    if _USED.intersection(map(_bound, ast.walk(tree))) or ast.dump(_Rewriter().visit(tree)) == text:
        return code

    def namesakes(module: CodeType) -> list[CodeType]:
        place = code.co_name, code.co_firstlineno, code.co_freevars
        return [
            each
            for each in codes_in(module)
            if (each.co_name, each.co_firstlineno, each.co_freevars) == place
        ]

    old, new = namesakes(before), namesakes(compile(tree, code.co_filename, "exec", dont_inherit=True))
    is_same = [(each.co_code, each.co_names, each.co_consts) for each in old] == [
        (code.co_code, code.co_names, code.co_consts)
    ]
    return new[0] if is_same and len(new) == 1 else code
