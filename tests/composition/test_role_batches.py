import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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


@given(st.lists(st.lists(st.integers(0, 9), max_size=6)))
def test_a_cache_that_keeps_filling_gives_what_it_stands_in_for(batches):
    cache = row_cache.RowCache(lambda keys: [np.square(keys)], width=row_cache.NUMBERS // 4)
    for keys in batches:
        assert cache(keys)[0].tolist() == [key**2 for key in keys]
