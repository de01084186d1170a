"""Marks that tell the compiler to leave a function's Python body alone."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
Silent = TypeVar("Silent", bound=Callable[..., None])

PRIMITIVES: set[Callable[..., Any]] = set()
NARRATORS: set[Callable[..., None]] = set()


def primitive(function: Function) -> Function:
    """The compiled form of this function is written by hand, in `intrinsics`."""
    PRIMITIVES.add(function)
    return function


def narrator(function: Silent) -> Silent:
    """This function only tells the story of a trial: it runs for `--show`, and compiles to nothing."""
    NARRATORS.add(function)
    return function
