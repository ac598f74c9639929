import gzip
import json

import pytest

from rolevec import InputError
from rolevec.formats.texts import PairFile, TextFile
from tests.ccg import auto, xml

ACTIVE = "{DCL dogs:NP {VP chase:TV cats:NP}}"
PASSIVE = "{DCL cats:NP {VP are:VP/PSS {PSS chased:PSS {ADV by:ADV/NP dogs:NP}}}}"
CONLLU = "1\tdogs\tdog\tNOUN\t_\t_\t0\troot\t_\t_\n\n"


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.txt", "Yes, dogs.\n\nNo.\n", ["Yes, dogs.", "No."]),
        ("a.csv", 'id,text\n1,"Yes, dogs."\n2,No cats.\n', ["Yes, dogs.", "No cats."]),
        ("a.conllu", CONLLU, ["dogs"]),
        ("a.AUTO", auto(ACTIVE), ["dogs chase cats"]),
        ("a.xml.gz", xml(ACTIVE), ["dogs chase cats"]),
    ],
)
def test_the_suffix_tells_the_kind(tmp_path, name, content, texts):
    data = content.encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    assert list(map(str, TextFile(tmp_path / name).texts())) == texts


def test_derivations_are_scored_in_pairs(tmp_path, run):
    (tmp_path / "a.auto").write_text(f"ID=1\n{auto(ACTIVE)}\nID=2\n{auto(PASSIVE)}\n")
    result = run("score", tmp_path / "a.auto", "--composition", "plf", "--json")
    assert json.loads(result.out)["score"] == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.conllu", CONLLU * 3, "3 sentences"),
        ("a.auto", f"{auto(ACTIVE)}\n(<T\n{auto(ACTIVE)}\n", "line 2.*every sentence"),
    ],
)
def test_pairs_never_shift(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        PairFile(tmp_path / name)
