import lzma
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rolevec
from rolevec import Index, InputError, RolevecWarning
from rolevec.search import entries

pytestmark = pytest.mark.filterwarnings("ignore:.*(are unknown|have no vector)")


def change(folder, statement):
    with closing(sqlite3.connect(folder / "index.sqlite")) as db, db:
        db.execute(statement)


def as_if_from_an_older_release(folder):
    change(folder, "UPDATE about SET value = '\"old\"' WHERE name = 'fingerprint'")
    change(folder, "UPDATE vectors SET vector = zeroblob(8)")


def texts_of(hits):
    return [hit.text for hit in hits]


def test_search_gives_the_models_own_scores_in_order(empty, model, sentences):
    empty.add(sentences[:60])
    query = "A lender paid the nurse."
    scores = model.score([(query, text) for text in sentences[:60]])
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
        ({"metadata": [1, object()]}, "JSON"),
    ],
)
def test_a_faulty_add_stores_nothing(empty, options, cause):
    with pytest.raises(InputError, match=cause):
        empty.add(["Dogs bark.", "Cats purr."], **options)
    assert len(empty) == 0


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


def test_match_gives_the_newest_of_equals(empty):
    empty.add(["Dogs bark."] * 3)
    assert empty.match("Dogs bark.").id == empty.match("dogs bark").id == 2


def test_roles_find_near_words_in_their_own_places(empty):
    empty.add(
        [
            "The broker was sued by a lender.",
            "The broker sued the bank.",
            "The bank sued the farmer.",
            "The bank closed, and the farmer sued the doctor.",
            "The bank sold the house.",
            "The bank bought the farm.",
            "The teacher gave the child a book.",
        ]
    )
    assert [hit.id for hit in empty.search(agent="bank", verb="sue")] == [2, 0]
    assert [hit.id for hit in empty.search(patient="the banks", verb="sue")] == [1]
    assert [hit.id for hit in empty.search(agent="bank", verb="buy")] == [5]
    assert [hit.id for hit in empty.search(recipient="child")] == [6]
    assert empty.search("A lender sued the broker.", agent="bank", verb="sue")[0].id == 0
    with pytest.raises(InputError, match="no text"):
        empty.search(verb="sue")[0].explain()
    with pytest.raises(InputError, match="no word"):
        empty.search(agent=" ")


def test_a_users_own_tree_outlives_reencoding(empty, folder):
    rows = [("dogs", "dog", "NOUN", 2, "obj"), ("chase", "chase", "VERB", 0, "root")]
    empty.add([rolevec.Parse.from_rows(rows)])
    as_if_from_an_older_release(folder)
    assert texts_of(Index(folder, reencode=True).search(patient="dog")) == ["dogs chase"]


@pytest.mark.parametrize("options", [{}, {"structure": 0.123}])
def test_an_upgrade_reencodes_once_with_a_warning(folder, options, recwarn):
    model = rolevec.load(**options)
    Index(folder, model=model).add(["Dogs bark.", "Cats purr."], ids=["a", 2], metadata=[1, None])
    before = Index(folder, model=model).search("dogs")
    as_if_from_an_older_release(folder)
    for _ in range(2):
        assert Index(folder, model=model).search("dogs") == before
    assert sum("re-encoded" in str(warning.message) for warning in recwarn) == 1


def test_an_interrupted_upgrade_changes_nothing(empty, folder, monkeypatch):
    empty.add(["Dogs bark.", "Cats purr."])
    as_if_from_an_older_release(folder)
    before, write = (folder / "index.sqlite").read_bytes(), entries.write

    def interrupted(db, model, found, workers):
        write(db, model, found[:1], workers)
        raise KeyboardInterrupt

    monkeypatch.setattr(entries, "write", interrupted)
    with pytest.warns(RolevecWarning), pytest.raises(KeyboardInterrupt):
        Index(folder)
    assert (folder / "index.sqlite").read_bytes() == before


def test_another_model_is_refused_until_asked_for(empty, folder):
    empty.add(["Dogs chase cats."])
    other = rolevec.load(structure=0.123)
    with pytest.raises(InputError, match=r"made with the bundled model.*0\.123.*--reencode"):
        Index(folder, model=other)
    (hit,) = Index(folder, model=other, reencode=True).search("Cats chase dogs.")
    assert hit.score == pytest.approx(other.similarity("Cats chase dogs.", hit.text), abs=1e-5)
    for stale in empty.search, empty.add, empty.match:
        with pytest.raises(InputError, match="Open it again"):
            stale("dogs")
    with pytest.raises(InputError, match="--reencode"):
        Index(folder)


@pytest.mark.filterwarnings("ignore:.*re-encoded")
def test_format_1_still_opens(folder):
    stored = Path(__file__).parents[1] / "stored" / "index-1.sqlite.xz"
    folder.mkdir()
    (folder / "index.sqlite").write_bytes(lzma.decompress(stored.read_bytes()))
    index = Index(folder)
    hit = index.match("The broker was paid by the bank.")
    assert (hit.id, hit.text, hit.metadata) == ("é", "The bank paid the broker.", {"year": 2024})
    assert index.search("dogs bark", k=1)[0].score == pytest.approx(1, abs=1e-5)
    assert [hit.id for hit in index.search(agent="dog", verb="bark")] == [0]
    assert (len(index), index.add("Cats purr.")) == (2, [1])


def test_what_is_no_index_is_named_and_left_alone(empty, folder, tmp_path):
    with pytest.raises(InputError, match="no index here"):
        Index(tmp_path / "typo", create=False)
    assert not (tmp_path / "typo").exists()
    with pytest.raises(InputError, match="This is a file"):
        Index(folder / "index.sqlite")
    change(folder, "PRAGMA user_version = 2")
    with pytest.raises(InputError, match="format 2"):
        Index(folder)
    change(folder, "PRAGMA application_id = 0")
    with pytest.raises(InputError, match="not an index"):
        Index(folder)
    (folder / "index.sqlite").write_bytes(b"junk" * 999)
    with pytest.raises(InputError, match="damaged"):
        Index(folder)
    assert (folder / "index.sqlite").read_bytes() == b"junk" * 999


def test_threads_create_and_share_an_index(folder, sentences):
    def add_and_find(text):
        index = Index(folder)
        return index.add(text) == [index.search(text, k=1)[0].id]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(add_and_find, sentences[:12]))
    assert len(Index(folder)) == 12


@pytest.mark.usefixtures("small_is_large")
def test_the_faiss_cache_is_only_a_cache(empty, folder, model, sentences):
    def check(index, stored):
        for query in sentences[::97]:
            best = np.sort(model.encode(stored) @ model.encode([query])[0])[::-1][:5]
            assert [hit.score for hit in index.search(query, 5)] == pytest.approx(best, abs=1e-5)

    parses, file = list(model.parse_all(sentences)), folder / "neighbours.cache"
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
    other = rolevec.load(structure=0.123)
    stale = file.read_bytes()
    assert Index(folder, model=other, reencode=True).search(sentences[70], 1)[0].id == 70
    assert file.read_bytes() != stale
