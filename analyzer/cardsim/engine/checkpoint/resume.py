"""`--checkpoint`: go on from a study's saved progress, if it is this study's and is still played alike."""

import time
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from cardsim.engine.checkpoint import file as checkpoint_file
from cardsim.engine.checkpoint.corrections import correction
from cardsim.engine.checkpoint.file import refusal
from cardsim.engine.checkpoint.identity import (
    GAME_CODE,
    SPLIT,
    VERSION,
    DataFiles,
    code_of,
    has_passed_functions,
    has_user_code,
    identity,
)
from cardsim.engine.migrations import mistake_of_0_1
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.study import Study
from cardsim.engine.running.job import Chunk, Job
from cardsim.engine.running.run import Progress, Run
from cardsim.engine.running.stopping import FIRST_MILESTONE
from cardsim.errors import CardsimError, notes
from cardsim.inputs.files import check_writable
from cardsim.model.tally import Tally
from cardsim.version import __version__

# How many doubling counts are played again, as a check: usually, and where a change is easily missed.
REPLAYS, THOROUGH_REPLAYS = 4, 11
SECONDS_APART = 2.0
MOST_TIME_SAVING = 0.02  # as a share of the run


def _check_identity(path: Path, saved: dict[str, Any], ours: dict[str, Any], study: Study) -> None:
    house = study.game.house
    for aspect, theirs in {**saved, SPLIT: saved.get(SPLIT)}.items():
        if theirs == ours.get(aspect):
            continue
        if aspect == "code":
            raise refusal(path, "was saved before a strategy's code or chart was edited")
        if aspect == SPLIT:
            raise refusal(path, "belongs to another study: its --by differs")
        if aspect == GAME_CODE:
            raise refusal(path, "was saved before the game was edited")
        if aspect == "tables":
            raise refusal(
                path, "was saved before a strategy's table, or the data that it is made from, changed"
            )
        if aspect == "strategies" and house and any(s.second_bank == house.default for s in study.scenarios):
            raise refusal(
                path,
                "was saved with different strategies. If that was against the fixed banker, as a run that"
                f" named nobody was before cardsim 0.3, add --bank {house.default} to go on with it",
            )
        if aspect in ("rules", "strategies", "seating"):
            raise refusal(path, f"belongs to another study, with different {aspect}")
        raise refusal(path, f"belongs to another study: its {aspect} is {theirs}, not {ours[aspect]}")


def _plays_alike(study: Study, progress: Progress, replays: int) -> bool:
    """Whether the first trials come out now just as they did."""
    count, tallies = progress.done, progress.tallies
    if len(progress.history) >= replays:
        count, tallies = FIRST_MILESTONE << (replays - 1), progress.history[replays - 1]
    return Job(study).play(0, count).tallies == tallies


def _change_since(path: Path, saved: dict[str, Any], study: Study, progress: Progress) -> str:
    """What another release did that this one does not, in playing this study. Nothing if it may go on."""
    theirs = saved["study"]
    ours = identity(study, theirs[VERSION])
    # Users' code may be compiled differently, and a sitting's first trials hold few of its rarer events.
    sittings = study.game.sittings
    has_sittings = any(sittings.length(each.rules) > 1 for each in study.scenarios)
    replays = THOROUGH_REPLAYS if has_user_code(study) or has_sittings else REPLAYS
    change = next(filter(None, map(mistake_of_0_1, study.scenarios)), "") if saved["format"] == 1 else ""
    if corrected := correction(study, theirs)[0]:
        change, ours["rules"] = change or corrected, theirs["rules"]  # a preset may have been corrected
    if theirs.get("tables", ours["tables"]) != ours["tables"] and not has_passed_functions(study):
        ours["tables"] = theirs["tables"]
        change = change or "read a strategy's file in another way, unless that file has changed"
    if theirs["code"] != ours["code"] and has_passed_functions(study):
        # A function is known by its bytecode and by that of our helpers, which change between releases.
        ours["code"] = theirs["code"]
    elif theirs["code"] != ours["code"] and saved["format"] == 1:
        ours["code"], change = code_of(study, shared_helpers=True), "gave several plug-ins one's helpers"
    _check_identity(path, theirs, ours, study)
    try:
        return change or ("" if _plays_alike(study, progress, replays) else "played this study differently")
    except CardsimError as error:
        return f"accepted what is now refused ({' '.join(str(error).split())})"


