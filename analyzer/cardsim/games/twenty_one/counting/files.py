"""Index plays as a file: ours, and the tables that people type."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cardsim.errors import CardsimError, notes
from cardsim.games.twenty_one.charts.chart import DOUBLED_ROWS, PAIR, ROWS, Move, Row, card_label
from cardsim.games.twenty_one.charts.grid import read_grids
from cardsim.games.twenty_one.charts.labels import READINGS, card_value, family
from cardsim.games.twenty_one.charts.spellings import is_surrender, read_cell
from cardsim.games.twenty_one.counting.plays import INSURE, IndexPlay
from cardsim.games.twenty_one.round.counts import MOST
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.views import BUY, BUY_MAX, SPLIT, STICK, SURRENDER, TWIST
from cardsim.inputs.spreadsheet import csv_text

FORMAT = 1  # the version of our file
TITLE = "cardsim indices"
_NAMES = {
    STICK: "stick",
    BUY: "buy",
    BUY_MAX: "buy2",
    SPLIT: "split",
    SURRENDER: "surrender",
    INSURE: "insure",
}
_MOVES = {Move.STICK: STICK, Move.TWIST: TWIST, Move.BUY: BUY, Move.BUY_TWO: BUY_MAX, Move.SPLIT: SPLIT}
_HEADINGS = {
    "hand": r"(player'?s? ?|your )?(hand|total)|player|play",
    "dealer": r"(dealer'?s?|banker'?s?)( ?(up)? ?card)?|up ?-?card|up|vs?\.?|against",
    "index": r"index|indices|(true |running )?count|tc|rc",
    "move": r"move|action|decision|deviation|do",
    "when": r"when|direction|side",
}
_NUMBER = (
    r"(?P<before>>=?|<=?|≥|≤)? ?(?P<number>[-+−–]?\d{1,2})(?:\.0*)?"
    r" ?(?P<after>\+|-|or (?:more|higher|above|less|lower|below))?"
)
_SIDES = {  # whether the move is for below the index, and what to add to that
    **dict.fromkeys((">=", "≥", "+", "or more", "or higher", "or above"), (False, 0)),
    **dict.fromkeys((">", "above", "over"), (False, 1)),
    **dict.fromkeys(("<", "below", "under"), (True, 0)),
    **dict.fromkeys(("<=", "≤", "-", "or less", "or lower", "or below"), (True, 1)),
}
_INSURANCE = r"insur(e|ance)"


def as_data(rules: TwentyOneRules, play: IndexPlay) -> dict[str, Any]:
    """One play, in the game's own words."""
    hand = play.row.label + f" of {play.cards} cards" * (play.cards > 0) if play.row else "insurance"
    dealer, when = card_label(play.banker) if play.banker else "", "below" if play.is_below else "at or above"
    return {
        "hand": hand,
        "dealer": dealer,
        "move": rules.say(_NAMES[play.move]),
        "index": play.at,
        "when": when,
    }


def indices_csv(rules: TwentyOneRules, system: str, plays: Iterable[IndexPlay]) -> str:
    """The text of our file."""
    columns = ["hand", "dealer", "move", "index", "when"]
    rows = [[as_data(rules, play)[name] for name in columns] for play in plays]
    return csv_text([[TITLE, f"version {FORMAT}", f"for {system}"], [], columns, *rows])


def _columns(line: list[str]) -> dict[str, int]:
    found = {
        name: [at for at, cell in enumerate(line) if re.fullmatch(words, cell.lower())]
        for name, words in _HEADINGS.items()
    }
    if "move" not in {name for name, places in found.items() if places} and len(found["hand"]) == 2:
        found["move"] = [
            max(found["hand"], key=lambda at: line[at].lower() == "play")
        ]  # 'play' may mean either
    taken = found["move"]
    return {
        name: next(at for at in places if name == "move" or at not in taken)
        for name, places in found.items()
        if places
    }


def _hand(place: str, text: str) -> tuple[tuple[Row, ...], int]:
    label, _, size = re.sub(r"\s*cards?$", "", text.lower()).partition(" of ")
    if not (size.isdecimal() and label != "pair"):
        label, size = text, "0"
    rows = READINGS[family(label)][0][1](label)
    if not (rows := tuple(row for row in rows if row in (*ROWS, *DOUBLED_ROWS))) or int(size) == 1:
        raise CardsimError(
            f"{place}: '{text[:20]}' is not a hand. Write hard 16, soft 18, pair 10 or insurance."
        )
    return rows, int(size)


