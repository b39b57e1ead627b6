"""`check` on the tutorial's adapter and on faulty copies, the adapter's own time included."""

import sys
import tempfile
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.measuring import OLIVE, whole_process

ADAPTER = Path(__file__).parents[1] / "examples" / "adapters" / "adapter.py"
FAULTS = {
    "a wrong constant": ("4608", "4068"),
    "a strict stopping test": ("sum(errors) <=", "sum(errors) <"),
    "no importance weight": ("return K * residual", "return residual"),
    "no θ in the threshold": ('task["phi"] + theta', 'task["phi"]'),
}


def _seconds(adapter, *options, status):
    command = (*OLIVE, "check", *options, "--", sys.executable, adapter)
    return whole_process(*command, status=status).seconds


def measure(tiny=False):
    if not tiny:
        yield Figure("`check` on a correct adapter", _seconds(ADAPTER, status=0), "s", at_most=20)
        seconds = whole_process(sys.executable, ADAPTER.with_name("script.py")).seconds
        yield Figure("`check_script` on a correct script", seconds, "s", at_most=30)
    source = ADAPTER.read_text("utf-8")
    assert all(old in source for old, _ in FAULTS.values())
    with tempfile.TemporaryDirectory() as folder:
        faulty = Path(folder) / "faulty.py"
        for name, (old, new) in list(FAULTS.items())[: 1 if tiny else None]:
            faulty.write_text(source.replace(old, new), "utf-8")
            seconds = _seconds(faulty, "--fail-fast", status=1)
            yield Figure(f"`check --fail-fast` on one with {name}", seconds, "s", at_most=3)
