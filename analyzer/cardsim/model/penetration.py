"""The rules key `penetration`: how much of a pack is dealt before it is shuffled."""

import re
from fractions import Fraction
from math import ceil, floor
from typing import Any

NUMBER = r"\d{1,6}(?:\.\d{0,6})?|\.\d{1,6}"
TAKES = "none, a share such as 75% or 4.5/6, or a number of cards"


def read_penetration(value: Any) -> str | int:
    """As 'none', a percentage, or a number of cards. Anything else is a `ValueError`."""
    if value is None or value in ("none", 0):
        return "none"
    if decks := re.fullmatch(rf"({NUMBER})\s*/\s*([1-9])", str(value)):
        value = Fraction(decks[1]) / int(decks[2])
    if isinstance(value, float | Fraction) and 0 < value < 1:
        # Rounded down, since the cut is rounded up to a whole card.
        value = f"{floor(round(float(value) * 10**6, 3)) / 10**4}%"
    if not (match := re.fullmatch(rf"({NUMBER})\s*(%?)", str(value))):
        raise ValueError
    number = float(match[1])
    if not match[2] and number > 1 and number.is_integer():
        return int(number)
    if not 1 <= (percent := number if match[2] else 100 * number) <= 100:
        raise ValueError
    return f"{percent:g}%"


def cut_at(penetration: str | int, cards: int) -> int:
    """After how many of so many cards a shuffle is due. 0 if every deal has one."""
    if penetration == "none":
        return 0
    if isinstance(penetration, int):
        return penetration
    return ceil(round(float(penetration.removesuffix("%")) * cards / 100, 6))
