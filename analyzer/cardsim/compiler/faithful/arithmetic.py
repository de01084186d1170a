"""Guards on a user's arithmetic. Where machine code would not give Python's value, it faults instead."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from llvmlite import ir as llvm
from numba import types

from cardsim.compiler.defining import WORD, is_whole
from cardsim.compiler.faithful import formulas
from cardsim.compiler.faithful.flow import expression, operands, stored
from cardsim.compiler.faithful.kinds import has_floats, plain
from cardsim.compiler.faithful.review import operation_of, refusal
from cardsim.compiler.internals import LimitedLoops, cgutils, definitions_of, ir
from cardsim.compiler.primitives.faults import is_faithful
from cardsim.compiler.refusals import Cause
from cardsim.compiler.sets import BitsType

FLOAT = llvm.DoubleType()
SMALLEST = -(2**63)
EXACT = 2**53  # a float holds every whole number up to this
_OVERFLOWS = {
    operator.add: llvm.IRBuilder.sadd_with_overflow,
    operator.sub: llvm.IRBuilder.ssub_with_overflow,
    operator.mul: llvm.IRBuilder.smul_with_overflow,
}
_MAKE_WHOLE = (int, round, math.floor, math.ceil, math.trunc)


def _is_number(kind: Any) -> bool:
    return is_whole(kind) or isinstance(kind, types.Float)


class GuardedArithmetic(LimitedLoops):
    """Turns a user's function into LLVM code."""

    compiled: ClassVar[Callable[[Any], Any]]  # gives the compiled form of one of the `formulas`

    def _kind(self, variable: Any) -> Any:
        return plain(self.typeof(variable.name))

    def _fault_if(self, condition: Any) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.return_exception(ArithmeticError)

    def _limit(self, number: Any, limit: float) -> None:
        """Fault unless a float is smaller than this, either way."""
        size = self.builder.call(self.module.declare_intrinsic("llvm.fabs", [FLOAT]), [number])
        self._fault_if(self.builder.fcmp_unordered(">=", size, FLOAT(limit)))

    def _limit_whole(self, value: Any, kind: Any) -> None:
        """Fault unless a float could hold this whole number, or each one in this tuple."""
        if isinstance(kind, types.BaseTuple):
            for item, item_kind in zip(cgutils.unpack_tuple(self.builder, value), kind, strict=True):
                self._limit_whole(item, item_kind)
        elif types.unliteral(kind) == types.int64:
            moved = self.builder.add(value, WORD(EXACT))
            self._fault_if(self.builder.icmp_unsigned(">", moved, WORD(2 * EXACT)))

    def _may_become_floats(self, instruction: Any) -> Sequence[Any]:
        """The variables that an instruction may turn into floats. Here a name has one type for life."""
        variables = operands(instruction)
        if pair := stored(instruction):
            return pair[1:] if has_floats(self._kind(pair[0])) else []
        if not isinstance(instruction, ir.Assign):
            return []
        made, kinds = self._kind(instruction.target), list(map(self._kind, variables))
        if call := expression(instruction, "call"):
            callee = self._kind(call.func)
            owner = getattr(callee, "this", types.none)
            is_mixing = getattr(callee, "typing_key", None) in (min, max, sum, pow, divmod)
            is_kept = isinstance(owner, types.List | types.Set) and has_floats(owner)
            return call.args if is_kept or (is_mixing and has_floats(made)) else []
        if expression(instruction, "binop", "inplace_binop", "build_list", "build_set"):
            return variables if any(map(has_floats, (made, *kinds))) else []
        is_copy = isinstance(instruction.value, ir.Var) or expression(instruction, "cast")
        return variables if is_copy and has_floats(made) and kinds != [made] else []

    def lower_inst(self, instruction: Any) -> None:
        for variable in self._may_become_floats(instruction):
            self._limit_whole(self.loadvar(variable.name), self.typeof(variable.name))
        if (unary := expression(instruction, "unary")) and unary.fn is operator.neg:
            self._guard_sign(unary.value)
        super().lower_inst(instruction)

    def _guard_sign(self, variable: Any) -> None:
        """The one whole number whose sign cannot be changed."""
        if is_whole(self._kind(variable)):
            self._fault_if(
                self.builder.icmp_signed("==", self._value_as(variable, types.int64), WORD(SMALLEST))
            )

    def _guard_whole(self, operation: Any, left: Any, right: Any) -> None:
        builder, one, other = (
            self.builder,
            self._value_as(left, types.int64),
            self._value_as(right, types.int64),
        )
        if operation in _OVERFLOWS:
            self._fault_if(builder.extract_value(_OVERFLOWS[operation](builder, one, other), 1))
        elif operation in (operator.floordiv, operator.mod):
            self._guard_sign(left)
        elif operation in (operator.lshift, operator.rshift):
            self._fault_if(builder.icmp_unsigned(">", other, WORD(63)))
            if operation is operator.lshift:
                self._fault_if(builder.icmp_signed("!=", builder.ashr(builder.shl(one, other), other), one))

    def _formula(self, function: Callable[..., Any], *given: tuple[Any, Any]) -> Any:
        """Call one of the `formulas` with these (value, type) pairs."""
        values, kinds = zip(*given, strict=True)
        typing = self.context.typing_context
        callee = typing.resolve_value_type(type(self).compiled(function))
        return self.context.get_function(callee, typing.resolve_function_type(callee, kinds, {}))(
            self.builder, values
        )

    def _power(self, base: Any, exponent: Any, made: Any) -> Any:
        if is_whole(made):
            given = ((self._value_as(each, types.int64), types.int64) for each in (base, exponent))
            return self._formula(formulas.whole_power, *given)
        # The C library's own, as Python calls it. LLVM would multiply instead, and so round otherwise.
        power = cgutils.get_or_insert_function(self.module, llvm.FunctionType(FLOAT, [FLOAT, FLOAT]), "pow")
        power.attributes.add("nobuiltin")
        result = self.builder.call(power, [self._value_as(each, types.float64) for each in (base, exponent)])
        self._limit(result, math.inf if self._is_fraction(base) else EXACT)
        return result

    def _is_fraction(self, variable: Any) -> bool:
        """Whether it is surely a float in Python too, and no whole number that is only held as one."""
        (value, *others) = definitions_of(self.func_ir, variable.name) or [None]
        is_quotient = isinstance(value, ir.Expr) and value.op == "binop" and value.fn is operator.truediv
        is_written = isinstance(value, ir.Const | ir.Global) and isinstance(value.value, float)
        return not others and (is_quotient or is_written)

    def lower_binop(self, wanted: Any, expr: Any, op: Any) -> Any:
        operation, made = operation_of(expr), self.fndesc.calltypes[expr].return_type
        kinds = self._kind(expr.lhs), self._kind(expr.rhs)
        if not all(map(_is_number, kinds)):
            return super().lower_binop(wanted, expr, op)
        if operation is operator.pow:
            return self.context.cast(self.builder, self._power(expr.lhs, expr.rhs, made), made, wanted)
        if all(map(is_whole, kinds)) and not isinstance(made, BitsType):
            self._guard_whole(operation, expr.lhs, expr.rhs)
        result = super().lower_binop(wanted, expr, op)
        may_be_whole = not (self._is_fraction(expr.lhs) or self._is_fraction(expr.rhs))
        if operation in _OVERFLOWS and wanted == types.float64 and may_be_whole:
            is_finite = self.builder.fcmp_ordered("==", self.builder.fsub(result, result), FLOAT(0))
            self._limit(self.builder.select(is_finite, result, FLOAT(0)), EXACT)
        return result

    def _replaced_call(self, function: Any, given: Sequence[Any], made: Any) -> Any:
        """The value of a call that numba works out in another way than Python. None for any other."""
        kinds = list(map(self._kind, given))
        if function is is_faithful:
            return cgutils.true_bit
        if function in (pow, math.pow) and all(map(_is_number, kinds)):
            return self._power(given[0], given[1], made)
        if function in _MAKE_WHOLE and len(given) == 1 and is_whole(kinds[0]) and is_whole(made):
            return self._value_as(
                given[0], made
            )  # numba would go by way of a float, and lose the last digits
        if function is round and len(given) == 2:
            if not isinstance(made, types.Float) or is_whole(kinds[0]):
                raise refusal(Cause(self.loc.filename, self.loc.line, "it rounds a whole number"))
            number, digits = self._value_as(given[0], types.float64), self._value_as(given[1], types.int64)
            return self._formula(formulas.rounded, (number, types.float64), (digits, types.int64))
        if function is sum and _is_number(made):
            start = self._value_as(given[1], made) if given[1:] else self.context.get_constant(made, 0)
            is_plain = is_whole(made) or isinstance(kinds[0], types.Array)
            formula = formulas.plain_sum if is_plain else formulas.float_sum
            return self._formula(formula, (self._value_as(given[0], kinds[0]), kinds[0]), (start, made))
        return None

    def lower_call(self, wanted: Any, expr: Any) -> Any:
        callee, made = self._kind(expr.func), self.fndesc.calltypes[expr].return_type
        function = getattr(callee, "typing_key", None)
        if (result := self._replaced_call(function, expr.args, made)) is not None:
            return self.context.cast(self.builder, result, made, wanted)
        first = self._kind(expr.args[0]) if expr.args else None
        makes_whole = function in _MAKE_WHOLE or isinstance(callee, types.NumberClass)
        if makes_whole and is_whole(made) and isinstance(first, types.Float):
            self._limit(self._value_as(expr.args[0], types.float64), -SMALLEST)
        if function in (abs, divmod, math.gcd):
            for each in expr.args:
                self._guard_sign(each)
        result = super().lower_call(wanted, expr)
        if getattr(function, "__module__", None) == "math" and wanted == types.float64:
            self._limit(result, math.inf)  # Python raises an error where C gives nan or infinity
        return result
