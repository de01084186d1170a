"""A chart as a CSV file, with a line for each move that is made at each view."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from cardsim.engine.charts import cells
from cardsim.engine.charts.outline import ANY, Mix, Outline, Policy, Spot, finest, outline
from cardsim.engine.charts.playing import strategies_of
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.files import MOST_CHART_BYTES, read_text
from cardsim.inputs.spreadsheet import csv_text
from cardsim.inputs.values import dashed
from cardsim.model.game import MOST_SEATS, Game
from cardsim.model.strategy import Strategy

TITLE = "cardsim views"
FORMAT = 2  # which adds the three columns below. A chart without them is still written as version 1
FOR_SEAT, AFTER_TURNS, CHANCE = "for_seat", "after_turns", "chance"
ROUNDING = 0.02  # by how much the chances at a view may miss 1

Row = Mapping[str, str]  # by the dashed names of its header


def _distinct(header: Sequence[str], own: Sequence[str] = ()) -> list[str]:
    """The names of the columns. The first `decision` and the last `move` are the chart's own, and a field
    whose name is already taken is told apart by a prefix."""
    keys, names = list(map(dashed, header)), list(header)
    places = keys.index("decision"), max(place for place, key in enumerate(keys) if key == "move")
    taken = {"decision", "move", *map(dashed, own)}
    for place in range(len(names)):
        while place not in places and names[place] and dashed(names[place]) in taken:
            names[place] = f"view_{names[place]}"
        taken.add(dashed(names[place]))
    return names


def _field_columns(chart: Outline, own: Sequence[str]) -> list[str]:
    return _distinct(["decision", *chart.names, "move"], own)[1:-1]


def _lines(chart: Outline, spots: Mapping[Spot, Mix], names_decisions: bool) -> Iterator[list[Any]]:
    needed = {
        FOR_SEAT: any(spot.seat != ANY for spot in spots),
        AFTER_TURNS: any(spot.earlier is not None for spot in spots),
        CHANCE: any(len(mix) > 1 for mix in spots.values()),
    }
    own = [name for name in needed if needed[name]]
    before, after = [name for name in own if name != CHANCE], [name for name in own if name == CHANCE]
    yield ["decision", *before, *_field_columns(chart, own), "move", *after]
    for spot in sorted(spots, key=lambda spot: (spot.seat, spot.words)):
        where = {
            FOR_SEAT: "" if spot.seat == ANY else spot.seat + 1,
            AFTER_TURNS: "" if spot.earlier is None else cells.turns_text(spot.earlier, names_decisions),
        }
        fields = cells.field_texts(chart, spot.words)
        for choice, chance in spots[spot].items():
            texts = [*fields, cells.choice_text(chart, spot.words, choice)]
            # A negative number would be quoted, as if it were a formula, were it text.
            numbers = [Decimal(text) if re.fullmatch(r"-\d+(\.\d+)?", text) else text for text in texts]
            yield [chart.decision.name, *map(where.get, before), *numbers, *(f"{chance:.9g}" for _ in after)]


def write(policy: Policy) -> str:
    """The text of the file."""
    tables = [list(_lines(chart, spots, len(policy) > 1)) for chart, spots in policy.items()]
    is_plain = all(len(lines[0]) == len(chart.names) + 2 for chart, lines in zip(policy, tables, strict=True))
    title = [TITLE, f"version {1 if is_plain else FORMAT}"]
    return csv_text([title, *(line for lines in tables for line in ([], *lines))])


def _rows(path: Path) -> Iterator[tuple[int, Row]]:
    """Each line below a header, by that header's names."""
    text, header = read_text(path, MOST_CHART_BYTES), list[str]()
    if (version := re.search(rf"{TITLE}\W+version (\d+)", text[:200], re.I)) and int(version[1]) > FORMAT:
        raise CardsimError(
            f"{path} is of version {version[1]}, and this cardsim reads up to version {FORMAT}."
        )
    separator = max(",;\t|", key=text.count)
    for number, line in enumerate(text.split("\n"), 1):
        texts = [cell.strip() for cell in next(csv.reader([line[:10_000]], delimiter=separator), [])]
        if {"decision", "move"} <= {each.lower() for each in texts}:
            header = list(map(dashed, _distinct(texts)))
        elif header and any(texts) and not line.startswith("#"):
            texts = [each.removeprefix("'") for each in texts]
            yield number, dict.fromkeys(header, "") | dict(zip(header, texts, strict=False))


