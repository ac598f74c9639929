import shutil

from benchmarks import table5
from benchmarks.datasets import Datasets, determiners_and_order
from benchmarks.pages import rewrite


def test_the_page_gets_our_figures_and_keeps_its_prose(shared, toy, tmp_path):
    toy.compositions = ("plf", "additive")
    sets = [
        *table5.published_sets(Datasets(shared)),
        *map(determiners_and_order, ["articles", "words"]),
    ]
    figures = table5.measure(toy, sets, resamples=2)
    sections = table5.sections(figures)
    page = shutil.copy(table5.PAGE, tmp_path / "page.md")
    rewrite(page, sections)
    text = page.read_text(encoding="utf-8")
    value = {(row.set, row.measure, row.system): 100 * row.value for row in figures}
    first = value["anvan1", "spearman-averaged", "plf"]
    assert f"| plf | published | 20 | 36 | 79 | 67 |\n| plf | rolevec | {first:.1f} [" in text
    lead = first - value["anvan1", "spearman-averaged", "baseline"]
    assert f"| baseline | {lead:+.1f} [" in text
    assert "## What a word's own matrix adds" in text
    rewrite(page, sections)
    assert page.read_text(encoding="utf-8") == text
