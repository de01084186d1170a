"""What a function can reach: its helpers and constants, and a fingerprint of them all."""

import dis
import sys
from collections.abc import Iterator
from enum import Enum
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from cardsim.core.marks import NARRATORS, PRIMITIVES

_KNOWN_TO_NUMBA = sys.stdlib_module_names | {"numpy", "numba", "scipy"}


def _is_ours(module: str | None) -> bool:
    return module == "__main__" or (module or "").partition(".")[0] not in _KNOWN_TO_NUMBA


def helper(value: object) -> FunctionType | None:
    """The plain function to compile for this value, if it is one or wraps one."""
    function = value if isinstance(value, ModuleType) else getattr(value, "py_func", value)
    if not isinstance(function, FunctionType) or function in PRIMITIVES or function in NARRATORS:
        return None
    return function if _is_ours(function.__module__) else None


def is_helper_module(value: object) -> bool:
    """Whether this is a module whose functions we must compile ourselves."""
    return isinstance(value, ModuleType) and _is_ours(value.__name__)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def names_used(function: FunctionType) -> list[str]:
    """Every global and attribute name in a function's body."""
    return sorted({name for code in _codes(function.__code__) for name in code.co_names})


def globals_used(function: FunctionType) -> dict[str, Any]:
    """The globals that a function reads."""
    scope = function.__globals__
    names = {
        code.co_names[argument >> 1]
        for code in _codes(function.__code__)
        for _, operation, argument in dis._unpack_opargs(code.co_code)  # type: ignore[attr-defined]
        if operation == dis.opmap["LOAD_GLOBAL"]
    }
    return {name: scope[name] for name in sorted(names) if name in scope}


def members_used(module: ModuleType, names: list[str]) -> dict[str, Any]:
    """The members of a module that have one of these names."""
    return {name: vars(module)[name] for name in names if name in vars(module)}


def reached(value: object, names: list[str] | None = None, seen: set[int] | None = None) -> Iterator[object]:
    """A value and everything that it leads to, each function or module once, in a stable order."""
    seen = set() if seen is None else seen
    function = helper(value)
    if function or isinstance(value, ModuleType):
        if id(value) in seen and function:
            return
        seen.add(id(value))
    yield value
    children: list[object] = []
    if function:
        names = names_used(function)
        children += [*globals_used(function).values(), *(function.__defaults__ or ())]
        children += [cell.cell_contents for cell in function.__closure__ or ()]
    elif isinstance(value, ModuleType):
        members = members_used(value, names or []).values()
        children += [
            member for member in members if not (isinstance(member, ModuleType) and id(member) in seen)
        ]
    elif isinstance(value, tuple):
        children += value
    for child in children:
        yield from reached(child, names, seen)


@cache
def _source_hash(module: str) -> str:
    found = find_spec(module)
    assert found and found.origin
    return blake2b(Path(found.origin).read_bytes()).hexdigest()


def _describe(value: object) -> str:
    if function := helper(value):
        return function.__qualname__ + "".join(map(_describe, _codes(function.__code__)))
    if isinstance(value, FunctionType) and value in PRIMITIVES:
        return value.__name__ + _source_hash(PRIMITIVES[value])
    if isinstance(value, CodeType):
        constants = [constant for constant in value.co_consts if not isinstance(constant, CodeType)]
        return repr((value.co_code, value.co_names, value.co_varnames, constants))
    if isinstance(value, np.ndarray):
        return repr((value.dtype, value.shape, blake2b(value.tobytes()).digest()))
    if isinstance(value, type):
        members = list(value) if issubclass(value, Enum) else getattr(value, "_fields", ())
        return repr((value.__module__, value.__qualname__, members, getattr(value, "__annotations__", None)))
    if isinstance(value, tuple):
        return _describe(type(value)) + str(len(value))
    return getattr(value, "__name__", None) or repr(value)


def fingerprint(*values: object) -> str:
    """A hash that changes with any edit to these values, or to anything that they reach."""
    digest = blake2b(digest_size=10)
    for value in reached(values):
        digest.update(_describe(value).encode(errors="replace") + b"\0")
    return digest.hexdigest()
