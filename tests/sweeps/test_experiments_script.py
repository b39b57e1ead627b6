"""The manual's experiments run at a tiny size, and draw the figures that it shows."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from olive_verified.sweeps import read_sweep


@pytest.mark.slow
def test_the_experiments_run(root, folder):
    for name in ("experiments", "property_tests"):
        shutil.copytree(root / name, folder / name)
    done = subprocess.run(
        [sys.executable, "-m", "experiments", "--tiny", "--jobs", "1"],
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    page = "".join(
        (root / "docs" / f"{n}.md").read_text("utf-8") for n in ("measurements", "sweeps")
    )
    drawn = {path.name for path in (folder / "docs" / "figures").iterdir()}
    assert drawn | {"race.png"} == set(re.findall(r"\]\(figures/(.*?)\)", page))
    assert "paper: 0 of 168 runs failed" in done.stdout

    # The instances are hard: runs do go wrong on each, and by just more than ε.
    for name in ("fragile", "tree", "lower-bound"):
        rows = read_sweep(folder / "build" / "experiments" / f"cut-{name}-tight.csv")
        assert any(row["failed"] for row in rows)
        assert {round(row["loss"] or 0, 9) for row in rows} <= {0, 0.101}
