"""The ways in which charts write their moves."""

import re
from functools import lru_cache

from cardsim.games.twenty_one.charts.chart import Cell, Move

_WORDS = {
    Move.STICK: ("stick", "stand", "stay", "s", "st"),
    Move.TWIST: ("twist", "hit", "h", "t"),
    Move.BUY: ("buy", "double", "doubledown", "buy1", "d", "dd", "b", "b1"),
    Move.BUY_TWO: ("buy2", "b2"),
    Move.SPLIT: ("split", "p", "sp", "y", "yes"),
}
_MOVES = {word: move for move, words in _WORDS.items() for word in words}
_SURRENDER = ("surrender", "r", "u", "sr", "su", "sur")
_CONDITIONAL = {"h": (Move.TWIST,), "d": (Move.BUY,), "s": (Move.STICK,)}
_CODES: dict[str, Cell] = {
    **dict.fromkeys(("n", "no"), ()),
    "y/n": (Move.SPLIT_TO_BUY,),
    "dh": (Move.BUY, Move.TWIST),
    "ds": (Move.BUY, Move.STICK),
    **{
        f"p{mark}{letter}": (Move.SPLIT_TO_BUY, *cell)
        for letter, cell in _CONDITIONAL.items()
        for mark in ("", "/")
    },
}
SPELLINGS = ("stick", "twist", "buy", "buy2", "split", "hit", "stand", "double", "surrender")


def _tidy(text: str) -> str:
    return re.sub(r"[\s_]|(?<=[a-z])-(?=[a-z])", "", text.lower())


def _after_surrender(code: str) -> str | None:
    """What is played in place of a surrender, or None if the code is not one."""
    if re.fullmatch(r"[ru][hsp]", code):
        return code[1]
    first, _, rest = code.partition("/")
    return rest or "hit" if first in _SURRENDER else None


def is_bare_surrender(text: str) -> bool:
    """Whether a cell says to surrender, and not what to do where that is not allowed."""
    return _tidy(text) in _SURRENDER


def is_bare_buy(text: str) -> bool:
    """Whether a cell says to double, and not what to do where that is not allowed."""
    return _tidy(text) in _WORDS[Move.BUY]


def only_says_whether(text: str) -> bool:
    """Whether a cell could belong to a table that says only when to surrender."""
    return _tidy(text) in ("", "-", "y", "yes", "n", "no", *_SURRENDER)


def is_surrender(text: str) -> bool:
    """Whether a cell says to surrender."""
    return _after_surrender(_tidy(text)) is not None


@lru_cache(maxsize=1024)
def read_cell(text: str) -> Cell | None:
    """The moves that a cell names, in order, or None if it cannot be read."""
    code = _tidy(text)
    code = _after_surrender(code) or code
    if code in _CODES:
        return _CODES[code]
    words = code.split("/")
    return tuple(_MOVES[word] for word in words) if all(word in _MOVES for word in words) else None


def is_move(text: str) -> bool:
    """Whether this could be a cell."""
    return read_cell(text) is not None


def is_for_pairs(text: str) -> bool:
    """Whether a cell says to split, or not to."""
    cell = read_cell(text)
    return cell is not None and (not cell or Move.SPLIT in cell or Move.SPLIT_TO_BUY in cell)
