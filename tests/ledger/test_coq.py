"""The builder, its cache and the auditor, on developments of a few lines."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from olive_verified.errors import UndecidedError
from olive_verified.ledger import coq, coq_compiler
from olive_verified.ledger.coq_compiler import Cache, Library, MissingLibraryError, RejectedError

needs_coq = pytest.mark.skipif(shutil.which("coqc") is None, reason="coqc is not installed")

CLASSIC = "Coq.Logic.Classical_Prop.classic"
FALSE = "Definition it_statement : Prop := False."
ONE_IS_ONE = (
    "From Olive Require Export A.Base. Definition it_statement := n = 1.",
    "Theorem it : it_statement. Proof. reflexivity. Qed.",
)


@pytest.fixture
def cache_folder(tmp_path):
    return tmp_path / "a cache"


@pytest.fixture
def develop(cache_folder):
    def small(statements, theorems, **others):
        texts = {
            "A/Theorems.v": f"From Olive Require Import A.Statements.\n{theorems}\n",
            "A/Statements.v": statements,
            **{f"A/{name}.v": text for name, text in others.items()},
        }
        return coq.Development(texts.__getitem__, Cache(cache_folder))

    return small


@pytest.fixture
def compiled(monkeypatch):
    """The files on which the cache has run coqc."""
    files, run = [], coq_compiler.run_coqc

    def watched(file, *rest):
        files.extend({file} - {"Probe.v"})
        return run(file, *rest)

    monkeypatch.setattr(coq_compiler, "run_coqc", watched)
    return files


def test_a_missing_or_broken_coq_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(coq, "fingerprint", coq_compiler.fingerprint.__wrapped__)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert coq.why_unavailable().startswith("coqc is not on the path. Install Coq 8.16")
    (tmp_path / "coqc").write_text("#!/bin/sh\necho 'Cannot find Reals' >&2\nexit 1\n")
    (tmp_path / "coqc").chmod(0o755)
    assert re.search("standard library.*Cannot find Reals", coq.why_unavailable(), re.S)


@needs_coq
@pytest.mark.slow
class TestAudit:
    def test_the_axioms_used_are_named(self, develop):
        classical = develop(
            "Definition it_statement := forall P, P \\/ ~ P.",
            "Require Import Classical. Theorem it : it_statement. Proof. exact classic. Qed.",
        )
        assert classical.audit("A", ["it"]) == {CLASSIC}
        with pytest.raises(RejectedError, match=r"assumes Classical_Prop\.classic"):
            classical.audit("A", ["it"], axioms=[])

    @pytest.mark.parametrize(
        ("theorems", "reason"),
        [
            ("", "Theorems.it was not found"),
            ("Theorem it : True. Proof. exact I. Qed.", "expected to have type"),
            ("Theorem it : False -> it_statement. Proof. easy. Qed.", "expected to have type"),
            ("Lemma gap : False. Admitted. Definition it := gap.", "assumes Theorems.gap"),
            ("Axiom classic : False. Definition it := classic.", "assumes Theorems.classic"),
            (
                "Module Classical_Prop. Axiom classic : False. End Classical_Prop.\n"
                "Import Classical_Prop. Definition it := classic.",
                "assumes Theorems.Classical_Prop.classic",
            ),
            (
                "Unset Guard Checking. Fixpoint loop (n : nat) : False := loop n.\n"
                "Set Guard Checking. Definition it := loop 0.",
                "assumed to be guarded",
            ),
        ],
        ids=["absent", "other", "conditional", "admitted", "axiom", "namesake", "unguarded"],
    )
    def test_what_compiles_but_proves_nothing_is_rejected(self, develop, theorems, reason):
        with pytest.raises(RejectedError, match=reason.replace(" ", r"\s+")):
            develop(FALSE, theorems).audit("A", ["it"], [CLASSIC])

    def test_one_bad_theorem_among_good_ones_is_found(self, develop):
        statements = f"Definition fine_statement := True. {FALSE}"
        development = develop(statements, "Definition fine := I. Axiom it : it_statement.")
        assert development.statements("A") == ["fine", "it"]
        assert development.audit("A", ["fine"], []) == set()
        with pytest.raises(RejectedError, match=r"assumes Theorems\.it"):
            development.audit("A", ["fine", "it"], [])

    @pytest.mark.parametrize("first", ["", "Require Coq.Logic.Classical_Prop."])
    def test_a_file_named_like_the_librarys_is_rejected(self, develop, first):
        theorems = f"{first} From Olive Require Import A.Classical_Prop. Definition it := classic."
        development = develop(FALSE, theorems, Classical_Prop="Axiom classic : False.")
        with pytest.raises(RejectedError, match=r"Classical_Prop\.classic"):
            development.audit("A", ["it"], [CLASSIC])


@needs_coq
@pytest.mark.slow
class TestBuild:
    def test_a_change_reaches_the_files_that_depend_on_it_and_no_others(self, develop, compiled):
        development = develop(*ONE_IS_ONE, Base="Definition n := 1.", Broken="Nonsense.")
        assert development.audit("A", ["it"], []) == set()
        assert compiled == ["A/Base.v", "A/Statements.v", "A/Theorems.v"]
        compiled.clear()
        development.changed({"A/Theorems.v": development.read("A/Theorems.v") + "Check 0."}).audit(
            "A", ["it"], []
        )
        assert compiled == ["A/Theorems.v"]
        for _ in range(2):
            with pytest.raises(RejectedError, match=r"A/Theorems\.v was rejected"):
                development.changed({"A/Base.v": "Definition n := 2."}).audit("A", ["it"], [])

    def test_builds_at_the_same_time_compile_each_file_once(self, develop, compiled):
        builds = [develop(*ONE_IS_ONE, Base="Definition n := 1.") for _ in range(3)]
        with ThreadPoolExecutor(3) as pool:
            first, *others = pool.map(lambda build: build.compile("A/Theorems.v"), builds)
        assert others == [first, first]
        assert len(compiled) == 3

    @pytest.mark.parametrize(
        "damage",
        [lambda own, _: own[:-9], lambda own, _: own[:-1] + bytes([own[-1] ^ 1]), lambda _, x: x],
        ids=["cut", "flipped", "swapped"],
    )
    def test_a_damaged_entry_is_compiled_again(self, develop, cache_folder, compiled, damage):
        development = develop("", "", One="Definition n := 1.", Two="Definition n := 2.")
        whole = development.compile("A/One.v", "A/Two.v")
        one, two = (entry for entry in cache_folder.iterdir() if not entry.suffix)
        one.write_bytes(damage(one.read_bytes(), two.read_bytes()))
        assert development.compile("A/One.v", "A/Two.v") == whole
        assert len(compiled) == 3

    def test_another_coq_compiles_again(self, develop, compiled, monkeypatch):
        develop("", "").compile("A/Statements.v")
        monkeypatch.setattr(coq_compiler, "fingerprint", lambda _: b"another")
        develop("", "").compile("A/Statements.v")
        assert len(compiled) == 2

    def test_entries_that_nobody_uses_are_dropped(self, develop, cache_folder):
        cache_folder.mkdir()
        (cache_folder / "old").touch()
        os.utime(cache_folder / "old", (0, 0))
        develop("", "").compile("A/Statements.v")
        assert not (cache_folder / "old").exists()

    def test_a_cache_that_cannot_be_written_is_explained(self, develop, cache_folder):
        cache_folder.write_text("a file")
        with pytest.raises(UndecidedError, match="Set XDG_CACHE_HOME"):
            develop("", "").compile("A/Statements.v")

    def test_a_missing_library_is_no_rejection(self, develop, monkeypatch):
        loads = "From Absent Require Thing."
        monkeypatch.setitem(coq_compiler.LIBRARIES, "Absent", Library("libcoq-absent", loads))
        with pytest.raises(MissingLibraryError, match="apt-get install libcoq-absent"):
            develop(loads, "").compile("A/Theorems.v")

    def test_running_out_of_time_is_no_rejection(self, monkeypatch):
        monkeypatch.setattr(coq_compiler, "FILE_SECONDS", 1)
        with pytest.raises(UndecidedError, match="stopped after 1 s"):
            coq_compiler.run_coqc("Slow.v", "Goal True. do 100000 (do 100000 idtac).", {}, "")
