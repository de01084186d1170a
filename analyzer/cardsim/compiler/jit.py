"""Compile plain Python functions, and the helpers that they call, with numba."""

import dis
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from importlib import import_module
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba

from cardsim.compiler import intrinsics, sets
from cardsim.compiler.decorators import AS_CALLER, NARRATORS, PRIMITIVES, TIDY, UNCHECKED, tidy
from cardsim.compiler.dependencies import (
    codes_in,
    fingerprint,
    helper,
    is_helper_module,
    is_users,
    references,
    scope_of,
)
from cardsim.compiler.emit import object_file, optimised
from cardsim.compiler.faithful.pipeline import Faithful
from cardsim.compiler.idioms import HELPERS, rewritten
from cardsim.compiler.internals import (
    GUARDED,
    INLINED,
    TRUSTED,
    Drafting,
    address_of,
    compile_for,
    forget_constants,
    our_turn,
)
from cardsim.compiler.machine import Compiled, target
from cardsim.compiler.methods import offer_methods
from cardsim.compiler.primitives import pointers
from cardsim.compiler.primitives.bits import Bits, Member
from cardsim.compiler.primitives.values import RETURNS_KEYS, with_keys
from cardsim.inputs.user_files import is_ours


class Checks(IntEnum):
    """How carefully a function is compiled."""

    NONE = 0
    INDEXES = 1  # and loops. It may also make lists
    ALL = 2  # for users' code, which must mean just what it does in Python


_OPTIONS = {
    Checks.NONE: {**TRUSTED, "pipeline_class": Drafting},
    Checks.INDEXES: {**GUARDED, "pipeline_class": Drafting},
    Checks.ALL: {**GUARDED, "pipeline_class": Faithful},
}
_helpers: dict[tuple[str, Checks], Any] = {}


def _checks_for(function: FunctionType, callers: Checks) -> Checks:
    if callers is Checks.NONE or function in UNCHECKED:
        return Checks.NONE
    if is_users(function):
        return Checks.ALL
    return callers if function in AS_CALLER else Checks.INDEXES


def _without_handlers(code: CodeType) -> CodeType:
    """From 3.12 a comprehension has a hidden `try`, after which numba may overlook any exception."""
    if any(step.opname == "PUSH_EXC_INFO" for step in dis.get_instructions(code)):  # a real one
        return code
    inner = (_without_handlers(each) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_exceptiontable=b"", co_consts=tuple(inner))


def _clone(function: FunctionType, name: str, checks: Checks) -> FunctionType:
    """A copy with its own globals. Its name is unique to its content, as linking needs."""
    cells = tuple(CellType() for _ in function.__closure__ or ())
    code = function.__code__
    code = rewritten(code) if checks and not is_ours(code.co_filename) else code
    code = with_keys(code) if function.__qualname__.endswith(RETURNS_KEYS) else code
    names, used = {"__name__": __name__}, {name for each in codes_in(code) for name in each.co_names}
    names |= {name: inlined(each, Checks.INDEXES) for name, each in HELPERS.items() if name in used}
    clone = FunctionType(_without_handlers(code), names, name, function.__defaults__, cells)
    clone.__qualname__, clone.__kwdefaults__ = name, function.__kwdefaults__
    return tidy(clone) if function in TIDY else clone


def _link(clone: FunctionType, function: FunctionType, checks: Checks) -> None:
    """Point a clone's outside names at compiled code. A module of helpers gets a stand-in."""
    scope, names = scope_of(function), clone.__globals__
    for (*modules, name), value in references(function).items():
        if modules and not is_helper_module(scope[modules[0]]):
            names[modules[0]] = scope[modules[0]]
            continue
        members = names
        for module in modules:
            members = vars(members.setdefault(module, ModuleType(module)))
        members[name] = _compiled(value, checks)
    for name, cell in zip(function.__code__.co_freevars, clone.__closure__ or (), strict=True):
        cell.cell_contents = names.get(name)


def _compiled(value: Any, checks: int) -> Any:
    """What stands for an outside value in code that is compiled with these checks."""
    if isinstance(value, FunctionType) and value in NARRATORS:
        return intrinsics.say_nothing
    if isinstance(value, type) and issubclass(value, Bits | Member):
        return sets.converter(value)  # type: ignore[arg-type]
    if is_helper_module(value):
        return ModuleType("namespace")  # used as a value, so what is taken from it cannot be followed
    if isinstance(value, FunctionType) and value in PRIMITIVES:
        import_module(PRIMITIVES[value])
    function = helper(value)
    return inlined(function, _checks_for(function, Checks(checks))) if function else value


offer_methods(_compiled)
sets.offer_contents(_compiled)
sets.offer_names(_compiled)


def inlined(function: Any, checks: Checks) -> Any:
    """The compiled form of a helper, for other compiled code to call."""
    key = fingerprint(function), checks
    if key not in _helpers:
        clone = _clone(function, f"{function.__name__}_{key[0]}{checks:d}", checks)
        dispatcher = _helpers[key] = numba.njit(**INLINED, **_OPTIONS[checks])(clone)
        forget_constants(dispatcher)
        _link(clone, function, checks)
    return _helpers[key]


@our_turn()
def drafted(function: Any, signature: tuple[Any, ...], guarded: bool) -> Any:
    """numba's result of compiling a function for these argument types."""
    dispatcher = inlined(tidy(function), Checks.INDEXES) if guarded else inlined(function, Checks.NONE)
    return compile_for(dispatcher, signature)


@our_turn()
def _types_of(args: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(map(numba.typeof, args))


def compile_kernel(kernel: Any, args: tuple[Any, ...], symbol: str) -> Compiled:
    """Machine code for a kernel, for arguments like these."""
    result = drafted(kernel.py_func, _types_of(args), kernel.checked)
    return object_file(result, symbol, from_python=True, wide=kernel.wide)


def assembly(kernel: Any, *args: Any) -> str:
    """A kernel's instructions, for a benchmark to see whether its loops are vectorised."""
    result = drafted(kernel.py_func, _types_of(args), False)
    return str(target(kernel.wide).emit_assembly(optimised(result, "entry", True, kernel.wide)[0]))


def compile_answer(function: Callable[..., int], view: type, symbol: str) -> Compiled:
    """Guarded machine code for `function(view, seat, data)`, which `ask` can call."""
    return object_file(drafted(function, intrinsics.answer_arguments(view), True), symbol, from_python=False)


_callbacks: list[Any] = []


def _call_back(view: Any, seat: int, data: int) -> int:
    view = pointers.borrow(view)
    with numba.objmode(move="int64"):
        move = pointers.call(data, view, seat, data)
    return move  # noqa: RET504 (numba cannot return from inside objmode)


@cache
@our_turn()
def compile_callback(view: type) -> int:
    """The address of code that puts a view to an answer which runs in plain Python."""
    _callbacks.append(numba.njit(_call_back))
    return address_of(compile_for(_callbacks[-1], intrinsics.answer_arguments(view)))
