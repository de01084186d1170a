"""How charts and index tables write cards, hands and moves. Nothing here knows where a cell lies."""

import re
from collections.abc import Mapping
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from cardsim.games.twenty_one.charts.chart import CARDS, HARD, PAIR, SOFT, Cell, Move, Row

SURRENDER = "surrender"
YES = ("y", "yes", "true")
NO = ("n", "no", "false")

Rows = tuple[Row, ...]


def tidy(text: str) -> str:
    """In lower case, with one kind of dash, and with spaces for underscores."""
    return " ".join(re.sub("[–—−]", "-", re.sub("['’\"]", "", text.lower())).replace("_", " ").split())


# Cards

_NAMES = {
    "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9",
    "ten": "10", "jack": "j", "queen": "q", "king": "k", "ace": "a",
}  # fmt: skip
_VALUES = {**{str(card): card for card in CARDS}, **dict.fromkeys("tjqkx", 10), "a": 1, "11": 1}
_CARD = r"(10|11|[1-9atjqkx])"


def _without_names(text: str) -> str:
    """'ace-seven' as 'a-7', and 'sixes' as '6s'."""
    return re.sub(rf"\b({'|'.join(_NAMES)})(?:e(?=s))?(?=s?\b)", lambda name: _NAMES[name[1]], tidy(text))


@lru_cache(maxsize=4096)
def cards_named(text: str) -> tuple[int, ...]:
    """The values of the dealer's cards in text such as 7, 'vs Ace', 10/J/Q/K or 2-6. An ace is 1."""
    text = re.sub(r"^(?:vs?\.?|d|dealers?|bankers?|up ?(?:card)?)[- ]?(?=\w)", "", _without_names(text))
    if span := re.fullmatch(rf"{_CARD} ?(?:-|to) ?{_CARD}", text):
        return CARDS[CARDS.index(_VALUES[span[1]]) : CARDS.index(_VALUES[span[2]]) + 1]
    items = re.split(r" ?[/,&(] ?| or ", text.rstrip(")"))
    return tuple(dict.fromkeys(map(_VALUES.__getitem__, items))) if set(items) <= _VALUES.keys() else ()


def cards_held(text: str) -> int:
    """The number in '3 cards' or '4+ cards', or else 0."""
    match = re.search(r"(?<!\d)([2-9]) *(?:\+|or more)? *cards?", text, re.I)
    return int(match[1]) if match else 0


# Kinds of hand

_KINDS = {
    HARD: "hard",
    SOFT: "soft",
    PAIR: "pairs?(?: ?of)?|split(?:s|ting)?",
    SURRENDER: "(?:late ?|early ?)?surrenders?",
    "doubled": "doubled",
}
_LETTERS = {"h": [HARD], "n": [HARD], "s": ["s"], "p": [PAIR], "d": [PAIR]}


def _without_kinds(text: str) -> tuple[set[str], str]:
    """The kinds that a text spells out, and the rest of it."""
    kinds = {kind for kind, words in _KINDS.items() if re.search(words, text)}
    pattern = rf"[-:,. ]*(?:{'|'.join(_KINDS.values())})(?: ?(?:totals?|hands?|table))?[-:,. ]*"
    return kinds, re.sub(pattern, " ", text).strip()


def kind_word(cell: str) -> str:
    """The kind of hand that a cell names, if it says nothing else."""
    kinds, rest = _without_kinds(tidy(cell))
    return kinds.pop() if len(kinds) == 1 and not rest else ""


def kind_named(heading: str) -> str:
    """The one kind of hand that a heading, or the name of a file or sheet, is about."""
    text = re.sub(r"soft[- ]?17|after split|(no|with)[- ]?(late )?surrender", "", tidy(heading))
    kinds = [kind for kind in (HARD, SOFT, PAIR) if re.search(_KINDS[kind], text)]
    if SURRENDER in text and len(text.split()) <= 3:  # a longer title may just mention it
        return SURRENDER if len(kinds) < 2 else ""
    return kinds[0] if len(kinds) == 1 else ""


