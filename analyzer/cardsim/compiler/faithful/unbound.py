"""Make it a fault to read a name that has not been set, as it is in Python."""

import dis
import sys
from types import CodeType
from typing import Any

from cardsim.compiler.dependencies import codes_in
from cardsim.compiler.faithful.flow import assign, operands
from cardsim.compiler.internals import compute_cfg_from_blocks, find_definitions_again, ir
from cardsim.compiler.primitives.faults import require


def _doubtful_names(code: CodeType) -> set[str]:
    """The names to look at. From 3.12 Python says which, and sets a comprehension's own aside unread."""
    codes = list(codes_in(code))
    shared = {name for each in codes for name in each.co_cellvars}
    if sys.version_info < (3, 12):
        return shared | {name for each in codes for name in each.co_varnames}
    steps = (step for each in codes for step in dis.get_instructions(each))
    return shared | {step.argval for step in steps if step.opname == "LOAD_FAST_CHECK"}


def _set_in(block: Any) -> set[str]:
    return {each.target.name for each in block.find_insts(ir.Assign)}


def _surely_set(blocks: dict[int, Any]) -> dict[int, set[str]]:
    """The variables that are set on every way to each block."""
    graph, own = compute_cfg_from_blocks(blocks), {label: _set_in(block) for label, block in blocks.items()}
    every_name = set().union(*own.values())
    sure = {label: set() if label == min(blocks) else every_name for label in blocks}
    is_changed = True
    while is_changed:
        is_changed = False
        for label in blocks:
            for before, _ in graph.predecessors(label):
                on_both_ways = sure[label] & (sure[before] | own[before])
                is_changed |= on_both_ways != sure[label]
                sure[label] = on_both_ways
    return sure


def _doubtful_reads(function: Any) -> dict[int, list[str]]:
    """By the `id` of an instruction, the variables that it may read before they are set."""
    names, found = _doubtful_names(function.func_id.code), {}
    for label, sure in _surely_set(function.blocks).items():
        for instruction in function.blocks[label].body:
            unsure = [each for each in operands(instruction) if each.name not in sure]
            if unsure := [each.name for each in unsure if each.unversioned_name.partition(".")[0] in names]:
                found[id(instruction)] = unsure
            if isinstance(instruction, ir.Assign):
                sure = sure | {instruction.target.name}
    return found


def _flag(block: Any, name: str, is_set: bool, place: Any) -> Any:
    return assign(block, f"{name}$is_set", ir.Const(is_set, place))


def _test(block: Any, name: str, instruction: Any) -> list[Any]:
    place, unique = instruction.loc, f"${name}${id(instruction)}"
    function = assign(block, f"{unique}$require", ir.Global("require", require, place))
    flag = block.scope.get_or_define(f"{name}$is_set", place)
    return [function, assign(block, unique, ir.Expr.call(function.target, [flag], (), place))]


def guard_reads(function: Any) -> None:
    """Give each name that may be read too soon a flag, raised when it is set and tested when it is read."""
    reads = _doubtful_reads(function)
    flagged = sorted({name for names in reads.values() for name in names})
    for label, block in function.blocks.items():
        is_first = label == min(function.blocks)
        body = [_flag(block, name, False, block.loc) for name in flagged] if is_first else []
        for instruction in block.body:
            for name in reads.get(id(instruction), ()):
                body += _test(block, name, instruction)
            body.append(instruction)
            if isinstance(instruction, ir.Assign) and instruction.target.name in flagged:
                body.append(_flag(block, instruction.target.name, True, instruction.loc))
        block.body = body
    find_definitions_again(function)
