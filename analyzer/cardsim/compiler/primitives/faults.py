"""Checks that cost compiled code little, and that explain themselves when the same code runs in Python."""

from fractions import Fraction
from typing import Any

import numpy as np

from cardsim.compiler.decorators import primitive


class FaultError(Exception):
    """A mistake in a game's code. Whoever catches it adds the file and line."""

    template = ""  # of its message, which tells one kind from another


class _Overflows:
    """Is told of each by numpy, which would otherwise let one of its integers wrap."""

    def write(self, message: str) -> None:
        if "scalar" in message:
            raise OverflowError("a number from an array has grown too large for it. Take int() of it first")


def never_wrapping() -> np.errstate:
    """The context in which users' code runs in plain Python."""
    return np.errstate(over="log", call=_Overflows())


@primitive
def fault(template: str, *values: Any) -> None:
    """Stop. Compiled code can say only that it stopped, so the trial is then played again in Python."""
    error = FaultError(template.format(*values))
    error.template = template
    raise error


@primitive
def is_checked() -> bool:
    """False only in code that was compiled without its checks, where a test of this costs nothing."""
    return True


@primitive
def is_faithful() -> bool:
    """False only in compiled code that no user's function has called, where a test of this costs nothing."""
    return True


@primitive
def require(condition: bool) -> None:
    """Leave the trial to Python unless this holds."""
    assert condition


@primitive
def product_error(one: float, other: float) -> float:
    """What is rounded off when these are multiplied."""
    return float(Fraction(one) * Fraction(other) - Fraction(one * other))


@primitive
def is_whole(value: Any) -> bool:
    """Whether a value is of a kind that can hold no fraction."""
    return isinstance(value, int | np.integer | np.bool_)


@primitive
def is_a(value: Any, kind: type) -> bool:
    """Whether a value is a named tuple of this class."""
    return isinstance(value, kind)
