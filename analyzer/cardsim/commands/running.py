"""What the commands that simulate share.

Each command has two steps. Planning refuses bad input, and gives a function that does the work.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from cardsim.engine.execute import Outcome, execute
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.study import Study
from cardsim.present.progress import progress_bar
from cardsim.results.output import Output

Found = TypeVar("Found", bound=Output)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a study. `results` holds what was finished."""

    def __init__(self, results: Output) -> None:
        super().__init__()
        self.results = results

    def __reduce__(self) -> tuple[Any, ...]:
        return Interrupted, (self.results,)


def carry_out(study: Study, options: Options, present: Callable[[Outcome], Found]) -> Found:
    """Play a study behind a progress bar."""
    with progress_bar(options.progress) as update:
        outcome = execute(study, options, update)
    if outcome.partial:
        raise Interrupted(present(outcome))
    return present(outcome)
