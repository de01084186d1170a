"""`cardsim run`: check every question of every study, then answer them and write their pages."""

import glob
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.commands.count import counting
from cardsim.commands.data import tabulation
from cardsim.commands.league import league
from cardsim.commands.report import reporting
from cardsim.commands.run.page import StudyPage
from cardsim.commands.run.reading import Ask, Enter, StudyFile, in_question, read_study
from cardsim.commands.simulate import comparison, simulation
from cardsim.commands.solve import solution
from cardsim.commands.tune import tuning
from cardsim.errors import CardsimError, notes, unknown
from cardsim.inputs.files import check_writable, path_of
from cardsim.inputs.values import dashed
from cardsim.inputs.workspace import found_from
from cardsim.present.save import make_folder
from cardsim.results.output import DATA_SUFFIXES, SUFFIXES, Output, check_destination

PAGE_SUFFIXES = {"markdown": ".md", "html": ".html", "pdf": ".pdf", "json": ".json", "csv": ".csv"}

_PLANNERS: dict[str, Callable[..., Callable[[], Output]]] = {
    "simulate": simulation,
    "compare": comparison,
    "league": league,
    "solve": solution,
    "tune": tuning,
    "report": reporting,
    "count": counting,
    "deals": partial(tabulation, "deals"),
    "decisions": partial(tabulation, "decisions"),
}
_SIDE_FILES = ("trials", "checkpoint")


class Task(NamedTuple):
    """A question that has been checked, and the files that it writes."""

    work: Callable[[], Output]
    outputs: Sequence[Path]
    side_files: Mapping[str, Path]
    suffixes: Sequence[str]


@contextmanager
def _at_question(study: StudyFile, number: int, enter: Enter) -> Iterator[None]:
    """Work in the study's folder, so that its paths and labels stay as they were typed."""
    try:
        with enter(study.path.parent):
            yield
    except CardsimError as error:
        raise in_question(study.path, number, error) from None


def _plan(ask: Ask, folder: Path, shared: Mapping[str, Any]) -> Task:
    options = dict(ask.options)
    outputs = [folder / name for name in options.pop("output", ())]
    side_files = {key: folder / options[key] for key in _SIDE_FILES if key in options}
    if options.get("exact") and (idle := [key for key in ("precision", *_SIDE_FILES) if key in options]):
        raise CardsimError(f"exact plays no trials, so {idle[0]} has no use with it.")
    is_data = ask.command in ("deals", "decisions")
    shared = {**shared, "cluster": None, "device": None} if is_data or options.get("exact") else shared
    own_device = options.pop("device", None)
    shared = {**shared, "device": shared.get("device") or own_device}
    work = _PLANNERS[ask.command](ask.game, *options.pop("variants", ()), **options | side_files, **shared)
    return Task(work, outputs, side_files, DATA_SUFFIXES if is_data else SUFFIXES)


def _plan_study(study: StudyFile, folder: Path, shared: Mapping[str, Any], enter: Enter) -> list[Task]:
    tasks = []
    for number, ask in enumerate(study.questions, 1):
        with _at_question(study, number, enter):
            tasks.append(_plan(ask, folder, shared))
    return tasks


def _check_files(pages: Sequence[Path], tasks: Sequence[Task]) -> None:
    """Refuse a file that cannot be written, that would be written twice, or that a study reads."""
    outputs = [(path, SUFFIXES) for path in pages] + [(p, t.suffixes) for t in tasks for p in t.outputs]
    trials = [task.side_files["trials"] for task in tasks if "trials" in task.side_files]
    checkpoints = [task.side_files["checkpoint"] for task in tasks if "checkpoint" in task.side_files]
    for path, suffixes in [*outputs, *((path, [path.suffix.lower()]) for path in trials)]:
        check_destination(path, suffixes)
    for path in checkpoints:  # these are read too
        check_writable(path)
    places: set[str] = set()
    for path in [*(path for path, _ in outputs), *trials, *checkpoints]:
        if os.path.realpath(path).casefold() in places:
            raise CardsimError(
                f"{path} would be written twice. Give each study and each output its own name."
            )
        places.add(os.path.realpath(path).casefold())


def _answer(study: StudyFile, tasks: Sequence[Task], enter: Enter) -> StudyPage:
    answers = []
    for number, (ask, task) in enumerate(zip(study.questions, tasks, strict=True), 1):
        with _at_question(study, number, enter):
            answers.append(task.work())
            for path in task.outputs:
                answers[-1].save(path, ask.options.get("plot"))
    return StudyPage(study, answers)


def _matching(pattern: str | Path) -> list[Path]:
    """The files that a name with * or ? stands for. Windows' shells leave that to the program."""
    path = path_of("a study", pattern).expanduser()
    matches = [] if os.path.lexists(path) else sorted(glob.glob(str(path)))  # noqa: PTH207
    return list(map(Path, matches)) or [path]


def pages(
    paths: Sequence[str | Path],
    output: str | Path | None,
    format: str,
    enter: Enter = found_from,
    **shared: Any,
) -> Iterator[StudyPage]:
    """Each study's page as soon as it is done, and saved if there is a folder for it."""
    if output is not None and dashed(format) not in PAGE_SUFFIXES:
        raise unknown("format for a page:", format, PAGE_SUFFIXES)
    studies = [read_study(path, enter) for pattern in paths for path in _matching(pattern)]
    folder = path_of("output", output or ".").expanduser()
    plans = [_plan_study(study, folder.absolute(), shared, enter) for study in studies]
    targets = [
        folder / f"{each.path.stem}{PAGE_SUFFIXES[dashed(format)]}" for each in studies if output is not None
    ]
    make_folder(folder)
    _check_files(targets, [task for tasks in plans for task in tasks])
    for index, (study, tasks) in enumerate(zip(studies, plans, strict=True)):
        page = _answer(study, tasks, enter)
        if targets:
            page.save(targets[index])
            notes.info(f"Wrote {targets[index]}")
        yield page


def run(
    *studies: str | Path,
    output: str | Path | None = None,
    format: str = "markdown",
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = True,
    device: str | None = None,
) -> list[StudyPage]:
    """Answer the questions in some TOML files. With `output`, write a page for each in that folder."""
    return list(pages(studies, output, format, jobs=jobs, device=device, cluster=cluster, progress=progress))