def _check_length(path: Path, saved: dict[str, Any], study: Study) -> None:
    if saved["done"] > study.n:
        raise CardsimError(
            f"{path} already holds {saved['done']:,} {study.scenarios[0].unit}s, so -n cannot be {study.n:,}."
            f" Give -n {saved['done']} or more."
        )
    # A looser precision might have stopped at a count that has been passed.
    if study.precision and study.precision > (saved["precision"] or 0):
        before = (
            f"--precision {saved['precision']:g} or finer" if saved["precision"] else "-n, not --precision"
        )
        raise refusal(path, f"can only go on with {before}")


class Checkpoint:
    """A file, and the `run` that goes on from it, with the file's seed unless one was given.

    If the file can be shown but not extended, `closed` says why.
    """

    def __init__(self, path: Path, study: Study, options: Options) -> None:
        if options.trials:
            raise CardsimError(
                "--trials writes every trial, and a checkpoint skips those done. Give only one."
            )
        if path.exists() and not path.is_file():
            raise CardsimError(f"Cannot keep a checkpoint in {path}: it is not a file.")
        saved = checkpoint_file.read(path) if path.exists() else None
        if saved and not options.seed_given:
            study = replace(study, seed=saved["study"]["seed"])
        self._path, self._identity, self._data = path, identity(study, __version__), DataFiles(study)
        self._data_before: list[dict[str, str]] = saved.get("data", []) if saved else []
        self.run, self.closed = Run(study), ""
        if saved:
            self._open(saved, study)
        if not self.closed:
            check_writable(path)
        self._saved, self._failing = self.run.progress.done, False
        self._due = time.monotonic() + SECONDS_APART

    def _open(self, saved: dict[str, Any], study: Study) -> None:
        path, version = self._path, saved["study"][VERSION]
        tallies, *history = (
            list(map(Tally.from_plain, each)) for each in [saved["tallies"], *saved["history"]]
        )
        progress = Progress(saved["done"], tallies, history or ())
        if changed := self._data.changed(self._data_before):
            raise refusal(path, f"was saved before {changed}, which a strategy reads, was changed")
        if version == __version__:
            _check_identity(path, saved["study"], self._identity, study)
            if has_user_code(study) and not _plays_alike(study, progress, REPLAYS):
                raise refusal(
                    path, "was saved when a strategy played differently, so its code or data has changed"
                )
        elif change := _change_since(path, saved, study, progress):
            self.run = Run(replace(correction(study, saved["study"])[1], precision=None), progress)
            self.closed = (
                f"These are the figures in {path}, and they may be wrong: it was saved by cardsim {version},"
                f" which {change}. So it cannot be extended, and is left as it is. To start afresh, name"
                " another file."
            )
            return
        _check_length(path, saved, study)
        self.run = Run(study, progress)
        notes.info(f"Going on from {saved['done']:,} {study.scenarios[0].unit}s in {path}.")

    def _fields(self) -> dict[str, Any]:
        study, progress = self.run.study, self.run.progress
        data = zip_longest(self._data_before, self._data.hashes(), fillvalue=dict[str, str]())
        return {
            "study": self._identity,
            "league": [study.scenarios[pool[0]].player.text for pool in study.pools],
            "data": [before | now for before, now in data],
            "precision": study.precision,
            "done": progress.done,
            "tallies": [tally.plain() for tally in progress.tallies],
            "history": [[tally.plain() for tally in tallies] for tallies in progress.history],
        }

    def save(self) -> None:
        """Save what is done. A full disk costs neither the earlier checkpoint nor the run."""
        done, began = self.run.progress.done, time.monotonic()
        if done == self._saved:
            return
        try:
            checkpoint_file.write(self._path, self._fields())
            self._saved, self._failing = done, False
        except CardsimError as error:
            if not self._failing:
                unit = self.run.study.scenarios[0].unit
                notes.warning(f"{error} The run is not harmed, but only {self._saved:,} {unit}s are saved.")
            self._failing = True
        self._due = time.monotonic() + max(SECONDS_APART, (time.monotonic() - began) / MOST_TIME_SAVING)

    def watch(self, chunk: Chunk) -> None:
        """Save, if it is time to."""
        if time.monotonic() >= self._due:
            self.save()
