"""Running coqc on one file, and keeping what it compiles for later runs."""

import contextlib
import functools
import hashlib
import subprocess
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from olive_verified.errors import InputError, UndecidedError
from olive_verified.files import write_atomically
from olive_verified.ledger.tools import record_run

FILE_SECONDS = 600
CACHE_DAYS = 30
"""How long a compiled file is kept after its last use."""


@dataclass(frozen=True)
class Library:
    """Installed Coq files: their Debian package, and a line that loads those that we use."""

    package: str
    probe: str


LIBRARIES = {
    "Coq": Library("coq", "From Coq Require Reals Lra Lia."),
    "Coquelicot": Library("libcoq-coquelicot", "From Coquelicot Require Coquelicot."),
    "mathcomp": Library(
        "libcoq-mathcomp-analysis", "From mathcomp.analysis Require lebesgue_integral Rstruct."
    ),
}


class RejectedError(AssertionError):
    """Coq did not accept `file`, or a theorem in it assumes too much."""

    def __init__(self, file: str, reason: str) -> None:
        super().__init__(f"{file} was rejected.\n{reason}")
        self.file = file


class MissingLibraryError(UndecidedError):
    """Coq cannot load one of `LIBRARIES`."""


def run_coqc(file: str, text: str, compiled: Mapping[str, bytes], output: str) -> bytes:
    """Compile `text` as `file`, in a folder with nothing but `compiled`, and read `output`."""
    with tempfile.TemporaryDirectory(prefix="olive-") as folder:
        for name, content in {**compiled, file: text.encode()}.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(content)
        try:
            done = subprocess.run(
                ["coqc", "-q", "-Q", ".", "Olive", file],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=FILE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise UndecidedError(f"Coq was stopped after {FILE_SECONDS} s, in {file}.") from None
        except OSError as error:
            raise UndecidedError(f"coqc would not start: {error.strerror}.") from None
        record_run("coq")
        if done.returncode < 0 or "Out of memory" in done.stderr:
            raise UndecidedError(f"coqc died on {file}.\n{done.stderr}".strip())
        if done.returncode:
            raise RejectedError(file, done.stderr.strip())
        return Path(folder, output).read_bytes()


@functools.cache
def fingerprint(library: str) -> bytes:
    """Changes with Coq and with `library`: a compiled file records all that it has loaded."""
    package, probe = LIBRARIES[library].package, LIBRARIES[library].probe
    try:
        return _digest(version().encode(), run_coqc("Probe.v", probe, {}, "Probe.vo"))
    except RejectedError as error:
        raise MissingLibraryError(
            f"coqc cannot load the library {library} (on Debian 12: apt-get install {package})."
            f"\n{error}"
        ) from None


def version() -> str:
    """The installed Coq's version, such as "8.16.1"."""
    answer = subprocess.run(["coqc", "--print-version"], capture_output=True, text=True)
    return answer.stdout.partition(" ")[0]


class Cache:
    """Compiled files, each under a digest of all that it was made from. Processes may share it."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or platformdirs.user_cache_path("olive-verified") / "coq"

    def compile(
        self, file: str, text: str, compiled: Mapping[str, bytes], libraries: set[str]
    ) -> bytes:
        """What coqc makes of `text`. It runs only if no whole copy of that is kept."""
        inputs = [part for name in sorted(compiled) for part in (name.encode(), compiled[name])]
        key = _digest(file.encode(), text.encode(), *map(fingerprint, sorted(libraries)), *inputs)
        entry = self._folder / key.hex()
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(entry.with_suffix(".lock")):
                entry.touch()
                stored = entry.read_bytes()
                seal, content = stored[: len(key)], stored[len(key) :]
                if seal != _digest(key, content):
                    content = run_coqc(file, text, compiled, f"{file}o")
                    write_atomically(entry, _digest(key, content) + content)
                    self._drop_unused()
                return content
        except (OSError, InputError) as error:
            raise UndecidedError(
                f"compiled proofs cannot be kept in {self._folder}. "
                f"Set XDG_CACHE_HOME to another folder.\n{error}"
            ) from None

    def _drop_unused(self) -> None:
        for entry in self._folder.iterdir():
            with contextlib.suppress(OSError):  # Another process may be doing the same.
                if time.time() - entry.stat().st_mtime > CACHE_DAYS * 86400:
                    entry.unlink()


def _digest(*parts: bytes) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()
