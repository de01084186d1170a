"""The small values that users type: names, counts, precisions, ranges and lists."""

import re
import unicodedata
from decimal import Context, Decimal, DecimalException, Inexact, InvalidOperation, Overflow, localcontext
from enum import Enum
from fractions import Fraction
from typing import Any

from cardsim.errors import CardsimError

MOST_TRIALS = 10**13
MOST_ROWS = 10_000

_SUFFIXES = {"k": 3, "m": 6, "b": 9, "t": 12}
_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}
_NUMBER = r"[-+]?(?:\d{1,18}(?:\.\d{1,18})?|\.\d{1,18})(?:[eE][-+]?\d{1,2})?"
_EXACTLY = Context(prec=300, traps=[Inexact, InvalidOperation, Overflow])  # room for any `_NUMBER`


def dashed(name: str) -> str:
    """The one spelling of a name: lower case, with `-` for `_`."""
    return unicodedata.normalize("NFKC", name).strip().lower().replace("_", "-")


def plain_value(value: Any) -> Any:
    """Text as the truth value, whole number or lower-case word that it spells. Anything else as it is."""
    if not isinstance(value, str):
        return value
    text = dashed(value)
    return int(text) if re.fullmatch(r"[-+]?\d{1,18}", text) else _TRUTHS.get(text, text)


def spell(value: Any) -> str:
    """A value as it is typed."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Enum):
        return dashed(value.name)
    if isinstance(value, tuple):
        return "/".join(map(spell, value))
    if isinstance(value, float | Fraction):
        return f"{float(value):.12g}"
    return "none" if value is None else str(value)


def counted(number: int, noun: str) -> str:
    """Such as '1 pack' or '2 packs'."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def _decimal(text: str, exponent: int = 0) -> Decimal | None:
    try:
        number = Decimal(text).scaleb(exponent, _EXACTLY)
    except DecimalException:
        return None
    return number if number.is_finite() else None


def parse_count(value: Any, name: str = "-n") -> int:
    """A number of trials, from 1e6, 1_000_000, 1,000,000, 500k, 2M or 1B."""
    text = f"{Decimal(value):.40g}" if type(value) is int else str(value).strip().lower()
    if re.fullmatch(r"\d{1,3}([,\s]\d{3})+", text):
        text = re.sub(r"[,\s]", "", text)
    if re.fullmatch(r"[1-9]\d{0,2}\.000", text):
        raise CardsimError(f"{name} {text} could mean {text[:-4]} or {text[:-4]}000. Write one of those.")
    number = _decimal(text[:-1], _SUFFIXES[text[-1]]) if text[-1:] in _SUFFIXES else _decimal(text)
    if number is not None and number > MOST_TRIALS:
        raise CardsimError(f"{name} cannot be {text[:40]}: the most is 1e13.")
    if number is None or number < 1 or number != int(number):
        raise CardsimError(
            f"{name} cannot be '{text[:40]}': it takes a whole number from 1, like 1e6 or 500k."
        )
    return int(number)


def parse_precision(value: Any) -> float:
    """The half-width of an interval, from 0.01% or 0.0001."""
    text = str(value).strip().removeprefix("±")
    number = _decimal(text[:-1], -2) if text.endswith("%") else _decimal(text)
    if number is None or not Decimal("1e-9") <= number <= 10**6:
        raise CardsimError(
            f"--precision cannot be '{text[:40]}': it takes a number from 1e-9 to 1e6, like 0.01% or 0.0001."
        )
    return float(number)


def is_range(text: str) -> bool:
    """Whether text is meant as a range, rather than a path such as ../rules.toml."""
    return ".." in text and not re.search(r"[/\\]", text)


def expand_range(text: str) -> list[str]:
    """The values of `15..19`, or of `0..1..0.25` with a step. Text that is no range stands for itself."""
    if not is_range(text):
        return [text.strip()]
    match = re.fullmatch(rf"\s*({_NUMBER})\s*\.\.\s*({_NUMBER})(?:\s*\.\.\s*({_NUMBER}))?\s*", text)
    if not match or "..." in text or Decimal(match[3] or 1) <= 0:
        raise CardsimError(f"'{text[:40]}' is not a range. Write it as 15..19, or with a step as 0..1..0.25.")
    first, last = Decimal(match[1]), Decimal(match[2])
    places = min(0, int(first.as_tuple().exponent), int(last.as_tuple().exponent))
    with localcontext(_EXACTLY):
        step = Decimal(match[3]) if match[3] else Decimal(1).scaleb(places)
        size = int(abs(last - first) // step) + 1
        if size > MOST_ROWS:
            raise CardsimError(
                f"The range {text.strip()} has {size:,} values, and a study may have {MOST_ROWS:,} rows."
            )
        step = step.copy_sign(last - first)
        return [f"{(0 + first + step * index).normalize():f}" for index in range(size)]  # 0 + -0 is 0


def split_setting(text: str) -> tuple[str, str]:
    """The two halves of `key=value`."""
    key, equals, value = text.partition("=")
    if not (equals and key.strip() and value.strip()):
        raise CardsimError(f"Cannot read '{text[:60]}': write it as key=value.")
    return dashed(key), value.strip()


def split_settings(text: str) -> dict[str, str]:
    """`a=1,b=2,3` as {a: '1', b: '2,3'}: a comma starts a new key only where one follows."""
    settings: dict[str, str] = {}
    for key, value in map(split_setting, re.split(r",(?=[^,=]*=)", text)):
        if key in settings:
            raise CardsimError(f"'{key}' is given twice in '{text[:60]}'.")
        settings[key] = value
    return settings


def whole_numbers(text: str, option: str, number: int, allowed: range) -> list[int]:
    """Just so many, with spaces or commas between them."""
    words = text.replace(",", " ").split()
    if len(words) != number or not all(re.fullmatch(r"-?\d{1,9}", w) and int(w) in allowed for w in words):
        raise CardsimError(
            f"{option} cannot be '{text[:40]}': it takes {counted(number, 'whole number')}"
            f" from {allowed[0]} to {allowed[-1]}."
        )
    return list(map(int, words))
