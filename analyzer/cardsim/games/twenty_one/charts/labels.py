"""The ways in which charts name their hands. Some labels have several readings, and the whole set decides."""

import re
from collections.abc import Callable

from cardsim.games.twenty_one.charts.chart import HARD, PAIR, SOFT, Row

STAKE, SURRENDER = "stake", "surrender"
CARDS_HELD = re.compile(r"([2-9]) *(?:\+|or more)? *cards?(?: *\+| or more)?", re.I)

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
_KINDS = {
    HARD: "hard",
    SOFT: "soft",
    PAIR: r"pairs?(?: ?of)?|split(?:s|ting)?",
    SURRENDER: r"(?:late ?|early ?)?surrenders?",
}
_KIND_LETTERS = {"h": HARD, "s": SOFT, "p": PAIR}
_ONE_HAND = rf"{_CARD} ?[,;+]? ?{_CARD}"


def _tidy(text: str) -> str:
    return re.sub(r"[\s_'\"]+", " ", text.lower().replace("–", "-")).strip()


def _joined(label: str) -> str:
    return _tidy(label).replace(" ", "")


def card_value(text: str) -> int | None:
    """1 for an ace, 10 for a ten or a court card, or None if the text names no card."""
    return _CARDS.get(re.sub(r"(?<=\d)[.,]0+$", "", _tidy(text)))


def kind_named(text: str) -> str:
    """The one kind of hand that a heading or a file's name mentions, if there is just one."""
    if _parted(text) == (SURRENDER, ""):  # a title may well mention surrender, so it must say nothing else
        return SURRENDER
    kinds = [kind for kind in (HARD, SOFT, PAIR) if re.search(_KINDS[kind], text, re.I)]
    return kinds[0] if len(kinds) == 1 else ""


def _parted(label: str) -> tuple[str, str]:
    """The kind that a label spells out, before or after its hand, and the hand."""
    text, kinds = _tidy(label), []
    for kind, pattern in _KINDS.items():
        text, found = re.subn(
            rf"(?<![a-z])(?:{pattern})(?: ?(?:totals?|hands?|table))?(?![b-ilmnopru-z])", " ", text
        )
        kinds += [kind] * bool(found)
    hand = re.sub(r"^[-\s:,./(]+|[\s:,./()]+$|\s+-$", "", text.strip())
    hand = hand.removesuffix("-") if re.search(r"-[a-z]+$", _tidy(label)) and kinds else hand
    return (kinds[-1], hand) if len(kinds) == 1 or SURRENDER in kinds else ("", _tidy(label))


def kind_word(cell: str) -> str:
    """The kind of hand that a cell names, if it says nothing else."""
    kind, hand = _parted(cell)
    return _KIND_LETTERS.get(hand, "") if not kind else "" if hand else kind


def is_surrender_row(label: str) -> bool:
    """Whether this labels a row that says only when to surrender."""
    kind, hand = _parted(label)
    return kind == SURRENDER and bool(_plain(hand))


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


def _run_of_hands(label: str) -> Rows:
    """A,2-A,6 or A2-6, A,8+, and 2,2-3,3: the hands of one kind from one to another."""
    text = _tidy(label)
    if match := re.fullmatch(rf"(?P<one>{_ONE_HAND}) ?(?:-|to) ?(?P<other>{_ONE_HAND}|[2-9]|10)", text):
        other = f"a{match['other']}" if text[0] == "a" and card_value(match["other"]) else match["other"]
        ends = _two_cards(match["one"]) + _two_cards(other)
    elif match := re.fullmatch(r"(a ?,? ?[2-9]) ?(?:\+|or more|and up)", text):
        ends = (*_two_cards(match[1]), Row(SOFT, 21))
    else:
        return ()
    if len(ends) != 2 or ends[0].kind != ends[1].kind or not 1 < ends[0].number <= ends[1].number:
        return ()
    return tuple(Row(ends[0].kind, number) for number in range(ends[0].number, ends[1].number + 1))


def _list_of_hands(label: str) -> Rows:
    """A2/A3, 2,2 & 3,3, '13 or 14': hands of one kind."""
    items = re.split(r" ?(?:[/&;]| and | or |, (?=\w+,)| (?=\w+,)) ?", _tidy(label))
    hands = [_plain(item) for item in items] if len(items) > 1 else [()]
    rows = tuple(row for each in hands for row in each)
    return rows if all(hands) and len({row.kind for row in rows}) == 1 else ()


