"""Rewrite everyday Python that numba lacks as list comprehensions that mean the same.

That covers a generator inside `sum`, `max`, `any`, `next` and the like, a `default`, and a `key`, for which
numba's own sort does not keep equal items in order.
"""

import ast
import dis
import linecache
from types import CodeType
from typing import Any, TypeVar

from cardsim.compiler.dependencies import codes_in

Node = TypeVar("Node", bound=ast.AST)
_EAGER = {
    "sum",
    "max",
    "min",
    "sorted",
    "list",
    "set",
    "deque",
    "extend",
}  # these read a generator to its end
_LAZY = {"any", "all", "next"}
_PURE = {"abs", "len", "rank_of", "suit_of", "holds", "count", "range", "set", "sorted"}
_RISING = "_in_order([(KEY(_item), _place, _item) for _place, _item in enumerate(ITEMS)])"
_FALLING = "_in_order([(KEY(_item), -_place, _item) for _place, _item in enumerate(ITEMS)])"
_KEYED = {
    "max": f"{_FALLING}[-1][2]",
    "min": f"{_RISING}[0][2]",
    "sorted": f"[_keyed[2] for _keyed in {_RISING}]",
    "reversed": f"[_keyed[2] for _keyed in {_FALLING}[::-1]]",
}
_BEST_OR_NONE = {
    "max": f"[_keyed[2] for _keyed in {_FALLING}[-1:]]",
    "min": f"[_keyed[2] for _keyed in {_RISING}[:1]]",
}
_BUILT_IN = {*_EAGER, *_LAZY, "enumerate", "len"} - {
    "deque",
    "extend",
}  # a file may not have its own of these


def _in_order(keyed: Any) -> Any:
    """Sort (key, place, item) triples. No two places are equal, so the items are never compared."""
    return sorted(keyed)


def _first_or(items: Any, default: Any) -> Any:
    return items[0] if len(items) else default


def _itself(item: Any) -> Any:
    return item


def _stop(has_stopped: list[bool]) -> bool:
    has_stopped[0] = True
    return True


HELPERS = {
    each.__name__: each for each in (_in_order, _first_or, _itself, _stop)
}  # what rewritten code may call


def _filled(template: str, **parts: ast.expr) -> ast.expr:
    """An expression with these parts in place of their names, which are in capitals there."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return parts[node.id.lower()] if node.id.isupper() else node

    filled: ast.expr = Filler().visit(ast.parse(template, mode="eval").body)
    return filled


def _only_the_first(item: ast.expr, loops: list[ast.comprehension], *tests: ast.expr) -> ast.ListComp:
    """A list of the first item that passes these further tests, or of none. No later one is worked out."""
    flag = ast.comprehension(ast.Name("_stopped", ast.Store()), _filled("[[False]]"), [], 0)
    loops = [
        ast.comprehension(each.target, each.iter, [_filled("not _stopped[0]"), *each.ifs], 0)
        for each in loops
    ]
    loops[-1].ifs += [*tests, _filled("_stop(_stopped)")]
    return ast.ListComp(item, [flag, *loops])


def _any_or_all(name: str, items: ast.GeneratorExp | ast.ListComp) -> ast.expr:
    """By counting the items that settle the matter."""
    settles = _filled("1 if ITEM else 0" if name == "any" else "0 if ITEM else 1", item=items.elt)
    if isinstance(items, ast.ListComp) or _is_harmless(items):
        found = ast.ListComp(settles, items.generators)
    else:
        found = _only_the_first(ast.Constant(1), items.generators, settles)
    return _filled("sum(FOUND) > 0" if name == "any" else "sum(FOUND) == 0", found=found)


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
                each.iter = _placed(_filled("sorted(ITEMS)", items=each.iter), each.iter)


class _Rewriter(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name() as items, "sort"), [], [_, *_] as keywords):
                ordered = self.visit(ast.Call(ast.Name("sorted", ast.Load()), [items], keywords))
                target = ast.Subscript(items, ast.Slice(), ast.Store())
                return _placed(ast.Assign([target], ordered), node)
        return self.generic_visit(node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        self.generic_visit(node)
        return _placed(_filled("set(ITEMS)", items=ast.ListComp(node.elt, node.generators)), node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("next"), [ast.GeneratorExp(item, loops), *default], []):
                first = _only_the_first(item, loops)
                if default:
                    return _placed(_filled("_first_or(FIRST, OTHER)", first=first, other=default[0]), node)
                return _placed(_filled("FIRST[0]", first=first), node)
            case ast.Call(
                ast.Name("any" | "all" as name), [ast.GeneratorExp() | ast.ListComp() as items], []
            ):
                _sort_sets(name, items)
                return _placed(_any_or_all(name, items), node)
            case ast.Call(ast.Name(name) | ast.Attribute(_, "extend" as name), [_, *_]) if name in _EAGER:
                new = self._eager(name, node)
                return node if new is node else _placed(new, node)
        return node

    def _eager(self, name: str, node: ast.Call) -> ast.expr:
        items, keywords = node.args[0], {each.arg: each.value for each in node.keywords}
        if "key" not in keywords:
            _sort_sets(name, items)
        if isinstance(items, ast.GeneratorExp):
            node.args[0] = items = ast.copy_location(ast.ListComp(items.elt, items.generators), items)
        if len(node.args) > 1:
            return node
        if name in _BEST_OR_NONE and "default" in keywords and set(keywords) <= {"key", "default"}:
            best = _filled(_BEST_OR_NONE[name], key=keywords.get("key", _filled("_itself")), items=items)
            return _filled("_first_or(BEST, OTHER)", best=best, other=keywords["default"])
        if name == "sorted" and "key" in keywords and ast.unparse(keywords.get("reverse", node)) == "True":
            name, keywords = "reversed", {"key": keywords["key"]}
        if name in _KEYED and list(keywords) == ["key"]:
            return _filled(_KEYED[name], key=keywords["key"], items=items)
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
    if isinstance(node, ast.keyword):  # as in `simulate(game, set=...)`, which binds nothing
        return None
    return getattr(node, "asname", None) or getattr(node, "name", None) or getattr(node, "arg", None)


def rewritten(code: CodeType) -> CodeType:
    """The code with those idioms replaced. It stays as it is unless its source is at hand, and unchanged."""
    words = {word for each in codes_in(code) for word in each.co_names}
    words |= {step.opname for each in codes_in(code) for step in dis.get_instructions(each)}
    if not words & {*_EAGER, *_LAZY, "sort", "SET_ADD"}:
        return code
    linecache.checkcache(code.co_filename)
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
        before, text = compile(tree, code.co_filename, "exec", dont_inherit=True), ast.dump(tree)
    except (SyntaxError, ValueError):
        return code
    if _BUILT_IN.intersection(map(_bound, ast.walk(tree))) or ast.dump(_Rewriter().visit(tree)) == text:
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
