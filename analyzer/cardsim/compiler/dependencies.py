"""What a function can reach: its helpers and constants, and a fingerprint of them all."""

import dis
import inspect
import sys
from collections import ChainMap, namedtuple
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cache, lru_cache, partial
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, get_args

import numpy as np

from cardsim.compiler.decorators import NARRATORS, PRIMITIVES, Namespace
from cardsim.compiler.primitives.bits import Bits, Member
from cardsim.inputs.user_files import OUR_PACKAGES

_KNOWN_TO_NUMBA = sys.stdlib_module_names | {"numpy", "numba", "scipy"}


def _is_ours(module: str | None) -> bool:
    return module == "__main__" or (module or "").partition(".")[0] not in _KNOWN_TO_NUMBA


def helper(value: object) -> FunctionType | None:
    """The plain function to compile for this value, if it is one or wraps one."""
    function = value if isinstance(value, ModuleType) else getattr(value, "py_func", value)
    if not isinstance(function, FunctionType) or function in PRIMITIVES or function in NARRATORS:
        return None
    return function if _is_ours(function.__module__) else None


def is_users(function: object) -> bool:
    """Whether a function, or the class of a callable object, is no part of cardsim or of its strategies."""
    module = getattr(unwrapped(function)[0], "__module__", None)
    return str(module).partition(".")[0] not in OUR_PACKAGES


def is_hand_written(kind: type) -> bool:
    """Whether a class is a user's, and not cardsim's or one that numba may know."""
    return _is_ours(kind.__module__) and kind.__module__.partition(".")[0] not in OUR_PACKAGES


def is_helper_module(value: object) -> bool:
    """Whether this is a module whose functions we must compile ourselves."""
    return isinstance(value, Namespace) or (isinstance(value, ModuleType) and _is_ours(value.__name__))


def methods_of(kind: type) -> dict[str, Any]:
    """The methods and properties that the class of a named tuple, or of a `Member`, adds to it."""
    if not (issubclass(kind, tuple | Member) and _is_ours(kind.__module__)):
        return {}
    members = vars(kind).items()
    return {
        name: each for name, each in members if isinstance(each, FunctionType | property) and name[0] != "_"
    }


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Some code, and all that is defined within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


@cache
def _dotted_names(code: CodeType) -> list[tuple[str, ...]]:
    """The outside names that some code reads, each with the attributes that it takes from them."""
    paths: list[list[str]] = []
    following = False
    for step in (step for each in codes_in(code) for step in dis.get_instructions(each)):
        if step.opname == "LOAD_GLOBAL" or (step.opname == "LOAD_DEREF" and step.argval in code.co_freevars):
            paths.append([step.argval])
            following = True
        elif following and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            paths[-1].append(step.argval)
        elif step.opname != "EXTENDED_ARG":
            following = False
    return sorted(set(map(tuple, paths)))


def scope_of(function: FunctionType) -> Mapping[str, Any]:
    """What a function's outside names stand for."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return ChainMap({name: cell.cell_contents for name, cell in cells}, function.__globals__)


def references(function: FunctionType) -> dict[tuple[str, ...], Any]:
    """What a function reads from outside, by dotted name. Names are followed as far as modules lead."""
    scope, found = scope_of(function), {}
    for path in _dotted_names(function.__code__):
        if path[0] in scope:
            value, depth = scope[path[0]], 1
            while (
                depth < len(path)
                and isinstance(value, ModuleType | Namespace)
                and hasattr(value, path[depth])
            ):
                value, depth = getattr(value, path[depth]), depth + 1
            found[path[:depth]] = value
    return found


def _is_callable_object(value: object) -> bool:
    """Whether this is an object of a user's own class that can be called."""
    call = inspect.getattr_static(type(value), "__call__", None)
    return isinstance(call, FunctionType) and _is_ours(call.__module__) and not hasattr(value, "py_func")


def _attributes(instance: object) -> object:
    """What an object holds, as a named tuple: compiled code can read that, and cannot change it."""
    if isinstance(instance, tuple):
        return instance
    held = {
        name: value for name, value in getattr(instance, "__dict__", {}).items() if name != "cardsim_strategy"
    }
    return namedtuple("Attributes", list(held), rename=True)(*held.values())


