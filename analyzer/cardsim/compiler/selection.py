"""The place of a word's nth set bit, which is how every card is dealt. Each machine has its own best way.

Drafts only declare it, so that one draft serves the CPU and the GPU. It is -1 where there is no such bit.
It is also given the word's `running_counts`, which cost nothing where they are not used.
"""

from cardsim.compiler.machine import processor
from cardsim.compiler.primitives.bits import EACH_BYTE

SELECT = "cardsim.select"
SELECT_BIT = "cardsim.select.bit"  # the bit itself, which must be there
_TOPS = 0x8080808080808080 - (1 << 64)
_DECLARED = """
declare i64 @llvm.ctlz.i64(i64, i1)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctpop.i64(i64)
declare i32 @llvm.ctpop.i32(i32)
"""


def _defined(place: str, bit: str, beside: str) -> str:
    return f"""{_DECLARED}{beside}
      define i64 @{SELECT}(i64 %bits, i64 %n, i64 %counts) alwaysinline {{{place}}}
      define i64 @{SELECT_BIT}(i64 %bits, i64 %n, i64 %counts) alwaysinline {{{bit}}}"""


def _found_by(find: str, beside: str = "") -> str:
    """Both, from code that sets `%place` where there is such a bit."""
    place = f"""
      %total = call i64 @llvm.ctpop.i64(i64 %bits)
      %exists = icmp ult i64 %n, %total
      br i1 %exists, label %find, label %none
    none:
      ret i64 -1
    find:{find}
      ret i64 %place"""
    bit = f"""{find}
      %bit = shl i64 1, %place
      ret i64 %bit"""
    return _defined(place, bit, beside)


def _by_deposit() -> str:
    """One instruction of x86's BMI2 does nearly all of it."""
    bit = """
      %one = shl i64 1, %n
      %bit = call i64 @llvm.x86.bmi.pdep.64(i64 %one, i64 %bits)
      ret i64 %bit"""
    place = f"""
      %bit = call i64 @{SELECT_BIT}(i64 %bits, i64 %n, i64 %counts)
      %above = call i64 @llvm.ctlz.i64(i64 %bit, i1 false)
      %place = sub i64 63, %above
      ret i64 %place"""
    return _defined(place, bit, "declare i64 @llvm.x86.bmi.pdep.64(i64, i64)")


def _by_bytes() -> str:
    """Compare with all the running counts at once, which finds the byte. Look the rest up (Vigna, 2008)."""
    places = ([place for place in range(8) if byte >> place & 1] + [0] * 8 for byte in range(256))
    kind, table = "[256 x [8 x i8]]", "".join(f"\\{place:02x}" for each in places for place in each[:8])
    body = f"""
      %each = mul i64 %n, {EACH_BYTE}
      %guarded = or i64 %each, {_TOPS}
      %less = sub i64 %guarded, %counts
      %flipped = xor i64 %less, -1
      %beyond = and i64 %flipped, {_TOPS}
      %top = call i64 @llvm.cttz.i64(i64 %beyond, i1 true)
      %start = and i64 %top, 56
      %before = shl i64 %counts, 8
      %with_own = sub i64 %guarded, %before
      %rest.at = lshr i64 %with_own, %start
      %rest = and i64 %rest.at, 7
      %byte.at = lshr i64 %bits, %start
      %byte = and i64 %byte.at, 255
      %place.at = getelementptr {kind}, {kind}* @{SELECT}.places, i64 0, i64 %byte, i64 %rest
      %small = load i8, i8* %place.at, !range !{{i8 0, i8 8}}
      %within = zext i8 %small to i64
      %place = or i64 %start, %within"""
    rows = ", ".join(f'[8 x i8] c"{table[at : at + 24]}"' for at in range(0, len(table), 24))
    return _found_by(body, f"@{SELECT}.places = internal constant {kind} [{rows}]")


def by_halving() -> str:
    """For a GPU, which counts the bits of 32 at a stroke."""
    body = """
      %wanted = trunc i64 %n to i32
      %low = trunc i64 %bits to i32
      %upper = lshr i64 %bits, 32
      %high = trunc i64 %upper to i32
      %in_low = call i32 @llvm.ctpop.i32(i32 %low)
      %is_high = icmp uge i32 %wanted, %in_low
      %past_low = sub i32 %wanted, %in_low
      %n32 = select i1 %is_high, i32 %past_low, i32 %wanted
      %bits32 = select i1 %is_high, i32 %high, i32 %low
      %place32 = select i1 %is_high, i32 32, i32 0"""
    for half in 16, 8, 4, 2, 1:
        body += f"""
      %low{half} = and i32 %bits{2 * half}, {(1 << half) - 1}
      %in_low{half} = call i32 @llvm.ctpop.i32(i32 %low{half})
      %is_high{half} = icmp uge i32 %n{2 * half}, %in_low{half}
      %passed{half} = select i1 %is_high{half}, i32 %in_low{half}, i32 0
      %step{half} = select i1 %is_high{half}, i32 {half}, i32 0
      %n{half} = sub i32 %n{2 * half}, %passed{half}
      %bits{half} = lshr i32 %bits{2 * half}, %step{half}
      %place{half} = or i32 %place{2 * half}, %step{half}"""
    return _found_by(body + "\n%place = zext i32 %place1 to i64")


def for_this_processor() -> str:
    """LLVM code that defines it."""
    return _by_deposit() if "+bmi2" in processor()[1] else _by_bytes()
