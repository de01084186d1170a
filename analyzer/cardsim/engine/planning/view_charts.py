"""A chart for any game whose views are few: a CSV file with a line for each view, and its move.

The chart is a strategy. A view that it does not list is left to the game's default.
"""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, mix, step
from cardsim.compiler.views import flattener, leaves, shape_of
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.files import read_text
from cardsim.inputs.spreadsheet import csv_text
from cardsim.inputs.values import dashed, plain_value, spell
from cardsim.model.cards import JOKER, Card, card_spellings, only
from cardsim.model.decision import Decision, Moves
from cardsim.model.game import Game
from cardsim.model.packs import Declared, cards_of
from cardsim.model.strategy import DEFER, Strategy

TITLE = "cardsim views"
FORMAT = 1
MOST_FIELDS = 12

Fields = tuple[int, ...]
Policy = Mapping[Decision, Mapping[Fields, int]]  # each view's choice


class Outline(NamedTuple):
    """A decision as a chart sees it. A *choice* is a move, or a place among a coarse view's choices."""

    names: Sequence[str]  # of the fields
    kinds: Sequence[type]
    fields: Callable[[Any], Fields]
    choices: Moves
    move: Callable[[Any, int], int]


def _same(view: Any) -> Any:
    return view


def _itself(view: Any, choice: int) -> int:
    return choice


@cache
def outline(decision: Decision) -> Outline:
    """How to chart a decision, if its views are few."""
    coarse = decision.coarse
    view, coarsen = (coarse.view, coarse.of) if coarse else (decision.view, _same)
    found = list(leaves(shape_of(view)))
    many = [name for _, name, shape in found if not issubclass(shape.kind, int)]
    if many or len(found) > MOST_FIELDS or not (coarse or decision.moves):
        cause = (
            f"its field '{many[0]}' is no whole number"
            if many
            else f"it has over {MOST_FIELDS} fields, or does not list its moves"
        )
        raise CardsimError(f"the views of '{decision.name}' are too many to chart, since {cause}")
    flattened, count = flattener(view), len(coarse.choices) if coarse else 0

    def fields(view: Any) -> Fields:
        return flattened(coarsen(view))

    def places(view: Any) -> Sequence[int]:
        return range(count)

    names, kinds = [name for _, name, _ in found], [shape.kind for *_, shape in found]
    return Outline(
        names, kinds, fields, (not coarse and decision.moves) or places, coarse.move if coarse else _itself
    )


def key_of(fields: Fields) -> int:
    """One number for a view, small enough for a float to hold. Two views share one about once in 1e15."""
    key = 0
    for field in fields:
        key = mix(step(key ^ field, 1))
    return key & (1 << 52) - 1


def strategy_of(decision: Decision, choices: Mapping[Fields, int], name: str) -> Strategy:
    """The strategy that plays a chart's part for one decision."""
    fields, move = outline(decision).fields, outline(decision).move
    table = np.array([(key_of(view), choice) for view, choice in choices.items()], np.float64).reshape(-1, 2)
    table = table[table[:, 0].argsort()].T.copy()

    def chart(view: Any, table: Floats) -> int:
        """Plays a chart."""
        key = float(key_of(fields(view)))
        place = np.searchsorted(table[0], key)
        return (
            int(move(view, int(table[1, place])))
            if place < table.shape[1] and table[0, place] == key
            else DEFER
        )

    chart.__annotations__["view"] = decision.view
    return Strategy(chart, name, prepare=lambda rules: table, defers=True)


def field_text(kind: type, value: int) -> str:
    """A field's value as a chart spells it."""
    is_member = issubclass(kind, Enum) and value in set(map(int, kind))  # type: ignore[arg-type]
    return spell(kind(value) if is_member or kind is bool or (kind is Card and Card(value).exists) else value)


def _distinct(header: Sequence[str]) -> list[str]:
    """The names of the columns. The first `decision` and the last `move` are the chart's own, and a field
    whose name is already taken is told apart by a prefix."""
    keys, names = list(map(dashed, header)), list(header)
    own = keys.index("decision"), max(place for place, key in enumerate(keys) if key == "move")
    taken = {"decision", "move"}
    for place in range(len(names)):
        while place not in own and names[place] and dashed(names[place]) in taken:
            names[place] = f"view_{names[place]}"
        taken.add(dashed(names[place]))
    return names


