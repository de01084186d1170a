"""Refuse to compile what numba would give another meaning. Each cause is worded for the user."""

import builtins
import math
import operator
import sys
from collections.abc import Callable, Iterator
from typing import Any

from numba import TypingError, types

from cardsim.compiler.enums import Choice
from cardsim.compiler.faithful.flow import expression, instructions, operands, readers, stored
from cardsim.compiler.faithful.kinds import is_narrow, loses, parts, plain
from cardsim.compiler.internals import ir
from cardsim.compiler.intrinsics import say_nothing
from cardsim.compiler.lists import Deque
from cardsim.compiler.refusals import Cause, marked
from cardsim.compiler.sets import BitsType

# The standard library's functions that mean the same when compiled, given the guards in `arithmetic`.
_BUILT_IN = (
    "abs all any bool chr divmod enumerate filter float int iter len list map max min next ord pow range repr"
    " reversed round set slice sorted str sum tuple zip dict"
)
_MATHS = (
    "acos asin atan ceil cos cosh erf erfc exp expm1 fabs floor gcd isfinite isinf isnan log log10 log1p log2"
    " pow sin sinh sqrt tan tanh trunc"
)
_SAME = {getattr(builtins, name) for name in _BUILT_IN.split()} | {getattr(math, n) for n in _MATHS.split()}
_UNSTABLE = (
    "argsort",
    "argpartition",
    "partition",
)  # numpy's and numba's put equal items in different orders
_IN_ANY_ORDER = (len, bool, set, sorted, min, max, sum, say_nothing)
_COMPARISONS = (
    operator.eq,
    operator.ne,
    operator.lt,
    operator.le,
    operator.gt,
    operator.ge,
    operator.contains,
)
_LOGICAL = (operator.and_, operator.or_, operator.xor, operator.not_)


def refusal(*causes: Cause) -> Exception:
    """The error from which `refusals` reads these causes."""
    error: Exception = TypingError(marked(causes))
    return error


def operation_of(expr: Any) -> Any:
    """The operator of an expression: `+` for `+=` too."""
    return expr.immutable_fn if expr.op == "inplace_binop" else expr.fn


