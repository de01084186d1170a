"""A study file, as questions whose options are the text that the command line would give."""

import secrets
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardsim.commands import count
from cardsim.engine.planning.registry import find_game
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.files import read_toml
from cardsim.inputs.values import dashed, plain_value, spell
from cardsim.inputs.workspace import found_from
from cardsim.model.game import Game

FORMAT = 1
Enter = Callable[[Path], AbstractContextManager[Any]]  # has files be found from a folder, for a while

_DEFAULTS = ("game", "rules", "seed", "n")
_TOP = ("format", "title", "about", "question", *_DEFAULTS)
_ALWAYS = ("title", "about", "command", "game", "output")
_PLAY = ("strategy", "against", "seat", "rules", "set", "players", "n", "seed")
_LENGTH = ("precision", "device")
_DETAIL = (*_LENGTH, "show", "trials", "checkpoint")
_OPTIONS = {
    "simulate": (*_PLAY, *_DETAIL, "exact", "plot", "by", "seats", "observed", "over"),
    "compare": (*_PLAY, *_DETAIL, "exact", "plot", "variants", "by"),
    "deals": (*_PLAY, "seats"),
    "decisions": (*_PLAY, "seats"),
    "league": (*_PLAY, *_DETAIL),
    "solve": (*_PLAY, *_LENGTH, "hand", "so-far", "move"),
    "tune": (*_PLAY, *_LENGTH, "start", "budget", "exact"),
    "report": (*_PLAY, *_LENGTH, "bankroll", "rounds", "only"),
    "count": ("rules", "set", "players", "n", "seed", "device", "plot", *map(dashed, count.OWN)),
}
_REPEATED = ("strategy", "bank", "seats", "set", "variants", "output")


@dataclass(frozen=True)
class Ask:
    """One question of a study."""

    title: str
    about: str
    command: str
    game: str
    options: Mapping[str, Any]


@dataclass(frozen=True)
class StudyFile:
    """A study as it was written."""

    path: Path
    title: str
    about: str
    questions: tuple[Ask, ...]


def in_question(path: Path, number: int, error: CardsimError) -> CardsimError:
    """An error, with the place in a study that caused it."""
    return CardsimError(f"{path}, question {number}: {error}")


def _text(key: str, value: Any) -> str:
    if isinstance(value, list | dict):
        raise CardsimError(
            f"{key} takes one value here, not a {'list' if isinstance(value, list) else 'table'}."
        )
    return spell(value).strip()


def _texts(key: str, value: Any) -> list[str]:
    texts = [_text(key, item) for item in (value if isinstance(value, list) else [value])]
    if not (texts and all(texts)):
        raise CardsimError(f"{key} is empty. Give it a value, or leave it out.")
    return texts


def _option(key: str, value: Any) -> Any:
    if key == "exact":
        if not isinstance(truth := plain_value(value), bool):
            raise CardsimError(f"exact cannot be '{spell(value)[:40]}': it takes true or false.")
        return truth
    if key == "set" and isinstance(value, dict):
        return [f"{name}={','.join(_texts(name, item))}" for name, item in value.items()]
    return _texts(key, value) if key in _REPEATED else ",".join(_texts(key, value))


def _check_keys(table: Mapping[str, Any], command: str, game: Game[Any]) -> None:
    facts = [*game.advice.options, *game.advice.all_facts]
    own = [*(each.option for each in game.shortcuts), *(facts if command == "solve" else ())]
    valid = [*_ALWAYS, *_OPTIONS[command], *own, "removed", *(("bank", "role") if game.house else ())]
    for key in (key for key in table if key not in valid):
        if takers := [name for name, keys in _OPTIONS.items() if key in keys]:
            raise CardsimError(f"'{key}' has no use in {command}. It goes with command = \"{takers[0]}\".")
        raise unknown("key", key, valid)


def _question(table: Any, defaults: Mapping[str, Any]) -> Ask:
    if not isinstance(table, dict):
        raise CardsimError("Start each question with the line [[question]].")
    command = dashed(_text("command", table.get("command", "simulate")))
    if command not in _OPTIONS:
        raise unknown("command", command, _OPTIONS)
    if "game" not in {**defaults, **table}:
        raise CardsimError('Name the game, here or at the top of the file, as in game = "pontoon".')
    game = find_game(_text("game", table.get("game", defaults.get("game"))))
    _check_keys(table, command, game)
    options = {key: _option(key, value) for key, value in table.items() if key not in _ALWAYS[:4]}
    calculated = options.get("exact") or (
        command == "solve" and "hand" not in options and not game.advice.thumbs
    )
    may_sample = command == "solve" and not game.solver.exact  # what is learnt is scored on seeded deals
    unwanted = ["game", *(["n"] if calculated or "precision" in options else [])]
    unwanted += ["seed"] if calculated and not may_sample else []
    inherited = {
        key: _option(key, value) for key, value in defaults.items() if key not in {*unwanted, *options}
    }
    title, about = (_text(key, table.get(key, "")) for key in ("title", "about"))
    return Ask(title, about, command, game.typed_as, options | inherited)


def read_study(path: Path, enter: Enter = found_from) -> StudyFile:
    """A study whose keys and values all have the right form. What they mean is checked when it is planned."""
    top = read_toml(path, _TOP)
    try:
        if (version := _text("format", top.get("format", FORMAT))) != str(FORMAT):
            raise CardsimError(f"This cardsim reads studies of format {FORMAT}, not '{version[:20]}'.")
        title = _text("title", top.get("title", path.stem))
        about = _text("about", top.get("about", ""))
        if not (tables := top.get("question")):
            raise CardsimError("There is no question in it. Start each with the line [[question]].")
    except CardsimError as error:
        raise CardsimError(f"{path}: {error}") from None
    defaults = {"seed": secrets.randbelow(10**9)} | {key: top[key] for key in _DEFAULTS if key in top}
    questions = []
    for number, table in enumerate(tables if isinstance(tables, list) else [tables], 1):
        try:
            with enter(path.parent):  # a game's file is named from there
                questions.append(_question(table, defaults))
        except CardsimError as error:
            raise in_question(path, number, error) from None
    return StudyFile(path, title, about, tuple(questions))
