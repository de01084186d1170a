"""Where compiled code gets its lists, arrays and text: from a block that its thread uses again and again.

Nothing counts references. A function that can hand nothing on notes how much of the block is in use, and
gives back the rest when it ends (see `scopes`). What the block has no room for spills into `malloc`, and is
freed at the same moment. None of this imports numba, so a warm run never waits for that.
"""

import ctypes
import threading
from functools import cache
from typing import Any

import numpy as np
from llvmlite import binding

BLOCK_BYTES = 1 << 20
MOST_SPILT = 1 << 29  # bytes. Past this the code faults, and Python plays instead
KEY = "cardsim_thread_key"  # the symbol by which machine code finds its thread's block
MARK, RELEASE = "cardsim.mark", "cardsim.release"

# The first words of a block. `depth` is for `recursion`.
BLOCK = f"""
%Block = type {{ i8*, i8*, i8*, i64 }}  ; top, end, the latest spill, depth
@{KEY} = external global i8
declare %Block* @PyThread_tss_get(i8*) readnone nounwind willreturn speculatable
"""

_ALLOCATOR = f"""
{BLOCK}
%Spill = type {{ i8*, i8*, void (i8*, i64, i8*)*, i64 }}  ; the one before, the top at the time, a destructor
%Info = type {{ i64, i8*, i8*, i8*, i64, i64 }}  ; as numba's own: references, 2 unused, data, room, unused
declare i8* @malloc(i64)
declare void @free(i8*)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)

define i8* @cardsim.mark() alwaysinline {{
  %block = call %Block* @PyThread_tss_get(i8* @{KEY})
  %top.at = getelementptr %Block, %Block* %block, i32 0, i32 0
  %top = load i8*, i8** %top.at
  ret i8* %top
}}

define void @cardsim.release(i8* %mark) alwaysinline {{
  %block = call %Block* @PyThread_tss_get(i8* @{KEY})
  %top.at = getelementptr %Block, %Block* %block, i32 0, i32 0
  %top = load i8*, i8** %top.at
  %took_nothing = icmp eq i8* %top, %mark
  br i1 %took_nothing, label %done, label %give_back
give_back:
  store i8* %mark, i8** %top.at
  %latest.at = getelementptr %Block, %Block* %block, i32 0, i32 2
  %latest = load i8*, i8** %latest.at
  %has_spilt = icmp ne i8* %latest, null
  br i1 %has_spilt, label %tidy, label %done
tidy:
  call void @cardsim.free_spills(i8** %latest.at, i8* %mark)
  br label %done
done:
  ret void
}}

define void @cardsim.free_spills(i8** %latest.at, i8* %mark) noinline cold {{
  br label %next
next:
  %latest = load i8*, i8** %latest.at
  %is_none = icmp eq i8* %latest, null
  br i1 %is_none, label %done, label %date
date:
  %spill = bitcast i8* %latest to %Spill*
  %fields = load %Spill, %Spill* %spill
  %made_at = extractvalue %Spill %fields, 1
  %is_older = icmp ult i8* %made_at, %mark
  br i1 %is_older, label %done, label %unlist
unlist:
  %before = extractvalue %Spill %fields, 0
  store i8* %before, i8** %latest.at
  %destructor = extractvalue %Spill %fields, 2
  %has_destructor = icmp ne void (i8*, i64, i8*)* %destructor, null
  br i1 %has_destructor, label %destroy, label %free
destroy:
  %data = getelementptr i8, i8* %latest, i64 80  ; past the Spill and the Info
  call void %destructor(i8* %data, i64 0, i8* null)
  br label %free
free:
  call void @free(i8* %latest)
  br label %next
done:
  ret void
}}

; The top moves on past the end, so that it dates each spill and measures them all.
define i8* @cardsim.spill(i64 %size, i8* %destructor) noinline cold {{
  %block = call %Block* @PyThread_tss_get(i8* @{KEY})
  %words = load %Block, %Block* %block
  %top = extractvalue %Block %words, 0
  %end = extractvalue %Block %words, 1
  %new_top = getelementptr i8, i8* %top, i64 %size
  %limit = getelementptr i8, i8* %end, i64 {MOST_SPILT}
  %is_huge = icmp ugt i64 %size, {MOST_SPILT}
  %is_over = icmp ugt i8* %new_top, %limit
  %is_refused = or i1 %is_huge, %is_over
  br i1 %is_refused, label %fail, label %ask
ask:
  %whole = add i64 %size, 32
  %memory = call i8* @malloc(i64 %whole)
  %is_none = icmp eq i8* %memory, null
  br i1 %is_none, label %fail, label %list
list:
  %before = extractvalue %Block %words, 2
  %function = bitcast i8* %destructor to void (i8*, i64, i8*)*
  %spill.0 = insertvalue %Spill zeroinitializer, i8* %before, 0
  %spill.1 = insertvalue %Spill %spill.0, i8* %top, 1
  %spill.2 = insertvalue %Spill %spill.1, void (i8*, i64, i8*)* %function, 2
  %spill.at = bitcast i8* %memory to %Spill*
  store %Spill %spill.2, %Spill* %spill.at
  %words.0 = insertvalue %Block %words, i8* %new_top, 0
  %words.1 = insertvalue %Block %words.0, i8* %memory, 2
  store %Block %words.1, %Block* %block
  %given = getelementptr i8, i8* %memory, i64 32
  ret i8* %given
fail:
  ret i8* null
}}

define i8* @cardsim.take(i64 %wanted) alwaysinline {{
  %padded = add i64 %wanted, 31
  %size = and i64 %padded, -32
  %block = call %Block* @PyThread_tss_get(i8* @{KEY})
  %top.at = getelementptr %Block, %Block* %block, i32 0, i32 0
  %end.at = getelementptr %Block, %Block* %block, i32 0, i32 1
  %top = load i8*, i8** %top.at, !nonnull !{{}}
  %end = load i8*, i8** %end.at
  %new_top = getelementptr i8, i8* %top, i64 %size
  %fits = icmp ule i8* %new_top, %end
  br i1 %fits, label %take, label %spill
take:
  store i8* %new_top, i8** %top.at
  ret i8* %top
spill:
  %spilt = call i8* @cardsim.spill(i64 %size, i8* null)
  ret i8* %spilt
}}

; The one reference is for numba's own code, which counts them when it shows a view to plain Python.
define i8* @cardsim.describe(i8* %memory, i64 %room) alwaysinline {{
  %is_none = icmp eq i8* %memory, null
  br i1 %is_none, label %done, label %fill
fill:
  %info = bitcast i8* %memory to %Info*
  %references.at = getelementptr %Info, %Info* %info, i32 0, i32 0
  %data.at = getelementptr %Info, %Info* %info, i32 0, i32 3
  %room.at = getelementptr %Info, %Info* %info, i32 0, i32 4
  %data = getelementptr i8, i8* %memory, i64 48
  store i64 1, i64* %references.at
  store i8* %data, i8** %data.at
  store i64 %room, i64* %room.at
  br label %done
done:
  ret i8* %memory
}}

define i8* @NRT_MemInfo_alloc(i64 %size) alwaysinline {{
  %is_huge = icmp ugt i64 %size, {MOST_SPILT}
  %with_info = add i64 %size, 48
  %whole = select i1 %is_huge, i64 {2 * MOST_SPILT}, i64 %with_info
  %memory = call i8* @cardsim.take(i64 %whole)
  %info = call i8* @cardsim.describe(i8* %memory, i64 %size)
  ret i8* %info
}}

; Every address here is a multiple of 16, which is all that compiled code relies on.
define i8* @NRT_MemInfo_alloc_aligned(i64 %size, i32 %alignment) alwaysinline {{
  %info = call i8* @NRT_MemInfo_alloc(i64 %size)
  ret i8* %info
}}

; A dict. Its destructor frees about half a kilobyte that numba has taken for it elsewhere.
define i8* @NRT_MemInfo_alloc_dtor(i64 %size, i8* %destructor) {{
  %padded = add i64 %size, 591
  %whole = and i64 %padded, -32
  %memory = call i8* @cardsim.spill(i64 %whole, i8* %destructor)
  %info = call i8* @cardsim.describe(i8* %memory, i64 %size)
  ret i8* %info
}}

; A list or a set. Its destructor would only count references.
define i8* @NRT_MemInfo_new_varsize_dtor(i64 %size, i8* %destructor) alwaysinline {{
  %info = call i8* @NRT_MemInfo_alloc(i64 %size)
  ret i8* %info
}}

define i8* @NRT_MemInfo_varsize_alloc(i8* %memory, i64 %size) {{
  %new = call i8* @NRT_MemInfo_alloc(i64 %size)
  %is_none = icmp eq i8* %new, null
  br i1 %is_none, label %fail, label %fill
fill:
  %data = call i8* @NRT_MemInfo_data_fast(i8* %new)
  %info = bitcast i8* %memory to %Info*
  %data.at = getelementptr %Info, %Info* %info, i32 0, i32 3
  %room.at = getelementptr %Info, %Info* %info, i32 0, i32 4
  store i8* %data, i8** %data.at
  store i64 %size, i64* %room.at
  ret i8* %data
fail:
  ret i8* null
}}

define i8* @cardsim.move(i8* %memory, i8* %data, i64 %room, i64 %size) noinline {{
  %twice = shl i64 %room, 1
  %is_enough = icmp uge i64 %twice, %size
  %new_room = select i1 %is_enough, i64 %twice, i64 %size
  %moved = call i8* @NRT_MemInfo_varsize_alloc(i8* %memory, i64 %new_room)
  %is_none = icmp eq i8* %moved, null
  br i1 %is_none, label %done, label %copy
copy:
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %moved, i8* %data, i64 %room, i1 false)
  br label %done
done:
  ret i8* %moved
}}

define i8* @NRT_MemInfo_varsize_realloc(i8* %memory, i64 %size) alwaysinline {{
  %info = bitcast i8* %memory to %Info*
  %room.at = getelementptr %Info, %Info* %info, i32 0, i32 4
  %room = load i64, i64* %room.at
  %data = call i8* @NRT_MemInfo_data_fast(i8* %memory)
  %fits = icmp ule i64 %size, %room
  br i1 %fits, label %stay, label %move
stay:
  ret i8* %data
move:
  %moved = call i8* @cardsim.move(i8* %memory, i8* %data, i64 %room, i64 %size)
  ret i8* %moved
}}

define i8* @NRT_MemInfo_data_fast(i8* %memory) alwaysinline {{
  %info = bitcast i8* %memory to %Info*
  %data.at = getelementptr %Info, %Info* %info, i32 0, i32 3
  %data = load i8*, i8** %data.at, !nonnull !{{}}
  ret i8* %data
}}
"""

