"""`olive-verified examples`: write the files that the manual's examples use."""

from pathlib import Path
from typing import Annotated

import typer

from olive_verified.cli.output import JsonFlag, emit, say
from olive_verified.files import write_folder


def command(
    directory: Annotated[
        str, typer.Argument(metavar="DIR", help="It is made if it is missing.")
    ] = "examples",
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that have other content.")
    ] = False,
    json: JsonFlag = False,
) -> None:
    """Write the manual's example problems and adapters."""
    from olive_verified.ledger.catalogue import built_in_root

    source = built_in_root() / "examples"
    contents = {
        path.relative_to(source).as_posix(): path.read_bytes()
        for path in sorted(source.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__"
    }
    write_folder(Path(directory), contents, force=force)
    if json:
        emit({"directory": directory, "files": list(contents)})
    else:
        say(f"Wrote to {directory}: {', '.join(contents)}")
