"""`--checkpoint`: a study's progress in a JSON file, and the checks that it is this study's."""

import json
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.core.errors import CardsimError, notes
from cardsim.core.files import check_writable, read_bytes, replacing
from cardsim.core.players import Part, Player
from cardsim.core.reach import fingerprint, reached
from cardsim.core.tally import Tally, first_cells
from cardsim.core.values import spell
from cardsim.core.version import __version__
from cardsim.engine.job import Chunk, Job
from cardsim.engine.options import Options
from cardsim.engine.run import Progress, Run
from cardsim.engine.sources import OUR_PACKAGES, digest, files_of
from cardsim.engine.stopping import FIRST_MILESTONE
from cardsim.engine.study import Study

KIND, FORMAT = "cardsim checkpoint", 1
VERSION = "version of cardsim"
REPLAYS = 4  # the doubling counts that are played again, to check a checkpoint of another version
MOST_BYTES = 1_000_000_000
SECONDS_APART = 2.0
MOST_TIME_SAVING = 0.02  # as a share of the run


def _code(part: Part) -> Any:
    """What changes when a part is edited. Those of cardsim itself change only with its version."""
    functions = [f for each in part.strategies.values() for f in (each.function, each.prepare) if f]
    if part.path is None:
        return [fingerprint(f) for f in functions if f.__module__.partition(".")[0] not in OUR_PACKAGES]
    if part.path.suffix.lower() != ".py":
        return files_of(part.path)
    loaded = (value for value in reached(tuple(functions)) if isinstance(value, np.ndarray))
    return [files_of(part.path), [digest(array.tolist()) for array in loaded]]


def _choices(player: Player) -> list[Any]:
    answers = player.answers.values()
    return [[each.strategy.name, {name: spell(v) for name, v in each.arguments.items()}] for each in answers]


def _identity(study: Study) -> dict[str, Any]:
    """All that decides a study's tallies. Each key is what to call a difference in it."""
    scenarios, rules = study.scenarios, [each.rules for each in study.scenarios]
    players = [player for each in scenarios for player in (each.player, each.against)]
    parts = {(part.source, *part.strategies.values()): part for player in players for part in player.parts}
    code = dict.fromkeys(digest(_code(part)) for part in parts.values())
    return {
        VERSION: __version__,
        "game": study.game.name,
        "seed": study.seed,
        "number of rows": len(scenarios),
        "rules": digest([(each.settings(), first_cells(study.game.measures(each))) for each in rules]),
        "strategies": digest([_choices(player) for player in players]),
        "seating": digest([[(each.seat, each.given) for each in scenarios], study.pools]),
        "code": digest(list(code)),
    }


def _refusal(path: Path, cause: str) -> CardsimError:
    return CardsimError(f"{path} {cause}. It is left as it is; to start afresh, name another file.")


def _read(path: Path) -> dict[str, Any]:
    data = read_bytes(path, MOST_BYTES)
    try:
        saved = json.loads(data)
    except (ValueError, RecursionError):
        saved = None
    if not isinstance(saved, dict) or saved.get("kind") != KIND:
        raise _refusal(path, "is damaged" if KIND.encode() in data[:100] else "is not a checkpoint")
    if saved.get("format") != FORMAT:
        raise _refusal(path, f"has format {saved.get('format')}, and this cardsim reads format {FORMAT}")
    if saved.pop("sha256", None) != digest(saved):
        raise _refusal(path, "is damaged")
    return saved


def _check_identity(path: Path, saved: dict[str, Any], identity: dict[str, Any]) -> None:
    for aspect, ours in identity.items():
        theirs = ours if aspect == VERSION else saved[aspect]
        if theirs != ours and aspect == "code":
            raise _refusal(path, "was saved before a strategy's code or chart was edited")
        if theirs != ours and aspect in ("rules", "strategies", "seating"):
            raise _refusal(path, f"belongs to another study, with different {aspect}")
        if theirs != ours:
            raise _refusal(path, f"belongs to another study: its {aspect} is {theirs}, not {ours}")


def _check_play(path: Path, version: str, study: Study, progress: Progress) -> None:
    """Another version's work may be added to only if this one plays its first trials just as it did."""
    early = progress.history[:REPLAYS]
    count, tallies = (
        (FIRST_MILESTONE << len(early) - 1, early[-1]) if early else (progress.done, progress.tallies)
    )
    if Job(study).play(0, count).tallies != tallies:
        raise _refusal(path, f"was saved by cardsim {version}, which played this study differently")


def _check_length(path: Path, saved: dict[str, Any], study: Study) -> None:
    if saved["done"] > study.n:
        raise CardsimError(
            f"{path} already holds {saved['done']:,} {study.game.unit}s, so -n cannot be {study.n:,}."
            f" Give -n {saved['done']} or more."
        )
    # A looser precision might have stopped at a count that has been passed.
    if study.precision and study.precision > (saved["precision"] or 0):
        before = (
            f"--precision {saved['precision']:g} or finer" if saved["precision"] else "-n, not --precision"
        )
        raise _refusal(path, f"can only go on with {before}")


class Checkpoint:
    """A file, and the `run` that goes on from it, with the file's seed unless one was given."""

    def __init__(self, path: Path, study: Study, options: Options) -> None:
        if options.trials:
            raise CardsimError(
                "--trials writes every trial, and a checkpoint skips those done. Give only one."
            )
        check_writable(path)
        if path.exists() and not path.is_file():
            raise CardsimError(f"Cannot keep a checkpoint in {path}: it is not a file.")
        saved = _read(path) if path.exists() else None
        if saved and not options.seed_given:
            study = replace(study, seed=saved["study"]["seed"])
        self._path, self._identity, self.run = path, _identity(study), Run(study)
        if saved:
            _check_identity(path, saved["study"], self._identity)
            _check_length(path, saved, study)
            tallies, *history = (
                list(map(Tally.from_plain, each)) for each in [saved["tallies"], *saved["history"]]
            )
            self.run = Run(study, Progress(saved["done"], tallies, history))
            if saved["study"][VERSION] != __version__:
                _check_play(path, saved["study"][VERSION], study, self.run.progress)
            notes.info(f"Going on from {saved['done']:,} {study.game.unit}s in {path}.")
        self._saved, self._failing = self.run.progress.done, False
        self._due = time.monotonic() + SECONDS_APART

    def save(self) -> None:
        """Save what is done. A full disk costs neither the earlier checkpoint nor the run."""
        progress, began = self.run.progress, time.monotonic()
        if progress.done == self._saved:
            return
        saved = {
            "kind": KIND,
            "format": FORMAT,
            "study": self._identity,
            "precision": self.run.study.precision,
            "done": progress.done,
            "tallies": [tally.plain() for tally in progress.tallies],
            "history": [[tally.plain() for tally in tallies] for tallies in progress.history],
        }
        try:
            with replacing(self._path) as draft:
                draft.write_text(json.dumps(saved | {"sha256": digest(saved)}) + "\n", encoding="ascii")
            self._saved, self._failing = progress.done, False
        except CardsimError as error:
            if not self._failing:
                unit = self.run.study.game.unit
                notes.warning(f"{error} The run is not harmed, but only {self._saved:,} {unit}s are saved.")
            self._failing = True
        self._due = time.monotonic() + max(SECONDS_APART, (time.monotonic() - began) / MOST_TIME_SAVING)

    def watch(self, chunk: Chunk) -> None:
        """Save, if it is time to."""
        if time.monotonic() >= self._due:
            self.save()
