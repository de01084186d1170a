"""`--trials`: every trial's result in a CSV file, written as the chunks come in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.planning.study import Study
from cardsim.engine.running.job import Chunk
from cardsim.errors import CardsimError
from cardsim.inputs import workspace
from cardsim.inputs.files import check_writable, replacing
from cardsim.inputs.spreadsheet import csv_text
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally


def _columns(scenario: Scenario, tally: Tally) -> list[list[str]]:
    """Each trial's average Result as text and then, if they vary, how many rounds each lasted."""
    assert tally.results is not None
    averages = tally.results / (scenario.scale * tally.trial_lengths())
    lengths = [] if tally.lengths is None else [tally.lengths / len(scenario.game.seatings(scenario))]
    return list(map(_texts, [averages, *lengths]))


def _texts(numbers: Floats) -> list[str]:
    """There are few different numbers, so each is formatted once."""
    values, places = np.unique(numbers, return_inverse=True)
    texts = [f"{value:.12g}" for value in values.tolist()]
    return [texts[place] for place in places.tolist()]


@contextmanager
def trials_file(path: Path, study: Study) -> Iterator[Callable[[Chunk], None]]:
    """What to call with each chunk, in order. The file appears only when the study ends."""
    game, scenarios = study.game, study.scenarios
    if len({game.sittings.length(scenario.rules) for scenario in scenarios}) > 1:
        raise CardsimError("--trials needs the trials of every row to be of one length, and these are not.")
    check_writable(path)
    workspace.current().will_write(path)
    names = (
        [each.label for each in scenarios] if len(scenarios) > 1 else [game.result(scenarios[0].rules).name]
    )
    for each in filter(game.sittings.open_ended, scenarios):
        names.append(f"{each.label} {game.unit}s" if len(scenarios) > 1 else f"{game.unit}s")
    written = 0

    def write(chunk: Chunk) -> None:
        nonlocal written
        if trials := chunk.tallies[0].trials:
            numbers = map(str, range(written + 1, written + trials + 1))
            columns = list(map(_columns, scenarios, chunk.tallies))
            ordered = [each[0] for each in columns] + [each[1] for each in columns if len(each) > 1]
            file.writelines(",".join(row) + "\n" for row in zip(numbers, *ordered, strict=True))
            written += trials

    with replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.write(csv_text([["trial", *names]]))
        yield write
