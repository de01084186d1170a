"""The options that studies share, read from whatever the command line or a Python caller gave."""

import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from cardsim.engine.planning.players import Joined, StrategyLike, read_parts
from cardsim.errors import CardsimError, notes, unknown
from cardsim.inputs.files import path_of
from cardsim.inputs.values import dashed, parse_count, parse_precision, plain_value, spell, split_settings
from cardsim.inputs.workspace import current
from cardsim.model.game import Game

MOST_JOBS = 1024
MOST_SHOWN = 1000
SPECIAL = ("by", "seats")  # only some commands take these
ROLES = ("punter", "banker")
DEVICES = ("auto", "cpu", "gpu")
_WHOLE_NUMBERS = {"seat": (1, 100), "seed": (0, 10**18 - 1), "show": (0, MOST_SHOWN), "jobs": (1, MOST_JOBS)}


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _several(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple | range) else (value,)


def _as_text(value: Any) -> str:
    """A value, or a list of them, as it would be typed."""
    if isinstance(value, range) and value.step == 1 and value:
        return f"{value[0]}..{value[-1]}"
    return ",".join(map(spell, _several(value)))


def setting_text(value: Any) -> str:
    """A parameter's value as it would be typed. A tuple is one value, and a list or an array is a sweep."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, tuple):
        return "/".join(map(spell, value))
    return ",".join(map(setting_text, value)) if isinstance(value, list) else _as_text(value)


def _whole_number(name: str, value: Any) -> int:
    low, high = _WHOLE_NUMBERS[name]
    number = plain_value(str(value))
    if type(number) is not int or not low <= number <= high:
        raise CardsimError(
            f"--{name} cannot be '{value!s:.40}': it takes a whole number from {low} to {high:,}."
        )
    return number


def _truth(name: str, value: Any) -> bool:
    truth = plain_value(value)
    if truth not in (True, False):
        raise CardsimError(f"{name} cannot be {value!r:.40}: it takes True or False.")
    return bool(truth)


def _one_of(name: str, choices: Sequence[str], given: Mapping[str, Any]) -> str:
    """The first choice is the default."""
    value = str(given.get(name, choices[0]))
    if dashed(value) not in choices:
        raise unknown(name, value, choices)
    return dashed(value)


def _settings(given: Any, players: Any, removed: Any) -> dict[str, str]:
    """`--set`, `--players` and `--removed` as one mapping."""
    pairs: list[tuple[str, Any]] = []
    for item in _several(given):
        pairs += item.items() if isinstance(item, Mapping) else split_settings(str(item)).items()
    if removed is not None:  # its commas part cards, and not values to compare
        pairs.append(("removed", _as_text(removed).replace(",", " ")))
    settings: dict[str, str] = {}
    for key, value in pairs + ([] if players is None else [("players", players)]):
        if dashed(key) in settings:
            raise CardsimError(f"'{key}' is set twice. To compare values, list them, as in {key}=a,b.")
        settings[dashed(key)] = _as_text(value)
    return settings


def _from_shortcuts(game: Game[Any], given: Mapping[str, Any]) -> Iterable[StrategyLike]:
    """The strategies that short forms stand for. Those given together make one strategy."""
    parameters: dict[str, list[str]] = {}
    alternatives: list[tuple[Any, ...]] = [()]
    for shortcut in game.shortcuts:
        if (value := given.get(shortcut.option)) is None:
            continue
        if shortcut.strategy:
            parameters.setdefault(shortcut.strategy, []).append(f"{shortcut.option}={_as_text(value)}")
        else:
            answers = _answers(value, shortcut.decision)
            alternatives = [(*before, answer) for before in alternatives for answer in answers]
    fixed = [f"{name}:{','.join(settings)}" for name, settings in parameters.items()]
    whole = filter(None, ((*each, *fixed) for each in alternatives))
    return ["+".join(each) if all(isinstance(p, str) for p in each) else Joined(each) for each in whole]


def _answers(value: Any, decision: str) -> list[StrategyLike]:
    """Each answer to one decision that an option lists: by name, or as a function."""
    if not any(callable(each) or isinstance(each, Joined) for each in _several(value)):
        return [_confined(name, decision) for name in _names(_as_text(value))]
    return [
        _confined(each, decision) if isinstance(each, str) else Joined((each,), decision=decision)
        for each in _several(value)
    ]


def _note_apart(game: Game[Any], short: StrategyLike, named: StrategyLike) -> None:
    """Answers to different decisions were probably meant as one player."""
    parts = [read_parts(game, each) for each in (named, short)]
    answered = [{decision for part in each for decision in part.strategies} for each in parts]
    if not answered[0] & answered[1]:
        texts = ["+".join(part.text for part in each) for each in parts]
        notes.warning(
            f"{texts[0]} and {texts[1]} are played as separate rows. For one player that does both, join"
            f" them: --strategy {'+'.join(texts)}, or in Python cardsim.player(first, second)."
        )


def _names(text: str) -> list[str]:
    """`a,b:x=1,y=2` as ['a', 'b:x=1,y=2']: what follows a colon belongs to the strategy before it."""
    names, colon, settings = text.partition(":")
    *first, last = names.split(",")
    return [*first, last + colon + settings]


def _confined(text: str, decision: str) -> str:
    name, colon, settings = text.partition(":")
    return text if not decision or "." in name or "@" in name else f"{name}@{decision}{colon}{settings}"


@dataclass(frozen=True)
class Options:
    """Each field is the option of the same name."""

    strategy: tuple[StrategyLike, ...] = ()
    against: StrategyLike | None = None
    bank: tuple[StrategyLike, ...] = ()
    role: str = "punter"
    seats: tuple[StrategyLike, ...] = ()
    by: Any = None
    rules: tuple[Any, ...] = ()
    set: Mapping[str, str] = field(default_factory=dict)
    seat: int | None = None
    n: int | None = None
    precision: float | None = None
    seed: int = field(default_factory=lambda: secrets.randbelow(10**9))
    exact: bool = False
    show: int = 0
    trials: Path | None = None
    jobs: int = field(default_factory=usable_cores)
    device: str = "auto"
    cluster: str | None = None
    checkpoint: Path | None = None
    progress: bool = True
    seed_given: bool = False

    @property
    def for_banker(self) -> bool:
        """Whether results are for the bank's side."""
        return self.role == "banker"

    @classmethod
    def names(cls, game: Game[Any]) -> list[str]:
        """Every option that a study of this game takes, its short forms included."""
        unused = ("seed_given", *SPECIAL, *(() if game.house else ("bank", "role")))
        own = [each.name for each in fields(cls) if each.name not in unused]
        return [*own, "players", "removed", *(shortcut.option for shortcut in game.shortcuts)]

    @classmethod
    def read(cls, game: Game[Any], options: Mapping[str, Any], special: Sequence[str] = ()) -> Self:
        """Check options, and put each in its one form. None means that it was not given."""
        given = {dashed(name).rstrip("-"): value for name, value in options.items() if value is not None}
        for name in given.keys() - {*cls.names(game), *special}:
            raise unknown(f"option for {game.name}", name, [*cls.names(game), *special])
        read: dict[str, Any] = {name: given[name] for name in ("against", "cluster", "by") if name in given}
        if isinstance(read.get("against"), list | tuple):
            raise CardsimError("against takes one strategy. To meet several, run a league.")
        read |= {name: _truth(name, given[name]) for name in ("exact", "progress") if name in given}
        read |= {name: _whole_number(name, given[name]) for name in _WHOLE_NUMBERS if name in given}
        read |= {name: path_of(name, given[name]) for name in ("trials", "checkpoint") if name in given}
        if isinstance(read.get("by"), list | tuple):
            raise CardsimError("by takes one field or function. For several, have a function return a tuple.")
        short, named = list(_from_shortcuts(game, given)), _several(given.get("strategy", ()))
        if short and named:
            _note_apart(game, short[0], named[0])
        current().jobs[:] = [read["jobs"]] if "jobs" in read else []
        return cls(
            strategy=(*short, *named),
            seats=_several(given.get("seats", ())),
            bank=_several(given.get("bank", ())),
            role=_one_of("role", ROLES, given),
            device=_one_of("device", DEVICES, given),
            rules=_several(given.get("rules", ())),
            set=_settings(given.get("set", ()), given.get("players"), given.get("removed")),
            n=parse_count(given["n"]) if "n" in given else None,
            precision=parse_precision(given["precision"]) if "precision" in given else None,
            seed_given="seed" in given,
            **read,
        )
