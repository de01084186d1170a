"""Index plays as a file: ours, and the tables that people type."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from cardsim.errors import CardsimError, caution
from cardsim.games.twenty_one.charts import grammar, shapes
from cardsim.games.twenty_one.charts.chart import HARD, KINDS, PAIR, PLAYED, SOFT, Row, card_label
from cardsim.games.twenty_one.charts.grammar import cards_named, is_move, read_label, read_side, tidy
from cardsim.games.twenty_one.charts.play import ACTIONS
from cardsim.games.twenty_one.charts.shapes import Section
from cardsim.games.twenty_one.counting.plays import INSURE, IndexPlay
from cardsim.games.twenty_one.counting.systems import SYSTEMS, tags_named
from cardsim.games.twenty_one.round.counts import MOST
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solved.tables import basic_chart
from cardsim.games.twenty_one.views import BUY, BUY_MAX, SPLIT, STICK, SURRENDER, TWIST
from cardsim.inputs.grids import Grid, cell_at, is_comment, read_grids
from cardsim.inputs.spreadsheet import csv_text

FORMAT = 1  # the version of our file
TITLE = "cardsim indices"
MOVE_NAMES = {BUY_MAX: "buy2", INSURE: "insure"}  # where our file differs from the vocabulary
_INSURANCE = re.compile(r"(take |buy )?(ins\.?|insure|insurance)", re.I)
_HAND = re.compile(
    r"(?P<hand>.*?)(?: of (?P<cards>[2-9]) cards?)?(?: ?(?:versus|against|v(?!e)s?\.?) ?(?P<dealer>\w.*))?"
)
_MOVE_AND_MORE = re.compile(
    r"(.*?)[ ,:]*((?:\b(?:at|if|when|from|below|under|above|over|tc)\b|[-+<>≥≤@\d]).*)"
)
_NUMBER = re.compile(r"[-+]? ?\d+")


def as_data(rules: TwentyOneRules, play: IndexPlay) -> dict[str, Any]:
    """One play, in the game's own words."""
    hand = play.row.label if play.row else "insurance"
    if play.row and play.cards:
        hand += f" of {play.cards} cards"
    return {
        "hand": hand,
        "dealer": card_label(play.banker) if play.banker else "",
        "move": MOVE_NAMES.get(play.move) or rules.WORDS.move(play.move),
        "index": play.at,
        "when": "below" if play.is_below else "at or above",
    }


def indices_csv(rules: TwentyOneRules, system: str, plays: Iterable[IndexPlay]) -> str:
    """The text of our file."""
    columns = ["hand", "dealer", "move", "index", "when"]
    rows = [[as_data(rules, play)[name] for name in columns] for play in plays]
    return csv_text([[TITLE, f"version {FORMAT}", f"for {system}"], [], columns, *rows])


def _is_hand(text: str) -> bool:
    parts = _HAND.fullmatch(tidy(text))
    return bool(parts and (read_label(parts["hand"]) or _INSURANCE.fullmatch(parts["hand"])))


def _move_and_more(text: str) -> tuple[str, str]:
    """'Stand at +3' as the move, and what it says of the count."""
    parts = None if is_move(text) else _MOVE_AND_MORE.fullmatch(tidy(text))
    return (parts[1], parts[2]) if parts and parts[1] else (text, "")


def _is_index(text: str) -> bool:
    rest, numbers = _NUMBER.subn(" ", tidy(text))
    return numbers == 1 and read_side(rest) is not None


