"""`--checkpoint`: go on from a study's saved progress, if it is this study's and is still played alike."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from cardsim.engine.checkpoint import file as checkpoint_file
from cardsim.engine.checkpoint.file import refusal
from cardsim.engine.checkpoint.identity import (
    DataFiles,
    Identity,
    differences,
    has_passed_functions,
    has_user_code,
    identity,
)
from cardsim.engine.checkpoint.layout import Layout, layout_of, rearranged, without
from cardsim.engine.checkpoint.migrations import league_of, upgraded
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.study import Study
from cardsim.engine.running.job import Chunk, Job
from cardsim.engine.running.run import Progress, Run
from cardsim.engine.running.stopping import FIRST_MILESTONE
from cardsim.errors import CardsimError, caution, notes
from cardsim.inputs.files import check_writable
from cardsim.model.estimate import Row
from cardsim.model.game import Game
from cardsim.model.tally import Tally
from cardsim.version import __version__

REPLAYS = 4  # how many doubling counts are played again, as a check
THOROUGH_REPLAYS = 11  # where a change is easily missed
SECONDS_APART = 2.0
MOST_TIME_SAVING = 0.02  # as a share of the run


def league_members(path: Path, game: Game[Any]) -> Sequence[str]:
    """The strategies in the league that a file holds. Nothing if there is no file yet."""
    return league_of(checkpoint_file.read(path), game) if path.is_file() else ()


def _each_rearranged(tallies: Sequence[Tally], old: Sequence[Layout], new: Sequence[Layout]) -> list[Tally]:
    """A league has one tally more than it has rows. That one holds no measures."""
    return [*map(rearranged, tallies, old, new), *tallies[len(old) :]]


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
        self._path = path
        self._identity = identity(study, __version__)
        self._data = DataFiles(study)
        self._data_before: list[dict[str, str]] = []
        self._recorded = list(map(layout_of, study.scenarios))
        self._kept = self._recorded  # the measures that every trial so far has recorded
        self.run = Run(study)
        self.closed = ""
        if saved:
            self._open(saved, study)
        if not self.closed:
            check_writable(path)
        self._saved, self._failing = self.run.progress.done, False
        self._due = time.monotonic() + SECONDS_APART

    def _open(self, saved: dict[str, Any], study: Study) -> None:
        path = self._path
        saved, played, mistake = upgraded(path, saved, study, self._identity)
        version = saved["study"]["version"]
        self._data_before = saved["data"]
        if changed := self._data.changed(self._data_before):
            raise refusal(path, f"was saved before {changed}, which a strategy reads, was changed")
        if version == __version__:
            self._check_identity(saved["study"], study)
        else:
            mistake = self._check_identity_across_releases(saved["study"], study, mistake)
        progress = self._progress_in(saved, played)
        if version != __version__:
            mistake = mistake or self._change_in_play(study, progress)
        elif has_user_code(study) and not self._plays_alike(study, progress, REPLAYS):
            raise refusal(
                path, "was saved when a strategy played differently, so its code or data has changed"
            )
        if mistake:
            self.run = Run(replace(played, precision=None), progress)
            self.closed = (
                f"These are the figures in {path}, and they may be wrong: it was saved by cardsim {version},"
                f" which {mistake}. So it cannot be extended, and is left as it is. To start afresh, name"
                " another file."
            )
            return
        _check_length(path, saved, study)
        self.run = Run(study, progress)
        notes.info(f"Going on from {saved['done']:,} {study.scenarios[0].unit}s in {path}.")

    def _check_identity(self, theirs: Identity, study: Study) -> None:
        if cause := next(differences(theirs, self._identity, study), ""):
            raise refusal(self._path, cause)

    def _check_identity_across_releases(self, theirs: Identity, study: Study, mistake: str) -> str:
        """Some hashes depend on cardsim's own code as well. It gives the known mistake, or any that shows."""
        hashes, ours = dict(theirs["hashes"]), self._identity["hashes"]
        if has_passed_functions(study):  # these are known by their bytecode, and by that of our helpers
            hashes["strategies"] = ours["strategies"]
        elif hashes["tables"] != ours["tables"]:
            hashes["tables"] = ours["tables"]
            mistake = mistake or "read a strategy's file in another way, unless that file has changed"
        if study.game.file is None:  # a game that is passed as an object is known in the same way
            hashes["game"] = ours["game"]
        self._check_identity(theirs | {"hashes": hashes}, study)
        return mistake

    def _progress_in(self, saved: dict[str, Any], study: Study) -> Progress:
        """The saved sums, laid out for today's measures."""
        layouts = [list(map(tuple, each)) for each in saved["measures"]]
        self._recorded = list(map(layout_of, study.scenarios))
        self._kept = [
            [measure for measure in today if measure in then]
            for today, then in zip(self._recorded, layouts, strict=True)
        ]
        tallies, *history = (
            _each_rearranged(list(map(Tally.from_plain, each)), layouts, self._recorded)
            for each in [saved["tallies"], *saved["history"]]
        )
        return Progress(saved["done"], tallies, history or ())

    def _as_saved(self, tallies: Sequence[Tally]) -> list[list[Any]]:
        return [each.plain() for each in _each_rearranged(tallies, self._recorded, self._kept)]

    def _plays_alike(self, study: Study, progress: Progress, replays: int) -> bool:
        """Whether the first trials come out now just as they did."""
        count, tallies = progress.done, progress.tallies
        if len(progress.history) >= replays:
            count = FIRST_MILESTONE << (replays - 1)
            tallies = progress.history[replays - 1]
        return self._as_saved(Job(study).play(0, count).tallies) == self._as_saved(tallies)

    def _change_in_play(self, study: Study, progress: Progress) -> str:
        """What another release did that this one does not, as far as the first trials show."""
        # Users' code may be compiled differently, and a sitting's first trials hold few of its rarer events.
        has_sittings = any(study.game.sittings.length(each.rules) > 1 for each in study.scenarios)
        replays = THOROUGH_REPLAYS if has_user_code(study) or has_sittings else REPLAYS
        try:
            return "" if self._plays_alike(study, progress, replays) else "played this study differently"
        except CardsimError as error:
            return f"accepted what is now refused ({' '.join(str(error).split())})"

    def without_new_measures(self, rows: Sequence[Row]) -> list[Row]:
        """The rows, less any measure that the file's trials did not record."""
        missed = [
            [name for name, size in recorded if (name, size) not in kept]
            for recorded, kept in zip(self._recorded, self._kept, strict=True)
        ]
        if names := ", ".join(dict.fromkeys(name for each in missed for name in each)):
            caution(f"{self._path} was begun before cardsim measured these, so they are left out: {names}.")
        return list(map(without, rows, missed))

    def _fields(self) -> dict[str, Any]:
        study, progress = self.run.study, self.run.progress
        data = zip_longest(self._data_before, self._data.hashes(), fillvalue=dict[str, str]())
        return {
            "study": self._identity,
            "measures": self._kept,
            "league": [study.scenarios[pool[0]].player.text for pool in study.pools],
            "data": [before | now for before, now in data],
            "precision": study.precision,
            "done": progress.done,
            "tallies": self._as_saved(progress.tallies),
            "history": list(map(self._as_saved, progress.history)),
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
