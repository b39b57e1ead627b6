"""`init`: start a suite of one's own."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from olive_verified.cli.output import JsonFlag, emit, say
from olive_verified.errors import InputError, warn
from olive_verified.files import write_folder

_TOX = """\
[tox]
env_list = verify

[testenv:verify]
description = check the claims
skip_install = true
# It is on no package index. This is where the copy that wrote this file came from.
deps = olive-verified @ {source}
commands = olive-verified verify --suite . {{posargs}}
"""


def command(
    directory: Annotated[str, typer.Argument(metavar="DIR", help="It is made if it is missing.")],
    as_json: JsonFlag = False,
) -> None:
    """Write a small working suite of claims, to replace with your own."""
    from olive_verified.ledger.catalogue import built_in_root

    starter = built_in_root() / "examples" / "suite"
    paths = sorted([*starter.glob("**/*.toml"), *starter.glob("*.py")])
    files = {path.relative_to(starter).as_posix(): path.read_bytes() for path in paths}
    for name in (*files, "tox.ini"):
        if os.path.lexists(path := Path(directory, name)):
            raise InputError(str(path), "it exists already", "Choose another folder.")
    files["tox.ini"] = _TOX.format(source=_source(built_in_root())).encode()
    write_folder(Path(directory), files, force=False)
    if as_json:
        emit({"directory": directory, "files": list(files)})
    else:
        say(f"Wrote to {directory}: {', '.join(files)}")
        say("Check it with `olive-verified verify --suite DIR`, or with `tox` in that folder.")


def _source(root: Path) -> str:
    """The address of this copy: its checkout, or what its installer recorded (PEP 610)."""
    from importlib.metadata import distribution
    from urllib.request import url2pathname

    if (root / "pyproject.toml").is_file():
        return root.as_uri()
    record = json.loads(distribution("olive-verified").read_text("direct_url.json") or "{}")
    url: str = record.get("url", "file:///path/to/olive-verified")
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if url.startswith("file://") and not Path(url2pathname(url.removeprefix("file://"))).exists():
        warn("the source of this installation was not found. Put its address in tox.ini's deps.")
    return url