def _of_kind(kind: str, hand: str) -> Rows:
    """A hand whose kind is spelt out."""
    if kind == PAIR:
        span = re.fullmatch(r"([2-9]) ?- ?([2-9]|10)", hand)
        pairs = tuple(Row(PAIR, card) for card in range(int(span[1]), int(span[2]) + 1)) if span else ()
        rows = _pair(hand) or _two_cards(hand) or pairs or _plain(hand)
    else:
        rows = _totals(kind, _joined(hand)) if kind in _LIMITS and not re.search(r"\d[ ,]+\d", hand) else ()
        rows = rows or _plain(hand) or _plain(f"{kind[0]}{hand}")
        if kind == SOFT and rows and rows[0].kind != SOFT:
            rows = (Row(SOFT, 12),) if rows == (Row(PAIR, 1),) else _beside_an_ace(hand)
    return rows if all(row.kind == kind for row in rows) else ()


def _plain(label: str) -> Rows:
    """The reading of a label that says what it is, and of a bare number as a total or a doubled card."""
    text, (kind, hand) = _joined(label), _parted(label)
    if text.startswith("doubled") and "doubled" not in text[7:]:
        return tuple(
            Row(f"doubled {row.kind}", row.number) for row in _plain(_tidy(label)[7:]) if row.kind != PAIR
        )
    if kind:
        return _of_kind(kind, hand)
    if match := re.fullmatch(rf"p[-: ]?({_ONE_HAND})|({_ONE_HAND}) ?p", _tidy(label)):
        pair = _two_cards(match[1] or match[4])
        if pair and pair[0].kind == PAIR and text != "p11":
            return pair
    if re.fullmatch(r"\d\d?", _tidy(label)) and int(text) <= 21:
        return _totals(HARD, text)
    if rows := _two_cards(label) or _run_of_hands(label) or _list_of_hands(label):
        return rows
    if re.search(r"\d[ ,]+\d", _tidy(label)):
        return ()
    if match := re.fullmatch(r"(?:pairs?(?:of)?|p)[-:]?(.+)", text):
        return _pair(match[1]) or _two_cards(match[1])
    soft = re.fullmatch(r"(?:soft|a)[-:]?(.+)|(.+?)s(?:oft)?", text)
    hard = _totals(HARD, re.sub(r"^(hard|h|n)[-:]?|h(ard)?$", "", text))
    return hard or (_totals(SOFT, soft[1] or soft[2]) or _pair(text) if soft else ())


def _pair_number(label: str) -> str:
    """The number in 'pair 8', P8, 8P or 16D, where D is for doubled. 12DS is the soft 12, a pair of aces."""
    if re.search(r"\d[ ,]+\d", _tidy(label)):
        return ""
    kind, hand = _parted(label)
    match = re.fullmatch(r"p[-:]?(\d\d?|[at])|(\d\d?|[at])[pd]|(12ds|12sd|12ps)", _joined(label))
    if match:
        return "a" if match[3] else match[1] or match[2]
    return hand if kind == PAIR and re.fullmatch(r"\d\d?|[at]", hand) else ""


def _after_s(reading: Reading) -> Reading:
    return lambda label: reading(_joined(label)[1:])


def _soft_total(text: str) -> Rows:
    return _totals(SOFT, _joined(text))


# Each family of labels is read in one way throughout. The likeliest way is first.
READINGS: dict[str, tuple[tuple[str, Reading], ...]] = {
    "plain": (("", _plain),),
    "pair": (
        (PAIR, lambda label: _pair(_pair_number(label)) or _two_cards(_pair_number(label))),
        (PAIR, lambda label: _pair_by_total(_pair_number(label))),
    ),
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
    if _pair_number(label):
        return "pair"
    if re.fullmatch(rf"s{_CARD}", text):
        return "s card"
    if re.fullmatch(rf"s{_SPAN}", text):
        return "s total"
    is_bare = re.fullmatch(rf"{_SPAN}|[at]", text) and not (_two_cards(label) and not _tidy(label).isdigit())
    is_bare = is_bare and not _run_of_hands(label)
    return "bare" if is_bare else "plain"


def surrendered(label: str) -> Rows:
    """The hands of a row in a table of surrenders."""
    kind, hand = _parted(label)
    return _plain(hand if kind == SURRENDER else label)


def is_stake(label: str) -> bool:
    """Whether this labels the row of first stakes."""
    return _tidy(label) in (STAKE, f"{STAKE}s", f"first {STAKE}")


def is_label(label: str) -> bool:
    """Whether this could label a row."""
    if family(label) != "plain" and re.search(r"\d[ ,]+\d", _tidy(label)):
        return False
    return (
        is_stake(label)
        or is_surrender_row(label)
        or any(reading(label) for _, reading in READINGS[family(label)])
    )
