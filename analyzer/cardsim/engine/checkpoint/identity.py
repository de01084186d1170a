"""What decides a study's tallies, and how one such identity differs from another.

Settings are kept in plain words. So a rule, a decision or a parameter that a later release adds is simply
absent from the file, and is taken to have its default. Only users' code and data are hashed.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.compiler.dependencies import fingerprint, reached, unwrapped
from cardsim.engine.planning.players import CHART_SUFFIXES, read_player
from cardsim.engine.planning.study import Study
from cardsim.engine.sources import digest, files_of
from cardsim.errors import CardsimError
from cardsim.inputs import user_files
from cardsim.inputs.values import spell
from cardsim.model.game import Game
from cardsim.model.player import Answer, Part, Player
from cardsim.model.scenario import Scenario, Split

Identity = dict[str, Any]  # as the `study` of the file

_EDITS = {  # what it means when each hash differs
    "game": "was saved before the game was edited",
    "strategies": "was saved before a strategy's code or chart was edited",
    "tables": "was saved before a strategy's table, or the data that it is made from, changed",
    "by": "belongs to another study: its --by differs",
}


def parts_of(study: Study) -> list[Part]:
    """The parts of every player, each once."""
    parts = (part for each in study.scenarios for player in each.players for part in player.parts)
    return list({(part.source, *part.strategies.values()): part for part in parts}.values())


def _functions(part: Part) -> list[Any]:
    return [f for each in part.strategies.values() for f in (each.function, each.prepare) if f]


def _is_ours(function: Any) -> bool:
    is_plain = unwrapped(function)[0] is function
    return is_plain and str(function.__module__).partition(".")[0] in user_files.OUR_PACKAGES


def plug_in_of(part: Part) -> Path | None:
    """A part's Python file, if it has one."""
    return part.path if part.path and part.path.suffix.lower() == ".py" else None


def has_passed_functions(study: Study) -> bool:
    """Whether any strategy is a user's function that has no file to hash."""
    return not all(_is_ours(f) for part in parts_of(study) if part.path is None for f in _functions(part))


def has_user_code(study: Study) -> bool:
    """Whether the game or any strategy is Python that we did not write."""
    has_plug_ins = any(map(plug_in_of, parts_of(study)))
    return has_plug_ins or has_passed_functions(study) or not study.game.is_ours


def code_of_part(part: Part) -> Any:
    """What changes when a part is edited. Nothing for cardsim's own, which change only with its version."""
    if part.path is None:
        return [fingerprint(f) for f in _functions(part) if not _is_ours(f)]
    files = files_of(part.path)
    if not plug_in_of(part):
        return files
    loaded = (value for value in reached(tuple(_functions(part))) if isinstance(value, np.ndarray))
    return [files, [digest(array.tolist()) for array in loaded]]


def code_of_game(game: Game[Any]) -> Any:
    """What changes when a user's game is edited."""
    if game.file:
        return files_of(game.file)
    moves = [(each.moves, each.legal) for each in game.decisions]
    return fingerprint(game.playing, game.preparing, *moves)


def _game_hash(study: Study) -> str | None:
    game = study.game
    if game.is_ours:
        return None
    # A game that is passed as an object declares these outside its functions.
    declared = []
    for rules in dict.fromkeys(each.rules for each in study.scenarios):
        measures = [game.result(rules), *(each.under(rules) for each in game.recorders if each.when(rules))]
        declared.append([game.pack(rules), [(each.name, each.scale, each.rows) for each in measures]])
    return digest([code_of_game(game), declared])


def _strategies_hash(study: Study) -> str:
    codes = filter(None, map(code_of_part, parts_of(study)))
    return digest(list(dict.fromkeys(map(digest, codes))))


def _tables(study: Study) -> Iterator[str]:
    """The tables that may have been made from a file which nothing else hashes.

    Those are a passed function's, and that of one of ours whose parameter names a file.
    """
    for scenario in study.scenarios:
        for player in scenario.players:
            passed = [each for part in player.parts if not part.path for each in part.strategies.values()]
            for answer in player.answers.values():
                prepare = answer.strategy.prepare
                names_a_file = any(
                    str(each).lower().endswith(CHART_SUFFIXES) for each in answer.arguments.values()
                )
                if answer.strategy in passed and prepare and (names_a_file or not _is_ours(prepare)):
                    with suppress(CardsimError):  # play will say so, and a checkpoint can still be shown
                        yield np.asarray(answer.table(scenario.rules), np.float64).tobytes().hex()


def _split_hash(by: Split | None) -> str | None:
    if by is None or (by.path is None and _is_ours(by.function)):  # the name of a field says it all
        return None
    return digest(files_of(by.path) if by.path else fingerprint(by.function))


def in_words(answer: Answer) -> list[Any]:
    """A strategy's name, and its parameters."""
    return [answer.strategy.name, {name: spell(value) for name, value in answer.arguments.items()}]


def _opening(scenario: Scenario) -> dict[str, Any] | None:
    if not (opening := scenario.opening):
        return None
    decision, move = scenario.first_move
    return {
        "hand": int(opening.pinned),
        "known": list(map(int, opening.known)),
        "decision": scenario.game.decisions[decision].name,
        "move": int(move),
    }


def _row(scenario: Scenario) -> dict[str, Any]:
    return {
        "rules": scenario.rules.settings(),
        "strategies": [
            {decision.name: in_words(answer) for decision, answer in player.answers.items()}
            for player in scenario.players
        ],
        "seat": None if scenario.seat is None else scenario.seat + 1,
        "opening": _opening(scenario),
    }


