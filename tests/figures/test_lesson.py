"""The example notebook runs in a real kernel, and its results show as tables and pictures."""

import pytest


@pytest.mark.slow
def test_every_cell_shows_a_table_or_a_picture(root):
    nbclient, nbformat = map(pytest.importorskip, ("nbclient", "nbformat"))
    notebook = nbformat.read(root / "examples" / "lesson.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=root / "examples", timeout=300)
    outputs = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    assert len(outputs) > 5
    for (output,) in outputs:  # A warning, or a figure shown twice, would be a second one.
        assert {"text/html", "image/png"} & set(output.data)
