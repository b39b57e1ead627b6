"""The text of the Coq development. A subject's constants.py prints its Constants.v.

`python -m proofs.coq_sources` writes those files anew, for editors and readers.
"""

import importlib
from pathlib import Path

from olive_verified.files import write_atomically

FOLDER = Path(__file__).parent / "coq"


def printed_constants(subject: str, *arguments) -> str:
    """The subject's Constants.v, from the installed package's formulas."""
    printer = importlib.import_module(f".coq.{subject}.constants", __package__)
    return printer.text(*arguments)


def read(file: str) -> str:
    """The text of `Subject/File.v`. A stored Constants.v is never believed."""
    subject, _, name = file.partition("/")
    if name == "Constants.v":
        return printed_constants(subject)
    return (FOLDER / file).read_text(encoding="utf-8")


if __name__ == "__main__":
    for printer in FOLDER.glob("*/constants.py"):
        write_atomically(printer.with_name("Constants.v"), printed_constants(printer.parent.name))
