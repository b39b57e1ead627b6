"""Reading users' text files however they were saved, and writing files atomically."""

import json
import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from olive_verified.errors import InputError

MAX_TEXT_BYTES = 64 * 2**20


def read_text(path: str | os.PathLike[str], *, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """A file's text with `\\n` line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    return text_in(read_bytes(path, max_bytes=max_bytes), os.fspath(path))


def read_bytes(path: str | os.PathLike[str], *, max_bytes: int) -> bytes:
    """A file's bytes, unless there are too many."""
    place = os.fspath(path)
    try:
        with Path(path).open("rb") as file:
            return limited_bytes(file, place, max_bytes)
    except OSError as error:
        raise unreadable(place, error) from None


def limited_bytes(file: BinaryIO, place: str, max_bytes: int) -> bytes:
    """The same of a file that is open, as stdin is."""
    data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise InputError(place, f"is larger than the limit of {max_bytes / 2**20:g} MiB")
    return data


def unreadable(place: str, error: OSError) -> InputError:
    """The refusal of a file that the system would not open."""
    return InputError(place, f"cannot be read ({error.strerror})", "Check the path.")


def text_in(data: bytes, place: str) -> str:
    """`read_text`, from the file's bytes."""
    if not data:  # The decoder would log that it had replaced characters.
        return ""
    from bs4 import UnicodeDammit

    # They are tried in turn. Statistical detectors take some valid UTF-8 for Windows-1252.
    decoded = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252"])
    text = decoded.unicode_markup or ""
    is_unicode = str(decoded.original_encoding).startswith("utf")
    legible = is_unicode or (decoded.original_encoding == "cp1252" and "\0" not in text)
    if text and (decoded.contains_replacement_characters or not legible):
        raise InputError(place, "this is not text, or it was cut short", "Save it whole, as UTF-8.")
    # The last character is the end-of-file mark of DOS editors.
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file at `path` with `content` (text as UTF-8), whole or not at all."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".olive-{secrets.token_hex(8)}.tmp"
    data = content.encode() if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():  # A pipe or a device must stay one.
            Path(path).write_bytes(data)
            return
        with draft.open("xb") as file:
            try:
                if target.exists():  # Before the content, so that a private file stays private.
                    shutil.copymode(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
                file.close()
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            os.fspath(path), f"cannot be written ({error.strerror})", "Choose another path."
        ) from None


def write_folder(folder: Path, files: Mapping[str, bytes], *, force: bool) -> list[Path]:
    """Write `files` by name. Unless forced, write none if one exists with other content."""
    contents = {folder / name: content for name, content in files.items()}
    try:
        for path, content in contents.items():
            if not force and path.exists() and not _holds(path, content):
                raise InputError(
                    str(path),
                    "it exists, with other content",
                    "Use another one, or `force=True`.",
                )
        for path in contents:
            path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"cannot be used as a folder ({error.strerror})"
        raise InputError(str(folder), cause, "Choose another path.") from None
    for path, content in contents.items():
        write_atomically(path, content)
    return list(contents)


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
