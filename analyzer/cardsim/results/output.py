"""What every command gives back: something to read, to draw, and to export."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.engine.execute import MOST_WARNINGS
from cardsim.errors import CardsimError, notes, unknown
from cardsim.inputs import workspace
from cardsim.inputs.files import check_writable, path_of, replacing
from cardsim.inputs.spreadsheet import csv_text
from cardsim.model.blocks import Block, Chart
from cardsim.version import __version__

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

JSON_FORMAT = 1
FORMATS = ("table", "json", "csv", "markdown")
SUFFIXES = (".json", ".csv", ".md", ".html", ".png", ".svg", ".pdf")
DATA_SUFFIXES = (".csv", ".parquet", ".json", ".md", ".html")  # of a table of deals or decisions


def _check_name(path: Path, suffixes: Sequence[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise CardsimError(f"Cannot write {path}. {unknown('kind of file', path.suffix, suffixes)}")
    check_writable(path)


def check_destination(path: Path, suffixes: Sequence[str] = SUFFIXES) -> None:
    """Refuse a file that could not be written, or that is an input, before any long work is done for it."""
    _check_name(path, suffixes)
    workspace.current().will_write(path)


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _unpickled(kind: "type[Output]", state: bytes) -> "Output":
    import pickle

    output = kind.__new__(kind)
    vars(output).update(pickle.loads(state))
    return output


class Output(ABC):
    """Print it to read it. `table` is a DataFrame, `plot()` a figure, and `save(path)` writes a file."""

    cautions: Sequence[str] = ()  # those that were given while it was made
    _is_document = False  # its PDF is typeset whole, and is not one picture

    @abstractmethod
    def title(self) -> str:
        """What it is about, in a line."""

    @abstractmethod
    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        """What to read, answer first. A terminal may be told how long it took, and needs no plots."""

    @abstractmethod
    def _records(self) -> list[dict[str, Any]]:
        """The `results` of the JSON, which are also the rows of the CSV and of `table`."""

    @abstractmethod
    def _fields(self) -> dict[str, Any]:
        """The other fields of the JSON: `game`, `seed`, and any more."""

    def _warned_records(self) -> list[dict[str, Any]]:
        """The records, each with the cautions added to its own `warning`."""

        def warned(record: dict[str, Any]) -> dict[str, Any]:
            own = record.get("warning") or ""
            others = [each for each in dict.fromkeys(self.cautions) if each not in own]
            return record | {"warning": " ".join([own, *others]).strip()}

        return list(map(warned, self._records())) if self.cautions else self._records()

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        """The blocks from which a plot of this kind is drawn."""
        if kind is not None:
            raise CardsimError(f"There is only one plot of this, so --plot {kind} cannot be drawn.")
        return self.blocks()

    def _cover(self) -> Sequence[Chart]:
        """The charts that a document opens with."""
        return ()

    @cached_property
    def table(self) -> "pd.DataFrame":
        """One row for each result."""
        import pandas as pd

        return pd.DataFrame(self._warned_records())

    def plot(self, kind: str | None = None, ax: "Axes | None" = None) -> "Figure":
        """The plot that suits these results, or the kind that `--plot` would name. It may go on your `ax`."""
        from cardsim.present.plots import figure, onto

        return figure(self._pictures(kind), self.title()) if ax is None else onto(ax, self._pictures(kind))

    def text(self, format: str = "table") -> str:
        """As `--format` prints it: table, json, csv or markdown."""
        if format == "json":
            head = {"format": JSON_FORMAT, "version": __version__, **self._fields()}
            front = {key: head.pop(key) for key in ("format", "version", "game", "seed")}
            results = self._warned_records()
            return json.dumps(_without_nan({**front, "results": results, **head}), indent=1) + "\n"
        if format == "csv":
            records = _without_nan(self._warned_records())
            columns = list(dict.fromkeys(name for record in records for name in record))
            cells = ([record.get(name) for name in columns] for record in records)
            return csv_text(
                [columns, *([json.dumps(c) if isinstance(c, dict) else c for c in row] for row in cells)]
            )
        if format == "markdown":
            from cardsim.present.markdown import to_markdown

            return to_markdown(self.blocks())
        if format != "table":
            raise unknown("format", format, FORMATS)
        from cardsim.present.terminal import show

        page = StringIO()
        show(self.blocks(terminal=True), page)
        return page.getvalue()

    def show(self, format: str = "table") -> None:
        """Print it, in colour on a terminal."""
        if format == "table":
            from cardsim.present.terminal import show

            show(self.blocks(terminal=True))
        else:
            print(self.text(format), end="")
            # Data has them in a field, where they are easily missed.
            warnings = (record.get("warning") for record in self._records() if format != "markdown")
            for warning in list(dict.fromkeys(filter(None, warnings)))[:MOST_WARNINGS]:
                notes.warning(f"Warning: {warning}")

    def _file_text(self, suffix: str) -> str:
        return self.text(suffix.lstrip("."))

    def save(self, path: str | Path, plot: str | None = None) -> None:
        """Write a .json, .csv, .md, .html, .png, .svg or .pdf file, whole or not at all."""
        path = path_of("path", path)
        _check_name(path, SUFFIXES)
        workspace.current().check()  # a user's code may have caught the refusal
        suffix = path.suffix.lower()
        if suffix in (".json", ".csv"):
            with replacing(path) as draft:
                draft.write_text(self._file_text(suffix), encoding="utf-8", errors="replace", newline="")
        elif suffix == ".pdf" and self._is_document and plot is None:
            from cardsim.present.save import save_document

            save_document(self.blocks(), path, self.title(), self._cover())
        else:
            from cardsim.present.save import save_blocks

            save_blocks(
                self.blocks() if suffix in (".md", ".html") else self._pictures(plot), path, self.title()
            )

    def __reduce__(self) -> tuple[Any, ...]:
        """Results refer to the functions that played, which plain pickle cannot always name."""
        from cardsim.engine.pickles import dumps

        return _unpickled, (type(self), dumps(vars(self)))

    def __repr__(self) -> str:
        return self.text()
