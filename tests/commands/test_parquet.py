"""pandas reads a Parquet file back as the table that it was."""

import pandas as pd
import pytest

import cardsim


@pytest.mark.parametrize(("command", "game"), [("decisions", "black-maria"), ("deals", "pontoon")])
def test_every_column_keeps_its_kind_and_its_values(tmp_path, command, game):
    rows, given = getattr(cardsim, command), {"strategy": "random", "n": 30, "seed": 1}
    rows(game, output=tmp_path / "rows.parquet", **given)
    table, read = rows(game, **given), pd.read_parquet(tmp_path / "rows.parquet")
    pd.testing.assert_frame_equal(read, table, check_exact=True, check_categorical=False)
    assert ("Int64" in set(map(str, read.dtypes))) == (command == "decisions")
