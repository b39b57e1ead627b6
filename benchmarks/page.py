"""The results in docs/measurements.md: a table for each benchmark, and the machine."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "measurements.md"
HEADINGS = ("Figure", "Measured", "Target")


def hardware():
    """The machine, the versions that decide most of the speed, and how busy it is."""
    listing = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", listing.read_text() if listing.exists() else "")
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} logical cores, "
        f"{memory / 2**30:.0f} GiB; {platform.system()}, Python {platform.python_version()}, "
        f"NumPy {version('numpy')}; load average {os.getloadavg()[0]:.0f}"
    )


def with_results(text, name, figures, machine):
    """The page's `text` with new results for the benchmark `name`, and the machine."""
    rows = [HEADINGS, ["---"] * len(HEADINGS), *(_row(*figure.cells()) for figure in figures)]
    table = "".join(f"| {' | '.join(row)} |\n".replace("*", r"\*") for row in rows)
    return _between_marks(_between_marks(text, name, table), "machine", f"On {machine}.\n")


def _row(name, value, target, verdict, detail):
    measured = f"{value} ({detail})" if detail else value
    return name, measured, f"{target}, MISSED" if verdict == "MISSED" else target


def _between_marks(text, name, content):
    before, opening, rest = text.partition(f"<!-- {name} -->\n")
    _, closing, after = rest.partition("<!-- end -->")
    if not closing:
        raise ValueError(f"the page has no place for {name}")
    return f"{before}{opening}{content}{closing}{after}"
