"""The well-known sets of index plays. Each names only hands: the indices are found for the system and table.

The Illustrious 18 and the Fab 4 are Don Schlesinger's, in Blackjack Attack. The other two vary the first.
"""

import re

from cardsim.games.twenty_one.charts.chart import HARD, PAIR, SOFT, Row
from cardsim.games.twenty_one.counting.plays import INSURE
from cardsim.games.twenty_one.views import BUY, SPLIT, STICK, SURRENDER
from cardsim.inputs.values import dashed

Hand = tuple[Row | None, int, int]  # with the dealer's card, and the move
MOST_PLAYS = 40


def _hands(move: int, kind: str, against: dict[int, tuple[int, ...]]) -> set[Hand]:
    return {(Row(kind, number), card, move) for number, cards in against.items() for card in cards}


_SWEET_16 = (
    {(None, 1, INSURE)}
    | _hands(STICK, HARD, {16: (9, 10), 15: (10,), 13: (2, 3), 12: (2, 3, 4, 5, 6)})
    | _hands(BUY, HARD, {11: (1,), 10: (10, 1), 9: (2, 7)})
)
_ILLUSTRIOUS_18 = _SWEET_16 | _hands(SPLIT, PAIR, {10: (5, 6)})
_FAB_4 = _hands(SURRENDER, HARD, {14: (10,), 15: (9, 10, 1)})
SETS = {
    "illustrious-18": _ILLUSTRIOUS_18,
    "fab-4": _FAB_4,
    "illustrious-18-fab-4": _ILLUSTRIOUS_18 | _FAB_4,
    "sweet-16": _SWEET_16,
    "catch-22": _ILLUSTRIOUS_18 | _hands(BUY, HARD, {8: (5, 6)}) | _hands(BUY, SOFT, {19: (5, 6)}),
}


def calculated_plays(text: str) -> str | None:
    """'best', 'top-N' or a set's name, however it was spelt. None for anything else, such as a file."""
    letters = re.sub(r"^the|and|[-+&\s]", "", dashed(text))
    letters = re.sub("^i18", "illustrious18", letters).replace("four", "4")
    if top := re.fullmatch(r"top(\d{1,9})", letters):
        return f"top-{int(top[1])}"
    return next((name for name in ("best", *SETS) if name.replace("-", "") == letters), None)


def in_words(name: str) -> str:
    """Such as 'the Illustrious 18'."""
    if name.startswith("top-"):
        return f"the best {name[4:]} plays"
    return "the " + name.replace("-", " ").title().replace(" Fab", " and Fab")
