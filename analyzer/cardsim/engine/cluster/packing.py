"""A study as one text, for a worker that has none of the user's files."""

import json
import os
import pickle
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cardsim.engine import pickles
from cardsim.engine.checkpoint.identity import DataFiles
from cardsim.engine.planning import plugins
from cardsim.engine.planning.players import assemble, part_of, read_bank, read_parts
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.splits import read_split
from cardsim.engine.planning.study import Study, settle_scale
from cardsim.engine.sources import CHARTS, Files, digest, files_of, write_file
from cardsim.errors import CardsimError
from cardsim.inputs.files import read_bytes, replacing
from cardsim.inputs.user_files import OUR_PACKAGES
from cardsim.inputs.values import dashed
from cardsim.inputs.workspace import Workspace
from cardsim.model.advice import Position
from cardsim.model.game import Game
from cardsim.model.player import Answer, Part, Player
from cardsim.model.rules import Rules
from cardsim.model.scenario import Scenario, Split
from cardsim.version import __version__

PASSED = "an object that was passed directly"
MOST_ATTACHED = 100_000_000  # bytes, in a file that a parameter names


@cache
def build() -> str:
    """The version, with a hash of the source: two installs from git may differ under one number."""
    folders = [Path(spec.origin).parent for spec in map(find_spec, OUR_PACKAGES) if spec and spec.origin]
    texts = [path.read_text("utf-8") for folder in folders for path in folder.rglob("*.py")]
    return f"{__version__} (source {digest(sorted(texts))[:8]})"


def _pickled(value: object, name: str) -> Files:
    try:
        return {PASSED: pickles.dumps(value).hex()}
    except Exception as error:  # an object may refuse with any kind of error
        raise CardsimError(
            f"{name} cannot be sent to a cluster: {error}. Put it in a .py file, and name that."
        ) from None


def _packed_game(game: Game[Any]) -> tuple[Files, str]:
    """A game's files, and the text that names it among them."""
    if game.installed_as or game.is_ours:
        return {}, game.installed_as or game.name
    return (files_of(game.file), game.file.name) if game.file else (_pickled(game, game.title), PASSED)


def _packed_opening(opening: Position) -> dict[str, Any]:
    return {"seat": opening.seat, "known": list(map(int, opening.known)), "pinned": int(opening.pinned)}


def _packed_source(game: Game[Any], part: Part) -> tuple[Files, str]:
    """A part's files, and the text that names it among them."""
    if part.path is None:
        strategy = next(iter(part.strategies.values()), None)
        named = plugins.installed(game).get(part.source.partition("@")[0], [])
        if (strategy is None or strategy in named) and (
            part.is_bank or len(part.strategies) == len(read_parts(game, part.source)[0].strategies)
        ):
            return {}, part.source
        return _pickled(list(part.strategies.values()), f"Strategy '{part.source}'"), PASSED
    if part.path.is_dir():
        return files_of(part.path), CHARTS
    return files_of(part.path), part.path.name + part.source.rpartition(part.path.name)[2]


def _packed_split(by: Split) -> tuple[Files, str, str]:
    if by.path:
        return files_of(by.path), f"{by.path.name}:{by.function.__name__}", by.name
    return _pickled(by, f"--by {by.name}"), PASSED, by.name


def _names_a_file(part: Part, answer: Answer, text: str, rules: Rules) -> bool:
    """A bare word, such as `best`, may be a file's name by chance. It counts if the table is made from it."""
    path = part.workspace.located(text)
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib's raises if the text is too long for a name)
        return False
    if path.suffix or path.name != text:
        return True
    apart = Workspace(part.workspace.folder)
    replace(answer, workspace=apart).table(rules)
    return path.absolute() in apart.read


def _named_files(part: Part, player: Player, rules: Rules) -> dict[str, Path]:
    """The files that a part's parameters name, as they are set or by default."""
    return {
        dashed(name): part.workspace.located(value)
        for decision, answer in player.answers.items()
        if answer.strategy is part.strategies.get(decision)
        for name, value in answer.arguments.items()
        if isinstance(value, str | Path) and _names_a_file(part, answer, str(value), rules)
    }


