"""Change the few things in a kernel's LLVM code that a GPU would get wrong, and refuse what it cannot do."""

import re
from typing import Any

from llvmlite import binding

from cardsim.compiler.gpu import NotOnGpuError
from cardsim.compiler.linking import FAILED, link_text, needs_of
from cardsim.compiler.recursion import COUNTED

DEEPEST = 16  # calls of a recursive function, one within another

_FUNCTION = re.compile(r'^(define [^@\n]*@"?([^"(\n]+)"?\([^\n]*\{\n).*?^\}\n', re.MULTILINE | re.DOTALL)
_NAME = re.compile(r'@"?([^"(\s]+)"?\(')
# These give the same bits on every machine. LLVM ends the process on one that a GPU lacks.
_EXACT = re.compile(
    r"llvm\.(nvvm|mem(cpy|move|set)|lifetime|assume|expect|experimental\.noalias|ct(pop|lz|tz)|fsh[lr]|bswap"
    r"|bitreverse|masked|vector\.reduce\.([su]m..|add|and|or)|abs|[su](min|max|cmp)|[su](add|sub|mul)\.(with\.overflow|sat)"
    r"|fabs|copysign|sqrt|floor|ceil|trunc|rint|nearbyint|roundeven|is\.fpclass|trap)\b"
)
_OF_THE_C_LIBRARY = frozenset({"sqrt", "fabs", "floor", "ceil", "trunc", "rint"})  # and are just as exact
_AS_INTRINSIC = """
declare double @llvm.{name}.f64(double)
define double @{name}(double %number) alwaysinline {{
  %result = call double @llvm.{name}.f64(double %number)
  ret double %result
}}"""
# LLVM's own, for a GPU, divides and multiplies back, which rounds. Each subtraction here is exact.
_REMAINDER = """
define internal double @cardsim.remainder(double %a, double %b) {
start:
  %b.bits = bitcast double %b to i64
  %divisor.bits = and i64 %b.bits, 9223372036854775807
  %divisor = bitcast i64 %divisor.bits to double
  %a.bits = bitcast double %a to i64
  %size.bits = and i64 %a.bits, 9223372036854775807
  %size = bitcast i64 %size.bits to double
  %is_finite = fcmp olt double %size, 0x7FF0000000000000
  %divides = fcmp ogt double %divisor, 0.0
  %is_defined = and i1 %is_finite, %divides
  br i1 %is_defined, label %test, label %undefined
test:
  %left = phi double [%size, %start], [%less, %subtract]
  %has_more = fcmp oge double %left, %divisor
  br i1 %has_more, label %grow, label %done
grow:
  %part = phi double [%divisor, %test], [%twice, %grow]
  %twice = fadd double %part, %part
  %fits = fcmp ole double %twice, %left
  br i1 %fits, label %grow, label %subtract
subtract:
  %less = fsub double %left, %part
  br label %test
done:
  %sign = xor i64 %a.bits, %size.bits
  %left.bits = bitcast double %left to i64
  %signed = or i64 %left.bits, %sign
  %result = bitcast i64 %signed to double
  ret double %result
undefined:
  ret double 0x7FF8000000000000
}
"""


def _without_spills(function: re.Match[str]) -> str:
    return f"{function[1]}ret void\n}}\n" if function[2].startswith("cardsim.free_spills") else function[0]


def _unrolled(text: str) -> str:
    """A copy of each recursive function for every depth, since a GPU must know how much stack it needs."""
    members = {each[2]: each for each in _FUNCTION.finditer(text) if COUNTED in each[0]}

    def at_depth(depth: int, part: str, step: int) -> str:
        def renamed(name: re.Match[str]) -> str:
            own = depth + step if COUNTED in name[1] else depth
            return f'@"{name[1]}.depth{own}"(' if name[1] in members and own else name[0]

        return _NAME.sub(renamed, part)

    def copy(function: re.Match[str], depth: int) -> str:
        is_wrapper, body = COUNTED in function[2], function[0].removeprefix(function[1])
        if depth > DEEPEST:
            return at_depth(depth, function[1], 0) + f"ret i32 {FAILED}\n}}\n" if is_wrapper else ""
        return at_depth(depth, function[1], 0) + at_depth(depth, body, 1)

    return _FUNCTION.sub(
        lambda each: "".join(copy(each, n) for n in range(DEEPEST + 2)) if each[2] in members else each[0],
        text,
    )


def fitted(module: Any) -> Any:
    """The same code, in the forms that a GPU needs."""
    for block in (block for function in module.functions for block in function.blocks):
        block.name = ""  # inlining makes names so long that LLVM would cut them short, and mix them up
    text = _unrolled(_FUNCTION.sub(_without_spills, str(module)))
    text = re.sub(r"frem double (\S+), (\S+)", r"call double @cardsim.remainder(double \1, double \2)", text)
    module = binding.parse_assembly(text + _REMAINDER)
    for name in sorted(_OF_THE_C_LIBRARY.intersection(needs_of(module))):
        link_text(module, _AS_INTRINSIC.format(name=name))
    return module


def _need_in_words(symbol: str) -> str:
    if symbol.startswith("numba_dict"):
        return "a dict"
    name = re.sub(r"^(llvm\.|numba_)|(\.[fi]\d+)+$", "", symbol)
    return f"{name}, which a GPU lacks or would round in its own way"


def refuse_unfit(module: Any) -> None:
    """Refuse an optimised module that a GPU could not run to the same digits."""
    for symbol in (each for each in needs_of(module) if not _EXACT.match(each)):
        raise NotOnGpuError(f"its code uses {_need_in_words(symbol)}")
    text = str(module)
    if re.search(r"\bfrem float", text):
        raise NotOnGpuError("its code takes the remainder of a 32-bit float")
    if re.search(r"\bcall [^@\n]*%[\w.]+\(|= alloca [^\n]*, i\d+ %", text):
        raise NotOnGpuError("its code calls a function by its address")
