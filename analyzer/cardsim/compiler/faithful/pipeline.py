"""numba's pipeline, with the steps that hold a user's function to Python's meaning."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar
from unittest.mock import patch

import numba

from cardsim.compiler import internals
from cardsim.compiler.faithful.arithmetic import GuardedArithmetic
from cardsim.compiler.faithful.flow import instructions
from cardsim.compiler.faithful.review import Review, refusal
from cardsim.compiler.faithful.unbound import guard_reads
from cardsim.compiler.faithful.widening import fill_empty_lists, widen_lists
from cardsim.compiler.internals import (
    Dispatcher,
    Drafting,
    NativeLowering,
    NopythonTypeInference,
    PartialTypeInference,
    ReconstructSSA,
    ir,
    ir_utils,
    pipeline_of,
    register_pass,
)
from cardsim.compiler.refusals import causes_in, refused_statements

MOST_WIDENINGS = 4  # a list of truths may come to hold counts, and then fractions, and be stored in another
_MAY_FAIL = ("binop", "inplace_binop", "unary", "getitem", "static_getitem", "call")
_has_no_side_effect: Callable[..., bool] = ir_utils.has_no_side_effect


@cache
def _compiled(function: Any) -> Any:
    return numba.njit(**internals.INLINED, **internals.GUARDED, pipeline_class=Faithful)(function)


def _is_faithful(callee: Any) -> bool:
    return isinstance(callee, Dispatcher) and pipeline_of(callee) is Faithful


@register_pass(mutates_CFG=True, analysis_only=False)
class _BeforeTyping(ReconstructSSA):  # type: ignore[misc]
    _name = "cardsim_before_typing"

    def run_pass(self, state: Any) -> Any:
        if causes := refused_statements(state.func_id.code):
            raise refusal(*causes)
        for instruction in instructions(state.func_ir):
            found = instruction.value if isinstance(instruction, ir.Assign) else None
            # numba compiles a lambda that is passed about by itself, and without any checks.
            is_function = isinstance(found, ir.Global) and isinstance(found.value, Dispatcher)
            if found and is_function and not issubclass(pipeline_of(found.value), Drafting):
                found.value = _compiled(found.value.py_func)
        guard_reads(state.func_ir)
        return super().run_pass(state)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Typing(NopythonTypeInference):  # type: ignore[misc]
    _name = "cardsim_typing"

    def _infer(self, state: Any) -> None:
        """Where that fails, take lists of no known kind to hold whole numbers; or else give every cause."""
        declared = state.return_type
        try:
            super().run_pass(state)
        except numba.TypingError as error:
            PartialTypeInference().run_pass(state)
            state.return_type = declared
            if not fill_empty_lists(state.func_ir, state.typemap):
                errors = state.typing_errors or [error]
                raise refusal(*(cause for each in errors for cause in causes_in(each))) from error
            self._infer(state)

    def run_pass(self, state: Any) -> Any:
        declared = state.return_type
        self._infer(state)
        for _ in range(MOST_WIDENINGS):
            if not widen_lists(state.func_ir, state.typemap):
                break
            state.return_type = declared
            super().run_pass(state)
        return True


class _Lower(GuardedArithmetic):
    compiled = _compiled

    def pre_lower(self) -> None:
        Review(self.func_ir, self.fndesc.typemap, self.fndesc.calltypes, _is_faithful).run()
        super().pre_lower()


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):  # type: ignore[misc]
    _name = "cardsim_faithful_lowering"
    lowering_class = _Lower


def _may_be_dropped(value: Any, *facts: Any) -> bool:
    """numba drops what is worked out and never used, and with it the error that Python would raise."""
    may_fail = isinstance(value, ir.Expr) and value.op in _MAY_FAIL
    return not may_fail and _has_no_side_effect(value, *facts)


class Faithful(Drafting):
    """The pipeline for users' code."""

    replaced: ClassVar[dict[type, type]] = {
        ReconstructSSA: _BeforeTyping,
        NopythonTypeInference: _Typing,
        NativeLowering: _Lowering,
    }

    def compile_extra(self, function: Any) -> Any:
        with patch.object(ir_utils, "has_no_side_effect", _may_be_dropped):
            return super().compile_extra(function)
