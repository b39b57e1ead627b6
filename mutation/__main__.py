"""Make mistakes in the mathematics, one at a time, and count those that the tests catch."""

import argparse
import importlib
import os
import pkgutil
import sys
import tomllib
from collections import Counter, defaultdict
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from mutation.coverage import Line, Lines
from mutation.forks import PYTEST, Forks, NoShrinking
from mutation.hunt import Hunt
from mutation.mutants import Mutant, digest, mutants_of, shuffled
from mutation.score import KINDS, Score

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "olive_verified"
TARGETS = [
    "algorithms/*.py",
    "running/*.py",
    "schedules/*.py",
    "bellman/*.py",
    "sampling/*.py",
    "geometry/*.py",
    "functions/estimators.py",
    "rational.py",
    "todd.py",
]
SUITE = ["tests", "proofs", "property_tests"]
LEFT_OUT = [
    "benchmarks",
    "cli",
    "conformance",
    "ledger",
    "mutation",
    "project",
    "proving",
    "sweeps",
]
"""Folders of tests that are about other code, or do their work in other processes."""
LIBRARIES = ["cvxpy", "flint", "gymnasium", "scipy.optimize", "scipy.stats", "sympy", "z3"]


class Campaign:
    """A plugin that puts the hunt for `mutants` in place of pytest's own loop."""

    def __init__(self, mutants: list[Mutant], paths: list[Path], seconds: float) -> None:
        self.fates: Counter[str] = Counter()
        self._mutants, self._seconds = mutants, seconds
        self._collecting = ""
        self._on_import: defaultdict[Line, set[str]] = defaultdict(set)
        self._lines = Lines(paths, lambda line: self._on_import[line].add(self._collecting))

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        self._collecting = collector.nodeid
        self._lines.restart()

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            raise session.Interrupted("the tests could not be collected")
        self._collecting = ""
        _import_everything()
        texts = {path: digest(path.read_bytes()) for path in {i.path for i in session.items}}
        versions = {i.nodeid: digest(i.nodeid, texts[i.path])[:12] for i in session.items}
        source = digest(*(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py"))))
        folder = ROOT / "build" / "mutation" / source[:12]
        hunt = Hunt(Forks(session, self._lines), versions, dict(self._on_import), folder)

        listed = tomllib.loads((ROOT / "mutation" / "equivalent.toml").read_text("utf-8"))
        kinds = {name: kind for kind in KINDS for name in listed.get(kind, ())}
        for done, mutant in enumerate(self._mutants, 1):
            fate = kinds.get(mutant.name) or hunt.fate(mutant, self._seconds)
            self.fates[fate] += 1
            if fate in ("survived", "timed out"):
                line = getattr(mutant.old, "lineno", "")
                print(f"{fate}: {mutant.name}, line {line}: {mutant.change}", flush=True)
            if done % 100 == 0:
                print(f"{done} of {len(self._mutants)} mutants", file=sys.stderr)
        return True


def _import_everything() -> None:
    """Pay once for the imports that the package puts off."""
    for name in LIBRARIES:
        importlib.import_module(name)
    for module in pkgutil.walk_packages([str(PACKAGE)], "olive_verified."):
        if module.name.split(".")[1] not in ("__main__", "sweeps"):
            importlib.import_module(module.name)


def main() -> int:
    """Exit with 0 if the target is met, 1 if it is missed, and 2 if nothing was measured."""
    parser = argparse.ArgumentParser(prog="python -m mutation", description=__doc__)
    parser.add_argument("names", nargs="*", default=["*"], help="patterns, as 'algorithms.olive:*'")
    parser.add_argument("--sample", type=int, help="how many mutants to draw (default: all)")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the sample")
    parser.add_argument("--skip", type=int, default=0, help="leave out the sample of this size")
    parser.add_argument("--seconds", type=float, default=30, help="CPU time for each mutant")
    options = parser.parse_args()

    paths = sorted(path for pattern in TARGETS for path in PACKAGE.glob(pattern))
    mutants = [
        mutant
        for path in paths
        for mutant in mutants_of(path, ".".join(path.relative_to(PACKAGE).with_suffix("").parts))
    ]
    chosen = [
        mutant
        for mutant in shuffled(mutants, options.seed)[options.skip :]
        if any(fnmatchcase(mutant.name, pattern) for pattern in options.names)
    ][: options.sample]
    print(f"{len(chosen)} of {len(mutants)} mutants are selected.", flush=True)

    os.chdir(ROOT)
    sys.dont_write_bytecode, sys.pycache_prefix = False, str(ROOT / "build" / "mutation" / "cache")
    campaign = Campaign(chosen, paths, options.seconds)
    ignored = [f"--ignore=tests/{folder}" for folder in LEFT_OUT]
    if pytest.main([*PYTEST, *ignored, *SUITE], plugins=[NoShrinking(), campaign]):
        return 2
    print(score := Score(campaign.fates))
    return 0 if score.passes else 1


if __name__ == "__main__":
    sys.exit(main())