_ROLES: dict[
    str, tuple[str, Callable[[str], object]]
] = {  # the headings that each column may have, and a test of its cells
    "dealer": (shapes.DEALER_HEADING.pattern, cards_named),
    "move": (
        rf"{shapes.MOVE_HEADING.pattern}|above|below|[<>≥≤]|strategy|then",
        lambda text: is_move(_move_and_more(text)[0]) or _INSURANCE.fullmatch(text),
    ),
    "hand": (
        "hand|play|total|situation|scenario|match|deviation|decision|^(my |your )?cards?|^you$",
        _is_hand,
    ),
    "index": (r"ind(ex|ices)|count|\b[tr]c\b|threshold|trigger|condition|when", _is_index),
    "when": (r"when|direction|side|condition|compar|^op|sign|^if$", lambda text: read_side(text) is not None),
}
_NO_ROLE = "note|remark|comment|basic|normal|default|usual|otherwise"


def _roles_of(heading: str) -> list[str]:
    is_other = len(heading) > 40 or re.search(_NO_ROLE, heading, re.I)
    return [role for role, (names, _) in _ROLES.items() if re.search(names, tidy(heading)) and not is_other]


def _sections(grid: Grid) -> Iterator[Section]:
    """The runs of plays, each with its header. Titles, notes and other tables are passed over."""
    section = Section(grammar.kind_word(grid.name), [])
    for number, cells in grid.lines.items():
        filled = [cell for cell in cells if cell]
        roles = [found for cell in filled if (found := _roles_of(cell))]
        values = [cell for cell in filled if _is_hand(cell) or _is_index(cell)]
        if is_comment(filled[0]) and (filled[0] != "#" or values):
            continue
        if not values and len(roles) > 1 and any("hand" in each for each in roles):
            yield section
            section = Section(section.kind if not section.rows else "", cells)
        elif section.header and (values or (len(filled) > 1 and any(map(is_move, filled)))):
            section.rows[number] = cells
        elif len(values) > 1 and sum(map(is_move, filled)) in (1, 2):
            raise CardsimError(
                f"{grid.place(number)}: this play needs a header above it, such as hand,dealer,move,index."
            )
        elif not values:
            yield section
            is_another_table = len(filled) > 1 and number - 1 not in grid.lines
            section = Section(grammar.kind_word(" ".join(filled)), [] if is_another_table else section.header)
    yield section


def _columns(grid: Grid, section: Section) -> dict[str, int]:
    """The place of each column. A heading such as 'play' may be either of two, and its cells tell."""
    places: dict[str, int] = {}
    for must_fit, role in ((must_fit, role) for must_fit in (True, False) for role in _ROLES):
        found = [
            at
            for at, heading in enumerate(section.header)
            if role in _roles_of(heading) and at not in places.values()
        ]
        found = [at for at in found if not shapes.kinds_in(section.header[at], section.column(at))]
        if must_fit:
            found = [at for at in found if shapes.mostly(_ROLES[role][1], section.column(at))]
        if len(found) > 1:  # one may only number the rows, or hold the move for below the index
            found = [at for at in found if not shapes.is_numbering(section.column(at))]
            found = [at for at in found if not re.search("(?i)below|under|[<≤]", section.header[at])]
        if len(found) > 1 and role not in places:
            one, other = (section.header[at][:20] for at in found[:2])
            raise CardsimError(
                f"{grid.where}: column '{one}' or '{other}' could be the {role}. Leave one out."
            )
        if found:
            places.setdefault(role, found[0])
    return places


def _records(grid: Grid) -> Iterator[tuple[str, dict[str, str]]]:
    """Each play's place, and its cells by their roles."""
    for section in (each for each in _sections(grid) if each.rows):
        header, places = section.header, _columns(grid, section)
        others = [at for at in range(len(header)) if at not in places.values()]
        kinds = [found for at in others if (found := shapes.kinds_in(header[at], section.column(at)))]
        headings = {role: header[at] for role, at in places.items()}
        for row, (number, cells) in enumerate(section.rows.items()):
            if len(cells) > len(header):
                raise CardsimError(
                    f'{grid.place(number)} has more cells than the header. Put a hand like "8,8" in quotes.'
                )
            record = dict.fromkeys(_ROLES, "") | {role: cell_at(cells, at) for role, at in places.items()}
            record["kind"] = " ".join(each[row] for each in kinds).strip()
            record["heading"] = section.kind or grammar.kind_word(headings.get("hand", ""))
            record["side"] = next(
                (headings[role] for role in ("index", "move") if read_side(headings.get(role, ""))), ""
            )
            yield grid.place(number), record


