import bz2
import gzip
import io
import lzma
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolevec import InputError, read_pairs, read_vectors
from rolevec.formats.text import MAX_LINE, read_lines

LINES = [(1, "café\u2028x"), (2, ""), (3, "end")]
PACKERS = [bytes, gzip.compress, bz2.compress, lzma.compress]


@pytest.mark.parametrize("pack", PACKERS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_every_way_to_save_gives_the_same_lines(tmp_path, pack, encoding):
    for end in ("\n", "\r\n", "\r"):
        (tmp_path / "f").write_bytes(pack(end.join(text for _, text in LINES).encode(encoding)))
        assert list(read_lines(tmp_path / "f")) == LINES


def test_standard_input_is_read_and_left_open(monkeypatch):
    monkeypatch.setattr("sys.stdin", stdin := io.TextIOWrapper(io.BytesIO(gzip.compress(b"a\nb"))))
    assert list(read_lines("-")) == [(1, "a"), (2, "b")]
    assert not stdin.closed


def test_bad_bytes_name_their_line_and_the_option(tmp_path):
    (tmp_path / "f").write_bytes(b"ok\n" * 9000 + b"caf\xe9\n")
    with pytest.raises(InputError, match=r"line 9001: .*--encoding"):
        list(read_lines(tmp_path / "f"))
    assert list(read_lines(tmp_path / "f", "cp1252"))[-1] == (9001, "café")
    with pytest.raises(InputError, match="no encoding 'hex'"):
        list(read_lines(tmp_path / "f", "hex"))


@pytest.mark.parametrize("pack", PACKERS[1:])
def test_a_cut_archive_is_refused(tmp_path, pack):
    (tmp_path / "f").write_bytes(pack(b"some text\n" * 100)[:-9])
    with pytest.raises(InputError, match="cut short"):
        list(read_lines(tmp_path / "f"))


@pytest.mark.parametrize("read", [lambda path: list(read_lines(path)), read_pairs, read_vectors])
def test_what_is_no_file_of_lines_is_refused(tmp_path, read):
    # Members follow one another, so this unpacks to one line of 10,000 million characters.
    (tmp_path / "endless.gz").write_bytes(gzip.compress(b"a" * MAX_LINE) * 1000)
    for name, message in [
        ("endless.gz", "line 1: .* longer"),
        ("absent", "no such"),
        ("", "folder"),
    ]:
        with pytest.raises(InputError, match=message):
            read(tmp_path / name)


@given(start=st.sampled_from([b"", b"\x1f\x8b\x08", b"\xff\xfe", b"\xfd7zXZ\0"]), rest=st.binary())
def test_any_bytes_give_lines_or_an_input_error(tmp_path_factory, start, rest):
    path = tmp_path_factory.getbasetemp() / "any"
    path.write_bytes(start + rest)
    with suppress(InputError):
        assert all("\n" not in line for _, line in read_lines(path))
