"""Carry out a study as its options ask: by calculation, or on threads or a cluster, with a checkpoint."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from cardsim.engine.forecast import forecasting
from cardsim.engine.planning.options import SPECIAL, Options
from cardsim.engine.planning.study import Study
from cardsim.engine.playing.exact import Effort, exact
from cardsim.engine.running.job import Chunk, Job, trials_in
from cardsim.engine.running.run import Progress, Run
from cardsim.engine.running.trials import trials_file
from cardsim.engine.running.workers import Workers, threads
from cardsim.engine.statistics.rows import exact_rows, simulated_rows
from cardsim.errors import CardsimError, caution
from cardsim.model.estimate import Row
from cardsim.model.scenario import Exact

if TYPE_CHECKING:
    from cardsim.engine.checkpoint.resume import Checkpoint


MOST_WARNINGS = 5


@dataclass(frozen=True)
class Outcome:
    """What came of a study."""

    study: Study
    rows: Sequence[Row]
    progress: Progress = field(default_factory=Progress)
    seconds: float = 0.0
    partial: bool = False
    stories: Sequence[tuple[str, Sequence[str]]] = ()  # (heading, lines)

    @property
    def warnings(self) -> list[str]:
        """The first few of the rows' warnings, each once."""
        return list(dict.fromkeys(warning for row in self.rows for warning in row.warnings))[:MOST_WARNINGS]


def _stories(job: Job, count: int) -> list[tuple[str, list[str]]]:
    study, stories = job.study, []
    for trial in range(count):
        for index, scenario in enumerate(study.scenarios):
            length = study.game.sittings.length(scenario.rules)
            if trial < trials_in(study.n, job.lengths[length]):
                is_one = length == 1 and not study.game.sittings.open_ended(scenario)
                heading = f"{study.scenarios[0].unit.capitalize() if is_one else 'Sitting'} {trial + 1}"
                if study.game.cut(scenario.rules):
                    heading = f"The first {scenario.unit} after shuffle {trial + 1}"
                label = f", {scenario.label}" if len(study.scenarios) > 1 else ""
                stories.append((heading + label, job.tell(trial, index)))
    return stories


def _calculate(study: Study, options: Options, on_progress: Callable[[float], None]) -> Outcome:
    for name in ("precision", "trials", "checkpoint", "cluster"):
        if getattr(options, name):
            raise CardsimError(f"--exact plays no trials, so --{name} has no use with it.")
    if options.device == "gpu":
        raise CardsimError("--exact plays no trials, so --device gpu has no use with it.")
    for name in (each for each in SPECIAL if getattr(options, each)):
        raise CardsimError(f"--{name} is found by simulation, so leave out --exact.")
    found: list[Exact] = []
    effort = Effort(lambda share: on_progress((len(found) + share) / len(study.scenarios)), options.jobs)
    for scenario in forecasting(study.scenarios, "Calculating every row"):
        found.append(exact(scenario, effort))
        on_progress(len(found) / len(study.scenarios))
    stories = _stories(Job(study), options.show) if options.show else ()
    return Outcome(study, exact_rows(study.scenarios, found), stories=stories)


def _checkpoint(study: Study, options: Options) -> "Checkpoint | None":
    if options.checkpoint is None:
        return None
    from cardsim.engine.checkpoint.resume import Checkpoint

    return Checkpoint(options.checkpoint, study, options)


def _held(checkpoint: "Checkpoint") -> Outcome:
    """What a checkpoint holds, where it cannot be extended. Nothing is played, so no strategy is asked."""
    run = checkpoint.run
    rows = simulated_rows(run.study.scenarios, run.progress.tallies, as_saved=True)
    rows = [replace(row, warnings=[checkpoint.closed]) for row in checkpoint.without_new_measures(rows)]
    return Outcome(run.study, rows, run.progress)


def _workers(job: Job, options: Options) -> AbstractContextManager[Workers]:
    if options.cluster is None:
        return threads(job, options.jobs)
    from cardsim.engine.cluster.scheduler import cluster_workers

    return cluster_workers(job.study, options.cluster, options.jobs, options.device)


def execute(
    study: Study, options: Options, on_progress: Callable[[float], None] = lambda share: None
) -> Outcome:
    """The outcome of a study. Ctrl-C makes it partial, unless nothing at all was finished."""
    if options.exact:
        return _calculate(study, options, on_progress)
    checkpoint = _checkpoint(study, options)
    if checkpoint and checkpoint.closed:
        return _held(checkpoint)
    run = checkpoint.run if checkpoint else Run(study)
    study, resumed = run.study, run.progress.done > 0
    job = Job(study, "cpu" if options.cluster else options.device, options.jobs)
    stories = _stories(job, options.show)
    starts: list[float] = []  # the clock starts after the first chunk, which compiles
    watchers: list[Callable[[Chunk], None]] = [
        lambda chunk: None if starts else starts.append(time.perf_counter()),
        lambda chunk: on_progress(run.progress.done / max(run.expected, run.progress.done)),
    ]
    partial = False
    try:
        with ExitStack() as stack:
            if checkpoint:
                watchers.append(checkpoint.watch)
                stack.callback(checkpoint.save)
            if options.trials:
                watchers.append(stack.enter_context(trials_file(options.trials, study)))
            workers = stack.enter_context(_workers(job, options))
            run.play(workers, watchers, keep=options.trials is not None)
    except KeyboardInterrupt:
        if not run.progress.done:
            raise
        partial = True
    seconds = time.perf_counter() - starts[0] if starts and not resumed else 0.0
    if study.precision and not run.precise and not partial:
        caution(f"The cap of {study.n:,} came before the precision was confirmed. Raise -n to go on.")
    rows = simulated_rows(study.scenarios, run.progress.tallies)
    if checkpoint:
        rows = checkpoint.without_new_measures(rows)
    return Outcome(study, rows, run.progress, seconds, partial, stories)