def unwrapped(value: object) -> tuple[object, tuple[object, ...]]:
    """The plain function inside a partial one, a method or a callable object, and its leading arguments."""
    if isinstance(value, partial):
        function, leading = unwrapped(value.func)
        return function, (*leading, *value.args)
    if isinstance(value, MethodType) and helper(value.__func__):
        return value.__func__, (_attributes(value.__self__),)
    if _is_callable_object(value):
        return type(value).__call__, (_attributes(value),)
    return value, ()


def reached(value: object, seen: set[object] | None = None) -> Iterator[object]:
    """A value and everything that it leads to, in a stable order. Each function is entered once."""
    seen = set() if seen is None else seen
    yield value
    children: tuple[object, ...] = value if isinstance(value, tuple) else ()
    if unwrapped(value)[0] is not value and id(value) not in seen:
        children = *unwrapped(value), *getattr(value, "keywords", {}).values()
        seen.add(id(value))
    if isinstance(value, type) and value not in seen:
        seen.add(value)
        children = tuple(getattr(each, "fget", each) for each in methods_of(value).values())
    if (function := helper(value)) and function not in seen:
        seen.add(function)
        defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
        children = *references(function).values(), *defaults
    for child in children:
        yield from reached(child, seen)


@cache
def _source_hash(module: str) -> str:
    found = find_spec(module)
    assert found and found.origin
    return blake2b(Path(found.origin).read_bytes()).hexdigest()


def _describe_code(code: CodeType) -> str:
    constants = [_describe_code(each) if isinstance(each, CodeType) else each for each in code.co_consts]
    return repr((code.co_code, code.co_names, code.co_varnames, constants))


def _describe(value: object) -> str:
    if function := helper(value):
        return type(value).__name__ + function.__qualname__ + _describe_code(function.__code__)
    if isinstance(value, FunctionType) and value in PRIMITIVES:
        return value.__name__ + _source_hash(PRIMITIVES[value])
    if isinstance(value, Namespace):
        return type(value).__name__
    if isinstance(value, Bits | Member):
        return f"{type(value).__name__}({value:d})"
    if isinstance(value, np.ndarray):
        return repr((value.dtype, value.shape, blake2b(value.tobytes()).digest()))
    if isinstance(value, type):
        members = list(value) if issubclass(value, Enum) else getattr(value, "_fields", ())
        annotations = getattr(value, "__annotations__", {})
        kinds = (each for kind in annotations.values() for each in (kind, *get_args(kind)))
        nested = [_describe(kind) for kind in kinds if kind is not value and hasattr(kind, "_fields")]
        return repr((value.__module__, value.__qualname__, members, annotations or None, *nested))
    if unwrapped(value)[0] is not value:
        return type(value).__name__ + repr(list(getattr(value, "keywords", ())))
    if isinstance(value, tuple):
        return _describe(type(value)) + str(len(value))
    return getattr(value, "__name__", None) or repr(value)


def fingerprint(*values: object) -> str:
    """A hash that changes with any edit to these values, or to anything that they reach."""
    digest = blake2b(digest_size=10)
    for value in reached(values):
        digest.update(_describe(value).encode(errors="replace") + b"\0")
    return digest.hexdigest()


def users_functions(function: object) -> list[FunctionType]:
    """Those of a user's that a function reaches, itself included."""
    return [found for each in reached(function) if (found := helper(each)) and is_users(found)]


@lru_cache(maxsize=1024)
def _methods_in(code: CodeType) -> frozenset[str]:
    steps = (step for each in codes_in(code) for step in dis.get_instructions(each))
    return frozenset(
        step.argval for step in steps if step.opname == "LOAD_METHOD" or "NULL|self" in step.argrepr
    )


def methods_called(function: object) -> set[str]:
    """The names of the methods that those call, whatever their objects."""
    return {name for each in users_functions(function) for name in _methods_in(each.__code__)}