def _index(place: str, record: dict[str, str], after_move: str) -> tuple[int, bool | None]:
    """The index, and whether the move is for below it. None if the file does not say."""
    text = tidy(record["index"] or after_move)
    number = _NUMBER.search(text)
    if not (number and _is_index(text)) or abs(at := int(number[0].replace(" ", ""))) > MOST:
        raise CardsimError(
            f"{place}: '{text[:20]}' is not an index. Write a whole number from -{MOST} to {MOST}."
        )
    sides = set()
    for words in _NUMBER.sub(" ", text), record["when"], after_move if record["index"] else "":
        if (side := read_side(words)) is None:
            raise CardsimError(f"{place}: '{words[:20]}' is not a side. Write 'at or above', or 'below'.")
        sides |= {side} - {""}
    if len(sides) > 1:
        raise CardsimError(f"{place} puts its move on two different sides of the index.")
    side = sides.pop() if sides else read_side(record["side"])
    if side in (">", "<="):  # our index is the lowest count on the upper side
        at += 1
    return at, side.startswith("<") if side else None


def _rows(place: str, record: dict[str, str], hand: str, move: int) -> list[Row]:
    kinds = [record["kind"]] if record["kind"] else []
    label = (not kinds and read_label(f"{record['heading']} {hand}")) or read_label(
        shapes.label_of(kinds, [hand])
    )
    readings = [[row for row in rows if row in PLAYED] for rows in label.readings.values()] if label else []
    readings = list(filter(None, readings[:1] if label and label.is_bare else readings))
    if not readings:
        raise CardsimError(
            f"{place}: '{hand[:20]}' is not a hand. Write hard 16, soft 18, pair 10 or insurance."
        )
    first, last = readings[0][0], readings[-1][0]
    if first.kind != last.kind and move != SPLIT:
        raise CardsimError(
            f"{place}: '{hand[:20]}' could be {first.label} or {last.label}. Write one of those."
        )
    if move == SPLIT and first.kind != PAIR:
        raise CardsimError(
            f"{place}: {first.label} is not a pair, so it cannot be split. Write pair 10, or 10,10."
        )
    return readings[0]


def _as_played(rules: TwentyOneRules, place: str, play: IndexPlay, row: Row) -> list[IndexPlay]:
    """A play as the moves that are tried before a twist.

    To twist, or to stick where nobody would twist, is to give up another move. The index is that move's.
    """
    is_strong = row.kind == SOFT and row.number >= 18 and 2 <= play.banker <= 6 and not play.cards
    if play.move != TWIST and not (
        play.move == STICK and (row.kind == PAIR or (is_strong and play.is_below))
    ):
        return [play]
    chart = basic_chart(rules)
    cells = chart[:, :, min(max(play.cards - 2, 0), chart.shape[2] - 1), play.banker]
    total = row if row.kind != PAIR else Row(SOFT, 12) if row.number == 1 else Row(HARD, 2 * row.number)
    usual, by_total = (
        [int(move) for move in cells[KINDS.index(each.kind), each.number]] for each in (row, total)
    )
    other = play._replace(is_below=not play.is_below)
    if row.kind == PAIR:
        if play.move == STICK and SPLIT in usual:
            return [play, other._replace(move=SPLIT)]
        if by_total[0] == play.move and (SPLIT in usual or (play.is_below and play.move == STICK)):
            return [other._replace(move=SPLIT)]
        if play.move == STICK and not play.is_below:
            return [play]
    elif play.move == STICK:
        return [other._replace(move=BUY)]
    elif SURRENDER not in usual:
        is_low = row.number <= {HARD: 11, SOFT: 17}.get(row.kind, 0)
        moves = [move for move in usual if move in (BUY_MAX, BUY, STICK)] or [BUY if is_low else STICK]
        return [other._replace(move=move) for move in moves]
    raise CardsimError(
        f"{place}: more than one move could be meant on the other side of this index."
        f" Give the index of that move instead: {rules.WORDS.stick}, {rules.WORDS.buy}, split or surrender."
    )


