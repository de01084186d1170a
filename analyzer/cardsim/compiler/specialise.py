"""A kernel compiled again for one run, from its draft in the cache. It gives the same results, sooner.

The numbers in its first arguments become constants, and its answers are inlined. Their small arrays are
copied to the stack, where LLVM can see that nothing else changes them, and so can keep them in registers.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding, ir
from numpy.lib.array_utils import byte_bounds

from cardsim.compiler import cache as disk
from cardsim.compiler import frames, linking, machine, selection
from cardsim.compiler.machine import DRAFT, Compiled, Loaded

WORD, ADDRESS = ir.IntType(64), ir.IntType(8).as_pointer()
MOST_COPIED = 1 << 14  # bytes of one region
BODY = "cardsim.body"
MEMCPY = "declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)"


class Hints(NamedTuple):
    """Fields of the arguments, by paths such as '1.table.cells'. A path stands for all that is under it."""

    varying: Collection[str] = ()  # numbers that differ from run to run
    fixed: Collection[str] = ()  # arrays of whole numbers that never change, and are the same in every run
    passing: Collection[str] = ()  # numbers or arrays that are new at every call


class Within(NamedTuple):
    """Where an array begins."""

    region: int
    offset: int


Word = int | None | Within | tuple[int, ...]  # a constant, one that is read, an address, or a fixed array


class Layout(NamedTuple):
    """What becomes of each word of a frame. A region is the memory of one array, or of those that overlap."""

    words: list[Word]
    sizes: list[int]  # of the regions, in bytes
    starts: list[int]  # their addresses in this process
    regions: dict[str, int]  # by the path of each array
    read_only: list[int]  # the regions whose arrays are all marked so

    def fingerprint(self, *more: object) -> str:
        """All that its code depends on."""
        return blake2b(
            repr((self.words, self.sizes, self.read_only, more)).encode(), digest_size=10
        ).hexdigest()


def _fields(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, tuple):
        yield path, value
        return
    for name, item in zip(getattr(value, "_fields", range(len(value))), value, strict=True):
        yield from _fields(item, f"{path}.{name}".lstrip("."))


def _regions(bounds: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Ranges of addresses, with those that overlap joined. They keep the order in which they first come."""
    joined: list[tuple[int, int]] = []
    for low, high in sorted(bounds):
        if joined and low < joined[-1][1]:
            low, high = joined[-1][0], max(high, joined.pop()[1])
        joined.append((low, high))
    return list(dict.fromkeys(each for low, _ in bounds for each in joined if each[0] <= low < each[1]))


def layout_of(settled: tuple[Any, ...], others: tuple[Any, ...], hints: Hints) -> Layout:
    """For a kernel whose first arguments are `settled`. The `others` may differ at every call."""
    fields = list(_fields(settled, ""))
    memories = ((path, frames.memory_of(value)) for path, value in fields if path not in hints.passing)
    arrays = {path: array for path, array in memories if array is not None}
    bounds = {
        path: byte_bounds(each) for path, each in arrays.items() if each.size and path not in hints.fixed
    }
    regions = _regions(list(bounds.values()))
    places = {
        path: next(place for place, (start, end) in enumerate(regions) if start <= low < end)
        for path, (low, _) in bounds.items()
    }
    words: list[Word] = [None]
    for path, value in fields:
        own: list[Any] = frames.words_of(value)
        if path in places:
            own[0] = Within(places[path], own[0] - regions[places[path]][0])
        elif path in arrays:
            own[0] = tuple(np.ravel(arrays[path]).tolist())
        elif any(f"{path}.".startswith(f"{each}.") for each in (*hints.varying, *hints.passing)):
            own = [None] * len(own)
        words += own
    words += [None] * len(frames.words_of(others))
    written = {place for path, place in places.items() if arrays[path].flags.writeable}
    read_only = [place for place in range(len(regions)) if place not in written]
    return Layout(
        words, [high - low for low, high in regions], [low for low, _ in regions], places, read_only
    )


def _body(general: str, layout: Layout) -> str:
    """A function of a frame and of each region's address. It calls the kernel with a frame of its own."""
    module, frames_at = ir.Module(), WORD.as_pointer()
    body = ir.Function(
        module, ir.FunctionType(ir.IntType(32), [frames_at, *[ADDRESS] * len(layout.sizes)]), BODY
    )
    builder, (given, *regions) = ir.IRBuilder(body.append_basic_block()), body.args
    frame = builder.alloca(WORD, WORD(len(layout.words)))
    for index, word in enumerate(layout.words):
        if word is None:
            value = builder.load(builder.gep(given, [WORD(index)]))
        elif isinstance(word, Within):
            value = builder.ptrtoint(builder.gep(regions[word.region], [WORD(word.offset)]), WORD)
        elif isinstance(word, tuple):
            array = ir.GlobalVariable(module, ir.ArrayType(WORD, len(word)), f"fixed{index}")
            array.global_constant, array.initializer = True, array.value_type(list(word))
            value = builder.ptrtoint(array, WORD)
        else:
            value = WORD(word)
        builder.store(value, builder.gep(frame, [WORD(index)]))
    kernel = ir.Function(module, ir.FunctionType(ir.IntType(32), [frames_at]), general)
    status = builder.call(kernel, [frame], attrs=["alwaysinline"])
    body.attributes.add("alwaysinline")
    builder.store(builder.load(frame), given)
    builder.ret(status)
    return str(module)


