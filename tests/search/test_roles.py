"""Search by role."""

import pytest

from rolevec import Index, InputError
from rolevec.search import roles

pytestmark = pytest.mark.filterwarnings("ignore:.*(unknown|have no vector)")


def ids(hits):
    return [hit.id for hit in hits]


@pytest.mark.parametrize("name", ["model", "fast"])
def test_roles_find_near_words_in_their_own_places(folder, request, name):
    index = Index(folder, model=request.getfixturevalue(name))
    index.add(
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
    assert ids(index.search(agent="bank", verb="sue")) == [2, 0]
    assert ids(index.search(patient="the banks", verb="sue")) == [1]
    assert ids(index.search(patient="the bank of England", verb="sue")) == [1]
    assert ids(index.search(agent="bank", verb="buy")) == [5]
    assert ids(index.search(recipient="child")) == [6]
    assert ids(index.search(agent="teacher", verb="give", patient="book", recipient="child")) == [6]
    assert ids(index.search("A lender sued the broker.", agent="bank", verb="sue")) == [0, 2]
    with pytest.raises(InputError, match="no text"):
        index.search(verb="sue")[0].explain()
    with pytest.raises(InputError, match="no word"):
        index.search(agent=" ")


def test_words_that_come_after_the_first_search_are_found(empty, folder):
    empty.add("The farmer sued the doctor.")
    assert empty.search(agent="bank", verb="buy") == []
    Index(folder).add("A lender purchased the farm.", ids="new")
    assert ids(empty.search(agent="bank", verb="buy")) == ["new"]


@pytest.mark.usefixtures("small_is_large")
def test_the_quick_way_equals_scoring_every_text(empty, sentences, monkeypatch):
    empty.add(sentences, metadata=[{"odd": n % 2} for n in range(len(sentences))])
    queries = [
        {"verb": "assist"},
        {"agent": "physician"},
        {"agent": "lender", "verb": "pay"},
        {"agent": "king", "patient": "tutor"},
        {"agent": "doctor", "verb": "watch", "patient": "kid"},
    ]
    text, ranked = "A nurse helped the farmer.", roles.RoleQuery.ranked

    def obvious(query):
        scores = {row: query.score_of(row) for row in range(1, len(sentences) + 1)}
        return sorted(filter(lambda item: item[1], scores.items()), key=lambda i: (-i[1], -i[0]))

    for where in None, {"odd": 1}:
        by_text = ids(empty.search(text, 999, where=where))
        for query in queries:
            monkeypatch.setattr(roles.RoleQuery, "ranked", obvious)
            expected = empty.search(k=999, where=where, **query)
            monkeypatch.setattr(roles.RoleQuery, "ranked", ranked)
            assert expected
            assert empty.search(k=999, where=where, **query) == expected
            fitting = set(ids(expected))
            nearest = [id for id in by_text if id in fitting][:3]
            assert ids(empty.search(text, 3, where=where, **query)) == nearest
