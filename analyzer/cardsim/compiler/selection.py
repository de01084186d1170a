"""The place of a word's nth set bit, which is how every card is dealt. Each machine has its own best way.

Drafts only declare it, so that one draft serves the CPU and the GPU. It is -1 where there is no such bit.
"""

from cardsim.compiler.machine import processor

SELECT = "cardsim.select"
SELECT_BIT = "cardsim.select.bit"  # the bit itself, which must be there
_ONES = 0x0101010101010101
_TOPS = 0x8080808080808080 - (1 << 64)
_DECLARED = """
declare i64 @llvm.ctlz.i64(i64, i1)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctpop.i64(i64)
declare i32 @llvm.ctpop.i32(i32)
declare void @llvm.assume(i1)
"""
_BIT_AT_PLACE = f"""
  %place = call i64 @{SELECT}(i64 %bits, i64 %n)
  %exists = icmp sge i64 %place, 0
  call void @llvm.assume(i1 %exists)
  %bit = shl i64 1, %place
  ret i64 %bit"""


def _defined(place: str, beside: str = "", bit: str = _BIT_AT_PLACE) -> str:
    return f"""{_DECLARED}{beside}
      define i64 @{SELECT}(i64 %bits, i64 %n) alwaysinline {{{place}}}
      define i64 @{SELECT_BIT}(i64 %bits, i64 %n) alwaysinline {{{bit}}}"""


def _by_deposit() -> str:
    """One instruction of x86's BMI2 does nearly all of it."""
    bit = """
      %one = shl i64 1, %n
      %bit = call i64 @llvm.x86.bmi.pdep.64(i64 %one, i64 %bits)
      ret i64 %bit"""
    place = f"""
      %bit = call i64 @{SELECT_BIT}(i64 %bits, i64 %n)
      %above = call i64 @llvm.ctlz.i64(i64 %bit, i1 false)
      %place = sub i64 63, %above
      ret i64 %place"""
    return _defined(place, "declare i64 @llvm.x86.bmi.pdep.64(i64, i64)", bit)


def _by_bytes() -> str:
    """Count the bits up to every byte at once, which finds the byte, and look the rest up (Vigna, 2008)."""
    places = ([place for place in range(8) if byte >> place & 1] + [0] * 8 for byte in range(256))
    kind, table = "[256 x [8 x i8]]", "".join(f"\\{place:02x}" for each in places for place in each[:8])
    body = f"""
      %total = call i64 @llvm.ctpop.i64(i64 %bits)
      %exists = icmp ult i64 %n, %total
      br i1 %exists, label %find, label %none
    none:
      ret i64 -1
    find:
      %by1 = lshr i64 %bits, 1
      %odd = and i64 %by1, {0x55 * _ONES}
      %twos = sub i64 %bits, %odd
      %by2 = lshr i64 %twos, 2
      %twos.high = and i64 %by2, {0x33 * _ONES}
      %twos.low = and i64 %twos, {0x33 * _ONES}
      %fours = add i64 %twos.high, %twos.low
      %by4 = lshr i64 %fours, 4
      %both = add i64 %fours, %by4
      %eights = and i64 %both, {0x0F * _ONES}
      %up_to = mul i64 %eights, {_ONES}
      %each = mul i64 %n, {_ONES}
      %guarded = or i64 %each, {_TOPS}
      %less = sub i64 %guarded, %up_to
      %flipped = xor i64 %less, -1
      %beyond = and i64 %flipped, {_TOPS}
      %top = call i64 @llvm.cttz.i64(i64 %beyond, i1 true)
      %start = and i64 %top, 56
      %with_own = add i64 %less, %eights
      %rest.at = lshr i64 %with_own, %start
      %rest = and i64 %rest.at, 7
      %byte.at = lshr i64 %bits, %start
      %byte = and i64 %byte.at, 255
      %place.at = getelementptr {kind}, {kind}* @{SELECT}.places, i64 0, i64 %byte, i64 %rest
      %small = load i8, i8* %place.at, !range !{{i8 0, i8 8}}
      %within = zext i8 %small to i64
      %place = or i64 %start, %within
      ret i64 %place"""
    rows = ", ".join(f'[8 x i8] c"{table[at : at + 24]}"' for at in range(0, len(table), 24))
    return _defined(body, f"@{SELECT}.places = internal constant {kind} [{rows}]")


def by_halving() -> str:
    """For a GPU, which counts the bits of 32 at a stroke."""
    body = """
      %total = call i64 @llvm.ctpop.i64(i64 %bits)
      %exists = icmp ult i64 %n, %total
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
    body += """
      %found = zext i32 %place1 to i64
      %place = select i1 %exists, i64 %found, i64 -1
      ret i64 %place"""
    return _defined(body)


def for_this_processor() -> str:
    """LLVM code that defines it."""
    return _by_deposit() if "+bmi2" in processor()[1] else _by_bytes()