class NoDraftError(Exception):
    """The cache cannot be written or has been cleared, or the code holds addresses from this process."""


def _draft(symbol: str) -> Any:
    if (stored := disk.fetch(symbol + DRAFT)) is None:
        raise NoDraftError
    return binding.parse_bitcode(stored)


def linked(general: str, layout: Layout, answers: linking.Named, codes: Mapping[str, int] = {}) -> Any:
    """A module with the `BODY`, the kernel and its answers."""
    module = _draft(general)
    linking.define_calls(module, answers, codes)
    for answer in sorted({each for symbols in answers.values() for each in symbols}):
        module.link_in(_draft(answer))
    linking.link_text(module, _body(general, layout))
    return module


def named(answers: Mapping[type, Collection[int]]) -> linking.Named | None:
    """The symbols of the answers at these addresses. None if one of them calls plain Python."""
    symbols = {view: [machine.symbol_at(at) or "" for at in addresses] for view, addresses in answers.items()}
    found = {linking.caller_of(view): sorted(each) for view, each in symbols.items()}
    return found if all(map(all, found.values())) else None


def room_for(name: str, size: int) -> str:
    """LLVM code that takes so many bytes of the stack."""
    words = f"[{math.ceil(size / 8)} x i64]"
    return f"\n{name}.words = alloca {words}, align 16\n{name} = bitcast {words}* {name}.words to i8*\n"


def copy(to: str, source: str, size: int) -> str:
    """LLVM code that copies so many bytes. Its module must declare `MEMCPY`."""
    return f"\ncall void @llvm.memcpy.p0i8.p0i8.i64(i8* {to}, i8* {source}, i64 {size}, i1 false)\n"


def _entry(symbol: str, layout: Layout) -> str:
    """The regions' addresses follow the kernel's own words in the frame."""
    before, after, places = "", "", ""
    for region, size in enumerate(layout.sizes):
        given, own = f"%given{region}", f"%own{region}"
        before += f"""
            %at{region} = getelementptr i64, i64* %frame, i64 {len(layout.words) + region}
            %word{region} = load i64, i64* %at{region}
            {given} = inttoptr i64 %word{region} to i8*"""
        if size <= MOST_COPIED:
            before += room_for(own, size) + copy(own, given, size)
            after += "" if region in layout.read_only else copy(given, own, size)
        places += f", i8* {own if size <= MOST_COPIED else given}"
    return f"""{MEMCPY}
        declare i32 @{BODY}(i64*{", i8*" * len(layout.sizes)})
        define i32 @{symbol}(i64* %frame) {{{before}
            %status = call i32 @{BODY}(i64* %frame{places}){after}
            ret i32 %status
        }}"""


def _build(symbol: str, general: Loaded, layout: Layout, answers: linking.Named) -> Compiled:
    module = linked(general.symbol, layout, answers)
    linking.define_selection(module, selection.for_this_processor())
    linking.link_text(module, _entry(symbol, layout))
    linking.hide_all_but(module, symbol)
    for level in (1, 3):
        linking.optimise(module, level, machine.target(), vectors=False)  # loops over a few seats need none
    return linking.assembled(module, general.returns)


def specialised(
    general: Loaded,
    settled: tuple[Any, ...],
    others: tuple[Any, ...],
    hints: Hints,
    answers: Mapping[type, Collection[int]],
    may_compile: bool,
) -> Callable[[], Any] | None:
    """What calls a kernel made for these arguments and the answers at these addresses, if one can be."""
    if (symbols := named(answers)) is None:
        return None
    layout = layout_of(settled, others, hints)
    symbol = f"special_{layout.fingerprint(general.symbol, symbols)}"
    if not (may_compile or disk.fetch(symbol)):
        return None
    for address in set[int]().union(*answers.values()):
        binding.add_symbol(f"{machine.symbol_at(address)}{linking.AT}", address)
    try:
        special = machine.load(symbol, lambda _: _build(symbol, general, layout, symbols), announced=False)
    except NoDraftError:
        return None
    return frames.prepared(special.address, special.returns, (*settled, *others, *layout.starts))
