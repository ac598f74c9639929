import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from rich.cells import cell_len

import rolevec
from rolevec.composition.catalogue import NEEDS
from rolevec.explanation.heat_map import MAX_WORDS, heat_map
from tests.browser import DESKTOP, PHONE, browser, show

__all__ = ["browser", "show"]

A, B = "The bank paid the broker.", "The broker paid the bank."
LONG = (
    "After the long storm, the old farmer who owned the mill did not give his 3 neighbours any "
    "flour, and the qzxjvk children of the village carried heavy baskets from the river to town."
)
OTHER = "Two young women sold a horse to the king, but he never paid them, and they left. " * 4
ON_SCREEN = f"e => (b => b.left >= 0 && b.right <= {PHONE})(e.getBoundingClientRect())"
HOSTILE = ["<script>alert(1)</script>", "{{7*7}}", "[bold]", '"><img/src=x>', "</title>", "$x$"]


def flat(words):
    """Each is one word, however a tokeniser would cut it."""
    rest = [(word, word, "NOUN", 1, "obj") for word in words]
    return rolevec.Parse.from_rows([("see", "see", "VERB", 0, "root"), *rest])


@pytest.mark.parametrize("composition", NEEDS)
@pytest.mark.parametrize("texts", [(A, B), (LONG, OTHER), ("狗 " * 60 + "dog", "x" * 300 + " dog")])
def test_the_terminal_view_fits_one_screen(model, composition, texts):
    lines = str(model.explain(*texts, composition=composition)).splitlines()
    assert len(lines) < 24
    assert max(map(cell_len, lines)) <= 80


@pytest.mark.parametrize("top", [0, 2, 1000])
def test_the_terminal_view_adds_up(model, run, top):
    status, out, _ = run("compare", A, B, "--top", top)
    score = model.similarity(A, B)
    assert status == 0
    assert out.startswith(f"Score {score:.3f}\n")
    assert "pay: agent bank, patient broker" in out
    assert str(model.explain(A, B).differences[0])[:70] in out
    values = [float(line[:7]) for line in out.splitlines() if line.startswith((" +", " -"))]
    assert sum(values) == pytest.approx(score, abs=0.005)


def test_text_stays_text_in_the_terminal(model, run):
    assert "[bold] <script> {{x}} dogs" in run("compare", "[bold] <script> {{x}} dogs", B).out
    screen = str(model.explain("dogs \x1b[2J bark\r\nloudly \u202e", B))
    assert r"dogs \x1b[2J bark  loudly \u202e" in screen
    assert all(map(str.isprintable, screen.split("\n")))


def test_json_has_everything(model, run):
    found, why = json.loads(run("compare", A, B, "--json").out), model.explain(A, B)
    assert found.keys() >= {"reason", "unknown_words", "backed_off", "by_word", "by_role"}
    assert (found["score"], found["remainder"]) == (pytest.approx(why.score), 0)
    values = pytest.approx([term.value for term in why.terms], abs=1e-6)
    assert [term["value"] for term in found["terms"]] == values
    assert "role-swap" in [difference["kind"] for difference in found["differences"]]


def test_compact_json_is_small_and_still_adds_up(run):
    out = run("compare", LONG, OTHER, "--compact").out
    found = json.loads(out)
    assert len(out) < 10_000 < len(run("compare", LONG, OTHER, "--json").out) / 10
    total = sum(term["value"] for term in found["terms"]) + found["remainder"]
    assert (len(found["terms"]), total) == (10, pytest.approx(found["score"]))


def test_every_difference_is_listed_on_request(model, run):
    a, b = f"{LONG} {A}", f"{LONG.replace('3', '4').replace('old', 'young').replace('not', '')} {B}"
    differences = [f"   {found}" for found in model.explain(a, b).differences]
    assert len(differences) > 3
    assert "more; --all shows them)" in run("compare", a, b).out
    assert "\n".join(["Differences", *differences, ""]) in run("compare", a, b, "--all").out


def test_two_files_are_pointed_to_diff(run, tmp_path):
    (file := tmp_path / "v1.txt").write_text(A)
    assert f"rolevec diff {file} {file}" in run("compare", file, file).err
    assert "rolevec diff" not in run("compare", file, "x" * 5000).err


def test_json_has_null_for_no_score(run):
    found = json.loads(run("compare", A, "", "--json").out)
    assert (found["score"], found["remainder"], found["terms"]) == (None, None, [])
    assert "empty" in found["reason"]


def test_the_command_writes_the_page(model, run, tmp_path):
    page = model.explain(A, B).to_html() + "\n"
    assert run("compare", A, B, "--html", tmp_path / "why.html").out.startswith("Score")
    assert (tmp_path / "why.html").read_text(encoding="utf-8") == page
    assert run("compare", A, B, "--html", "-").out == page
    assert run("compare", A, B, "--html", tmp_path / "absent/why.html").status == 2


def test_the_command_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "rolevec", "compare", A, B]
    log = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "rolevec.explanation.terminal" in imported
    assert not imported & {"sklearn", "scipy.stats", "scipy.linalg", "openpyxl", "dask"}


