"""When the memory that compiled code has taken from its block is given back.

A function can hand memory on in only two ways: by returning it, or by putting it in a list, a set or a dict
that it was given. One that does neither gives back all that it took, however it ends.
"""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types

from cardsim.compiler.allocation import MARK, RELEASE

ADDRESS = ir.IntType(8).as_pointer()
_SCALARS = (types.Number, types.Boolean, types.EnumMember, types.NoneType, types.Omitted)
_UNCHANGING = (*_SCALARS, types.Array, types.UnicodeType, types.StringLiteral)  # these cannot grow
_MADE = (types.List, types.Set, types.DictType)


def _is_only(kind: Any, allowed: tuple[type, ...]) -> bool:
    if isinstance(kind, types.BaseTuple):
        return all(_is_only(item, allowed) for item in kind)
    return isinstance(kind.type if isinstance(kind, types.Optional) else kind, allowed)


def hands_nothing_on(given: Iterable[Any], returned: Any) -> bool:
    """Whether a function with arguments and a result of these types is done with its memory when it ends."""
    return _is_only(returned, _SCALARS) and all(_is_only(kind, _UNCHANGING) for kind in given)


def takes_memory(variables: Iterable[Any], signatures: Iterable[Any]) -> bool:
    """Whether a function plainly takes any. What this misses is given back by one of its callers."""
    calls = (
        each for each in signatures if each and not any(isinstance(arg, types.Array) for arg in each.args)
    )
    return any(isinstance(kind, _MADE) for kind in variables) or any(
        isinstance(each.return_type, types.Array) for each in calls
    )


def mark(builder: Any) -> Any:
    """Note how much of the block is in use."""
    return builder.call(ir.Function(builder.module, ir.FunctionType(ADDRESS, []), MARK), [])


def release_at_end(function: Any, marked: Any) -> None:
    """Lead every way out of a finished function, faults too, through one place that goes back to its mark."""
    endings = [block for block in function.blocks if isinstance(block.terminator, ir.Ret)]
    builder = ir.IRBuilder(function.append_basic_block("release"))
    status = builder.phi(function.ftype.return_type)
    for block in endings:
        status.add_incoming(block.instructions.pop().return_value, block)
        block.terminator = None
        ir.IRBuilder(block).branch(builder.block)
    builder.call(ir.Function(builder.module, ir.FunctionType(ir.VoidType(), [ADDRESS]), RELEASE), [marked])
    builder.ret(status)
