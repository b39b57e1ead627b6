"""Having Coq run the proved referee."""

import math
import re
import shutil
from collections.abc import Sequence
from fractions import Fraction
from importlib.resources import files

from olive_verified.conformance.audit.proved.encoding import words
from olive_verified.conformance.audit.proved.samples import CoqVerdict, SampledRun
from olive_verified.errors import InputError, UndecidedError
from olive_verified.ledger.catalogue import built_in_root
from olive_verified.ledger.coq import VERSION, Development
from olive_verified.ledger.coq_compiler import RejectedError, run_coqc

TOLERANCE = Fraction(1, 10**9) + Fraction(2, 10**12)
"""The Python referee's, and room for that referee's rounding."""

MAX_NUMBERS = 250_000
MAX_STEPS = 10**10

_VERDICTS: dict[str, CoqVerdict] = {"Passed": "passed", "Failed": "failed", "TooClose": "too-close"}
_READER = "Glue/Reader.v"
_BLOCK = 5000
"""Words in one literal. Coq's parser recurses over them."""


def judge(runs: Sequence[SampledRun]) -> list[CoqVerdict]:
    """The proved referee's verdict on each run, from one call of Coq."""
    for run in runs:
        _require_within_limits(run)
    if shutil.which("coqc") is None:
        raise UndecidedError(
            f"the proved referee needs coqc, which is not on the path. Install Coq {VERSION} (on "
            "Debian 12: apt-get install coq), or do without it."
        )
    try:
        compiled = Development(_source).compile(_READER)
        script = _script(words(runs, TOLERANCE))
        report = run_coqc("Verdicts.v", script, compiled, "verdicts.out").decode()
    except RejectedError as error:
        raise UndecidedError(
            f"Coq cannot run the referee, which is for {VERSION}. {error}"
        ) from None
    verdicts = [_VERDICTS[word] for word in re.findall("|".join(_VERDICTS), report)]
    if len(verdicts) != len(runs):
        raise UndecidedError(f"Coq gave {len(verdicts)} verdicts on {len(runs)} runs.")
    return verdicts


def _require_within_limits(run: SampledRun) -> None:
    """Refuse a run for which Coq would need many minutes, or gigabytes."""
    q, entries = run.functions, len(run.entries)
    exponents = [0, *(math.frexp(float(number))[1] for number in run.numbers)]
    width = 1 + (max(exponents) - min(exponents)) // 100  # Coq holds all on one scale, bit by bit.
    numbers = sum(map(len, run.levels)) * q.actions + 3 * q.horizon * entries
    # Each entry is read for every function or level, by a walk along Coq's lists.
    walk = q.horizon + q.contexts + 100 * width * (q.actions + 10)
    for what, size, limit in (
        ("numbers", width * numbers, MAX_NUMBERS),
        ("steps", entries * (q.count + q.horizon) * walk, MAX_STEPS),
    ):
        if size > limit:
            raise InputError(
                "coq",
                f"the run comes to {size:,} {what}, beyond the proved referee's limit of {limit:,}",
                "Record a smaller problem, or leave it to the Python referee.",
            )


def _source(file: str) -> str:
    if file == _READER:
        return (files(__package__) / "Reader.v").read_text("utf-8")
    return (built_in_root() / "proofs" / "coq" / file).read_text("utf-8")


def _script(packed: Sequence[int]) -> str:
    blocks = [packed[i : i + _BLOCK] for i in range(0, len(packed), _BLOCK)]
    names = [f"block{i}" for i in range(len(blocks))]
    lines = [
        "From Coq Require Import Uint63 PArray.",
        "From Olive Require Glue.Reader.",
        "Open Scope uint63_scope.",
        *(
            f"Definition {name} := [|{';'.join(map(hex, block))}|0|]."
            for name, block in zip(names, blocks, strict=True)
        ),
        "Set Printing Depth 1000000.",
        f"Definition blocks := ({' :: '.join(names)} :: nil)%list.",
        'Redirect "verdicts" Eval vm_compute in Reader.verdicts blocks.',
    ]
    return "\n".join(lines)
