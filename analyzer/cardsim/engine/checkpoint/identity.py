"""What decides a study's tallies, as hashes that tell whether a checkpoint is that study's."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.compiler.dependencies import fingerprint, reached, unwrapped
from cardsim.engine.migrations import is_later, opening_as_saved, settings_in
from cardsim.engine.planning.players import CHART_SUFFIXES
from cardsim.engine.planning.registry import is_built_in
from cardsim.engine.planning.study import Study
from cardsim.engine.sources import Files, digest, files_of
from cardsim.errors import CardsimError
from cardsim.inputs import user_files
from cardsim.inputs.values import spell
from cardsim.model.game import Game
from cardsim.model.measure import first_cells
from cardsim.model.player import Part, Player
from cardsim.model.scenario import Split

VERSION, GAME_CODE, SPLIT = "version of cardsim", "game code", "--by"


def _players(study: Study) -> list[Player]:
    return [player for each in study.scenarios for player in each.players]


def _parts(study: Study) -> list[Part]:
    parts = (part for player in _players(study) for part in player.parts)
    return list({(part.source, *part.strategies.values()): part for part in parts}.values())


def _functions(part: Part) -> list[Any]:
    return [f for each in part.strategies.values() for f in (each.function, each.prepare) if f]


def _is_ours(function: Any) -> bool:
    is_plain = unwrapped(function)[0] is function
    return is_plain and str(function.__module__).partition(".")[0] in user_files.OUR_PACKAGES


def _plug_in(part: Part) -> Path | None:
    return part.path if part.path and part.path.suffix.lower() == ".py" else None


def has_passed_functions(study: Study) -> bool:
    """Whether any strategy is a user's function that has no file to hash."""
    return not all(_is_ours(f) for part in _parts(study) if part.path is None for f in _functions(part))


def has_user_code(study: Study) -> bool:
    """Whether any strategy is Python that we did not write."""
    return not is_built_in(study.game) or has_passed_functions(study) or any(map(_plug_in, _parts(study)))


def _code(part: Part, shared: Files | None) -> Any:
    """What changes when a part is edited. Those of cardsim itself change only with its version."""
    if part.path is None:
        return [fingerprint(f) for f in _functions(part) if not _is_ours(f)]
    files = files_of(part.path)
    if not _plug_in(part):
        return files
    if shared is not None:
        files |= {name: shared.setdefault(name, files[name]) for name in list(files)[1:]}
    loaded = (value for value in reached(tuple(_functions(part))) if isinstance(value, np.ndarray))
    return [files, [digest(array.tolist()) for array in loaded]]


def code_of(study: Study, shared_helpers: bool = False) -> str:
    """A hash of the users' code. In release 0.1, plug-ins shared whichever helper of a name came first."""
    shared: Files | None = {} if shared_helpers else None
    return digest(list(dict.fromkeys(digest(_code(part, shared)) for part in _parts(study))))


def _tables(study: Study) -> Iterator[Any]:
    """What the `prepare` of each passed function makes, or one of ours that is given a file, since
    that may have come from a file.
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


def _choices(game: Game[Any], rules: Any, player: Player) -> list[Any]:
    """The default bank is left out, as it was before the bank had choices."""
    house = game.house.decision if game.house and player.bank == game.house.default else None
    idle = [house, *(each for each in game.decisions if is_later(game, each) and not each.when(rules))]
    answers = [answer for decision, answer in player.answers.items() if decision not in idle]
    return [[each.strategy.name, {name: spell(v) for name, v in each.arguments.items()}] for each in answers]


def _game_code(study: Study) -> str:
    """A hash of a game that we did not write, with its pack and its measures."""
    game, rules = study.game, [each.rules for each in study.scenarios]
    if is_built_in(game):
        return ""
    moves = [(each.moves, each.legal) for each in game.decisions]
    code = files_of(game.file) if game.file else fingerprint(game.playing, game.preparing, *moves)
    return digest(
        [code, [(game.pack(each), game.result(each), game.measures(each)) for each in dict.fromkeys(rules)]]
    )


def _split(by: Split) -> str:
    return digest([by.decision, files_of(by.path) if by.path else fingerprint(by.function), by.name])


def rules_of(study: Study, version: str, measured: Study | None = None) -> str:
    """A hash of the rules, by the keys that a release had, and of their measures or those of `measured`."""
    settings = [settings_in(version, each) for each in study.scenarios]
    cells = [first_cells(study.game.measures(each.rules)) for each in (measured or study).scenarios]
    return digest(list(zip(settings, cells, strict=True)))


def identity(study: Study, version: str) -> dict[str, Any]:
    """As a release would have saved it. Each key is what to call a difference in it."""
    scenarios = study.scenarios
    seating = (
        (each.seat, opening_as_saved(study.game, each.opening) if each.opening else ()) for each in scenarios
    )
    return {
        VERSION: version,
        "game": study.game.name,
        "seed": study.seed,
        "number of rows": len(scenarios),
        "rules": rules_of(study, version),
        "strategies": digest(
            [_choices(study.game, s.rules, player) for s in scenarios for player in s.players]
        ),
        "seating": digest([list(seating), study.pools]),
        GAME_CODE: _game_code(study),
        "code": code_of(study),
        "tables": digest(list(_tables(study))),
        **({SPLIT: _split(scenarios[0].by)} if scenarios[0].by else {}),
    }


class DataFiles:
    """The files other than code that a study's plug-ins read. One beside its plug-in may move with it."""

    def __init__(self, study: Study) -> None:
        paths = dict.fromkeys([*map(_plug_in, _parts(study)), study.game.file])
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
