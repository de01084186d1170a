import codecs
import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardsim import CardsimError
from cardsim.inputs.files import MOST_BYTES, check_writable, read_text, replacing

TEXT = "café – 5 €\nsecond line\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF8 * 2, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_text_is_the_same_however_it_was_saved(tmp_path, mark, encoding, end):
    (tmp_path / "file").write_bytes(mark + TEXT.replace("\n", end).encode(encoding))
    assert read_text(tmp_path / "file") == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text", ["", "decks=1\n", "pays = 1½\n", "10–A,×,S\n", "# Karnöffel\n", "# “Zoë’s” £5"]
)
def test_a_short_file_is_read_rightly(tmp_path, text, encoding):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_at_the_end_of_a_long_file_is_read_rightly(tmp_path, encoding):
    text = "decks = 1\n" * 90_000 + "# café"
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04 a workbook", "Save it as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (codecs.BOM_UTF16_LE + b"a\0b", "not text"),
        (b"#" * (MOST_BYTES + 1), "limit of 1 MB"),
    ],
    ids=["workbook", "picture", "cut short", "too large"],
)
def test_what_is_not_a_small_text_is_refused(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(CardsimError, match=cause):
        read_text(tmp_path / "file")


def test_a_file_at_the_limit_is_read(tmp_path):
    (tmp_path / "file").write_bytes(b"#" * MOST_BYTES)
    assert len(read_text(tmp_path / "file")) == MOST_BYTES


def test_a_missing_file_gets_the_nearest_name(tmp_path):
    (tmp_path / "Club.toml").touch()
    with pytest.raises(CardsimError, match=r"no such file\. Did you mean '.*Club\.toml'"):
        read_text(tmp_path / "clubs.toml")


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 300])
def test_an_impossible_path_is_bad_input(tmp_path, name):
    with pytest.raises(CardsimError, match="Cannot read"):
        read_text(tmp_path / name)
    with pytest.raises(CardsimError, match="Cannot write"):
        check_writable(tmp_path / name)


@given(st.binary())
def test_any_bytes_give_text_or_a_clear_error(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any bytes"
    path.write_bytes(content)
    with suppress(CardsimError):
        assert not {"\r", "\0"} & set(read_text(path))


def test_checking_a_path_leaves_no_trace(tmp_path):
    (tmp_path / "old.csv").write_text("old")
    check_writable(tmp_path / "old.csv")
    check_writable(tmp_path / ("n" * 250))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.csv", "old")]
    with pytest.raises(CardsimError, match="there is no folder"):
        check_writable(tmp_path / "missing" / "new.csv")


@pytest.mark.parametrize(
    ("failure", "seen"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), CardsimError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failed_write_keeps_the_old_file(tmp_path, failure, seen):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(seen), replacing(path) as draft:
        draft.write_text("half")
        raise failure
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_replacing_keeps_a_link_and_its_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), target.read_text(), stat.S_IMODE(target.stat().st_mode)) == (
        True,
        "new",
        0o600,
    )


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    check_writable(pipe)
    with ThreadPoolExecutor() as pool, replacing(pipe) as draft:
        assert draft == pipe
        pool.submit(Path.write_text, draft, TEXT, "utf-8")
        assert read_text(pipe) == TEXT
    assert pipe.is_fifo()
