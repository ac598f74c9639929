"""The page of `dedupe --html`, in a browser."""

import pytest

from rolevec import deduplicate
from rolevec.formats.texts import TextFile
from rolevec.search.report import page
from tests.browser import browser, show  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
HOSTILE = "<img src=x onerror=alert(1)>"
ROWS = [
    ("T-1", "The bank paid the broker."),
    ("T-2", "the bank paid the broker"),
    ("T-3", "Shut the door."),
    ("T-4", "Close the door."),
    ("T-5", "Do not shut the door."),
    (HOSTILE, HOSTILE + "x" * 300),
    ("T-7", HOSTILE + "x" * 300),
]


@pytest.fixture
def review(show, tmp_path):  # noqa: F811
    path = tmp_path / "tickets.tsv"
    path.write_text("id\ttext\n" + "".join(f"{name}\t{text}\n" for name, text in ROWS))
    file = TextFile(path, "text")
    return show(page(deduplicate(file.columns[0], same="meaning", near_misses=5), file, file))


def test_it_leads_to_the_least_certain_merge_and_keeps_text_as_text(review):
    weakest, surest = review.locator("#merges article").all()
    assert weakest.locator("del, ins").all_inner_texts() == ["Shut", "Close"]
    assert "Dropped: line 5, id T-4" in weakest.inner_text()
    assert "only the form differs" in surest.inner_text()
    negated = review.locator("#near-misses article").first
    assert negated.locator(".rv-decides").all_inner_texts() == ["not"]
    assert review.locator("#copies").inner_text().count(HOSTILE) == 2
    assert review.locator("img").count() == 0