def _header(decision: Decision) -> list[str]:
    return _distinct(["decision", *outline(decision).names, "move"])


def write(policy: Policy, moves: Mapping[Decision, Mapping[int, str]]) -> str:
    """The text of the file. `moves` names the choices."""
    lines: list[Sequence[object]] = [[TITLE, f"version {FORMAT}"]]
    for decision, choices in policy.items():
        kinds = outline(decision).kinds
        lines += [[], _header(decision)]
        for view, choice in sorted(choices.items()):
            texts = [*map(field_text, kinds, view), moves[decision][choice]]
            lines.append([decision.name, *(int(t) if re.fullmatch(r"-\d+", t) else t for t in texts)])
    return csv_text(lines)


def _number(text: str, words: Mapping[str, int], what: str) -> int:
    if re.fullmatch(r"-?\d(\.\d{1,15})?E\+\d\d?", text, re.I):  # as a spreadsheet may write it
        text = f"{float(text):f}"
    value = plain_value(re.sub(r"(?<=\d)[.,]0+$", "", text))
    if dashed(text) in words:
        return words[dashed(text)]
    if not isinstance(value, int):
        raise (
            unknown(what, text, words)
            if words
            else CardsimError(f"{what} cannot be '{text[:30]}': write a whole number, yes or no.")
        )
    return int(value)


def _members(kind: Any, pack: Declared) -> dict[str, int]:
    if kind is Card:
        cards = sum(only(card) for card in set(cards_of(pack)) if 0 <= card <= JOKER)
        return {name.lower(): card for name, card in card_spellings(cards).items()}
    return {spell(member): int(member) for member in kind} if issubclass(kind, Enum) else {}


def _move_names(decision: Decision) -> dict[str, int]:
    """The words for a choice: a coarse view's, or the names of the moves."""
    if decision.coarse:
        return {dashed(name): place for place, name in enumerate(decision.coarse.choices)}
    return {name: move for name, move in decision.spellings.items() if name == dashed(name)}


def _entry(game: Game[Any], row: Mapping[str, str]) -> tuple[Decision, Fields, int]:
    named = {decision.name: decision for decision in game.decisions}
    if (decision := named.get(dashed(row["decision"]))) is None:
        raise unknown("decision", row["decision"], named)
    names, kinds = _header(decision)[1:-1], outline(decision).kinds
    if missing := [name for name in (*names, "move") if not row.get(dashed(name))]:
        raise CardsimError(f"there is no value for '{missing[0]}'.")
    view = tuple(
        _number(row[dashed(name)], _members(kind, game.pack(game.preset())), name)
        for name, kind in zip(names, kinds, strict=True)
    )
    choice = _number(row["move"], _move_names(decision), "move")
    if decision.coarse and not 0 <= choice < len(decision.coarse.choices):
        raise unknown("move", row["move"], decision.coarse.choices)
    return decision, view, choice


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each line below a header, by that header's names."""
    text, header = read_text(path), list[str]()
    if (version := re.search(rf"{TITLE}\W+version (\d+)", text[:200], re.I)) and int(version[1]) > FORMAT:
        raise CardsimError(
            f"{path} is of version {version[1]}, and this cardsim reads up to version {FORMAT}."
        )
    separator = max(",;\t|", key=text.count)
    for number, line in enumerate(text.split("\n"), 1):
        cells = [cell.strip() for cell in next(csv.reader([line[:10_000]], delimiter=separator), [])]
        if {"decision", "move"} <= set(map(dashed, cells)):
            header = list(map(dashed, _distinct(cells)))
        elif header and any(cells) and not line.startswith("#"):
            yield number, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))


def read(game: Game[Any], path: Path) -> list[Strategy]:
    """The strategies that play a file."""
    policy: dict[Decision, dict[Fields, int]] = {}
    for number, row in _rows(path):
        try:
            decision, view, choice = _entry(game, row)
            if policy.setdefault(decision, {}).setdefault(view, choice) != choice:
                raise CardsimError("this view has another move on an earlier line.")
        except CardsimError as error:
            raise CardsimError(f"{path}, line {number}: {error}") from None
    if not policy:
        raise CardsimError(
            f"{path} holds no chart for {game.title}. 'cardsim solve GAME -o FILE.csv' writes one."
        )
    return [strategy_of(decision, choices, path.name) for decision, choices in policy.items()]
