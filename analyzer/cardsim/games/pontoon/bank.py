"""What Pontoon tells the house-edge report: which changes of rule are worth pricing."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardsim.games.pontoon.rules import PontoonRules

_WINNERS = ("banker", "push", "punter")
_VARIATIONS: dict[str, Sequence[Any]] = {
    "decks": (1, 2, 8),
    "max-stake": (1, 5),
    "min-stick": (0, 15, 16),
    "trick-cards": (5, 6, "none"),
    "ties": _WINNERS,
    "pontoon-ties": _WINNERS,
    "pontoon-pays": (1, "3:2", 2, 3),
    "trick-pays": (1, 2, 3),
    "twenty-one-pays": (1, 2),
    "banker-pontoon-takes": (1, 2),
    "banker-trick-takes": (1, 2),
    "banker-sticks": (16, 17, 18),
    "banker-bust-pays": ("whole-stake", "first-stake"),
    "buys": (0, 1, 3),
    "buy-max": (1, 2),
    "split": ("none", "aces", "rank", "value"),
    "max-hands": (2, 4),
}
_AT_THE_TABLE: dict[str, Sequence[Any]] = {
    "players": (1, 3, 7),
    "shuffle": ("every-round", "after-pontoon", "75%"),
    "bank-passes": (False, True),
    "kitty": (0, 10),
}


def variations(rules: PontoonRules) -> Mapping[str, Sequence[Any]]:
    settings = rules.settings().items()
    flips = {key: [not now] for key, now in settings if isinstance(now, bool) and key not in _AT_THE_TABLE}
    least = {"min-stake": (1, 2)} if rules.max_stake > 1 else {}
    return _VARIATIONS | least | flips | (_AT_THE_TABLE if rules.in_sittings else {})
