"""The LLVM code that each thread of a GPU runs, around a kernel whose last arguments are `start` and `stop`.

A thread copies the arrays that the kernel writes, calls it for its share of the indexes one at a time, and
adds its own sums to the totals. If a call fails, the thread notes the index and takes fresh copies.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.compiler.specialise import BODY, MEMCPY, Layout, copy, room_for

ENTRY = "cardsim_entry"
THREAD, THREADS = "cardsim.thread", "cardsim.threads"  # functions that the target defines
BLOCK_THREADS = 128
COPIES = 32  # of the totals. Neighbouring threads add to different ones, so that they need not queue
HALF_BITS = 32  # a sum is added in two halves, so that the totals cannot overflow
LIST_BYTES = 1 << 14  # a thread's room for lists and arrays
_GLOBAL = "addrspace(1)*"

_HAND_IN = f"""
define internal void @cardsim.hand_in(i8* %own, i64 %words, i64 {_GLOBAL} %totals, i64 %first) alwaysinline {{
start:
  %sums = bitcast i8* %own to i64*
  br label %read
read:
  %word = phi i64 [0, %start], [%following, %next]
  %sum.at = getelementptr i64, i64* %sums, i64 %word
  %sum = load i64, i64* %sum.at
  %is_nothing = icmp eq i64 %sum, 0
  br i1 %is_nothing, label %next, label %add
add:
  %place = add i64 %first, %word
  %offset = mul i64 %place, {2 * COPIES}
  %high.at = getelementptr i64, i64 {_GLOBAL} %totals, i64 %offset
  %low.at = getelementptr i64, i64 {_GLOBAL} %high.at, i64 {COPIES}
  %high = ashr i64 %sum, {HALF_BITS}
  %low = and i64 %sum, {(1 << HALF_BITS) - 1}
  atomicrmw add i64 {_GLOBAL} %high.at, i64 %high monotonic
  atomicrmw add i64 {_GLOBAL} %low.at, i64 %low monotonic
  br label %next
next:
  %following = add i64 %word, 1
  %is_last = icmp eq i64 %following, %words
  br i1 %is_last, label %done, label %read
done:
  ret void
}}"""

# What `allocation` asks of the process. Nothing can spill, so a call that outgrows its block fails.
_BLOCKS = f"[{BLOCK_THREADS} x i8*]"
_PROCESS = f"""
@cardsim.blocks = internal addrspace(3) global {_BLOCKS} undef