def _index(place: str, text: str, when: str) -> tuple[int, bool | None]:
    """The index, and whether the move is for below it. None if the file does not say."""
    match = re.fullmatch(_NUMBER, text.lower())
    if not match or abs(at := int(re.sub("[−–]", "-", match["number"]))) > MOST:
        raise CardsimError(
            f"{place}: '{text[:20]}' is not an index. Write a whole number from -{MOST} to {MOST}."
        )
    side = (match["before"] or match["after"] or when.lower()).removeprefix("at ")
    if side and side not in _SIDES:
        raise CardsimError(f"{place}: '{when[:20]}' is not a side. Write 'at or above', or 'below'.")
    is_below, shift = _SIDES.get(side, (None, 0))
    return at + shift, is_below


def _plays(rules: TwentyOneRules, place: str, cells: dict[str, str]) -> list[IndexPlay]:
    at, is_below = _index(place, cells["index"], cells.get("when", ""))
    if any(re.fullmatch(_INSURANCE, cells[name].lower()) for name in ("hand", "move")):
        return [IndexPlay(None, 0, 1, INSURE, at, bool(is_below))]
    hand, _, against = re.sub(r" (vs?\.?|against) ", "\0", cells["hand"], flags=re.I).partition("\0")
    (rows, cards), shown = _hand(place, hand), cells.get("dealer") or against
    banker, cell = card_value(shown) or 0, read_cell(cells["move"])
    if bool(banker) != rules.banker_shows:
        cause = (
            f"'{shown[:20]}' is not a card of the banker's"
            if rules.banker_shows
            else "these rules hide the banker's card"
        )
        raise CardsimError(rules.say(f"{place}: {cause}.", place))
    if not (is_surrender(cells["move"]) or (cell and cell[0] in _MOVES)):
        raise CardsimError(
            rules.say(
                f"{place}: '{cells['move'][:20]}' is not a move. Write stick, twist, buy, split or"
                " surrender.",
                place,
            )
        )
    move = SURRENDER if is_surrender(cells["move"]) or not cell else _MOVES[cell[0]]
    if move == SPLIT and any(row.kind != PAIR for row in rows):
        raise CardsimError(
            f"{place}: {rows[0].label} is not a pair, so it cannot be split. Write pair 10, or 10,10."
        )
    if move == TWIST:  # to twist on one side of an index is to stick on the other
        if is_below is None:
            notes.warning(rules.say(f"{place}: read as twist below {at}, and stick from there up.", place))
        move, is_below = STICK, is_below is False
    return [IndexPlay(row, cards, banker, move, at, bool(is_below)) for row in rows]


def read_indices(rules: TwentyOneRules, path: Path) -> list[IndexPlay]:
    """The plays in a file, or an error that names the line at fault."""
    lines = [
        (number, line) for grid in list(read_grids(path).values())[:1] for number, line in enumerate(grid, 1)
    ]
    lines = [(number, line) for number, line in lines if not re.fullmatch(r"#.*|[-: ]*", "".join(line))]
    if lines and lines[0][1][0].lower() == TITLE and lines.pop(0)[1][1:2] != [f"version {FORMAT}"]:
        raise CardsimError(f"This cardsim reads indices of version {FORMAT}, and {path} is another.")
    top = next(
        (at for at, (_, line) in enumerate(lines[:3]) if {"hand", "index", "move"} <= _columns(line).keys()),
        None,
    )
    if top is None or top + 1 == len(lines):
        raise CardsimError(
            f"{path} holds no indices. It needs a header such as hand,dealer,move,index, and a line for"
            " each play."
        )
    columns = _columns(lines[top][1])
    plays: dict[object, IndexPlay] = {}
    for number, line in lines[top + 1 :]:
        place = f"{path}, line {number}"
        if any(line[len(lines[top][1]) :]):
            raise CardsimError(
                f'{place} has more cells than the header. Put a hand such as "10,10" in quotes.'
            )
        for play in _plays(
            rules, place, {name: line[at] if at < len(line) else "" for name, at in columns.items()}
        ):
            if plays.setdefault(play[:4], play) != play:
                raise CardsimError(f"{place} gives a second index for the same hand and move.")
    return list(plays.values())
