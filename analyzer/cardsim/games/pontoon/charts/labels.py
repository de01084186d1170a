"""The ways in which charts name their hands. Some labels have several readings, and the whole set decides."""

import re
from collections.abc import Callable

from cardsim.games.pontoon.charts.chart import HARD, PAIR, SOFT, Row

STAKE = "stake"
Rows = tuple[Row, ...]
Reading = Callable[[str], Rows]  # the hands that a label stands for; none if it cannot be read this way

_NAMES = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_CARDS = {
    **{name: value for value, word in enumerate(_NAMES, start=1) for name in (word, str(value))},
    **dict.fromkeys(("t", "j", "q", "k", "jack", "queen", "king"), 10),
    **dict.fromkeys(("a", "11"), 1),
}
_LIMITS = {HARD: (2, 21), SOFT: (12, 21)}
_SPAN = r"(\d\d?)(?:(?:-|to)(\d\d?)|(\+|ormore|orhigher|andup|up)|(-|orless|orlower|andless))?"
_CARD = r"(10|11|[1-9atjqk])"


def _tidy(text: str) -> str:
    return re.sub(r"[\s_'\"]+", " ", text.lower().replace("–", "-")).strip()


def _joined(label: str) -> str:
    return _tidy(label).replace(" ", "")


def card_value(text: str) -> int | None:
    """1 for an ace, 10 for a ten or a court card, or None if the text names no card."""
    return _CARDS.get(re.sub(r"(?<=\d)[.,]0+$", "", _tidy(text)))


def kind_named(text: str) -> str:
    """The one kind of hand that a heading or a file's name mentions, if there is just one."""
    patterns = {HARD: "hard", SOFT: "soft", PAIR: "pair|split"}
    kinds = [kind for kind, pattern in patterns.items() if re.search(pattern, text, re.I)]
    return kinds[0] if len(kinds) == 1 else ""


def _totals(kind: str, text: str) -> Rows:
    """The rows of 16, 13-16, 17+ or '8 or less'."""
    match = re.fullmatch(_SPAN, text)
    least, most = _LIMITS[kind]
    if not match:
        return ()
    first, last = sorted((int(match[1]), int(match[2] or match[1])))
    if first < least or last > most:
        return ()
    return tuple(
        Row(kind, total) for total in range(least if match[4] else first, (most if match[3] else last) + 1)
    )


def _pair(text: str) -> Rows:
    card = card_value(text) or card_value(re.sub("e?s$", "", text)) or card_value(text.removesuffix("s"))
    return (Row(PAIR, card),) if card else ()


def _pair_by_total(text: str) -> Rows:
    total = int(text) if re.fullmatch(r"\d\d?", text) else 0
    return _pair("a" if total == 22 or text == "a" else str(total // 2)) if total % 2 == 0 else ()


def _beside_an_ace(text: str) -> Rows:
    card = card_value(text)
    return () if card is None or text == "11" else (Row(PAIR, 1) if card == 1 else Row(SOFT, 11 + card),)


def _two_cards(label: str) -> Rows:
    """8,8 or 88, A,7 or A7."""
    match = re.fullmatch(rf"{_CARD} ?[,;/+-]? ?{_CARD}", _tidy(label))
    if not match:
        return ()
    if card_value(match[1]) == card_value(match[2]):
        return _pair(match[1])
    return (
        _beside_an_ace(match[2]) if match[1] == "a" else _beside_an_ace(match[1]) if match[2] == "a" else ()
    )


def _plain(label: str) -> Rows:
    """The reading of a label that says what it is, and of a bare number as a total or a doubled card."""
    text = _joined(label)
    if re.fullmatch(r"\d\d?", _tidy(label)) and int(text) <= 21:
        return _totals(HARD, text)
    if rows := _two_cards(label):
        return rows
    if re.search(r"\d[ ,]+\d", _tidy(label)):
        return ()
    if match := re.fullmatch(r"(?:pairs?(?:of)?|p)[-:]?(.+)", text):
        return _pair(match[1]) or _two_cards(match[1])
    soft = re.fullmatch(r"(?:soft|a)[-:]?(.+)|(.+?)s(?:oft)?", text)
    hard = _totals(HARD, re.sub(r"^(hard|h|n)[-:]?|h(ard)?$", "", text))
    return hard or (_totals(SOFT, soft[1] or soft[2]) or _pair(text) if soft else ())


def _after_s(reading: Reading) -> Reading:
    return lambda label: reading(_joined(label)[1:])


def _soft_total(text: str) -> Rows:
    return _totals(SOFT, _joined(text))


# Each family of labels is read in one way throughout. The likeliest way is first.
READINGS: dict[str, tuple[tuple[str, Reading], ...]] = {
    "plain": (("", _plain),),
    "s total": (("", _after_s(_soft_total)),),
    "s card": ((PAIR, _after_s(_pair)), (SOFT, _after_s(_beside_an_ace))),
    "bare": (
        (HARD, _plain),
        (SOFT, _soft_total),
        (SOFT, _beside_an_ace),
        (PAIR, lambda label: _pair(label) or _two_cards(label)),
        (PAIR, _pair_by_total),
    ),
}


def family(label: str) -> str:
    """Which of the `READINGS` a label may have."""
    text = _joined(label)
    if re.fullmatch(rf"s{_CARD}", text):
        return "s card"
    if re.fullmatch(rf"s{_SPAN}", text):
        return "s total"
    is_bare = re.fullmatch(rf"{_SPAN}|[at]", text) and not (_two_cards(label) and not _tidy(label).isdigit())
    return "bare" if is_bare else "plain"


def is_stake(label: str) -> bool:
    """Whether this labels the row of first stakes."""
    return _tidy(label) in (STAKE, f"{STAKE}s", f"first {STAKE}")


def is_label(label: str) -> bool:
    """Whether this could label a row."""
    if family(label) != "plain" and re.search(r"\d[ ,]+\d", _tidy(label)):
        return False
    return is_stake(label) or any(reading(label) for _, reading in READINGS[family(label)])