def identity(study: Study, version: str) -> Identity:
    """The identity of a study that this version of cardsim plays."""
    by = study.scenarios[0].by
    return {
        "version": version,
        "game": study.game.name,
        "seed": study.seed,
        "rows": list(map(_row, study.scenarios)),
        "pools": list(map(list, study.pools)),
        "by": by and f"{by.name}, at {study.game.decisions[by.decision].name}",
        "hashes": {
            "game": _game_hash(study),
            "strategies": _strategies_hash(study),
            "tables": digest(list(_tables(study))),
            "by": _split_hash(by),
        },
    }


def _unlike(aspect: str, theirs: Any, ours: Any) -> Iterator[str]:
    if theirs != ours:
        now = "and now none is given" if ours is None else f"not {spell(ours)}"
        yield f"its {aspect} is {'not given' if theirs is None else spell(theirs)}, {now}"


def _unlike_rules(saved: dict[str, Any], scenario: Scenario) -> Iterator[str]:
    ours = scenario.rules.settings()
    for key, value in saved.items():
        yield from _unlike(key, value, ours.get(key))
    for key in ours:
        if key not in saved and ours[key] != scenario.game.rules.of({}).settings().get(key):
            yield f"it was saved {'without' if key == 'removed' else 'before there was'} a rule {key}"


def _unlike_answer(saved: list[Any], answer: Answer) -> Iterator[str]:
    (their_name, theirs), (name, ours) = saved, in_words(answer)
    yield from _unlike(f"strategy for '{answer.decision.name}'", their_name, name)
    defaults = {each.name: spell(each.default) for each in answer.strategy.parameters.values()}
    for parameter, value in (defaults | theirs).items():
        yield from _unlike(f"{name}:{parameter}", value, ours.get(parameter))


def _unlike_player(saved: dict[str, Any], player: Player, scenario: Scenario) -> Iterator[str]:
    game = scenario.game
    for decision in game.asked(scenario.rules):
        answer = player.answers[decision]
        if decision.name in saved:
            yield from _unlike_answer(saved[decision.name], answer)
        elif decision.when(scenario.rules):
            default = read_player(game, game.default_strategy).answers[decision]
            yield from _unlike_answer(in_words(default), answer)


def _unlike_row(saved: dict[str, Any], scenario: Scenario) -> Iterator[tuple[str, str]]:
    """The aspect and the particulars of each difference."""
    ours = _row(scenario)
    yield from (("rules", each) for each in _unlike_rules(saved["rules"], scenario))
    for theirs, player in zip(saved["strategies"], scenario.players, strict=False):
        yield from (("strategies", each) for each in _unlike_player(theirs, player, scenario))
    if len(saved["strategies"]) != len(ours["strategies"]):
        yield "seating", "it names another number of players"
    yield from (("seating", each) for each in _unlike("--seat", saved["seat"], ours["seat"]))
    if saved["opening"] != ours["opening"]:
        yield "seating", "it has another hand or first move"


def unlike_outlines(game: str, seed: int, rows: int, study: Study) -> Iterator[str]:
    """As `differences`, for what must agree before rows can be compared."""
    for cause in (
        *_unlike("game", game, study.game.name),
        *_unlike("seed", seed, study.seed),
        *_unlike("number of rows", rows, len(study.scenarios)),
    ):
        yield f"belongs to another study: {cause}"


def differences(theirs: Identity, ours: Identity, study: Study) -> Iterator[str]:
    """Why a saved identity is not this study's, in words that follow the file's name. The first is best."""
    yield from unlike_outlines(theirs["game"], theirs["seed"], len(theirs["rows"]), study)
    for number, (row, scenario) in enumerate(zip(theirs["rows"], study.scenarios, strict=False), 1):
        where = f" in row {number}" if len(study.scenarios) > 1 else ""
        for aspect, cause in _unlike_row(row, scenario):
            yield f"belongs to another study, with different {aspect}{where}: {cause}"
    if theirs["pools"] != ours["pools"]:
        yield "belongs to another study, with different seating: only one of the two is this league"
    for cause in _unlike("--by", theirs["by"], ours["by"]):
        yield f"belongs to another study: {cause}"
    for name, edit in _EDITS.items():
        if theirs["hashes"][name] != ours["hashes"][name]:
            yield edit


class DataFiles:
    """The files other than code that a study's plug-ins read. One beside its plug-in may move with it."""

    def __init__(self, study: Study) -> None:
        paths = dict.fromkeys([*map(plug_in_of, parts_of(study)), study.game.file])
        self._plug_ins = [user_files.load(path) for path in paths if path]

    def hashes(self, on_loading: bool = False) -> list[dict[str, str]]:
        """For each plug-in, what it has read so far, or only as it was loaded."""
        return [
            {
                name.replace(str(each.path.parent), "{beside}", 1): content
                for name, content in list((each.read_on_loading if on_loading else each.read).items())
                if not name.endswith(".py")
            }
            for each in self._plug_ins
        ]

    def changed(self, saved: list[dict[str, str]]) -> str | None:
        """The first of some saved `hashes` that no longer holds."""
        for plug_in, hashes in zip(self._plug_ins, saved, strict=False):
            for name, content in hashes.items():
                path = name.replace("{beside}", str(plug_in.path.parent), 1)
                if user_files.hash_of(plug_in.place(path)) != content:
                    return path
        return None