def _plays(rules: TwentyOneRules, place: str, record: dict[str, str]) -> Iterator[IndexPlay]:
    words = rules.WORDS
    word, after_move = _move_and_more(record["move"])
    at, is_below = _index(place, record, after_move)
    parts = _HAND.fullmatch(tidy(record["hand"]))
    assert parts  # every part of it is optional
    moves = grammar.read_cell(word)
    is_against = moves == () or bool(re.match("(?i)no |do ?n|decline", word))  # as in 'do not split'
    if is_against:
        is_below = is_below is False
    if _INSURANCE.fullmatch(parts["hand"]) or _INSURANCE.fullmatch(word):
        yield IndexPlay(None, 0, 1, INSURE, at, bool(is_below))
        return
    shown = record["dealer"] or parts["dealer"] or ""
    if rules.banker_shows and not cards_named(shown):
        raise CardsimError(f"{place}: '{shown[:20]}' is not a card of the {words.bank}'s.")
    if cards_named(shown) and not rules.banker_shows:
        raise CardsimError(f"{place}: these rules hide the {words.bank}'s card.")
    if moves is None:
        raise CardsimError(
            f"{place}: '{word[:20]}' is not a move."
            f" Write {words.stick}, {words.twist}, {words.buy}, split or surrender."
        )
    move = ACTIONS.get(moves[0], SPLIT) if moves else SPLIT
    if move == TWIST and is_below is None:
        caution(f"{place}: read as {words.twist} below {at}, and not from there up.")
        is_below = True
    for row in _rows(place, record, parts["hand"], move):
        for banker in cards_named(shown) or (0,):
            play = IndexPlay(row, int(parts["cards"] or 0), banker, move, at, bool(is_below))
            yield from _as_played(rules, place, play, row)


def _check_system(rules: TwentyOneRules, grid: Grid, system: str) -> None:
    """Refuse indices whose title, header or sheet says that they are for other tags."""
    titles = [cell for cells in grid.lines.values() if not any(map(_is_hand, cells)) for cell in cells]
    text = re.sub(r"[- ]?(?<![a-z])ii\b", "2", tidy(" ".join([grid.name, *titles])))
    named = [name for name in SYSTEMS if re.search(rf"\b{name.replace('-', '[- ]?')}\b", text)]
    for name in (cell[4:] for cell in titles[:3] if cell.lower().startswith("for ")):
        with suppress(CardsimError):  # it may be for a table, or a person
            named = [name] if tags_named(rules, name) else named
    if named and tags_named(rules, system) not in [tags_named(rules, name) for name in named]:
        raise CardsimError(
            f"{grid.where} holds indices for {named[0]}, which do not fit the counts of {system}."
            f" Play them with system={named[0]}."
        )


def read_indices(rules: TwentyOneRules, path: Path, system: str = "") -> list[IndexPlay]:
    """The plays in a file, or an error that names the line at fault. They must suit any `system`."""
    plays: dict[object, IndexPlay] = {}
    for grid in read_grids(path):
        grid.check_version(TITLE, FORMAT)
        records = list(_records(grid))
        if records and system:
            _check_system(rules, grid, system)
        for place, record in records:
            for play in _plays(rules, place, record):
                if plays.setdefault(play[:4], play) != play:
                    raise CardsimError(f"{place} gives a second index for the same hand and move.")
    if not plays:
        raise CardsimError(
            f"{path} holds no indices. It needs a header such as hand,dealer,move,index, and a line for"
            " each play."
        )
    return list(plays.values())
