"""A kernel compiled again for one run, from its draft in the cache. It gives the same results, sooner.

Its numbers become constants, and its answers are inlined. Its small arrays are copied to the stack, where
LLVM can see that nothing else changes them, and so can keep them in registers.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding, ir
from numpy.lib.array_utils import byte_bounds

from cardsim.compiler import cache as disk
from cardsim.compiler import frames, linking, machine
from cardsim.compiler.machine import DRAFT, Compiled, Loaded

WORD, BYTE = ir.IntType(64), ir.IntType(8)
MOST_COPIED = 1 << 14  # bytes of one array


class Hints(NamedTuple):
    """Fields of the arguments, by paths such as '1.table.cells'."""

    varying: Collection[str] = ()  # numbers that differ from run to run
    fixed: Collection[str] = ()  # arrays of whole numbers that never change, and are the same in every run
    shared: Collection[str] = ()  # arrays that are also reached by their addresses


class Copied(NamedTuple):
    """An array that is worked on in a copy."""

    size: int
    is_changed: bool


Word = int | None | Copied | tuple[int, ...]  # a constant, one that is read, a copy, or a fixed array


def _fields(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, tuple):
        yield path, value
        return
    for name, item in zip(getattr(value, "_fields", range(len(value))), value, strict=True):
        yield from _fields(item, f"{path}.{name}".lstrip("."))


def _place(path: str, array: Any, bounds: Sequence[tuple[int, int]], hints: Hints) -> Word:
    """What stands for an array's address."""
    if path in hints.fixed:
        return tuple(array.ravel().tolist())
    low, high = byte_bounds(array)
    is_alone = sum(start < high and low < end for start, end in bounds) == 1 and path not in hints.shared
    is_small = array.flags.c_contiguous and array.nbytes <= MOST_COPIED
    return Copied(array.nbytes, array.flags.writeable) if is_alone and is_small else None


def _plan(args: tuple[Any, ...], hints: Hints) -> list[Word]:
    """What becomes of each word of the frame. Arguments that are not in a tuple are left as they are."""
    fields, plan = list(_fields(args, "")), list[Word]([None])
    bounds = [byte_bounds(value) for _, value in fields if isinstance(value, np.ndarray) and value.size]
    for path, value in fields:
        words: list[Any] = []
        frames.flatten(value, words)
        if "." not in path or path in hints.varying:
            words = [None] * len(words)
        elif isinstance(value, np.ndarray | str):
            words[0] = None if isinstance(value, str) else _place(path, value, bounds, hints)
        plan += words
    return plan


def _copy(builder: Any, to: Any, source: Any, size: int) -> None:
    memcpy = builder.module.declare_intrinsic("llvm.memcpy", [to.type, source.type, WORD])
    is_volatile = ir.IntType(1)(0)
    builder.call(memcpy, [to, source, WORD(size), is_volatile])


def _entry(symbol: str, general: str, plan: Sequence[Word]) -> str:
    """A function that calls the general kernel with a frame of its own."""
    module, shape = ir.Module(), ir.FunctionType(ir.IntType(32), [WORD.as_pointer()])
    entry, pointer = ir.Function(module, shape, symbol), BYTE.as_pointer()
    builder, given = ir.IRBuilder(entry.append_basic_block()), entry.args[0]
    frame, changed = builder.alloca(WORD, WORD(len(plan))), []
    for index, word in enumerate(plan):
        value = WORD(word) if isinstance(word, int) else builder.load(builder.gep(given, [WORD(index)]))
        if isinstance(word, Copied):
            own = builder.bitcast(builder.alloca(ir.ArrayType(WORD, math.ceil(word.size / 8))), pointer)
            original = builder.inttoptr(value, pointer)
            _copy(builder, own, original, word.size)
            if word.is_changed:
                changed.append((original, own, word.size))
            value = builder.ptrtoint(own, WORD)
        elif isinstance(word, tuple):
            array = ir.GlobalVariable(module, ir.ArrayType(WORD, len(word)), f"fixed{index}")
            array.global_constant, array.initializer = True, array.value_type(list(word))
            value = builder.ptrtoint(array, WORD)
        builder.store(value, builder.gep(frame, [WORD(index)]))
    status = builder.call(ir.Function(module, shape, general), [frame])
    for original, own, size in changed:
        _copy(builder, original, own, size)
    builder.store(builder.load(frame), given)
    builder.ret(status)
    return str(module)


class NoDraftError(Exception):
    """The cache cannot be written, or has been cleared."""


def _draft(symbol: str) -> Any:
    if (stored := disk.fetch(symbol + DRAFT)) is None:
        raise NoDraftError
    return binding.parse_bitcode(stored)


def _build(symbol: str, general: Loaded, plan: Sequence[Word], answers: dict[str, Sequence[str]]) -> Compiled:
    module = _draft(general.symbol)
    linking.define_calls(module, answers)
    for answer in sorted({each for symbols in answers.values() for each in symbols}):
        module.link_in(_draft(answer))
    module.get_function(general.symbol).add_function_attribute("alwaysinline")
    linking.link_text(module, _entry(symbol, general.symbol, plan))
    linking.hide_all_but(module, symbol)
    for level in (1, 3):
        linking.optimise(module, level, vectors=False)  # loops over a few seats are quicker without
    return linking.assembled(module, general.returns)


def specialised(
    general: Loaded,
    args: tuple[Any, ...],
    hints: Hints,
    answers: Mapping[type, Collection[int]],
    may_compile: bool,
) -> Loaded | None:
    """A kernel for just these arguments, and the answers at these addresses; if one can be had."""
    symbols = {at: machine.symbol_at(at) or "" for addresses in answers.values() for at in addresses}
    if not all(symbols.values()):  # one calls plain Python
        return None
    named: dict[str, Sequence[str]] = {
        linking.caller_of(view): sorted(symbols[at] for at in addresses)
        for view, addresses in answers.items()
    }
    plan = _plan(args, hints)
    symbol = "special_" + blake2b(repr((general.symbol, named, plan)).encode(), digest_size=10).hexdigest()
    if not (may_compile or disk.fetch(symbol)):
        return None
    for address, name in symbols.items():
        binding.add_symbol(name + linking.AT, address)
    try:
        return machine.load(symbol, lambda _: _build(symbol, general, plan, named), announced=False)
    except NoDraftError:
        return None
