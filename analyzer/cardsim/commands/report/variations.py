"""The changes of rule that a report tries."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from cardsim.errors import ForbiddenError
from cardsim.inputs.values import dashed, spell
from cardsim.model.game import Game
from cardsim.model.rules import Rules, choices_of

MOST_CHANGES = 60


def _neighbours(rules: Rules) -> Mapping[str, Sequence[Any]]:
    """Every listed value of each key, and a step up and down from each number."""
    found: dict[str, Sequence[Any]] = {}
    for name, field in type(rules).model_fields.items():
        now = getattr(rules, name)
        if choices := choices_of(field.annotation):
            found[dashed(name)] = list(choices)
        elif isinstance(now, int):
            found[dashed(name)] = [value for value in (now - 1, now + 1) if value >= 0 or now < 0]
        elif isinstance(now, float | Fraction):
            found[dashed(name)] = [f"{float(now) * factor:.6g}" for factor in (0.8, 1.2)]
    return found


def variations(game: Game[Any], rules: Rules) -> Iterator[tuple[str, Rules]]:
    """These rules with one key changed, each with its label, as far as the rules allow."""
    values = (game.bank.variations or _neighbours)(rules)
    changes = [(key, value) for key, listed in values.items() for value in listed]
    for key, value in changes if game.bank.variations else changes[:MOST_CHANGES]:
        with suppress(ForbiddenError):
            changed = rules.changed({key: value})
            if changed != rules and game.seats(changed) and game.packs(changed) >= 0:
                yield f"{key}={spell(value)}", changed
