"""Building a Coq development, and auditing what its theorems assume.

Files are named `Subject/File.v`, and import each other by `From Olive Require Import Subject.File`.
"""

import graphlib
import os
import re
import shutil
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace

from olive_verified.errors import UndecidedError
from olive_verified.ledger.coq_compiler import (
    LIBRARIES,
    Cache,
    RejectedError,
    fingerprint,
    run_coqc,
)
from olive_verified.ledger.tools import record_acceptance

VERSION = "8.16"
"""The version that the proofs are written for."""

CLASSICAL_AXIOMS = frozenset(
    {
        "Coq.Logic.Classical_Prop.classic",
        "Coq.Logic.Description.constructive_definite_description",
        "Coq.Logic.FunctionalExtensionality.functional_extensionality_dep",
        "Coq.Reals.ClassicalDedekindReals.sig_forall_dec",
        "Coq.Reals.ClassicalDedekindReals.sig_not_dec",
    }
)
"""All that a theorem may assume. Coq's standard library declares each."""

_MOST_JOBS = 4  # Each coqc takes half a gigabyte.
_REQUIRE = re.compile(r"\bFrom\s+(\w+)\S*\s+Require\s+(?:Import\s|Export\s)?([\w.\s]*?)\.(?!\S)")


def why_unavailable() -> str | None:
    """What keeps Coq from running here, and what to do about it; None if nothing does."""
    advice = (
        f"Install Coq {VERSION} and Coquelicot "
        "(on Debian 12: apt-get install coq libcoq-coquelicot), or do not ask for Coq."
    )
    if shutil.which("coqc") is None:
        return f"coqc is not on the path. {advice}"
    try:
        fingerprint("Coq")
        fingerprint("Coquelicot")
    except UndecidedError as error:
        return f"coqc cannot load its standard library or Coquelicot. {advice}\n{error}"
    return None


@dataclass(frozen=True)
class Development:
    """Coq files, whose text `read` gives by name. Each is compiled when something needs it."""

    read: Callable[[str], str]
    cache: Cache = field(default_factory=Cache)

    def changed(self, texts: Mapping[str, str]) -> "Development":
        """The same, with some files replaced."""
        return replace(self, read=lambda file: texts[file] if file in texts else self.read(file))

    def statements(self, subject: str) -> list[str]:
        """Each NAME for which the subject's Statements.v defines NAME_statement."""
        return re.findall(r"\bDefinition\s+(\w+)_statement\b", self.read(f"{subject}/Statements.v"))

    def compile(self, *files: str) -> dict[str, bytes]:
        """Have the kernel accept `files` and all that they import. Returns the .vo files."""
        needs: dict[str, set[str]] = {}
        for file in files:
            self._find_imports(file, needs)
        compiled: dict[str, bytes] = {}

        def compile_one(file: str) -> None:
            imported = {f"{other}o": compiled[f"{other}o"] for other in needs[file]}
            text = self.read(file)
            libraries = {"Coq", *(root for root, _ in _REQUIRE.findall(text))} & LIBRARIES.keys()
            compiled[f"{file}o"] = self.cache.compile(file, text, imported, libraries)

        _in_dependency_order(needs, compile_one)
        return compiled

    def audit(
        self, subject: str, names: Collection[str], axioms: Collection[str] = CLASSICAL_AXIOMS
    ) -> set[str]:
        """Confirm that each theorem NAME proves NAME_statement. Returns the `axioms` used.

        The cache plays no part in this last step: Coq is asked every time.
        """
        theorems = f"{subject}/Theorems.v"
        compiled = self.compile(f"{subject}/Statements.v", theorems)
        script = _audit_script(subject, names, axioms)
        report = run_coqc("Audit.v", script, compiled, "assumptions.out").decode()
        # An entry begins a line. So does a warning that one of the kernel's checks was off.
        headings = ("Axioms:", "Closed under the global context")
        entries = [line for line in report.splitlines() if line[:1].strip()]
        assumed = {line.partition(" :")[0].strip() for line in entries if line not in headings}
        if foreign := assumed - set(map(_printed, axioms)):
            raise RejectedError(theorems, f"It assumes {', '.join(sorted(foreign))}")
        record_acceptance("coq")
        return {axiom for axiom in axioms if _printed(axiom) in assumed}

    def _find_imports(self, file: str, needs: dict[str, set[str]]) -> None:
        """Enter in `needs` all that `file` imports, directly or not, and the same for those.

        An import that is missed here makes coqc fail, since it is given no other file.
        """
        if file in needs:
            return
        needs[file] = set()
        lists = [names for root, names in _REQUIRE.findall(self.read(file)) if root == "Olive"]
        for module in " ".join(lists).split():
            other = module.replace(".", "/") + ".v"
            self._find_imports(other, needs)
            needs[file] |= {other, *needs[other]}


def _in_dependency_order(needs: Mapping[str, set[str]], work: Callable[[str], None]) -> None:
    """Do the `work` on each file, in parallel, as soon as what it needs is done."""
    order = graphlib.TopologicalSorter(needs)
    order.prepare()
    running: dict[Future[None], str] = {}
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_JOBS))
    try:
        while order.is_active():
            running |= {pool.submit(work, file): file for file in order.get_ready()}
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                future.result()
                order.done(running.pop(future))
    finally:
        pool.shutdown(cancel_futures=True)


def _audit_script(subject: str, names: Collection[str], axioms: Collection[str]) -> str:
    here = f"Olive.{subject}"
    # One query for all, since each would walk through the whole theory of the reals.
    typed = ", ".join(f"({here}.Theorems.{x} : {here}.Statements.{x}_statement)" for x in names)
    lines = [
        f"Require {here}.Statements {here}.Theorems.",
        *(f"Require {axiom.rpartition('.')[0]}." for axiom in axioms),
        # No namesake of ours may hide behind the name that Coq prints for an axiom.
        *(f"Check (eq_refl : @{_printed(axiom)} = @{axiom})." for axiom in axioms),
        f"Definition audited := ({typed}).",
        'Redirect "assumptions" Print Assumptions audited.',
    ]
    return "\n".join(lines)


def _printed(axiom: str) -> str:
    """The module and the name, which is how Coq prints what is loaded but not imported."""
    return ".".join(axiom.split(".")[-2:])
