"""Compile plain Python functions, and the helpers that they call, with numba."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba

from cardsim.compiler import internals, intrinsics, sets
from cardsim.compiler.decorators import NARRATORS, PRIMITIVES, UNCHECKED
from cardsim.compiler.dependencies import (
    fingerprint,
    helper,
    is_helper_module,
    references,
    scope_of,
)
from cardsim.compiler.emit import object_file, optimised
from cardsim.compiler.enums import offer_enums
from cardsim.compiler.idioms import rewritten
from cardsim.compiler.machine import Compiled, target
from cardsim.compiler.methods import offer_methods
from cardsim.compiler.primitives import pointers
from cardsim.compiler.primitives.bits import Bits, Member
from cardsim.compiler.primitives.values import RETURNS_KEYS, with_keys
from cardsim.inputs.user_files import is_ours

TRUSTED = {"_nrt": False, "error_model": "numpy"}
GUARDED = {"_nrt": True, "error_model": "python", "boundscheck": True}
_INLINED = {
    "pipeline_class": internals.Drafting,
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}

_helpers: dict[tuple[str, bool], Any] = {}


def _clone(function: FunctionType, name: str, guarded: bool) -> FunctionType:
    """A copy with its own globals. Its name is unique to its content, as linking needs."""
    cells = tuple(CellType() for _ in function.__closure__ or ())
    code = function.__code__
    code = rewritten(code) if guarded and not is_ours(code.co_filename) else code
    code = with_keys(code) if function.__qualname__.endswith(RETURNS_KEYS) else code
    clone = FunctionType(code, {"__name__": __name__}, name, function.__defaults__, cells)
    clone.__qualname__, clone.__kwdefaults__ = name, function.__kwdefaults__
    return clone


def _link(clone: FunctionType, function: FunctionType, guarded: bool) -> None:
    """Point a clone's outside names at compiled code. A module of helpers gets a stand-in."""
    scope, names = scope_of(function), clone.__globals__
    for (*modules, name), value in references(function).items():
        if modules and not is_helper_module(scope[modules[0]]):
            names[modules[0]] = scope[modules[0]]
            continue
        members = names
        for module in modules:
            members = vars(members.setdefault(module, ModuleType(module)))
        members[name] = _compiled(value, guarded)
    for name, cell in zip(function.__code__.co_freevars, clone.__closure__ or (), strict=True):
        cell.cell_contents = names.get(name)


def _compiled(value: Any, guarded: bool) -> Any:
    """What stands for an outside value in compiled code."""
    if isinstance(value, FunctionType) and value in NARRATORS:
        return intrinsics.say_nothing
    if isinstance(value, type) and issubclass(value, Bits | Member):
        return sets.converter(value)  # type: ignore[arg-type]
    if is_helper_module(value):
        return ModuleType("namespace")  # used as a value, so what is taken from it cannot be followed
    if isinstance(value, FunctionType) and value in PRIMITIVES:
        import_module(PRIMITIVES[value])
    function = helper(value)
    return inlined(function, guarded and function not in UNCHECKED) if function else value


offer_methods(_compiled)
offer_enums()
sets.offer_contents(_compiled)
sets.offer_names(_compiled)


def inlined(function: Any, guarded: bool) -> Any:
    """The compiled form of a helper, for other compiled code to call."""
    key = fingerprint(function), guarded
    if key not in _helpers:
        clone = _clone(function, f"{function.__name__}_{key[0]}{guarded:d}", guarded)
        dispatcher = _helpers[key] = numba.njit(**_INLINED, **(GUARDED if guarded else TRUSTED))(clone)
        resolve = dispatcher.get_call_template
        # Otherwise numba compiles the helper again for each constant that it is called with.
        dispatcher.get_call_template = lambda args, kws: resolve(tuple(map(numba.types.unliteral, args)), kws)
        _link(clone, function, guarded)
    return _helpers[key]


@contextmanager
def _our_settings() -> Iterator[None]:
    """Set aside the user's wish for numba to skip its checks, or not to compile: it is for their own code."""
    internals.config.reload_config()
    before = numba.config.BOUNDSCHECK, numba.config.DISABLE_JIT
    numba.config.BOUNDSCHECK, numba.config.DISABLE_JIT = None, 0
    try:
        yield
    finally:
        numba.config.BOUNDSCHECK, numba.config.DISABLE_JIT = before


@_our_settings()
def drafted(function: Any, signature: tuple[Any, ...], guarded: bool) -> Any:
    """numba's result of compiling a function for these argument types."""
    dispatcher = inlined(function, guarded)
    dispatcher.compile(signature)
    return dispatcher.overloads[signature]


def compile_kernel(kernel: Any, args: tuple[Any, ...], symbol: str) -> Compiled:
    """Machine code for a kernel, for arguments like these."""
    result = drafted(kernel.py_func, tuple(map(numba.typeof, args)), kernel.checked)
    return object_file(result, symbol, from_python=True, wide=kernel.wide)


def assembly(kernel: Any, *args: Any) -> str:
    """A kernel's instructions, for a benchmark to see whether its loops are vectorised."""
    result = drafted(kernel.py_func, tuple(map(numba.typeof, args)), False)
    return str(target(kernel.wide).emit_assembly(optimised(result, "entry", True, kernel.wide)[0]))


def compile_answer(function: Callable[..., int], view: type, symbol: str) -> Compiled:
    """Guarded machine code for `function(view, seat, data)`, which `ask` can call."""
    return object_file(drafted(function, intrinsics.answer_arguments(view), True), symbol, from_python=False)


_callbacks: list[Any] = []


def _call_back(view: Any, seat: int, data: int) -> int:
    with numba.objmode(move="int64"):
        move = pointers.call(data, view, seat, data)
    return move  # noqa: RET504 (numba cannot return from inside objmode)


@cache
@_our_settings()
def compile_callback(view: type) -> int:
    """The address of code that puts a view to an answer which runs in plain Python."""
    signature = intrinsics.answer_arguments(view)
    _callbacks.append(numba.njit(signature)(_call_back))
    result = _callbacks[-1].overloads[signature]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))