define internal i8* addrspace(3)* @cardsim.block_at() alwaysinline {{
  %thread = call i64 @{THREAD}()
  %place = urem i64 %thread, {BLOCK_THREADS}
  %at = getelementptr {_BLOCKS}, {_BLOCKS} addrspace(3)* @cardsim.blocks, i64 0, i64 %place
  ret i8* addrspace(3)* %at
}}
define i8* @PyThread_tss_get(i8* %key) alwaysinline {{
  %at = call i8* addrspace(3)* @cardsim.block_at()
  %block = load i8*, i8* addrspace(3)* %at
  ret i8* %block
}}
define i8* @malloc(i64 %size) alwaysinline {{ ret i8* null }}"""


class Roles(NamedTuple):
    """What a thread does with each region. The rest are only read, and all threads share them."""

    copied: Sequence[int]
    summed: Sequence[int]  # these start at zero
    has_block: bool  # whether it needs one of `allocation`'s


def _fresh_block() -> str:
    return f"""
      %top = getelementptr i8, i8* %block, i64 64
      %end = getelementptr i8, i8* %block, i64 {LIST_BYTES}
      %header.0 = insertvalue {{ i8*, i8*, i8*, i64 }} zeroinitializer, i8* %top, 0
      %header.1 = insertvalue {{ i8*, i8*, i8*, i64 }} %header.0, i8* %end, 1
      %header.at = bitcast i8* %block to {{ i8*, i8*, i8*, i64 }}*
      store {{ i8*, i8*, i8*, i64 }} %header.1, {{ i8*, i8*, i8*, i64 }}* %header.at
      %block.at = call i8* addrspace(3)* @cardsim.block_at()
      store i8* %block, i8* addrspace(3)* %block.at"""


def given_words(layout: Layout) -> list[int]:
    """The places in the frame of the words that a launch gives: not the result, `start` or `stop`."""
    return [place for place, word in enumerate(layout.words[:-2]) if place and word is None]


def _set_word(place: int, value: str) -> str:
    return f"""
      %word{place}.at = getelementptr i64, i64* %frame, i64 {place}
      store i64 {value}, i64* %word{place}.at"""


def entry(layout: Layout, roles: Roles, convention: str) -> str:
    """It takes the totals, the list of failures and its room, the count, the regions, and the words.

    The list begins with how many calls have failed, which may be more than it has room for.
    """
    parameters, places, opening, fresh, closing, handed_in = "", "", "", "", "", 0
    for region, size in enumerate(layout.sizes):
        given, own = f"%given{region}", f"%own{region}"
        parameters += f", i8 {_GLOBAL} noalias readonly align 16 {given}.global"
        opening += f"\n{given} = addrspacecast i8 {_GLOBAL} {given}.global to i8*"
        is_own = region in roles.copied or region in roles.summed
        opening += room_for(own, size) if is_own else ""
        places += f", i8* {own if is_own else given}"
        fresh += copy(own, given, size) if region in roles.copied else ""
        if region in roles.summed:
            opening += copy(own, given, size)
            totals = f"i64 {_GLOBAL} %mine, i64 {handed_in}"
            closing += f"\ncall void @cardsim.hand_in(i8* {own}, i64 {size // 8}, {totals})"
            handed_in += size // 8
    for place in given_words(layout):
        parameters += f", i64 %word{place}"
        opening += _set_word(place, f"%word{place}")
    if roles.has_block:
        opening, fresh = opening + room_for("%block", LIST_BYTES), fresh + _fresh_block()
    words = len(layout.words)
    return f"""{MEMCPY}{_HAND_IN}{_PROCESS if roles.has_block else ""}
    declare i32 @{BODY}(i64*{", i8*" * len(layout.sizes)})
    declare i64 @{THREAD}()
    declare i64 @{THREADS}()
    define {convention} void @{ENTRY}(
        i64 {_GLOBAL} noalias %totals, i64 {_GLOBAL} noalias %failures, i64 %room, i64 %count{parameters}) {{
    start:
      %frame = alloca i64, i64 {words}{opening}
      %thread = call i64 @{THREAD}()
      %threads = call i64 @{THREADS}()
      br label %fresh
    fresh:
      %from = phi i64 [%thread, %start], [%following, %fail], [%following, %note]{fresh}
      br label %next
    next:
      %index = phi i64 [%from, %fresh], [%following, %work]
      %has_more = icmp slt i64 %index, %count
      br i1 %has_more, label %work, label %finish
    work:
      %stop = add nsw i64 %index, 1{_set_word(words - 2, "%index")}{_set_word(words - 1, "%stop")}
      %status = call i32 @{BODY}(i64* %frame{places})
      %following = add i64 %index, %threads
      %is_done = icmp eq i32 %status, 0
      br i1 %is_done, label %next, label %fail
    fail:
      %before = atomicrmw add i64 {_GLOBAL} %failures, i64 1 monotonic
      %has_room = icmp slt i64 %before, %room
      br i1 %has_room, label %note, label %fresh
    note:
      %place = add i64 %before, 1
      %place.at = getelementptr i64, i64 {_GLOBAL} %failures, i64 %place
      store i64 %index, i64 {_GLOBAL} %place.at
      br label %fresh
    finish:
      %copy = urem i64 %thread, {COPIES}
      %mine = getelementptr i64, i64 {_GLOBAL} %totals, i64 %copy{closing}
      ret void
    }}"""
