import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import rolevec
from rolevec import Index, InputError
from rolevec.judging.wording import Rule

pytestmark = pytest.mark.filterwarnings("ignore:.*(are unknown|have no vector)")


def change(folder, statement):
    with closing(sqlite3.connect(folder / "index.sqlite")) as db, db:
        db.execute(statement)


def texts_of(hits):
    return [hit.text for hit in hits]


def test_search_gives_the_models_own_scores_in_order(empty, fast, sentences):
    empty.add(sentences[:60])
    query = "A lender paid the nurse."
    scores = fast.score([(query, text) for text in sentences[:60]])
    hits = empty.search(query, k=7)
    assert [hit.id for hit in hits] == np.argsort(-scores)[:7].tolist()
    assert [hit.score for hit in hits] == pytest.approx(np.sort(scores)[::-1][:7], abs=1e-5)
    assert hits[0].explain().score == pytest.approx(hits[0].score, abs=1e-5)
    assert len(empty.search(query, k=10**9)) == 60


def test_an_open_reader_sees_adds_updates_and_removals(empty, folder):
    reader = Index(folder)
    assert reader.search("dogs") == []
    empty.add(["Dogs bark.", "It rained."], ids=["a", 7], metadata=[{"n": np.int64(1)}, None])
    assert [(h.id, h.metadata) for h in reader.search("Dogs bark.")] == [("a", {"n": 1}), (7, None)]
    empty.add("Cats purr.", ids="a")
    assert sorted(texts_of(reader.search("Dogs bark."))) == ["Cats purr.", "It rained."]
    assert reader.match("dogs bark") is None
    assert reader.search(agent="dog", verb="bark") == []
    assert empty.remove(["7", "absent"]) == 1
    assert (len(reader), 7 in reader, "a" in reader) == (1, False, True)


def test_removed_texts_do_not_crowd_out_the_rest(empty, sentences):
    empty.add(sentences[:100])
    order = [hit.id for hit in empty.search(sentences[0], k=100)]
    empty.remove(order[:90])
    assert [hit.id for hit in empty.search(sentences[0], k=3)] == order[90:93]


def test_numbers_are_not_given_out_twice(empty):
    empty.add(["Dogs bark."], ids=["1"])
    assert empty.add(text for text in ["Cats purr.", "Cows moo."]) == [0, 2]
    empty.remove(2)
    assert empty.add("Birds sing.") == [3]


def test_columns_of_a_frame_serve(empty):
    frame = pd.DataFrame({"id": [5, 6], "text": ["Dogs bark.", None], "n": [1, 2]}, index=[9, 8])
    assert empty.add(frame["text"], ids=frame["id"], metadata=frame[["n"]]) == [5, 6]
    assert [(hit.id, hit.metadata) for hit in empty.search("dogs")] == [(5, {"n": 1})]


def test_quotes_and_sql_stay_text(empty):
    text = 'Robert\'); DROP TABLE texts; -- said "hi"\0 100%'
    empty.add([text, "Dogs bark."], ids=[text, "' OR '1'='1"], metadata=[text, None])
    hit = empty.match(text)
    assert (hit.id, hit.text, hit.metadata) == (text, text, text)
    assert empty.remove("x' OR '1'='1") == 0
    assert len(empty) == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ids": ["a"]}, "ids for 1"),
        ({"ids": [1, "1"]}, "twice"),
        ({"ids": [1, None]}, "where an id"),
        ({"ids": pd.DataFrame({"a": [1, 2], "b": [3, 4]})}, "table"),
        ({"ids": ["a", "\ud800"]}, "surrogate"),
        ({"metadata": {"a": 1, "b": 2}}, "metadata for 1"),
        ({"metadata": 5}, "metadata for 1"),
        ({"metadata": [1, object()]}, "JSON"),
        ({"ttl": -1}, "ttl is -1"),
        ({"ttl": "1h"}, "number of seconds"),
        ({"ttl": float("nan")}, "number of seconds"),
    ],
)
def test_a_faulty_add_stores_nothing(empty, options, cause):
    with pytest.raises(InputError, match=cause):
        empty.add(["Dogs bark.", "Cats purr."], **options)
    assert len(empty) == 0


@pytest.mark.parametrize("note", [5, 0, 2.5, False, "five", {"n": 5}, np.float32(5), np.array(5)])
def test_one_text_takes_its_metadata_without_a_list(empty, note):
    empty.add("Dogs bark.", metadata=note)
    assert empty.search("dogs")[0].metadata == note


def test_k_is_any_whole_number(empty, sentences):
    empty.add(sentences[:3])
    for k, found in (2.0, 2), (np.float32(1), 1), (np.int8(2), 2), (10**30, 3), (1e30, 3):
        assert len(empty.search("bank", k)) == found
        assert (
            len(empty.search("bank", k, verb="pay")) == len(empty.search(k=k, verb="pay")) == found
        )
    for k in 0, -1, 2.5, "2", None, float("nan"), float("inf"):
        with pytest.raises(InputError, match="whole number"):
            empty.search("bank", k)


