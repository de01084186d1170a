"""The tutorial runs as it stands, in a real kernel. Its last cell asserts the gain."""

import nbformat
import pytest
from nbclient import NotebookClient

from manual import ROOT


@pytest.mark.slow
def test_the_tutorial_runs_compiled(tmp_path):
    book = nbformat.read(ROOT / "examples/a_better_pass.ipynb", 4)
    NotebookClient(book, timeout=900, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in book.cells for output in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert "cannot be compiled" not in str(outputs)