def pack(study: Study) -> str:
    """The study, as JSON."""
    places: dict[tuple[Any, ...], int] = {}
    sources: list[tuple[Files, str, bool]] = []
    attached: dict[str, tuple[str, str]] = {}  # each file's name and bytes, by its place here

    def packed(part: Part, player: Player, rules: Rules) -> tuple[int, dict[str, str], dict[str, str]]:
        key = part.source, part.is_bank, *(strategy.function for strategy in part.strategies.values())
        if key not in places:
            places[key] = len(sources)
            sources.append((*_packed_source(study.game, part), part.is_bank))
        named = _named_files(part, player, rules)
        for path in named.values():
            if str(path) not in attached:
                attached[str(path)] = path.name, read_bytes(path, MOST_ATTACHED).hex()
        return places[key], dict(part.settings), {name: str(path) for name, path in named.items()}

    scenarios = [
        {
            "rules": each.rules.settings(),
            "players": [
                [packed(part, player, each.rules) for part in player.parts] for player in each.players
            ],
            "is_mixed": bool(each.others),
            "by": each.by and _packed_split(each.by),
            "seat": each.seat,
            "opening": each.opening and _packed_opening(each.opening),
            "first_move": list(map(int, each.first_move)),
        }
        for each in study.scenarios
    ]
    whole = {"game": _packed_game(study.game), "seed": study.seed, "n": study.n, "pools": study.pools}
    return json.dumps(
        whole
        | {
            "sources": sources,
            "attached": attached,
            "data": DataFiles(study).hashes(on_loading=True),
            "scenarios": scenarios,
        }
    )


def _written(files: Files, home: Path) -> Path:
    """The folder that some files are written to. It is deep enough for those from folders further up."""
    depth = max(name.count("../") for name in files)
    folder = home.joinpath(digest(files)[:16], *["_"] * depth)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_file(folder / name, content)
    return folder


def _copy(name: str, content: str, home: Path) -> str:
    """Where an attached file is written."""
    path = home / digest(content)[:16] / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:  # another study's thread may be reading it
        draft.write_bytes(bytes.fromhex(content))
    return str(path)


def _unpacked_game(files: Files, text: str, home: Path) -> Game[Any]:
    if text == PASSED:
        return find_game(pickle.loads(bytes.fromhex(files[PASSED])))
    return find_game(_written(files, home) / text if files else text)


def _unpacked_source(game: Game[Any], files: Files, text: str, is_bank: bool, home: Path) -> Part:
    if text == PASSED:
        strategies = pickle.loads(bytes.fromhex(files[PASSED]))
        if is_bank and game.house:
            return Part(PASSED, {game.house.decision: strategies[0]}, is_bank=True)
        return part_of(game, PASSED, strategies)
    source = _written(files, home) / text if files else text
    return read_bank(game, source) if is_bank else read_parts(game, source)[0]


def _unpacked_split(game: Game[Any], rules: Any, packed: Any, home: Path) -> Split:
    files, text, name = packed
    if text == PASSED:
        return Split(*pickle.loads(bytes.fromhex(files[PASSED])))
    return read_split(game, rules, _written(files, home) / text)._replace(name=name)


def unpack(packed_study: str, home: Path) -> Study:
    """The study that was packed. Its files are written under `home`."""
    data = json.loads(packed_study)
    game = _unpacked_game(data["game"][0], data["game"][1], home)
    sources = [_unpacked_source(game, files, text, is_bank, home) for files, text, is_bank in data["sources"]]
    copies = {place: _copy(name, content, home) for place, (name, content) in data["attached"].items()}

    def part(place: int, settings: dict[str, str], named: dict[str, str]) -> Part:
        return replace(
            sources[place], settings=settings | {name: copies[file] for name, file in named.items()}
        )

    scenarios = []
    for each in data["scenarios"]:
        player, against, *others = (
            assemble(game, [part(*packed) for packed in parts]) for parts in each["players"]
        )
        rules = game.rules.of(each["rules"])
        settle_scale(game, rules)
        if game.house:
            player, against = game.house.facing(rules, player, against)
        scenarios.append(
            Scenario(
                game,
                rules,
                player,
                against,
                each["seat"],
                opening=each["opening"] and Position(**each["opening"]),
                first_move=tuple(each["first_move"]),
                others=(against, *others) if each["is_mixed"] else (),
                by=each["by"] and _unpacked_split(game, rules, each["by"], home),
            )
        )
    study = Study(tuple(scenarios), data["seed"], data["n"], pools=tuple(map(tuple, data["pools"])))
    if changed := DataFiles(study).changed(data["data"]):
        raise CardsimError(
            f"{changed}, which your Python opens, is not the same here. Copy it, or have a strategy's"
            " parameter name it: then it is sent."
        )
    return study
