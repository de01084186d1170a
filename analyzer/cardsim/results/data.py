"""A table of deals or decisions. Rows are played as they are asked for, so a file takes flat memory."""

import io
import shutil
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from cardsim.engine.planning.study import Study
from cardsim.engine.watching.columns import categories
from cardsim.engine.watching.tables import MoreColumnsError, Rows
from cardsim.errors import CardsimError, without_controls
from cardsim.inputs.files import path_of, replacing
from cardsim.inputs.spreadsheet import csv_text
from cardsim.inputs.values import counted
from cardsim.model.blocks import Block, Heading, Text
from cardsim.present.progress import progress_bar
from cardsim.results import summary
from cardsim.results.output import DATA_SUFFIXES, Output, check_destination
from cardsim.results.records import records_table

if TYPE_CHECKING:
    import pandas as pd

SHOWN_ROWS = 10
SHOWN_COLUMNS = 7
MOST_HELD = 30_000_000  # rows in memory
MOST_IN_JSON = 200_000  # rows
Made = TypeVar("Made")


def _as_text(column: pa.Array) -> pa.Array:
    """Text that a spreadsheet would run as a formula gets an apostrophe, as in every CSV of ours."""
    if not (pa.types.is_dictionary(column.type) or pa.types.is_string(column.type)):
        return column
    if pa.types.is_dictionary(column.type):  # only these hold users' words, and they are few
        names = [without_controls(str(name)) for name in column.dictionary.to_pylist()]
        column = pa.array(names, pa.string()).take(column.indices)
    text = column.cast(pa.string())
    firsts = pc.utf8_slice_codeunits(text, 0, 1)
    if not pc.any(pc.is_in(firsts, pa.array(list("=+-@ \t")))).as_py():
        return text
    return pc.replace_substring_regex(text, r"^(\s*[=+\-@])", r"'\1")


def _settled(make: Callable[[], Made]) -> Made:
    """Make something of the rows, from the start again if they come to need another column."""
    while True:
        with suppress(MoreColumnsError):
            return make()


class Data(Output):
    """What `cardsim deals` and `cardsim decisions` print and write."""

    def __init__(self, study: Study, rows: Sequence[Rows], progress: bool) -> None:
        self._study = study
        self._rows = rows
        self._progress = progress

    def _batches(self) -> Iterator[pa.Table]:
        labels, schema = [each.scenario.label for each in self._rows], None
        done, trials = 0, sum(each.trials for each in self._rows)
        warning = " ".join(dict.fromkeys(self.cautions))
        with progress_bar(self._progress) as update:
            for place, rows in enumerate(self._rows):
                for played, columns in rows:
                    own = np.full(len(columns["trial"]), place)
                    label = {"label": categories(own, labels.__getitem__, labels)} if labels[1:] else {}
                    warned = {"warning": categories(own, lambda _: warning)} if warning else {}
                    batch = pa.table(label | columns | warned)
                    if (schema := schema or batch.schema) != batch.schema:
                        raise CardsimError(
                            f"{labels[0]} and {labels[place]} have different columns. Ask apart."
                        )
                    update((done := done + played) / trials)
                    yield batch

    def _whole(self, most: int) -> pa.Table:
        batches, held = [], 0
        for batch in self._batches():
            batches.append(batch)
            if (held := held + len(batch)) > most:
                raise CardsimError(f"That is over {most:,} rows. Write a .parquet or .csv file, or lower -n.")
        return pa.concat_tables(batches)

    @cached_property
    def table(self) -> "pd.DataFrame":
        """Every row. A column of whole numbers or truths that has gaps keeps its kind."""
        whole = _settled(partial(self._whole, MOST_HELD))
        return self._frame(whole, [name for name in whole.column_names if whole[name].null_count])

    def _frame(self, rows: pa.Table, with_gaps: Collection[str]) -> "pd.DataFrame":
        import pandas as pd

        nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
        frame = pd.DataFrame(
            {
                name: rows[name].to_pandas(types_mapper=nullable.get if name in with_gaps else None)
                for name in rows.column_names
            }
        )
        frame.attrs.update(self._fields())
        return frame

    def title(self) -> str:
        return summary.setting(self._study.scenarios)

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        first = _settled(lambda: list(islice(self._batches(), 2)))[0].slice(0, SHOWN_ROWS)
        names = [name for name in first.column_names if name not in ("move", "result")]
        last = [name for name in ("move", "result") if name in first.column_names]
        shown = names[: SHOWN_COLUMNS - 2] + last
        rest = ", ".join(name for name in names if name not in shown)
        length = counted(self._study.n, self._study.scenarios[0].unit)
        return [
            Heading(self.title()),
            records_table(first.to_pylist(), shown, "The first rows"),
            *([Text(f"The other columns: {rest}.")] if rest else []),
            Text(f"{length} · repeat with --seed {self._study.seed} · -o FILE.csv has every row", aside=True),
        ]

    def _records(self) -> list[dict[str, Any]]:
        return list(_settled(partial(self._whole, MOST_IN_JSON)).to_pylist())

    def _fields(self) -> dict[str, Any]:
        return {"game": self._study.game.name, "seed": self._study.seed}

    def _write_csv(self, file: IO[bytes]) -> None:
        file.truncate(file.seek(0))
        for place, batch in enumerate(self._batches()):
            page = io.BytesIO()
            texts = pa.table(
                [_as_text(each.combine_chunks()) for each in batch.columns], names=batch.column_names
            )
            pyarrow.csv.write_csv(texts, page, pyarrow.csv.WriteOptions(include_header=False))
            header = csv_text([batch.column_names]) if place == 0 else ""
            file.write(header.encode(errors="replace") + page.getvalue())

    def show(self, format: str = "table") -> None:
        if format == "csv":
            with tempfile.TemporaryFile() as file:  # what has been printed could not gain a column
                _settled(partial(self._write_csv, file))
                file.seek(0)
                shutil.copyfileobj(io.TextIOWrapper(file, "utf-8", newline=""), sys.stdout)
        elif format == "table":
            super().show()
        else:
            print(self.text(format), end="")

    def _write_parquet(self, path: Path) -> None:
        from pyarrow.parquet import ParquetWriter

        batches = self._batches()
        first = next(batches)
        about = {name: str(value) for name, value in self._fields().items()}
        # Unless it is told, pandas reads whole numbers with gaps as floats, which hold only 53 bits.
        with_gaps = {name for rows in self._rows for name in rows.columns_with_gaps()}
        about |= pa.Schema.from_pandas(
            self._frame(first.slice(0, 1), with_gaps), preserve_index=False
        ).metadata
        with (
            path.open("wb") as raw,
            ParquetWriter(raw, first.schema.with_metadata(about)) as file,
        ):
            for batch in chain([first], batches):
                file.write_table(batch)

    def save(self, path: str | Path, plot: str | None = None) -> None:
        """Write a .csv, .parquet or .json file, or the first rows as a page; whole or not at all."""
        path = path_of("output", path)
        check_destination(path, DATA_SUFFIXES)
        if path.suffix.lower() == ".parquet":
            with replacing(path) as draft:
                _settled(partial(self._write_parquet, draft))
        elif path.suffix.lower() == ".csv":
            with replacing(path) as draft, draft.open("wb") as file:
                _settled(partial(self._write_csv, file))
        else:
            super().save(path)
