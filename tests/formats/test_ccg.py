import gzip
import warnings
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolevec import InputError, RolevecWarning, read_ccg
from rolevec.formats.ccg import MAX_DEPTH, MAX_WORDS
from tests.ccg import auto, xml
from tests.trees import links

GOOD = "{DCL {NP dogs:N} {VP chase:TV cats:NP}}"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "in").write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_ccg(tmp_path / "in", **options))

    return read


def leaves(parses):
    return sum(len(parse.words) for parse in parses)


@pytest.mark.filterwarnings("error")
def test_depccg(shared):
    parses = list(read_ccg(shared / "inputs/public/ccg/geo-dev.depccg_default.auto"))
    assert (len(parses), leaves(parses)) == (62, 892)
    assert parses[0].text == "What is the degree measure of x ?"
    assert {"measure of x", "measure determiner the"} < links(parses[0])
    assert parses[0].words[0].pos == "PRON"
    assert {"<", "sqrt(2)"} < {word.text for parse in parses for word in parse.words}


def test_easyccg(shared):
    with pytest.warns(RolevecWarning, match="Skipped 1 derivation.*line 5"):
        parses = list(read_ccg(shared / "inputs/public/ccg/easyccg-sample.txt"))
    assert (len(parses), leaves(parses)) == (2, 12)
    assert parses[0].text == "Which presidents were born in 1945?"
    assert {"bear patient president", "bear in 1945"} < links(parses[0])
    assert {"favor agent americans", "favor patient car"} < links(parses[1])


@pytest.mark.filterwarnings("error")
def test_candc(shared):
    parses = list(read_ccg(shared / "inputs/public/candc/SICK_sample.xml"))
    assert (len(parses), leaves(parses)) == (18, 212)
    assert parses[0].text == (
        "A group of children is playing in the house and there is no man standing in the background"
    )
    assert {"play agent group", "group of child", "man negation no"} < links(parses[0])


def test_a_bare_derivation_with_stray_characters_after_it(shared):
    [parse] = read_ccg(shared / "inputs/public/candc/test.xml")
    assert parse.text == "A dog barks"
    assert links(parse) == {"bark determiner a", "bark modifier dog"}


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
def test_every_composition_scores_the_samples(shared, model):
    files = ("ccg/geo-dev.depccg_default.auto", "candc/SICK_sample.xml")
    parses = [parse for name in files for parse in read_ccg(shared / "inputs/public" / name)]
    for name in model.compositions:
        scores = model.score(pairwise(parses), composition=name)
        assert np.isfinite(scores).mean() > 0.9, name


def test_tags_and_lemmas_of_the_file_come_first(read):
    plain = "(<T N 1 2> (<L N/N NN NN stone N_1/N_1>) (<L N NNS NNS walls N>) )"
    extended = "(<T N fa 1 2> (<L N/N stone stone NN O I-NP N/N>) (<L N axes axis NNS O I-NP N>) )"
    first, second = read(f"ID=1\n{plain}\nID=2\n{extended}")
    assert [(word.lemma, word.pos) for word in first.words] == [("stone", "NOUN"), ("wall", "NOUN")]
    assert second.words[1].lemma == "axis"


@pytest.mark.parametrize("written", [auto, xml])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: f"\n\n{text}\n\n".encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace(" ", "\t "),
    ],
)
def test_files_as_people_save_them(read, written, saved):
    parses = read(saved(f"{written(GOOD)}\n{written(GOOD)}"))
    assert [links(parse) for parse in parses] == [{"chase agent dog", "chase patient cat"}] * 2


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (auto(GOOD)[:-2], "cut short"),
        (auto(GOOD) + " )", "never opened"),
        (auto(GOOD) * 2, "several trees"),
        (auto("{S a:N b:N c:N}"), "3 children"),
        (auto("{S a:NP b:PP}"), "No rule"),
        (auto("a:S/"), "no category"),
        (auto("a:" + "(" * 5000 + "S" + ")" * 5000), "over 300 characters"),
        (auto("FAILED:NP"), "found no derivation"),
        ("ID=9", "found no derivation"),
        (auto("{N " * (MAX_DEPTH + 1)), "nested over 1,000"),
        (auto("a:N " * (MAX_WORDS + 1)), "over 1,000 words"),
    ],
    ids=range(11),
)
def test_a_broken_auto_line_is_skipped_and_counted(read, broken, cause):
    with pytest.warns(RolevecWarning, match=f"Skipped 1 derivation.*line 3: .*{cause}"):
        assert len(read(f"ID=1\n{auto(GOOD)}\n{broken}\nID=3\n{auto(GOOD)}\n")) == 2


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (xml(GOOD).replace("dogs", "R&D"), "XML"),
        (xml(GOOD).replace("dogs", "&secret;"), "undefined entity"),
        (xml(GOOD).removesuffix("</ccg>"), "XML"),
        ("</ccg>", "XML"),
        ("<ccg/>", "found no derivation"),
        ('<ccg><lf cat="N"/></ccg>', "no word"),
        (xml("{N " * 5000), "nested over 1,000"),
    ],
    ids=range(7),
)
def test_a_broken_element_is_skipped_and_counted(read, broken, cause):
    with pytest.warns(RolevecWarning, match=f"Skipped 1 derivation.*line 5: .*{cause}"):
        assert len(read(f"<candc>\n{xml(GOOD)}\n{broken}\n{xml(GOOD)}</candc>")) == 2


def test_xml_on_one_line_with_escapes(read):
    parses = read(f"<candc>{xml('R&D:N')}{xml('<:N')}</candc>".replace("\n", ""))
    assert [parse.text for parse in parses] == ["R&D", "<"]


def test_entities_are_never_expanded(read):
    with pytest.raises(InputError, match="line 2: XML entities are not expanded"):
        read('<!DOCTYPE candc [\n<!ENTITY a "dogs">]>\n' + xml("a:N").replace('"a"', '"&a;"'))


def test_a_derivation_at_the_limits_is_read(read):
    count = MAX_WORDS - 1
    [parse] = read(auto("{N big:N/N " * count + "dog:N" + "}" * count))
    assert len(parse.links) == count


@pytest.mark.parametrize("content", ["Dogs chase cats.", "<html><p>Dogs</p></html>"])
def test_another_kind_of_file_is_refused(read, content):
    with pytest.raises(InputError, match="line 1: This is neither"):
        read(content)


def test_an_empty_file_has_no_derivations(read):
    assert read("") == read("<candc>\n</candc>") == []


@settings(max_examples=150)
@given(
    st.sampled_from([auto(GOOD), xml(GOOD), ""]),
    st.integers(0, 200),
    st.integers(0, 9),
    st.binary(max_size=8) | st.text(max_size=8).map(str.encode),
)
def test_any_bytes_give_parses_or_an_input_error(tmp_path_factory, text, place, cut, noise):
    path = tmp_path_factory.getbasetemp() / "any"
    path.write_bytes(text[:place].encode() + noise + text[place + cut :].encode())
    with suppress(InputError), warnings.catch_warnings(action="ignore", category=RolevecWarning):
        assert all(parse.words for parse in read_ccg(path))