def _own_columns(chart: Outline, row: Row) -> list[str]:
    """Those that the row has, but for one that is really a field of the same name."""
    fields = set(map(dashed, chart.names))
    names = (name for name in (FOR_SEAT, AFTER_TURNS, CHANCE) if dashed(name) in row)
    return [name for name in names if dashed(name) not in fields or dashed(f"view_{name}") in row]


def _outline_of(game: Game[Any], row: Row) -> Outline:
    """The finer of the decision's outlines, if the row has all its fields."""
    named = {decision.name: decision for decision in game.decisions}
    if (decision := named.get(dashed(row["decision"]))) is None:
        raise unknown("decision", row["decision"], named)
    return finest(decision) if set(map(dashed, finest(decision).names)) <= row.keys() else outline(decision)


def _seat(text: str) -> int:
    if text.lower() in ("", "any"):
        return ANY
    if (seat := cells.read_fraction(text, FOR_SEAT)) not in range(1, MOST_SEATS + 1):
        raise CardsimError(f"{FOR_SEAT} cannot be '{text[:30]}': seats count from 1.")
    return int(seat) - 1


class _Reader:
    """Gathers the lines of one file."""

    def __init__(self, game: Game[Any]) -> None:
        self._game, self._pack = game, game.pack(game.preset())
        self._layouts: dict[tuple[str, ...], tuple[Outline, list[str], list[str]]] = {}
        self.policy: dict[Outline, dict[Spot, dict[int, float]]] = {}
        self.numbers: dict[tuple[Outline, Spot], int] = {}  # of the last line for each

    def _layout(self, row: Row) -> tuple[Outline, list[str], list[str]]:
        if (key := (row["decision"], *row)) not in self._layouts:
            chart = _outline_of(self._game, row)
            own = _own_columns(chart, row)
            self._layouts[key] = chart, list(map(dashed, own)), list(map(dashed, _field_columns(chart, own)))
        return self._layouts[key]

    def _spot(self, chart: Outline, fields: list[str], own: Row) -> Spot:
        earlier = None
        if text := own.get(dashed(AFTER_TURNS)):
            charted = (each for each in self._game.decisions if each.moves or each.coarse)
            outlines = {chart.decision.name: chart} | {each.name: outline(each) for each in charted}
            earlier = cells.read_turns(text, outlines, self._pack)
        return Spot(cells.read_view(chart, fields, self._pack), _seat(own.get(dashed(FOR_SEAT), "")), earlier)

    def add(self, number: int, row: Row) -> None:
        chart, own_names, names = self._layout(row)
        if missing := [name for name in (*names, "move") if not row.get(name)]:
            raise CardsimError(f"there is no value for '{missing[0]}'.")
        own = {name: row[name] for name in own_names}
        spot = self._spot(chart, [row[name] for name in names], own)
        choice = cells.read_choice(chart, row["move"], self._pack)
        chance = cells.read_fraction(own.get(CHANCE) or "1", CHANCE)
        if not 0 <= chance <= 1:
            raise CardsimError(
                f"a chance cannot be {own[CHANCE][:30]}: write 0 to 1, or a percentage with %."
            )
        mix, self.numbers[chart, spot] = self.policy.setdefault(chart, {}).setdefault(spot, {}), number
        if mix.setdefault(choice, chance) != chance or (len(mix) > 1 and not own.get(CHANCE)):
            raise CardsimError("this view has another move, or chance, on an earlier line.")


def read(game: Game[Any], path: Path) -> list[Strategy]:
    """The strategies that play a file."""
    reader = _Reader(game)
    for number, row in _rows(path):
        try:
            reader.add(number, row)
        except CardsimError as error:
            raise CardsimError(f"{path}, line {number}: {error}") from None
    if not reader.policy:
        raise CardsimError(
            f"{path} holds no chart for {game.title}. 'cardsim solve GAME -o FILE.csv' writes one."
        )
    for (chart, spot), number in reader.numbers.items():
        mix = reader.policy[chart][spot]
        if abs((total := sum(mix.values())) - 1) > ROUNDING:
            raise CardsimError(
                f"{path}, line {number}: the chances at this view add up to {total:.4g}, not 1."
            )
        reader.policy[chart][spot] = {choice: chance / total for choice, chance in mix.items() if chance}
    return strategies_of(reader.policy, path.name)
