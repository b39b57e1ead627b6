"""Imports point one way, and a run pays for no library that it does not use."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import olive_verified

PACKAGE = Path(olive_verified.__file__).parent
BASICS = [
    "errors",
    "threads",
    "extras",
    "display",
    "numbers",
    "arrays",
    "rational",
    "algebra",
    "todd",
    "options",
]
MATHEMATICS = [
    *("geometry", "schedules", "processes", "sampling", "functions", "problem", "policy"),
    *("bellman", "algorithms", "models"),
]
TOOLS = ["strategies", "ledger", "conformance", "cli", "__main__"]
WORK = ["files", "formats", "running", "figures", "sweeps"]
LAYERS = [*BASICS, *MATHEMATICS, *WORK, "__init__", *TOOLS]
"""Each may import those before it. `__init__` stands for the names of `olive_verified` itself."""


def imported(path):
    """The parts of the package that a file imports anywhere in it, as lists of names."""
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        else:
            continue
        for top, *rest in (name.split(".") for name in names):
            if top == "olive_verified" and rest != ["__version__"]:
                yield rest if rest and rest[0] in LAYERS else ["__init__", *rest]


def test_imports_point_one_way():
    upward = set()
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE)
        if (layer := name.parts[0].removesuffix(".py")) != "_checks":
            assert layer in LAYERS, f"{layer} needs a place among the layers"
            above = LAYERS[LAYERS.index(layer) + 1 :]
            upward |= {(name.as_posix(), used) for used, *_ in imported(path) if used in above}
    assert not upward


def test_the_referee_shares_no_arithmetic_with_the_reference():
    own = ["referee", "evidence", "theorem", "messages", "rules"]
    used = {
        second if first == "conformance" else first
        for name in own
        for first, second, *_ in imported(PACKAGE / "conformance" / f"{name}.py")
    }
    assert used <= {"errors", *own}


@pytest.mark.parametrize(
    ("work", "unwanted"),
    [
        ("", "numpy flint"),
        ("ov.run(ov.load(sys.argv[1]))", "scipy"),
        ("ov.run(ov.load('zoo:tabular'), schedule='tight', function_class='chain')", "scipy"),
    ],
    ids=["import", "file", "zoo"],
)
def test_no_heavy_library_is_loaded(crossing, work, unwanted):
    script = f"import sys, olive_verified as ov\n{work}\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, crossing], text=True).split()
    heavy = f"sympy z3 cvxpy hypothesis pytest matplotlib gymnasium typer {unwanted}".split()
    assert set(heavy) & set(loaded) == set()


PARAMS = "params --horizon 2 --actions 2 --rank 2 --functions 2 --epsilon 0.1 --delta 0.1"


@pytest.mark.parametrize("arguments", ["--help", "run --help", "sweep --help", PARAMS])
def test_quick_commands_load_no_numpy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "olive_verified", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "typer" in done.stderr
    assert "numpy" not in done.stderr
