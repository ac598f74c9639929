import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rolevec
from rolevec.composition import roles as roles_module
from rolevec.composition import row_cache
from tests.trees import any_parse, tree

pytestmark = pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
# More dependents of one head, and more links of one code, than are paired
CROWDED = tree(
    "give/V/0/root dog/N/1/nsubj not/R/1/advmod "
    + " ".join(
        f"{word}/P/{5 + 2 * at}/case cat/N/{1 if at % 4 else 2}/obl"
        for at, word in enumerate(["in", "to", "without", "by", "of", "on", "from", "at"] * 2)
    )
)


@settings(max_examples=15)
@given(st.lists(any_parse(longest=40), max_size=12))
def test_a_batch_of_long_texts_equals_the_sums_of_their_parts(model, parses):
    roles, parses = model.composer("roles"), [*parses, CROWDED]
    for parse, vector in zip(parses, roles.compose_all(parses).vectors, strict=True):
        parts = sum((part.vector for part in roles.parts(parse)), np.zeros_like(vector))
        np.testing.assert_allclose(vector, parts, atol=1e-5)


@pytest.mark.parametrize("fast", [True, False])
def test_a_text_that_is_composed_in_sections_keeps_its_vector(fast, monkeypatch):
    model = rolevec.load(fast=fast)
    long = "The old bank of 東京 never paid two young brokers in cash. Dogs bark at cats. " * 4
    parses = list(model.parse_all(["Dogs bark.", long, "", "Cats sleep. Why?"]))
    whole = model.analyse(parses)
    for name, size in {"BLOCK": 3, "SECTION": 6, "MOST_WORDS": 7}.items():
        monkeypatch.setattr(roles_module, name, size)
    in_sections = model.analyse(parses)
    np.testing.assert_allclose(in_sections.vectors, whole.vectors, atol=1e-6)
    assert in_sections.guesses == whole.guesses


@given(st.lists(st.lists(st.integers(0, 9), max_size=6)))
def test_a_cache_that_keeps_filling_gives_what_it_stands_in_for(batches):
    cache = row_cache.RowCache(lambda keys: [np.square(keys)], width=row_cache.NUMBERS // 4)
    results = []
    for keys in batches:
        [table], rows = cache(keys)
        results.append((table, rows))
    assert [table[rows].tolist() for table, rows in results] == [
        [key**2 for key in keys] for keys in batches
    ]
