"""Python's own way of working out a power, a sum and a rounded number. They are compiled as users' code."""

import math
import sys
from collections.abc import Iterable

from cardsim.compiler.primitives.faults import product_error, require

_SUM_MAKES_UP_ERRORS = sys.version_info >= (3, 12)
MOST_DIGITS = 15  # a float holds no more


def whole_power(base: int, exponent: int) -> int:
    """By repeated squaring. A negative exponent gives a fraction, which is left to Python."""
    require(exponent >= 0)
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def plain_sum(items: Iterable[float], total: float) -> float:
    """From left to right."""
    for item in items:
        total += item
    return total


def float_sum(items: Iterable[float], total: float) -> float:
    """From 3.12 on, Python keeps what each addition rounds off, and adds that at the end (Neumaier, 1974)."""
    lost = 0.0
    for item in items:
        larger, smaller = (total, item * 1.0) if abs(total) >= abs(item) else (item * 1.0, total)
        total += item
        lost += (larger - total) + smaller
    return total + lost if _SUM_MAKES_UP_ERRORS and math.isfinite(lost) else total


def rounded(number: float, digits: int) -> float:
    """To so many decimal places. What looks like a half may be a little more or less, as 0.15 is."""
    require(0 <= digits <= MOST_DIGITS)
    scale = 10.0**digits
    scaled, error = number * scale, product_error(number, scale)
    require(abs(scaled) < 2.0**52)
    if error and scaled - math.floor(scaled) == 0.5:
        return (math.ceil(scaled) if error > 0 else math.floor(scaled)) / scale
    return round(scaled) / scale
