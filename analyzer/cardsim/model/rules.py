"""A game's rules are one frozen model. Validation, `--set`, rules files and the docs all come from it."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cardsim.errors import CardsimError, ForbiddenError, suggestion, unknown
from cardsim.inputs.values import dashed, plain_value, spell
from cardsim.version import release


class Key(NamedTuple):
    """One rule that a user may change."""

    name: str
    values: str
    meaning: str


def key(default: Any, values: str, meaning: str, since: str = "0.1", **limits: Any) -> Any:
    """Declare a rule: its default, the values it takes in words, and a sentence. Limits are pydantic's.

    `since` is the release that added it, so that the checkpoints of earlier ones can still be recognised.
    """
    return Field(default, title=values, description=meaning, json_schema_extra={"since": since}, **limits)


class Rules(BaseModel):
    """The base of every game's rules.

    Text has become `bool`, `int` or a lower-case word before a field sees it. A check across keys is a
    `model_validator` that raises `ValueError` with a whole sentence.
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, defer_build=True, validate_default=True
    )

    @classmethod
    def declared(cls) -> dict[str, Key]:
        """Every key, by the name that users type."""
        fields = cls.model_fields.items()
        keys = (Key(dashed(name), field.title or "", field.description or "") for name, field in fields)
        return {each.name: each for each in keys}

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """The default rules with these settings, or one clear error."""
        declared = cls.declared()
        for name in settings:
            if dashed(name) not in declared:
                raise unknown("rule", name, declared)
        try:
            return cls(**{dashed(name).replace("-", "_"): plain_value(v) for name, v in settings.items()})
        except ValidationError as error:
            problem = error.errors()[0]
            if not problem["loc"]:
                raise ForbiddenError(problem["msg"].removeprefix("Value error, ")) from None
            raise _bad_value(declared[dashed(str(problem["loc"][0]))], problem) from None

    def settings(self) -> dict[str, Any]:
        """Every key with its value, as plain data that `of` reads back."""
        return {dashed(name): value for name, value in self.model_dump(mode="json").items()}

    def settings_in(self, version: str) -> dict[str, Any]:
        """Those settings whose keys that release of cardsim had."""
        extras: dict[str, Any] = {
            dashed(k): v.json_schema_extra or {} for k, v in type(self).model_fields.items()
        }
        return {
            name: value
            for name, value in self.settings().items()
            if release(extras[name].get("since", "0")) <= release(version)
        }

    def changed(self, settings: Mapping[str, Any]) -> Self:
        """These rules with some keys changed."""
        return self.of(self.settings() | {dashed(name): value for name, value in settings.items()})


def _bad_value(rule: Key, problem: Mapping[str, Any]) -> CardsimError:
    text = spell(problem["input"])[:40]
    cause = problem.get("ctx", {}).get("error")
    reason = f"{cause}" if isinstance(cause, CardsimError) else f"it takes {rule.values}."
    near = suggestion(text, re.findall(r"[a-z][a-z-]+", rule.values))
    return ForbiddenError(f"{rule.name} cannot be '{text}': {reason}{near}")
