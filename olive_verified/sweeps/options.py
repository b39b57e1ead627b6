"""What a grid can vary. Run as a module, it brings the grid's schema up to date."""

import json
from fractions import Fraction
from functools import partial
from pathlib import Path

from olive_verified.numbers import non_negative, parse_integer
from olive_verified.options import RUN_OPTIONS, Option, key_of, parse_name

MAX_SEED = 2**64 - 1

parse_seed = partial(parse_integer, least=0, most=MAX_SEED)

PROBLEM_OPTIONS = {
    "horizon": Option(parse_integer, "Levels in an episode."),
    "functions": Option(parse_integer, "Generate a class of so many."),
    "context": Option(parse_name, "For a .pomdp file: history, window:W or state."),
    "discount": Option(non_negative, "Replaces the discount of a .pomdp or .mdp file."),
    "problem_seed": Option(parse_seed, "Seeds the model and its class.  [default: 0]"),
}
"""Keywords of `load`, where `problem_seed` is `seed`."""

FIRST_OPTIONS = (
    *("horizon", "functions", "context", "discount", "problem_seed", "algorithm", "class"),
    *("schedule", "sampler", "epsilon", "delta", "rank", "zeta", "theta", "eta", "version_space"),
    *("n_est", "n_eval", "n", "phi", "stop_threshold", "max_rounds", "time_limit", "max_hours"),
)
"""Frozen: those that every file of version 1 has a column for."""

IMPLIED = {
    "problem_seed": 0,
    "algorithm": "olive",
    "class": "table",
    "schedule": "paper",
    "sampler": "counts",
    "epsilon": Fraction(1, 10),
    "delta": Fraction(1, 20),
}
"""Frozen: a run has the same id whether it spells these out or not."""

_ALL = PROBLEM_OPTIONS | {key_of(name): option for name, option in RUN_OPTIONS.items()}
OPTIONS = {name: _ALL[name] for name in (*FIRST_OPTIONS, *_ALL)}

NAMED = {name for name, o in OPTIONS.items() if o.accepts is parse_name or not callable(o.accepts)}
"""The options whose values are text."""

SCHEMA = Path(__file__).parent.parent / "schemas" / "grid-1.json"


def schema_text() -> str:
    """The grid's schema, with a key for every option."""
    schema = json.loads(SCHEMA.read_text("utf-8"))
    schema["$defs"]["block"]["properties"] |= {
        name: {"$ref": f"#/$defs/{'names' if name in NAMED else 'numbers'}"} for name in OPTIONS
    }
    return json.dumps(schema, indent=2) + "\n"


if __name__ == "__main__":
    SCHEMA.write_text(schema_text(), "utf-8")
