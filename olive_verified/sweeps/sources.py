"""Problems as workers get them: a name, and for a file its digest and perhaps its bytes."""

import hashlib
import json
import tempfile
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from olive_verified.errors import InputError, OliveWarning, UndecidedError
from olive_verified.files import read_text, unreadable
from olive_verified.formats.loading import READERS, kind_of, load
from olive_verified.models.registry import entry
from olive_verified.problem import Problem
from olive_verified.threads import own_warnings


@dataclass(frozen=True)
class Origin:
    """Where a problem comes from."""

    name: str
    """As the user wrote it."""
    path: Path | None = None
    digest: str = ""
    """Of a file. For a worker, also of the model that an environment must have."""
    content: bytes | None = field(default=None, compare=False, repr=False)
    """The file itself, for a worker that cannot see `path`."""

    @classmethod
    def named(cls, name: str, folder: Path) -> "Origin":
        """The origin of `name`. A relative path starts at `folder`."""
        if kind_of(name) == "zoo:":
            return cls(f"zoo:{entry(name).name}")
        if kind_of(name) == "gym:":
            return cls(name)
        return cls(name, (folder / name).absolute(), _digest(folder / name))

    @property
    def identity(self) -> tuple[str, str]:
        """What makes two problems the same. A file may move to another folder."""
        return (self.path.name if self.path else self.name, self.digest)

    def read(self) -> bytes:
        """The file's bytes."""
        assert self.path is not None
        try:
            return self.path.read_bytes() if self.content is None else self.content
        except OSError as error:
            raise UndecidedError(f"{self.name} can no longer be read ({error.strerror})") from None


@dataclass(frozen=True)
class Variant:
    """One problem: an origin, with the options that load it."""

    origin: Origin
    env_args: str
    """As a JSON object with sorted keys."""
    options: tuple[tuple[str, Any], ...]


@lru_cache(maxsize=2)
def loaded(variant: Variant) -> Problem:
    """The problem, kept for the seeds and settings that follow."""
    origin, options = variant.origin, dict(variant.options)
    options |= {"seed": options.pop("problem_seed"), "env_args": json.loads(variant.env_args)}
    if origin.path is None:
        if origin.digest and origin.digest != model_digest(origin.name, variant.env_args):
            raise UndecidedError(
                f"a worker cannot build {origin.name} as the sweep does. Register it in a module "
                'that all workers share and name it gym:MODULE:ID, or work here with `jobs="1"`'
            )
        problem = load(origin.name, **options)
        unchecked = kind_of(origin.name) == "gym:" and not origin.digest
        if unchecked and not model_digest(origin.name, variant.env_args):
            cause = "it is random when built, so each worker would have another model"
            hint = "Fix it with `env_args=`, such as FrozenLake's desc."
            raise InputError(origin.name, cause, hint)
        return problem
    # A private copy cannot change between its digest and its loading.
    with tempfile.TemporaryDirectory(prefix="olive-") as folder:
        copy = Path(folder, f"problem{origin.path.suffix}")
        copy.write_bytes(origin.read())
        try:
            unchanged = _digest(copy) == origin.digest
        except InputError:
            unchanged = False
        if not unchanged:
            raise UndecidedError(f"{origin.name} changed during the sweep")
        try:
            return load(copy, **options)
        except InputError as error:
            place = error.place.replace(str(copy), origin.name)
            raise InputError(place, error.cause, error.hint) from None


def model_digest(name: str, env_args: str) -> str:
    """Of the model of `gym:ID` as this process builds it. Empty unless it does so twice alike."""
    if kind_of(name) != "gym:":
        return ""
    digests = set()
    for _ in range(2):
        try:
            with own_warnings(OliveWarning):
                problem = load(name, horizon=1, env_args=json.loads(env_args))
        except InputError:
            return ""
        process = problem.source or problem.process
        (level,) = process.levels
        laws = level.outcomes
        parts = (process.start, laws.owner, laws.probability, level.reward, level.next_state)
        # Twelve digits, since processors may round the last ones differently.
        text = " ".join(f"{number:.12g}" for part in parts for number in part.tolist())
        digests.add(hashlib.sha256(text.encode()).hexdigest())
    return digests.pop() if len(digests) == 1 else ""


def _digest(path: Path) -> str:
    """Of a text file's characters, so that another encoding is the same problem."""
    if not READERS[kind_of(str(path.absolute()))].binary:
        digest = hashlib.sha256(read_text(path).encode())
    else:
        try:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256")
        except OSError as error:
            raise unreadable(str(path), error) from None
    return f"sha256:{digest.hexdigest()[:16]}"
