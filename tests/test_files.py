import os
import stat

import pytest

from olive_verified.errors import InputError
from olive_verified.files import read_text, write_atomically

MARKED = [
    f"\ufeff{encoding}"
    for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1252", *MARKED])
@pytest.mark.parametrize(
    "text", ["1", '{"a€b": [1]}', "x,größe\n1,2", "# ÅÄÖ ×÷\n1", "1,\x1b[31m½"]
)
def test_every_documented_encoding_is_read_exactly(write, encoding, text):
    mark, encoding = encoding[:1].strip("uc"), encoding.lstrip("\ufeff")
    assert read_text(write((mark + text).encode(encoding))) == text


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_has_no_text(write, data):
    assert read_text(write(data)) == ""


@pytest.mark.parametrize("data", ["1,2".encode("utf-16")[:-1], b"a\x81\x8d", b"\x89PNG\r\n\0\0"])
def test_what_is_not_text_is_refused(write, data):
    with pytest.raises(InputError, match="not text"):
        read_text(write(data))


@pytest.mark.skipif(os.name != "posix", reason="pipes have names in POSIX")
def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(path, "new")
        assert (reader.read(), path.is_fifo()) == (b"new", True)


@pytest.mark.skipif(os.name != "posix", reason="modes are those of POSIX")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755, 0o444])
def test_rewriting_a_file_keeps_its_mode(write, mode):
    path = write("old")
    path.chmod(mode)
    write_atomically(path, "new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)


def test_an_empty_file_is_read_without_a_word(write, caplog):
    assert (read_text(write("", "empty.csv")), caplog.text) == ("", "")
