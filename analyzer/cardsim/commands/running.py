"""What the commands that simulate share.

Each command has two steps. Planning refuses bad input, and gives a function that does the work.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from cardsim.engine.execute import Outcome, execute
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.study import Study
from cardsim.errors import cautions_into
from cardsim.present.progress import progress_bar
from cardsim.results.output import Output

Found = TypeVar("Found", bound=Output)
Asked = ParamSpec("Asked")

PARTIAL = "This is a partial result: it was stopped early."


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a study. `results` holds what was finished."""

    def __init__(self, results: Output) -> None:
        super().__init__()
        self.results = results

    def __reduce__(self) -> tuple[Any, ...]:
        return Interrupted, (self.results,)


def keeping_cautions(planner: Callable[Asked, Callable[[], Found]]) -> Callable[Asked, Callable[[], Found]]:
    """A command whose results carry every `caution` that was given in either of its steps."""

    @wraps(planner)
    def plan(*args: Asked.args, **options: Asked.kwargs) -> Callable[[], Found]:
        said: list[str] = []
        with cautions_into(said):
            work = planner(*args, **options)

        def carried_out() -> Found:
            try:
                with cautions_into(said):
                    found = work()
            except Interrupted as stop:
                stop.results.cautions = [*said, PARTIAL]
                raise
            found.cautions = said
            return found

        return carried_out

    return plan


def with_cautions(command: Callable[Asked, Found]) -> Callable[Asked, Found]:
    """The same, for a command that has only one step."""

    @wraps(command)
    def carried_out(*args: Asked.args, **options: Asked.kwargs) -> Found:
        with cautions_into(said := list[str]()):
            found = command(*args, **options)
        found.cautions = said
        return found

    return carried_out


def carry_out(study: Study, options: Options, present: Callable[[Outcome], Found]) -> Found:
    """Play a study behind a progress bar."""
    with progress_bar(options.progress) as update:
        outcome = execute(study, options, update)
    if outcome.partial:
        raise Interrupted(present(outcome))
    return present(outcome)
