"""Reading numba's form of a function: its instructions, and which names each of them sets and uses."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from cardsim.compiler.internals import ir


def instructions(function: Any) -> Iterator[Any]:
    """Every instruction of a function."""
    for block in function.blocks.values():
        yield from block.body


def expression(instruction: Any, *kinds: str) -> Any:
    """What an instruction works out, if that is an expression of one of these kinds. Otherwise None."""
    value = instruction.value if isinstance(instruction, ir.Assign) else None
    return value if isinstance(value, ir.Expr) and value.op in kinds else None


def operands(instruction: Any) -> list[Any]:
    """The variables that an instruction reads."""
    if not isinstance(instruction, ir.Assign):
        return list(instruction.list_vars())
    value = instruction.value
    if isinstance(value, ir.Var):
        return [value]
    return list(value.list_vars()) if isinstance(value, ir.Inst) else []


def readers(function: Any) -> dict[str, list[Any]]:
    """The instructions that read each variable."""
    found = defaultdict(list)
    for instruction in instructions(function):
        for variable in operands(instruction):
            found[variable.name].append(instruction)
    return found


def stored(instruction: Any) -> tuple[Any, Any] | None:
    """The container and the value of `container[index] = value`. None for any other instruction."""
    is_store = isinstance(instruction, ir.SetItem | ir.StaticSetItem)
    return (instruction.target, instruction.value) if is_store else None


def assign(block: Any, name: str, value: Any) -> Any:
    """A new instruction that sets a variable of this name."""
    return ir.Assign(value, block.scope.get_or_define(name, value.loc), value.loc)
