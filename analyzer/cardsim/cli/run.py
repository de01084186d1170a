"""`cardsim run`."""

from collections.abc import Callable
from contextlib import chdir
from typing import Annotated, Any

import typer

from cardsim.cli.options import LENGTH, command, option, print_results
from cardsim.errors import unknown

Studies = Annotated[list[str], typer.Argument(metavar="STUDY.toml...", help="The files to answer.")]
WHERE = {
    "output": option("-o --output", "FOLDER", "Write a page for each study there, instead of printing it."),
    "format": option(
        "--format", "F", "markdown (default with -o), json or csv; also html or pdf with -o, table without."
    ),
    "jobs": LENGTH["jobs"],
    "device": LENGTH["device"],
    "cluster": LENGTH["cluster"],
}


def run(game: object) -> Callable[..., None]:
    """Each study names its own games."""

    def answer(studies: Studies, **options: Any) -> None:
        from cardsim.commands.run import pages
        from cardsim.commands.running import Interrupted
        from cardsim.results.output import FORMATS

        folder = options.pop("output", None)
        form = options.pop("format", "table" if folder is None else "markdown").lower()
        if folder is None and form not in FORMATS:
            raise unknown("format to print,", form, FORMATS)
        try:
            # The process is our own, so a study's Python can have its folder as the current one.
            for page in pages(studies, folder, form, chdir, **options):
                if folder is None:
                    print_results(page, form)
        except Interrupted as stop:
            print_results(stop.results, form if folder is None else "table")
            raise

    return command(answer, WHERE)
