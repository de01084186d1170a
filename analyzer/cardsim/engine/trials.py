"""`--trials`: every trial's result in a CSV file, written as the chunks come in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from cardsim.core.errors import CardsimError
from cardsim.core.files import check_writable, replacing
from cardsim.core.game import Scenario
from cardsim.core.spreadsheet import csv_text
from cardsim.core.tally import Tally
from cardsim.engine.job import Chunk
from cardsim.engine.statistics import unit_of
from cardsim.engine.study import Study


def _column(scenario: Scenario, tally: Tally) -> list[str]:
    """Results as text. There are few different ones, so each is formatted once."""
    assert tally.results is not None
    unit = unit_of(scenario, tally)
    values, places = np.unique(tally.results, return_inverse=True)
    texts = [f"{float(int(value) * unit):.12g}" for value in values]
    return [texts[place] for place in places.tolist()]


@contextmanager
def trials_file(path: Path, study: Study) -> Iterator[Callable[[Chunk], None]]:
    """What to call with each chunk, in order. The file appears only when the study ends."""
    game, scenarios = study.game, study.scenarios
    if len({game.trial_length(scenario.rules) for scenario in scenarios}) > 1:
        raise CardsimError("--trials needs the trials of every row to be of one length, and these are not.")
    check_writable(path)
    names = (
        [each.label for each in scenarios] if len(scenarios) > 1 else [game.result(scenarios[0].rules).name]
    )
    written = 0

    def write(chunk: Chunk) -> None:
        nonlocal written
        if trials := chunk.tallies[0].trials:
            numbers = map(str, range(written + 1, written + trials + 1))
            file.writelines(
                ",".join(row) + "\n"
                for row in zip(numbers, *map(_column, scenarios, chunk.tallies), strict=True)
            )
            written += trials

    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(csv_text([["trial", *names]]))
        yield write
