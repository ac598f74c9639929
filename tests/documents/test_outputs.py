import json
import os
import subprocess
import sys

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from playwright.sync_api import expect

import rolevec
from rolevec.documents.files import read_document
from tests.browser import DESKTOP, browser, show

__all__ = ["browser", "show"]

FILLER = " ".join(f"Room {number} has a desk." for number in range(100, 110))
OLD = f"# Lease\n\nThe bank pays the broker.\n\n{FILLER}\n\nAna signed the lease.\n"
NEW = f"# Lease\n\nThe broker pays the bank.\n\n{FILLER}\n\nThe lease was signed by Ana.\n"
HOSTILE = ["<script>alert(1)</script>", "{{7*7}}", "[bold]", '"><img/src=x>', "</title>"]


@pytest.fixture
def files(tmp_path):
    paths = tmp_path / "old.md", tmp_path / "new.md"
    for path, text in zip(paths, (OLD, NEW), strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


def test_the_exit_status_follows_diff(run, files):
    old, new = files
    statuses = [run("diff", old, other).status for other in (old, new, new.with_name("absent"))]
    assert statuses == [0, 1, 2]


def test_the_terminal_shows_changes_and_counts_sure_rewordings(run, files):
    out = run("diff", *files).out
    assert out.startswith("changed  line 3  Lease\n")
    assert "  + The {+broker+} pays the {+bank+}.\n" in out
    assert "1 sure rewording" in out
    assert "can miss a change" in out
    assert "Ana" not in out
    assert "Ana" in run("diff", *files, "--all").out


def test_doubtful_rewordings_are_shown(model):
    report = rolevec.diff("He has a red van.", "He has a big hat.", model=model, threshold=0)
    assert report.same
    assert "reworded, but only" in str(report)
    assert "1 doubtful rewording" in report.to_html()


def test_colour_takes_the_place_of_brackets_and_text_cannot_bring_its_own(run, files, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    files[1].write_text(f"{NEW}\n[red]Hi \x1b[2J there.", encoding="utf-8")
    out = run("diff", *files).out
    assert "\x1b[1;7;32mbroker\x1b[0m" in out
    assert r"[red]Hi \x1b[2J there." in out


def test_json_holds_only_the_changes(run, files):
    out = run("diff", *files, "--json").out
    found = json.loads(out)
    assert [change["kind"] for change in found["changes"]] == ["changed", "reworded"]
    assert [NEW[slice(*mark)] for mark in found["changes"][0]["new"]["marks"]] == ["broker", "bank"]
    assert (found["same"], "desk" in out) == (False, False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_another_encoding_and_other_line_ends_change_nothing(run, files, encoding):
    files[0].write_text(f"{OLD}The café is “open”.", encoding="utf-8")
    files[1].write_text(f"{OLD}The café is “open”.", encoding=encoding, newline="\r\n")
    assert json.loads(run("diff", *files, "--json").out)["changes"] == []


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        (b"%PDF-1.7\n", "pdftotext"),
        (b"PK\x03\x04 cut short", "Save it as .docx"),
        (b"{\\rtf1 Hi}", "Save it as .docx"),
        (b"word\n" * 500_000, "chapter by chapter"),
    ],
    ids=["pdf", "zip", "rtf", "long"],
)
def test_other_files_are_refused_with_the_remedy(run, files, content, remedy):
    files[1].write_bytes(content)
    status, out, err = run("diff", *files)
    assert (status, out) == (2, "")
    assert err.startswith(f"Error: {files[1]}: ")
    assert remedy in err


def test_word_is_read_with_its_numbers_tables_and_tracked_changes(tmp_path):
    document = docx.Document()
    document.add_heading("Fees", 2)
    document.add_paragraph("Sign it.", "List Number")
    clause = document.add_paragraph("Pay in ", "List Number")
    for change in (
        "<w:del {}><w:r><w:delText>30</w:delText></w:r></w:del>",
        ("<w:ins {}><w:r><w:t>60</w:t></w:r></w:ins>"),
    ):
        clause._p.append(parse_xml(change.format(nsdecls("w"))))
    clause.add_run(" days.")
    document.add_paragraph("No pets", "List Bullet")
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["Plan", "Fee", "A|B", "$5"], strict=True):
        cell.text = text
    document.sections[0].footer.paragraphs[0].text = "Draft"
    document.save(tmp_path / "lease")
    assert read_document(tmp_path / "lease").split("\n\n") == [
        "## Fees",
        "1. Sign it.",
        "2. Pay in 60 days.",
        "- No pets",
        "| Plan | Fee |\n| --- | --- |\n| A\\|B | $5 |",
        "Draft\n",
    ]


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ('<w:hyperlink r:id="LINK"><w:r><w:t>Fees</w:t></w:r></w:hyperlink>', "[Fees](fees.html)"),
        ("<w:r><w:rPr><w:strike/></w:rPr><w:t>no</w:t></w:r>" * 2, "~~nono~~"),
        ('<w:r><w:rPr><w:strike w:val="0"/></w:rPr><w:t>no</w:t></w:r>', "no"),
        ('<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t></w:r>', "^2"),
        (
            "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num>"
            "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>",
            "`(1)/(2)`",
        ),
        (
            '<w:pPr><w:pStyle w:val="SourceCode"/></w:pPr>'
            "<w:r><w:t>if a:</w:t><w:br/><w:tab/><w:t>b()</w:t></w:r>",
            "```\nif a:\n\tb()\n```",
        ),
        (
            '<w:pPr><w:numPr><w:numId w:val="NUMBER"/></w:numPr></w:pPr><w:r><w:t>Pay</w:t></w:r>',
            "4. Pay",
        ),
    ],
    ids=["link", "struck", "unstruck", "exponent", "equation", "code", "numbering"],
)
def test_word_keeps_the_formatting_that_has_a_meaning(tmp_path, xml, expected):
    document = docx.Document()
    link = document.part.relate_to("fees.html", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    numbering = document.part.numbering_part.element
    usual = numbering.num_having_numId(document.styles["List Number"].element.pPr.numPr.numId.val)
    from_four = numbering.add_num(usual.abstractNumId.val)
    from_four.add_lvlOverride(0).add_startOverride(4)
    xml = xml.replace("LINK", link).replace("NUMBER", str(from_four.numId))
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w', 'r', 'm')}>{xml}</w:p>"))
    document.save(tmp_path / "terms.docx")
    assert read_document(tmp_path / "terms.docx") == f"{expected}\n"


def test_it_serves_as_a_git_difftool(tmp_path):
    def git(*arguments):
        settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        inherited = {name: value for name, value in os.environ.items() if "GIT_" not in name}
        options = {"cwd": tmp_path, "env": inherited | settings, "encoding": "utf-8"}
        return subprocess.run(["git", *arguments], capture_output=True, **options)

    git("init")
    git("config", "difftool.rolevec.cmd", f'"{sys.executable}" -m rolevec diff "$LOCAL" "$REMOTE"')
    (tmp_path / "lease.md").write_text(OLD)
    git("add", "lease.md")
    (tmp_path / "lease.md").write_text(f"{OLD}\nPets are welcome.\n")
    done = git("difftool", "--no-prompt", "--tool", "rolevec", "--trust-exit-code")
    assert "added  new line 9  Lease\n  + Pets are welcome." in done.stdout
    assert done.returncode


def test_the_page_has_the_versions_side_by_side_and_folds_the_rest(run, files, show):
    page = show(run("diff", *files, "--html", "-").out, DESKTOP)
    expect(page.locator("h1")).to_have_text("The meaning differs")
    old, new = (page.locator(f".rv-changed {tag}.rv-decides") for tag in ("del", "ins"))
    expect(new).to_have_text(["broker", "bank"])
    left, right = old.first.bounding_box(), new.first.bounding_box()
    assert left["y"] == right["y"]
    assert left["x"] < DESKTOP / 2 < right["x"]
    folded = page.get_by_text("Room 105").first
    expect(folded).to_be_hidden()
    for key in "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator(":target")).to_contain_text("swapped roles")
    for key in "Tab", "Enter":
        page.keyboard.press(key)
    expect(folded).to_be_visible()


def test_text_stays_text_on_a_phone_in_the_dark(model, show):
    text = " ".join(HOSTILE)
    old, new = (
        f"# {text}\n\nPay 5 {text}",
        f"# {text}\n\nPay 6 {text}\n\n```\n{text}{'x' * 300}\n```",
    )
    page = show(rolevec.diff(old, new, model=model, names=(text, text)).to_html(), scheme="dark")
    assert page.locator("script, img").count() == 0
    expect(page.locator(".rv-changed .rv-ins")).to_contain_text(f"Pay 6 {text}")
    expect(page.locator(".rv-added .rv-ins")).to_contain_text(text)
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")
