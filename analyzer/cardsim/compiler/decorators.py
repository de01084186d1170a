"""What a function or an object can tell the compiler about itself."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakSet

Function = TypeVar("Function", bound=Callable[..., Any])
Silent = TypeVar("Silent", bound=Callable[..., None])

PRIMITIVES: dict[Callable[..., Any], str] = {}  # each with the module that defines its compiled form
NARRATORS: set[Callable[..., None]] = set()
UNCHECKED: WeakSet[Callable[..., Any]] = WeakSet()
TIDY: WeakSet[Callable[..., Any]] = WeakSet()
AS_CALLER: set[Callable[..., Any]] = set()
FOR_EACH: dict[Callable[..., None], Callable[..., None]] = {}


class Namespace:
    """An object whose attributes compiled code may use by name, as it uses a module's."""


def unchecked(function: Function) -> Function:
    """This function is compiled without index checks, even when checked code calls it."""
    UNCHECKED.add(function)
    return function


def tidy(function: Function) -> Function:
    """Nothing that this function, or any that it calls, has put in a list is wanted once it has ended."""
    TIDY.add(function)
    return function


def as_its_caller(function: Function) -> Function:
    """This function of ours does sums on what it is given. Called by a user's, it is checked as that is."""
    AS_CALLER.add(function)
    return function


def for_each(step: Callable[..., None]) -> Callable[[Silent], Silent]:
    """This method is `(self, *items, option=...)`, and only calls `step(self, item, option)` for each item.

    numba cannot compile such a signature, so it makes those calls itself.
    """

    def mark(method: Silent) -> Silent:
        FOR_EACH[method] = step
        return method

    return mark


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
    """This function only tells the story of a trial: it runs for `--show`, and compiles to nothing.

    >>> @narrator
    ... def tell_hand(table, cards):
    ...     table.tell(" ".join(sorted(map(str, cards))))
    """
    NARRATORS.add(function)
    return function