@pytest.mark.parametrize("composition", ["roles", "plf", "multiplicative"])
def test_the_heat_map_adds_up_to_its_totals(model, composition):
    heat = heat_map(model.explain(LONG[:70], B, composition=composition, top=1)._pairs)
    cells = [[cell.value for cell in row] for row in heat.cells]
    assert heat.complete
    assert [sum(row) for row in cells] == pytest.approx(list(heat.rows.values()))
    assert list(map(sum, zip(*cells, strict=True))) == pytest.approx(list(heat.columns.values()))


def test_a_long_text_gives_a_page_of_bounded_size(model, show):
    page = show(model.explain(OTHER * 4, "dogs bark").to_html())
    expect(page.locator(".rv-heat th[scope=row]")).to_have_count(MAX_WORDS + 1)
    expect(page.get_by_text("Only the words with the largest totals")).to_be_visible()
    page.get_by_text("Who does what to whom").click()
    expect(page.get_by_text("more words")).to_be_visible()


@pytest.mark.parametrize("composition", ["roles", "plf", "lexical-function", "dual-space"])
def test_the_page_fits_a_phone(model, show, composition):
    why = model.explain(LONG, A, composition=composition)
    page = show(why.to_html())
    expect(page.locator("h1")).to_have_text(f"Score {why.score:z.3f}")
    page.get_by_text("Who does what to whom").click()
    arrows = page.locator("svg path[d^='M-3 -5']")
    assert arrows.count() == sum(len(parse.links) for parse in why.parses)
    assert page.evaluate(f"[...document.querySelectorAll('svg')].every({ON_SCREEN})")
    for cell in page.get_by_role("radio").all()[::20]:
        cell.focus()
        assert page.get_by_role("tooltip").evaluate(ON_SCREEN)


def test_a_cell_shows_its_factors_to_pointer_and_keyboard(model, show):
    why = model.explain("dogs chase cats", "cats chase dogs", composition="plf")
    page = show(why.to_html())
    details = page.get_by_role("tooltip")
    expect(page.get_by_text(str(why.differences[0]))).to_be_visible()
    expect(details).to_have_count(0)
    for key in "Tab", "Tab":  # Past the arcs
        page.keyboard.press(key)
    expect(details).to_contain_text("lexical dog ⊗ cat")
    page.keyboard.press("ArrowRight")
    expect(details).to_contain_text("dogs × chase")
    page.get_by_label("dogs × dogs").hover()
    expect(details).to_contain_text("structural CHASE_sᵀ·CHASE_o")
    expect(details).to_contain_text("lexical dog ⊗ dog: cosine 1.00")


def test_paragraphs_have_their_differences_marked_in_sight_and_few_tab_stops(model, show):
    shared = f"{LONG} {OTHER}"
    page = show(model.explain(f"{shared} {A}", f"{shared} {B}").to_html(), DESKTOP)
    for tag, words in ("del", ["bank", "broker"]), ("ins", ["broker", "bank"]):
        expect(page.locator(f"{tag}.rv-decides")).to_have_text(words)
        expect(page.locator(f"{tag}.rv-decides").last).to_be_in_viewport()
    expect(page.get_by_text("swapped roles")).to_be_in_viewport()
    for _ in range(3):
        page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.tagName") == "BODY"


def test_the_page_follows_dark_mode(model, show):
    html, colours = model.explain(A, B).to_html(), "body => getComputedStyle(body).backgroundColor"
    assert show(html).locator("body").evaluate(colours) == "rgb(255, 255, 255)"
    assert show(html, scheme="dark").locator("body").evaluate(colours) == "rgb(20, 23, 28)"


@pytest.mark.parametrize(
    ("text", "from_the_left"),
    [("הכלב רדף החתול", "החתול רדף הכלב"), ("We met דוד בן today", "We met בן דוד today")],
)
def test_words_are_drawn_in_their_own_direction(model, show, text, from_the_left):
    words = show(model.parse(text)._repr_html_(), DESKTOP).locator("svg text:last-child").all()
    words.sort(key=lambda word: word.bounding_box()["x"])
    assert [word.text_content() for word in words] == from_the_left.split()


@pytest.mark.parametrize("view", ["to_html", "_repr_html_"])
def test_text_stays_text_in_the_page_and_the_notebook(model, show, view):
    why = model.explain(flat(["dogs", *HOSTILE]), flat(["cats", *HOSTILE[:2]]), composition="plf")
    page = show(getattr(why, view)())
    assert page.locator("script, img").count() == 0
    assert set(HOSTILE) <= set(page.locator("svg text").all_text_contents())
    expect(page.locator(".rv-note").first).to_contain_text(", ".join(HOSTILE))


def test_bytes_that_are_no_text_do_not_spoil_the_page(model):
    assert rb"\udcff" in model.explain(flat(["dogs", "\udcff"]), "cats").to_html().encode()


def test_a_parse_displays_itself(show):
    page = show(flat(HOSTILE)._repr_html_())
    assert page.locator("script, img").count() == 0
    assert set(page.locator("svg text").all_text_contents()) == {"see", "patient", *HOSTILE}
