"""Checks that cost compiled code little, and that explain themselves when the same code runs in Python."""

from typing import Any

import numpy as np

from cardsim.compiler.decorators import primitive


class FaultError(Exception):
    """A mistake in a game's code. Whoever catches it adds the file and line."""


@primitive
def fault(template: str, *values: Any) -> None:
    """Stop. Compiled code can say only that it stopped, so the trial is then played again in Python."""
    raise FaultError(template.format(*values))


@primitive
def is_checked() -> bool:
    """False only in code that was compiled without its checks, where a test of this costs nothing."""
    return True


@primitive
def is_whole(value: Any) -> bool:
    """Whether a value is of a kind that can hold no fraction."""
    return isinstance(value, int | np.integer | np.bool_)


@primitive
def is_a(value: Any, kind: type) -> bool:
    """Whether a value is a named tuple of this class."""
    return isinstance(value, kind)