def test_a_timeout_is_any_number_of_seconds(empty, folder):
    for timeout in float("inf"), 1e300, 0:
        assert Index(folder, timeout=timeout).add("Dogs bark.", ids="a") == ["a"]
    for timeout in -1, float("nan"), "30", None:
        with pytest.raises(InputError, match="timeout is"):
            Index(folder, timeout=timeout)


def test_what_cannot_be_an_id_is_not_there(empty):
    empty.add("Dogs bark.")
    for id in "\ud800", "", None:
        assert id not in empty
        for method in empty.get, empty.remove:
            with pytest.raises(InputError, match=r"surrogate|where an id"):
                method(id)
    assert empty.match("Dogs \ud800.") is None


def test_match_follows_the_rule(empty):
    empty.add(["The bank paid the broker.", "Convert JSON to YAML.", "The flood is covered.", "?!"])
    assert empty.match("The broker was paid by the bank.").id == 0
    assert empty.match("?!").id == 3
    for other in "The broker paid the bank.", "Convert YAML to JSON.", "The flood is not covered.":
        assert empty.match(other) is None
        assert empty.match(other, allow="substitution,addition", threshold=0.4) is None
    assert empty.match("!?") is None
    longer = "The big bank paid the broker."
    assert empty.match(longer) is None
    assert empty.match(longer, allow="addition", threshold=0.3).id == 0
    assert empty.match(longer, allow="addition", threshold=1) is None


def test_match_by_meaning_asks_the_judge_about_few(empty, sentences, monkeypatch):
    question, judged = "Can I get a refund for my order?", []
    paraphrase = "Can I get my money back for my order?"
    negation = "Can I not get my money back for my order?"
    empty.add([question, *[negation] * 5, *sentences[:40]], metadata=[{"n": n} for n in range(46)])
    assert empty.match(paraphrase) is None
    hit = empty.match(paraphrase, same="meaning")
    assert (hit.id, hit.score) == (0, pytest.approx(hit.explain().score, abs=1e-5))
    assert empty.match(paraphrase, same="meaning", threshold=1) is None
    assert empty.match(paraphrase, same="meaning", where={"n": [1, 9]}) is None
    decide = Rule.decide
    monkeypatch.setattr(Rule, "decide", lambda *given: judged.extend(given[1]) or decide(*given))
    assert empty.match("The bank paid the king twice.", same="meaning") is None
    assert 1 <= len(judged) <= 4
    with pytest.raises(InputError, match="wording, meaning"):
        empty.match(question, same="sense")


def test_unknown_words_match_themselves(empty):
    empty.add(["kubernetes", "nginx", "12+30"])
    assert empty.match("12 + 30").id == 2
    assert empty.match("Kubernetes").id == 0
    assert empty.match("kubectl") is None


def test_match_gives_the_newest_of_equals(empty):
    empty.add(["Dogs bark."] * 3)
    assert empty.match("Dogs bark.").id == empty.match("dogs bark").id == 2


def test_what_is_no_index_is_named_and_left_alone(empty, folder, tmp_path):
    with pytest.raises(InputError, match="no index here"):
        Index(tmp_path / "typo", create=False)
    assert not (tmp_path / "typo").exists()
    with pytest.raises(InputError, match="This is a file"):
        Index(folder / "index.sqlite")
    change(folder, "PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format 99"):
        Index(folder)
    change(folder, "PRAGMA application_id = 0")
    with pytest.raises(InputError, match="not an index"):
        Index(folder)
    (folder / "index.sqlite").write_bytes(b"junk" * 999)
    with pytest.raises(InputError, match="damaged"):
        Index(folder)
    assert (folder / "index.sqlite").read_bytes() == b"junk" * 999


def test_threads_create_and_share_an_index(folder, fast, sentences):
    def add_and_find(text):
        index = Index(folder, model=fast)
        return index.add(text) == [index.search(text, k=1)[0].id]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(add_and_find, sentences[:12]))
    assert len(Index(folder)) == 12


@pytest.mark.usefixtures("small_is_large")
def test_the_faiss_cache_is_only_a_cache(empty, folder, fast, sentences):
    def check(index, stored):
        for query in sentences[::97]:
            best = np.sort(fast.encode(stored) @ fast.encode([query])[0])[::-1][:5]
            assert [hit.score for hit in index.search(query, 5)] == pytest.approx(best, abs=1e-5)

    parses, file = list(fast.parse_all(sentences)), folder / "neighbours.cache"
    empty.add(sentences[:500])
    saved = file.read_bytes()
    empty.add(sentences[500:])
    empty.remove(range(50))
    check(empty, parses[50:])
    check(Index(folder), parses[50:])
    assert file.read_bytes() == saved  # It was read and caught up with, not rebuilt.
    for damaged in b"", saved[:-99] + bytes(99):
        file.write_bytes(damaged)
        assert Index(folder).search(sentences[70], 1)[0].id == 70
        assert len(file.read_bytes()) > len(saved)
    other = rolevec.load(fast=True, structure=0.123)
    stale = file.read_bytes()
    assert Index(folder, model=other, reencode=True).search(sentences[70], 1)[0].id == 70
    assert file.read_bytes() != stale
