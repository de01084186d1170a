"""A game's rules are one frozen model. Validation, `--set`, rules files and the docs all come from it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError
from pydantic.fields import FieldInfo

from cardsim.errors import CardsimError, ForbiddenError, suggestion, unknown
from cardsim.inputs.values import dashed, plain_value, spell

MOST_REMOVED = 10_000  # letters


class Key(NamedTuple):
    """One rule that a user may change."""

    name: str
    values: str
    meaning: str


def key(default: Any, values: str, meaning: str, **limits: Any) -> Any:
    """Declare a rule: its default, the values it takes in words, and a sentence. Limits are pydantic's."""
    return Field(default, title=values, description=meaning, **limits)


def choices_of(annotation: Any) -> dict[str, Any]:
    """The values that a rule lists, by how they are typed. Nothing if it takes any number or word."""
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return {spell(member): member for member in annotation}
    if annotation is bool:
        return {"no": False, "yes": True}
    listed = get_args(annotation) if get_origin(annotation) is Literal else ()
    return {dashed(spell(value)): value for value in listed}


def _takes(annotation: Any) -> str:
    """What a rule that was declared without `key` takes, in words."""
    plain = {
        int: "a whole number",
        float: "a number",
        Fraction: "a number, or odds such as 3:2",
        str: "a word",
    }
    return ", ".join(choices_of(annotation)) or plain.get(annotation, "a value like its default")


def _kind(field: FieldInfo) -> Any:
    """A rule's annotation, unless it has a reader of its own."""
    return None if any(isinstance(each, PlainValidator) for each in field.metadata) else field.annotation


def _typed(value: Any, annotation: Any) -> Any:
    """A setting as the kind of value that its rule declares, where text can spell that."""
    value = plain_value(value)
    if annotation in (float, Fraction) and not isinstance(value, bool) and len(text := str(value)) < 40:
        with suppress(ValueError, ZeroDivisionError):
            if not re.search(r"e[-+]?\d{3}", text):
                return annotation(
                    Fraction(text.removesuffix("%").replace(":", "/")) / (100 if "%" in text else 1)
                )
    if get_origin(annotation) is tuple and isinstance(value, str | list):
        items = value.split("/") if isinstance(value, str) else value
        return tuple(_typed(item, get_args(annotation)[0]) for item in items)
    choices = {} if annotation is bool else choices_of(annotation)
    by_value = {spell(each.value): each for each in choices.values() if isinstance(each, Enum)}
    return (by_value | choices).get(spell(value), value)


class Rules(BaseModel):
    """The base of every game's rules.

    Text has become `bool`, `int` or a lower-case word before a field sees it. A check across keys is a
    `model_validator` that raises `ValueError` with a whole sentence.

    >>> class HouseRules(Rules):
    ...     players: int = 3
    ...     bonus: float = key(1.5, "0 to 10", "What a bonus pays.", ge=0, le=10)
    >>> HouseRules.of({"bonus": "5:2"})
    HouseRules(players=3, bonus=2.5)
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, defer_build=True, validate_default=True
    )

    @classmethod
    def declared(cls) -> dict[str, Key]:
        """Every key, by the name that users type."""
        fields = cls.model_fields.items()
        keys = (
            Key(dashed(name), field.title or _takes(field.annotation), field.description or "")
            for name, field in fields
        )
        return {each.name: each for each in keys}

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """The default rules with these settings, or one clear error."""
        if "removed" in map(dashed, settings) and "removed" not in cls.model_fields:
            return _removing(cls).of(settings)  # type: ignore[return-value]
        declared = cls.declared()
        for name in settings:
            if dashed(name) not in declared:
                raise unknown("rule", name, declared)
        try:
            fields = {dashed(name): (name, _kind(field)) for name, field in cls.model_fields.items()}
            return cls(**{fields[dashed(k)][0]: _typed(v, fields[dashed(k)][1]) for k, v in settings.items()})
        except ValidationError as error:
            problem = error.errors()[0]
            if not problem["loc"]:
                raise ForbiddenError(problem["msg"].removeprefix("Value error, ")) from None
            raise _bad_value(declared[dashed(str(problem["loc"][0]))], problem) from None

    def settings(self) -> dict[str, Any]:
        """Every key with its value, as plain data that `of` reads back."""
        return {dashed(name): value for name, value in self.model_dump(mode="json").items()}

    def changed(self, settings: Mapping[str, Any]) -> Self:
        """These rules with some keys changed."""
        return self.of(self.settings() | {dashed(name): value for name, value in settings.items()})


def _cards_text(value: Any) -> str:
    text = " ".join(map(spell, value)) if isinstance(value, list | tuple) else spell(value)
    if len(text) > MOST_REMOVED:
        raise ValueError
    return text or "none"


class Removing(Rules):
    """What a game's rules become when cards are removed. Until then they have no such key."""

    removed: Annotated[str, PlainValidator(_cards_text)] = key(
        "none", f"cards such as 5H 5S, in up to {MOST_REMOVED:,} letters", "Cards that are out of the pack."
    )


@cache
def _removing(kind: type[Rules]) -> type[Rules]:
    bases = (Removing,) if kind is Rules else (kind, Removing)
    return type(kind.__name__, bases, {"__module__": kind.__module__})


def _bad_value(rule: Key, problem: Mapping[str, Any]) -> CardsimError:
    text = spell(problem["input"])[:40]
    cause = problem.get("ctx", {}).get("error")
    reason = f"{cause}" if isinstance(cause, CardsimError) else f"it takes {rule.values}."
    near = suggestion(text, re.findall(r"[a-z][a-z-]+", rule.values))
    return ForbiddenError(f"{rule.name} cannot be '{text}': {reason}{near}")