# Hands


class Way(Enum):
    """What a lone number in a label may stand for. The likeliest is first."""

    HARD_TOTAL = "a hard total"
    SOFT_TOTAL = "a soft total"
    BESIDE_ACE = "the card beside an ace"
    PAIR_CARD = "the card of a pair"
    PAIR_TOTAL = "the total of a pair"


WAYS = {
    "": tuple(Way),
    HARD: (Way.HARD_TOTAL,),
    SOFT: (Way.SOFT_TOTAL, Way.BESIDE_ACE),
    PAIR: (Way.PAIR_CARD, Way.PAIR_TOTAL),
    "s": (Way.SOFT_TOTAL, Way.PAIR_CARD, Way.BESIDE_ACE),  # for soft, or for split
}
ACES = Row(PAIR, 1)
UNSPLIT_ACES = Row(SOFT, 12)


class Label(NamedTuple):
    """The hands that a label stands for, in each way that it can be read."""

    mark: str  # the kind that it states, as a key of WAYS
    readings: Mapping[Way, Rows]
    is_surrender: bool = False  # its row says only when to surrender

    @property
    def is_bare(self) -> bool:
        """Whether it is a number that says nothing of its kind."""
        return not self.mark and len({self.readings.get(way) for way in Way}) > 1


def _hand(text: str, way: Way) -> Row | None:
    """One number, or two cards."""
    number, card = int(text) if re.fullmatch(r"[0-9]{1,2}", text) else 0, _VALUES.get(text)
    if way is Way.PAIR_TOTAL and (text == "a" or number in range(2, 23, 2)):
        return ACES if text in ("a", "22") else Row(PAIR, number // 2)
    if card and way is Way.PAIR_CARD:
        return Row(PAIR, card)
    if card and way is Way.BESIDE_ACE:
        return None if text == "11" else ACES if card == 1 else Row(SOFT, 11 + card)
    if 1 <= number <= 21:
        kind = {Way.HARD_TOTAL: HARD, Way.SOFT_TOTAL: SOFT}.get(way)
        return Row(kind, number) if kind else None
    if two := re.fullmatch(rf"{_CARD} ?[,;:/+&-]? ?{_CARD}", text):
        low, high = sorted(_VALUES[each] for each in two.groups())
        if low == high:
            return Row(PAIR, low)
        if "a" in two.groups():
            return Row(SOFT, 11 + high)
    soft = re.fullmatch(r"a[-: ]?(1[2-9]|2[01])|(?:[2-9]|10|11) ?(?:/|or) ?(\d\d)", text)  # a18, or 8/18
    if soft and (soft[1] or text.startswith(str(int(soft[2]) - 10))):
        return Row(SOFT, int(soft[1] or soft[2]))
    return None


def _span(text: str, way: Way) -> Rows:
    """One hand, or all from one to another, as in 13-16, A2-A6, A2-6, 17+ or '8<' (or less)."""
    if hand := _hand(text, way):
        return (hand,)
    if text.endswith(("+", "<")) and (hand := _hand(text[:-1].strip(), way)) and hand.kind != PAIR:
        numbers = range(hand.number, 22) if text[-1] == "+" else range(1, hand.number + 1)
        return tuple(Row(hand.kind, number) for number in numbers)
    for dash in re.finditer(r" ?(?:-|to|thru|through|\.\.) ?", text):
        start, end = text[: dash.start()], text[dash.end() :]
        first, last = _hand(start, way), _hand(end, way)
        if first and start[0] == "a" and end.isdigit():
            last = _hand(f"a{end}", way)
        if first and last and first.kind == last.kind and ACES not in (first, last):
            low, high = sorted((first.number, last.number))
            return tuple(Row(first.kind, number) for number in range(low, high + 1))
    return ()


def _hands(text: str, way: Way) -> Rows:
    """A span, or a list of one kind, such as A2/A3 or '2,2 & 3,3'."""
    if rows := _span(text, way):
        return rows
    items = [_span(item, way) for item in re.split(r" ?[/&;] ?| and | or |,? (?=\w+,)|, (?=a)", text)]
    rows = tuple(dict.fromkeys(row for item in items for row in item))
    return rows if all(items) and len({row.kind for row in rows}) == 1 else ()


def _with_signs(text: str) -> str:
    """With every way to say 'or more' as a closing +, and 'or less' as a closing <."""
    text = re.sub(r" ?(?:or|and|&) ?(?:more|higher|greater|above|over|up)| ?(?:up|plus)$", "+", text)
    text = re.sub(r" ?(?:or|and|&) ?(?:less|lower|fewer|below|under|down)|(?<=\d)-(?=$| [a-z]{4})", "<", text)
    text = re.sub(r"(?:>=|≥) ?(\d+)", r"\1+", text)
    text = re.sub(r"(?:<=|≤|up to) ?(\d+)", r"\1<", text)
    text = re.sub(r"(?:>|over|above) ?(\d\d?)", lambda bound: f"{int(bound[1]) + 1}+", text)
    return re.sub(r"(?:<|under|below) ?(\d\d?)", lambda bound: f"{int(bound[1]) - 1}<", text)


def _restated(readings: Mapping[Way, Rows], again: str) -> dict[Way, Rows]:
    """The readings that agree with what a label says in brackets, as in '13 (A,2)' or '8,8 (16)'."""
    others = {_hands(again, way) for way in Way}
    if others & {(ACES,), (UNSPLIT_ACES,)}:
        others |= {(ACES,), (UNSPLIT_ACES,)}
    agreed = {way: rows for way, rows in readings.items() if rows in others}
    return dict.fromkeys(Way, *set(agreed.values())) if len(set(agreed.values())) == 1 else agreed


@lru_cache(maxsize=4096)
def read_label(text: str) -> Label | None:
    """What a row's label may mean, or None if it is no hand."""
    kinds, text = _without_kinds(_with_signs(_without_names(text[:60])))
    parts = [part.strip() for part in re.split(r"[][()=]", text) if part.strip()]
    if len(parts) not in (1, 2):
        return None
    marks = kinds & {HARD, SOFT, PAIR}
    text, before, after = parts[0], r"^([hnsp])[-: ]*(?=[\datjqk])", r"(?<=[\datjqk+]) ?([hspd]{1,2})$"
    letters = "".join(re.findall(before, text) + re.findall(after, text))
    text = re.sub(before, "", re.sub(after, "", text))
    marks = marks or {mark for letter in letters for mark in _LETTERS[letter]}
    if PAIR in marks and marks & {SOFT, "s"} and text == "12":  # as in 12DS: the pair that is soft
        text = "a"
    mark = next((each for each in (PAIR, SOFT, HARD, "s") if each in marks), "")
    readings = {way: rows for way in WAYS[mark] if (rows := _hands(text, way))}
    if len(parts) == 2:
        readings = _restated(readings, parts[1])
    if mark == SOFT:
        readings = {way: (UNSPLIT_ACES,) if rows == (ACES,) else rows for way, rows in readings.items()}
    readings = {way: rows for way, rows in readings.items() if mark in ("", "s", rows[0].kind)}
    if "doubled" in kinds:
        rows = next(iter(readings.values()), ())
        doubled = tuple(Row(f"doubled {row.kind}", row.number) for row in rows if row.kind != PAIR)
        readings = dict.fromkeys(Way, doubled) if doubled else {}
    return Label(mark, readings, SURRENDER in kinds) if readings and not {HARD, SOFT} <= marks else None


def is_stake(label: str) -> bool:
    """Whether this labels the row of first stakes."""
    return tidy(label) in ("stake", "stakes", "first stake")


# Moves

_WORDS = {
    Move.STICK: ("stick", "stand", "stay", "s", "st"),
    Move.TWIST: ("twist", "hit", "draw", "h", "t"),
    Move.BUY: ("buy", "double", "doubledown", "buy1", "dbl", "d", "dd", "b", "b1"),
    Move.BUY_TWO: ("buy2", "b2"),
    Move.SPLIT: ("split", "p", "sp", "spl", *YES),
    Move.SPLIT_TO_BUY: ("splitifdas",),
    Move.SURRENDER: ("surrender", "r", "u", "sr", "su", "sur", "surr"),
}
_MOVES = {word: move for move, words in _WORDS.items() for word in words}
_CODES = {
    "dh": "d/h",
    "ds": "d/s",
    "y/n": "splitifdas",
    **{first + second: f"r/{second}" for first in "ru" for second in "hsp"},
    **{first + second: f"splitifdas/{second}" for first in ("p", "p/") for second in "hds"},
}
_PHRASES = {  # in order, on text that has no spaces
    r"(do?nt|donot|not?|never)split": "no",
    r"(if|with|when)(das|doubl(e|ing)after(a)?split(ting)?)(is)?(allowed|offered|permitted)?": "ifdas",
    r"ifnot(allowed|possible|permitted)?": "/",
    r"^always|if(allowed|possible|permitted|offered|able|youcan)": "",
    r"otherwise|else|(?<=\w)or(?=\w)|[,;:(|\\]|(?<=\w{3})(?=hit|stand|stay|stick|twist|split)": "/",
}
SPELLINGS = ("stick", "twist", "buy", "buy2", "split", "hit", "stand", "double", "surrender")


@lru_cache(maxsize=4096)
def read_cell(text: str) -> Cell | None:
    """The moves that a cell names, in order, or None if it cannot be read. 'Do not split' names none."""
    code = re.sub(r"[ .)]|(?<=\w)-(?=\w)", "", tidy(text))
    for phrase, short in _PHRASES.items():
        code = re.sub(phrase, short, code)
    words = re.split("/+", _CODES.get(code, code).rstrip("/"))
    if words[-1] in NO:
        words.pop()
    if not set(words) <= _MOVES.keys() or re.fullmatch("[hs]/[dp]", code):  # H/D may mean D/H
        return None
    cell = tuple(dict.fromkeys(_MOVES[word] for word in words))
    if cell[-2:] in ((Move.BUY, Move.TWIST), (Move.BUY_TWO, Move.TWIST)):
        cell = cell[:-1]  # every cell falls back to a twist, so D and Dh agree
    return None if Move.SURRENDER in cell[1:] else cell


def is_move(text: str) -> bool:
    """Whether this could be a cell."""
    return read_cell(text) is not None


def is_bare_buy(text: str) -> bool:
    """Whether a cell says to double, and not what to do where that is not allowed."""
    return tidy(text).replace(" ", "") in _WORDS[Move.BUY]


def only_says_whether(text: str) -> bool:
    """Whether a cell could belong to a table that says only when to surrender."""
    return tidy(text) in ("", "-", *YES, *NO, *_WORDS[Move.SURRENDER])


def is_for_pairs(text: str) -> bool:
    """Whether a cell says to split, or not to."""
    cell = read_cell(text)
    return cell is not None and (not cell or Move.SPLIT in cell or Move.SPLIT_TO_BUY in cell)


# The sides of an index

_SIDES = {
    "": "=?",
    ">=": r">=|=>|≥|\+|least|(or|and|&) ?(more|higher|greater|above|over|up)|(greater|more) than or equal to",
    "<=": r"<=|=<|≤|-|most|(or|and|&) ?(less|lower|below|under|down)|less than or equal to",
    ">": r">|above|over|(more|higher|greater)( than)?",
    "<": r"<|below|under|(less|lower)( than)?",
}


def read_side(text: str) -> str | None:
    """Words such as 'TC at or above' as a sign such as >=. Empty for no side, and None if unknown."""
    words = re.sub(
        r"[():@]|(?<![a-z])([tr]c|true|running|count|index|the|of|is|if|when|at|from)(?![a-z])",
        " ",
        tidy(text),
    )
    return next((side for side, pattern in _SIDES.items() if re.fullmatch(pattern, tidy(words))), None)
