"""The fields, moves and earlier turns of a chart, as text and back again."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import cache
from typing import Any

from cardsim.compiler.views import Shape
from cardsim.engine.charts.outline import Outline, Turn, Words, words_of
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.values import dashed, plain_value, spell
from cardsim.model.cards import JOKER, Card, Cards, card_spellings, only
from cardsim.model.packs import Declared, cards_of

NONE = "none"  # an empty list or set, or no earlier turn
_RESERVED = re.compile(r"[/&>:,;|]")  # these part cells, fields and turns


def field_text(shape: Shape, value: Any) -> str:
    """A field's value as a chart spells it."""
    kind = shape.kind
    if kind is str:
        return _RESERVED.sub(lambda sign: f"\\u{ord(sign[0]):04x}", json.dumps(value, ensure_ascii=False))
    if not shape.is_number:
        return (
            " ".join(field_text(shape.items[0] if shape.items else Shape(int), each) for each in value)
            or NONE
        )
    if kind is float:
        return f"{value:.9g}"
    if kind is Cards and value >= 0 and not value & Cards.unused:
        return str(Cards(value)) if value else NONE
    is_member = issubclass(kind, Enum) and value in set(map(int, kind))  # type: ignore[arg-type]
    return spell(kind(value) if is_member or kind is bool or (kind is Card and Card(value).exists) else value)


def field_texts(outline: Outline, words: Words) -> list[str]:
    """Each field of a view."""
    pairs = zip(outline.fields, outline.values(words), strict=True)
    return [field_text(shape, value) for (*_, shape), value in pairs]


def choice_text(outline: Outline, words: Words, choice: int) -> str:
    """A choice, as the decision's own list of moves has it."""
    if outline.coarse:
        return outline.coarse.choices[choice]
    if outline.decision.answer in (Card, Cards):
        return field_text(Shape(outline.decision.answer), choice)
    return spell(next((move for move in outline.choices(outline.view(words)) if move == choice), choice))


def turns_text(turns: Sequence[Turn], names_decisions: bool) -> str:
    """Such as 'jack/open > check & jack/raised > call'."""

    def text(turn: Turn) -> str:
        decision = f"{turn.outline.decision.name}: " if names_decisions else ""
        return f"{decision}{'/'.join(field_texts(turn.outline, turn.words))} > {choice_text(*turn)}"

    return " & ".join(map(text, turns)) or NONE


def _number(text: str, words: Mapping[str, int], what: str) -> int:
    if dashed(text) in words:
        return words[dashed(text)]
    if re.fullmatch(r"-?\d(\.\d{1,15})?E\+\d\d?", text, re.I):  # as a spreadsheet may write it
        text = f"{float(text):f}"
    if isinstance(value := plain_value(re.sub(r"(?<=\d)[.,]0+$", "", text)), int):
        return int(value)
    if words:
        raise unknown(what, text, words)
    raise CardsimError(f"{what} cannot be '{text[:30]}': write a whole number, yes or no.")


def read_fraction(text: str, what: str) -> float:
    """Such as 0.25, 0,25, 25% or 1/4."""
    top, _, bottom = text.replace(",", ".").replace("%", "/100").partition("/")
    with suppress(ValueError, ZeroDivisionError):
        if abs(number := float(top) / float(bottom or 1)) < 1e38:
            return number
    raise CardsimError(f"{what} cannot be '{text[:30]}': write a number.")


@cache
def _members(kind: Any, pack: Declared) -> dict[str, int]:
    if kind is Card:
        cards = sum(only(card) for card in set(cards_of(pack)) if 0 <= card <= JOKER)
        return {name.lower(): card for name, card in card_spellings(cards).items()}
    return {spell(member): int(member) for member in kind} if issubclass(kind, Enum) else {}


def _read_field(shape: Shape, text: str, name: str, pack: Declared) -> Any:
    items = [] if text.lower() == NONE else text.split()
    if shape.kind is str:
        with suppress(ValueError):
            return json.loads('"' + text.removeprefix('"').removesuffix('"') + '"')
        raise CardsimError(f"{name} cannot be '{text[:30]}': write text in double quotes.")
    if shape.kind is float:
        return read_fraction(text, name)
    if shape.kind is Cards and not re.fullmatch(r"[-\d.,E+]+", text):
        return sum({only(_number(each, _members(Card, pack), name) & 63) for each in items})
    if shape.is_number:
        return _number(text, _members(shape.kind, pack), name)
    return tuple(
        _read_field(shape.items[0] if shape.items else Shape(int), each, name, pack) for each in items
    )


def read_view(outline: Outline, texts: Iterable[str], pack: Declared) -> Words:
    """The reverse of `field_texts`."""
    pairs = zip(outline.fields, texts, strict=True)
    return words_of([_read_field(shape, text.strip(), name, pack) for (_, name, shape), text in pairs])


@cache
def _move_names(outline: Outline) -> dict[str, int]:
    if outline.coarse:
        return {dashed(name): place for place, name in enumerate(outline.coarse.choices)}
    return {name: move for name, move in outline.decision.spellings.items() if name == dashed(name)}


def read_choice(outline: Outline, text: str, pack: Declared) -> int:
    """The reverse of `choice_text`."""
    if not outline.coarse and outline.decision.answer is Cards:
        return int(_read_field(Shape(Cards), text, "move", pack))
    names = _move_names(outline)
    is_card = not outline.coarse and outline.decision.answer is Card
    choice = _number(text, names | _members(Card, pack) if is_card else names, "move")
    if outline.coarse and not 0 <= choice < len(outline.coarse.choices):
        raise unknown("move", text, outline.coarse.choices)
    return choice


def read_turns(text: str, outlines: Mapping[str, Outline], pack: Declared) -> tuple[Turn, ...]:
    """The reverse of `turns_text`."""
    turns = []
    for part in [] if text.lower() == NONE else text.split("&"):
        named, _, rest = part.rpartition(":")
        if (outline := outlines.get(dashed(named) or next(iter(outlines)))) is None:
            raise unknown("decision", named.strip(), outlines)
        view, _, choice = rest.partition(">")
        fields = view.split("/") if outline.fields else []
        if len(fields) != len(outline.fields) or not choice.strip():
            form = "/".join(outline.names)
            raise CardsimError(f"an earlier turn cannot be '{part.strip()[:40]}': write {form} > move.")
        turns.append(
            Turn(outline, read_view(outline, fields, pack), read_choice(outline, choice.strip(), pack))
        )
    return tuple(turns)