class Review:
    """One function whose types are known. `is_reviewed` says whether a callee gets a review of its own."""

    def __init__(
        self, function: Any, kinds: Any, signatures: Any, is_reviewed: Callable[[Any], bool]
    ) -> None:
        self._function, self._kinds, self._signatures = function, kinds, signatures
        self._is_reviewed, self._readers = is_reviewed, readers(function)
        self._from_numpy = self._taken_from_arrays()

    def run(self) -> None:
        """Refuse every instruction that would not mean what it does in Python."""
        tests = self._stores, self._operators, self._calls, self._set_order, self._deques
        causes = [
            Cause(instruction.loc.filename, instruction.loc.line, why)
            for instruction in instructions(self._function)
            for test in tests
            for why in test(instruction)
        ]
        if causes:
            raise refusal(*causes)

    def _kind(self, variable: Any) -> Any:
        return plain(self._kinds[variable.name])

    def _callee(self, call: Any) -> Any:
        kind = self._kind(call.func)
        return getattr(kind, "dispatcher", None) or getattr(kind, "typing_key", None)

    def _taken_from_arrays(self) -> set[str]:
        """The variables that, in Python, hold numpy's numbers or what was worked out from them."""
        found = {name for name, kind in self._kinds.items() if isinstance(kind, types.Array)}
        waiting = list(found)
        while waiting:
            for each in self._readers.get(waiting.pop(), ()):
                taken = expression(each, "getitem", "static_getitem")
                is_item = taken and isinstance(self._kind(taken.value), types.Array)
                passes_on = expression(each, "binop", "inplace_binop", "unary") or is_item
                is_copy = isinstance(each, ir.Assign) and isinstance(each.value, ir.Var)
                if (passes_on or is_copy) and each.target.name not in found:
                    found.add(each.target.name)
                    waiting.append(each.target.name)
        return found

    def _conversions(self, instruction: Any) -> Iterator[tuple[Any, Any]]:
        """The type of each value that an instruction stores or looks for, and the type that it is given."""
        given = [self._kind(each) for each in operands(instruction)]
        call, binary = expression(instruction, "call"), expression(instruction, "binop")
        owner = getattr(self._kind(call.func), "this", None) if call else None
        if pair := stored(instruction):
            held, value = map(self._kind, pair)
            if isinstance(held, types.List):
                yield getattr(value, "dtype", value), getattr(held.dtype, "dtype", held.dtype)
            elif isinstance(held, types.DictType):
                yield value, held.value_type
        elif isinstance(instruction, ir.SetAttr):
            held, value = self._kind(instruction.target), self._kind(instruction.value)
            yield value, held.kind_of(instruction.attr) if hasattr(held, "kind_of") else value
        elif isinstance(owner, types.List | types.Set):
            yield from zip(map(self._kind, call.args), self._signatures[call].args, strict=False)
        elif binary and binary.fn is operator.contains:
            yield from zip(given, self._signatures[binary].args, strict=False)
        for held in (each for each in (owner, *given) if isinstance(each, types.DictType)):
            if not (call and owner is None):  # such as len(held)
                yield from ((each, held.key_type) for each in given if loses(each, held.value_type))

    def _stores(self, instruction: Any) -> Iterator[str]:
        for given, wanted in self._conversions(instruction):
            if loses(given, wanted):
                yield "it mixes kinds of number in one list, set or field. Begin a list of fractions as [0.0]"
        is_copy = isinstance(instruction, ir.Assign) and isinstance(instruction.value, ir.Var)
        copied = self._kind(instruction.value) if is_copy else types.none
        if is_narrow(copied) and copied != self._kind(instruction.target):
            yield f"it mixes numpy's {copied} with other numbers. Take int() or float() of it first"

    def _operators(self, instruction: Any) -> Iterator[str]:
        if not (expr := expression(instruction, "binop", "inplace_binop", "unary", "arrayexpr")):
            return
        kinds = [self._kind(each) for each in operands(instruction)]
        operation = None if expr.op == "arrayexpr" else operation_of(expr)
        are_truths = all(isinstance(kind, types.Boolean) for kind in kinds)
        if operation in (operator.is_, operator.is_not):
            are_members = isinstance(kinds[0], types.EnumMember | Choice) and kinds[0] == kinds[-1]
            if not (types.none in kinds or are_members or are_truths):
                yield "it uses 'is' on numbers. Use =="
        elif operation is operator.invert and are_truths:
            yield "it uses ~ on True or False. Use 'not'"
        elif operation in _COMPARISONS:
            if {types.uint64, types.float32}.intersection(kinds):
                yield "it compares a number that is too large, or a float32"
        elif narrow := next(filter(is_narrow, kinds), None):
            yield f"it does sums in {getattr(narrow, 'dtype', narrow)}, where int64 or float64 is needed"
        elif are_truths and operation not in _LOGICAL and instruction.target.name in self._from_numpy:
            yield "it does sums on numpy's True and False, whose + means 'or'. Take int() of them first"

    def _calls(self, instruction: Any) -> Iterator[str]:
        if not (call := expression(instruction, "call")):
            return
        callee, kinds = self._callee(call), [self._kind(each) for each in call.args]
        name, keywords = str(getattr(callee, "__name__", callee)), dict(call.kws)
        is_standard = str(getattr(callee, "__module__", None)) in sys.stdlib_module_names
        if is_standard and callee not in _SAME and not isinstance(callee, type):
            yield f"it uses {name}, which has no exact compiled form"
        if callee is type:
            yield "it uses type, which has no exact compiled form"
        if any(each in str(callee) for each in _UNSTABLE) and "kind" not in keywords:
            yield "it sorts with numpy, which leaves the order of equal items open. Give kind='stable'"
        owner = getattr(self._kind(call.func), "this", None)
        is_ordering = callee in (sorted, min, max) or (
            isinstance(owner, types.List) and "sort" in str(callee)
        )
        if is_ordering and "key" in keywords:
            yield "it sorts by a key in a way that cannot be followed. Write reverse=True, or leave it out"
        ordered = kinds if len(kinds) > 1 else [getattr(each, "dtype", None) for each in (*kinds, owner)]
        if is_ordering and any(
            isinstance(part, BitsType) for each in filter(None, ordered) for part in parts(each)
        ):
            yield "it puts sets of cards in order. Give a key, such as len"
        if callee in (sum, abs, pow, divmod, round) and any(map(is_narrow, kinds)):
            yield "it does sums on numpy's small numbers, where int64 or float64 is needed"
        if callee in (pow, round, sum) and keywords:
            yield f"it gives {name} an argument by name"
        if callee in (str, repr) and kinds and not self._has_exact_text(kinds[0], instruction):
            yield "it turns a value into text"

    def _has_exact_text(self, kind: Any, instruction: Any) -> bool:
        return kind in (types.int64, types.unicode_type) or self._is_only_told(instruction.target.name, set())

    def _is_only_told(self, name: str, seen: set[str]) -> bool:
        """Whether some text goes nowhere but into a story or an exception, which compiled code drops."""
        if name in seen:
            return True
        seen.add(name)
        for each in self._readers.get(name, ()):
            if call := expression(each, "call"):
                made = self._signatures[call].return_type  # a narrator gives nothing back
                is_dropped = made == types.none or isinstance(made, types.ExceptionInstance)
            elif isinstance(each, ir.Assign):
                is_text = self._kind(each.target) == types.unicode_type
                is_dropped = is_text and self._is_only_told(each.target.name, seen)
            else:
                is_dropped = isinstance(each, ir.DynamicRaise)
            if not is_dropped:
                return False
        return True

    def _deques(self, instruction: Any) -> Iterator[str]:
        """A compiled deque is a list, and could do more than Python's can."""
        kinds = [self._kind(each) for each in operands(instruction)]
        if not any(isinstance(getattr(kind, "this", kind), Deque) for kind in kinds):
            return
        call, method = expression(instruction, "call"), expression(instruction, "getattr")
        binary = expression(instruction, "binop", "inplace_binop")
        is_slice = isinstance(getattr(expression(instruction, "static_getitem"), "index", None), slice)
        if is_slice or any(isinstance(kind, types.SliceType) for kind in kinds):
            yield "it takes a slice of a deque"
        if (method and method.attr == "sort") or (call and call.args and self._callee(call) == "list.pop"):
            yield "it uses a method that a deque lacks"
        if binary and binary.fn not in (operator.contains, operator.iadd):
            yield "it compares or adds deques. Take list() of them first"

    def _set_order(self, instruction: Any) -> Iterator[str]:
        call = expression(instruction, "call")
        has_set = any(isinstance(self._kind(each), types.Set) for each in operands(instruction))
        if method := expression(instruction, "getattr"):
            depends = method.attr == "pop"
        elif call:
            callee, owner = self._callee(call), getattr(self._kind(call.func), "this", None)
            depends = not (
                callee in _IN_ANY_ORDER or isinstance(owner, types.Set) or self._is_reviewed(callee)
            )
        else:
            is_listed = isinstance(instruction, ir.Assign) and isinstance(
                self._kind(instruction.target), types.List
            )
            depends = bool(
                expression(instruction, "getiter", "exhaust_iter") or is_listed or stored(instruction)
            )
        if has_set and depends:
            yield "it depends on the order of a set. Go through sorted() of it"
