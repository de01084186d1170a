"""Marks that tell the compiler to leave a function's Python body alone."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
Silent = TypeVar("Silent", bound=Callable[..., None])

PRIMITIVES: dict[Callable[..., Any], str] = {}  # each with the module that defines its compiled form
NARRATORS: set[Callable[..., None]] = set()


def primitive_in(module: str) -> Callable[[Function], Function]:
    """The compiled form of this function is written by hand, in a module that is imported only to compile."""

    def mark(function: Function) -> Function:
        PRIMITIVES[function] = module
        return function

    return mark


def primitive(function: Function) -> Function:
    """The compiled form of this function is in `intrinsics`."""
    return primitive_in("cardsim.compiler.intrinsics")(function)


def narrator(function: Silent) -> Silent:
    """This function only tells the story of a trial: it runs for `--show`, and compiles to nothing."""
    NARRATORS.add(function)
    return function