IDLE = """
define void @NRT_incref(i8* %info) alwaysinline { ret void }
define void @NRT_decref(i8* %info) alwaysinline { ret void }
define void @NRT_MemInfo_varsize_free(i8* %info, i8* %data) alwaysinline { ret void }
"""
_NO_BLOCK = """
define i8* @cardsim.mark() alwaysinline { ret i8* null }
define void @cardsim.release(i8* %mark) alwaysinline { ret void }
"""


def definitions(module: Any) -> str:
    """LLVM code for what a module asks of numba's allocator. One that takes no memory needs no block."""
    takes_memory = any(each.name.startswith("NRT_MemInfo_") for each in module.functions)
    return _ALLOCATOR if takes_memory else _NO_BLOCK


@cache
def _python() -> Any:
    return ctypes.PyDLL("python", handle=ctypes.pythonapi._handle)  # our own copy, whose types we may set


def _new_key() -> ctypes.c_void_p:
    _python().PyThread_tss_alloc.restype = ctypes.c_void_p
    key = ctypes.c_void_p(_python().PyThread_tss_alloc())
    _python().PyThread_tss_create(key)
    return key


_key = _new_key()
_threads = threading.local()


def provide() -> None:
    """Let machine code that is about to be loaded find its thread's block."""
    binding.add_symbol(KEY, _key.value)
    binding.add_symbol("PyThread_tss_get", ctypes.cast(_python().PyThread_tss_get, ctypes.c_void_p).value)


def ready_thread() -> None:
    """Give this thread its block, unless it has one. Pages that are never used cost no memory."""
    if not hasattr(_threads, "block"):
        block = _threads.block = np.empty(BLOCK_BYTES // 8, np.int64)
        start = block.ctypes.data
        block[:4] = (start + 64) & -32, start + BLOCK_BYTES, 0, 0
        _python().PyThread_tss_set(_key, ctypes.c_void_p(start))
