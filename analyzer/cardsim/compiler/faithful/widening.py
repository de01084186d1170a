"""Give lists their kinds: `[0] * 2` may later hold 1.5, and `[[], []]` may later hold cards."""

from collections.abc import Iterator, Mapping
from typing import Any

from numba import types

from cardsim.compiler.faithful.flow import assign, expression, instructions, operands, stored
from cardsim.compiler.faithful.kinds import loses
from cardsim.compiler.internals import find_definitions_again, ir

_PASSING_ON = ("phi", "binop", "inplace_binop", "getitem", "static_getitem", "build_list")


def _setters(function: Any) -> dict[str, Any]:
    return {each.target.name: each for each in instructions(function) if isinstance(each, ir.Assign)}


def _beginnings(name: str, setters: Mapping[str, Any], kinds: Any, seen: set[str]) -> Iterator[str]:
    """The variables, each set by a pair of square brackets, that a list was made from."""
    if name in seen or name not in setters or not isinstance(kinds[name], types.List):
        return
    seen.add(name)
    setter = setters[name]
    if expression(setter, "build_list") and not isinstance(kinds[name].dtype, types.List):
        yield name
    elif isinstance(setter.value, ir.Var) or expression(setter, *_PASSING_ON):
        # What is taken from a list of lists was put there by its brackets, or by a comprehension's `append`.
        for source in (*operands(setter), *_appended_to(name, setters)):
            yield from _beginnings(source.name, setters, kinds, seen)


def _original(name: str, setters: Mapping[str, Any]) -> str:
    """The variable that one is a copy of."""
    for _ in setters:  # not forever, as copies may go round in a circle
        if name not in setters or not isinstance(setters[name].value, ir.Var):
            break
        name = setters[name].value.name
    return name


def _appended_to(name: str, setters: Mapping[str, Any]) -> Iterator[Any]:
    for call in filter(None, (expression(each, "call") for each in setters.values())):
        method = expression(setters.get(call.func.name), "getattr")
        if method and method.attr == "append" and _original(method.value.name, setters) == name:
            yield from call.args


def _too_narrow(function: Any, kinds: Any) -> dict[str, float]:
    """Each such beginning of a list that is too narrow, with a zero of the kind that it must hold."""
    setters = _setters(function)
    found: dict[str, float] = {}
    for container, value in filter(None, map(stored, instructions(function))):
        held, given = kinds[container.name], kinds[value.name]
        if isinstance(held, types.List) and isinstance(given, types.Number) and loses(given, held.dtype):
            zero = 0.0 if isinstance(given, types.Float) else 0
            found |= dict.fromkeys(_beginnings(container.name, setters, kinds, set()), zero)
    return found


def widen_lists(function: Any, kinds: Any) -> bool:
    """Widen the lists that are too narrow for what is stored in them. Say whether there were any."""
    return _begin_with(function, _too_narrow(function, kinds))


def fill_empty_lists(function: Any, kinds: Any) -> bool:
    """Take each `[]` of no known kind, which is filled only by another name, to hold whole numbers."""
    setters = _setters(function)
    unknown = [
        name
        for name, setter in setters.items()
        if (brackets := expression(setter, "build_list")) and not brackets.items
        if kinds[name] == types.unknown and not any(_appended_to(name, setters))
    ]
    return _begin_with(function, dict.fromkeys(unknown, 0))


def _begin_with(function: Any, zeros: Mapping[str, float]) -> bool:
    """Begin these lists with a zero at their end, and take it off at once."""
    for block in function.blocks.values():
        body = []
        for instruction in block.body:
            brackets = expression(instruction, "build_list")
            if not (brackets and instruction.target.name in zeros):
                body.append(instruction)
                continue
            name, place = f"{instruction.target.name}${len(brackets.items)}", instruction.loc
            zero = assign(block, f"{name}$zero", ir.Const(zeros[instruction.target.name], place))
            instruction.value = ir.Expr.build_list([*brackets.items, zero.target], place)
            pop = assign(block, f"{name}$pop", ir.Expr.getattr(instruction.target, "pop", place))
            popped = assign(block, f"{name}$popped", ir.Expr.call(pop.target, [], (), place))
            body += [zero, instruction, pop, popped]
        block.body = body
    find_definitions_again(function)
    return bool(zeros)
