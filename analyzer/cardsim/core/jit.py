"""Compile plain Python functions, and the helpers that they call, with numba."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from platformdirs import user_cache_path

from cardsim.core import intrinsics, pointers
from cardsim.core.errors import notes
from cardsim.core.kernel import Kernel
from cardsim.core.marks import NARRATORS
from cardsim.core.reach import fingerprint, globals_used, helper, is_helper_module, members_used, names_used

TRUSTED = {"_nrt": False, "error_model": "numpy"}
GUARDED = {"_nrt": True, "error_model": "python", "boundscheck": True}
_INLINED = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

_helpers: dict[tuple[str, bool], Any] = {}


@cache
def _toolchain() -> str:
    sources = (Path(__file__).with_name(f"{name}.py").read_bytes() for name in ("jit", "intrinsics", "rng"))
    return fingerprint(numba.__version__, sys.version, *sources)


def _clone(function: FunctionType, name: str) -> FunctionType:
    """A copy with its own globals. Its name is unique to its content, as numba's symbols and cache need."""
    cells = tuple(CellType() for _ in function.__closure__ or ())
    clone = FunctionType(function.__code__, {"__name__": __name__}, name, function.__defaults__, cells)
    clone.__qualname__, clone.__kwdefaults__ = name, function.__kwdefaults__
    return clone


def _link(clone: FunctionType, function: FunctionType, guarded: bool) -> None:
    names = names_used(function)
    clone.__globals__.update({k: _compiled(v, names, guarded) for k, v in globals_used(function).items()})
    for cell, source in zip(clone.__closure__ or (), function.__closure__ or (), strict=True):
        cell.cell_contents = _compiled(source.cell_contents, names, guarded)


def _compiled(value: Any, names: list[str], guarded: bool) -> Any:
    """What stands for a global inside compiled code."""
    if isinstance(value, FunctionType) and value in NARRATORS:
        return intrinsics.say_nothing
    if is_helper_module(value):
        module = ModuleType(value.__name__)
        others = [name for name in names if name != value.__name__.rpartition(".")[2]]
        vars(module).update({k: _compiled(v, others, guarded) for k, v in members_used(value, names).items()})
        return module
    function = helper(value)
    return inlined(function, guarded and not isinstance(value, Kernel)) if function else value


def inlined(function: Any, guarded: bool) -> Any:
    """The compiled form of a helper, for other compiled code to call."""
    key = fingerprint(function), guarded
    if key not in _helpers:
        clone = _clone(function, f"{function.__name__}_{key[0]}{guarded:d}")
        dispatcher = _helpers[key] = numba.njit(**_INLINED, **(GUARDED if guarded else TRUSTED))(clone)
        resolve = dispatcher.get_call_template
        # Otherwise numba compiles the helper again for each constant that it is called with.
        dispatcher.get_call_template = lambda args, kws: resolve(tuple(map(numba.types.unliteral, args)), kws)
        _link(clone, function, guarded)
    return _helpers[key]


@cache
def _announce() -> None:
    notes.info("Compiling for this machine. The code is kept, so later runs start at once.")


def _entry(function: Any, signature: tuple[Any, ...], guarded: bool, keep: bool) -> Any:
    name = f"{function.__name__}_{fingerprint(function, repr(signature), guarded, _toolchain())}"
    clone = _clone(function, name)
    _link(clone, function, guarded)
    options = GUARDED if guarded else TRUSTED
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **options)(clone)
    folder = user_cache_path("cardsim")
    if keep:
        numba.config.CACHE_DIR = str(folder)
        with suppress(RuntimeError):
            dispatcher.enable_caching()
    if not any(folder.glob(f"*/*{name}*")):
        _announce()
    dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


def compile_kernel(function: Callable[..., Any], args: tuple[Any, ...]) -> Callable[..., Any]:
    """Machine code for a kernel, for arguments like these."""
    signature = tuple(map(numba.typeof, args))
    compiled: Callable[..., Any] = _entry(function, signature, False, True).overloads[signature].entry_point
    return compiled


_alive: list[Any] = []


def compile_answer(function: Callable[..., int], view: type, keep: bool = True) -> int:
    """The address of guarded machine code for `function(view, seat, data)`, which `ask` can call."""
    signature = intrinsics.answer_arguments(view)
    _alive.append(_entry(function, signature, True, keep))
    result = _alive[-1].overloads[signature]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _call_back(view: Any, seat: int, data: int) -> int:
    with numba.objmode(move="int64"):
        move = pointers.call(data, view, seat, data)
    return move  # noqa: RET504 (numba cannot return from inside objmode)


@cache
def compile_callback(view: type) -> int:
    """The address of code that puts a view to an answer which runs in plain Python."""
    signature = intrinsics.answer_arguments(view)
    _alive.append(numba.njit(signature)(_call_back))
    result = _alive[-1].overloads[signature]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))
