import json
import re
import warnings
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolevec import InputError, RolevecWarning, read_conllu
from tests.trees import links

GOOD = (
    "# text = Dogs bark.\n"
    "1\tDogs\tdog\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n"
    "2\tbark\tbark\tVERB\tVBP\t_\t0\troot\t_\tSpaceAfter=No\n"
    "3\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\n"
)
# The samples of the UD tools: the words in each usable sentence, or the number of those
VALID = {"empty-file": [], "empty-nodes": [6], "maximal-empty-node": [2], "tanl": [2, 5, 5]}
VALID |= {"minimal-empty-node": [2], "whitespace": [3], "nmod-obl": [5]}
NOT_ONE = {"extra-empty-line": 2, "non-unix-newline": 3, "pseudo-empty-line": 2, "invalid-line": 2}
SKIPPED = {"id-starting-from-2": 9, "invalid-line": 5, "nan-id": 9}  # and the line at fault
UNUSABLE = {"duplicate-id": 5, "empty-head": 4, "nonsequential-id": 5, "cyclic-deps": 4}
UNUSABLE |= {"invalid-head": 5, "multiple-roots": 3, "self-cycle-head": 5}


def read(path):
    """The parses, and how many sentences the one warning says were skipped, from which line."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        parses = list(read_conllu(path))
    if not caught:
        return parses, 0, None
    [warning] = caught
    found = re.search(r"Skipped (\d+) sentence.*, line (\d+):", str(warning.message))
    return parses, int(found[1]), int(found[2])


def test_the_valid_samples(shared):
    files = (shared / "inputs/public/conllu/valid").iterdir()
    assert {file.stem: [len(p.words) for p in read(file)[0]] for file in files} == VALID


def test_the_invalid_samples(shared):
    files = sorted((shared / "inputs/public/conllu/invalid").iterdir())
    assert len(files) == 26
    for file in files:
        parses, skipped, line = read(file)
        assert len(parses) == (0 if file.stem in UNUSABLE else NOT_ONE.get(file.stem, 1)), file.name
        assert line == (SKIPPED | UNUSABLE).get(file.stem), file.name
        assert skipped == (line is not None)


def test_neither_of_two_objects_vanishes(shared):
    [parse] = read_conllu(shared / "inputs/public/conllu/invalid/too-many-objects.conllu")
    assert len([link for link in parse.links if link.role in ("patient", "recipient")]) == 2


def test_the_italian_treebank(shared):
    parses, skipped, _ = read(shared / "inputs/public/conllu/it_markit-ud-test.conllu")
    assert (len(parses), sum(len(parse.words) for parse in parses), skipped) == (340, 10196, 0)
    assert parses[0].text.startswith("Franz")
    assert (0, "modifier", 3) in parses[0].arcs  # The subject of a copula


def test_the_awkward_samples(shared):
    folder = shared / "inputs/awkward"
    cases = [
        c for c in json.loads((folder / "expected.json").read_bytes()) if c["kind"] == "conllu"
    ]
    assert len(cases) == 12
    for case in cases:
        if case["expect"] == "refuse":
            with pytest.raises(InputError, match="has no parse") as refusal:
                read(folder / case["file"])
            assert refusal.value.line == case["line"]
            continue
        parses, skipped, _ = read(folder / case["file"])
        assert (len(parses), skipped) == (case["usable"], case["skipped"])
        assert [[word.text for word in parse.words] for parse in parses] == case["words"]
        for parse, roles in zip(parses, case.get("roles", []), strict=False):
            found = {tuple(map(str, link)) for link in parse.links}
            wanted = {(roles["verb"], r, roles[r]) for r in ("agent", "patient") if roles.get(r)}
            assert {link for link in found if link[1] in ("agent", "patient")} == wanted


@pytest.mark.parametrize(
    "saved",
    [
        GOOD.replace("\n", "\r\n").encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace("\t", "    ").encode(),
        GOOD.replace("\t_\t", "\t\t").replace("\t_\n", "\t\n").encode(),
        f"\n\n{GOOD}\n \n\n".encode(),
    ],
    ids=range(5),
)
def test_files_as_people_save_them(tmp_path, saved):
    (tmp_path / "in").write_bytes(saved)
    [parse] = read_conllu(tmp_path / "in")
    assert (parse.text, links(parse)) == ("Dogs bark.", {"bark agent dog"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Dogs bark.\n\nCats do not.\n", "line 1: This is not CoNLL-U"),
        (GOOD.replace("nsubj", "sb").replace("punct", "nk"), "labels nk, sb"),
        ("1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n" * 100_001, "over 100,000 words"),
    ],
    ids=range(3),
)
def test_refusals(tmp_path, content, cause):
    (tmp_path / "in").write_text(content)
    with pytest.raises(InputError, match=cause):
        list(read_conllu(tmp_path / "in"))


@settings(max_examples=150)
@given(
    st.integers(0, len(GOOD)),
    st.integers(0, 200),
    st.binary() | st.text("0123_-.\t\n #²").map(str.encode),
)
def test_any_bytes_give_parses_or_an_input_error(tmp_path_factory, place, cut, noise):
    path = tmp_path_factory.getbasetemp() / "any"
    path.write_bytes(GOOD[:place].encode() + noise + GOOD[place + cut :].encode())
    with suppress(InputError), warnings.catch_warnings(action="ignore", category=RolevecWarning):
        for parse in read_conllu(path):
            assert len(parse.links) < len(parse.words) ** 2
