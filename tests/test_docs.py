"""Run the examples of the README and the docs: in order, in one empty folder for each page."""

import doctest
import os
import re
import subprocess
import sys
import textwrap
import types
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rolevec
from recipes import reference
from rolevec.cli import JOBS, app

ROOT = Path(__file__).parents[1]
COMMANDS = [command.__name__ for commands in JOBS.values() for command in commands]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"^(?P<skip> *<!-- not run -->\n+)? *```(?P<language>\w*)\n(?P<code>.*?)^ *```$", re.M | re.S
)
# After the prompt: a here-document, or a line with its continuations. The rest is output.
COMMAND = re.compile(
    r"^\$ ([^\n]*<<\s*'?(\w+)'?[^\n]*\n.*?^\2$|(?:[^\n]*\\\n)*[^\n]*)", re.M | re.S
)
FIGURE = re.compile(r"[-+]?\d+\.\d+")
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)")
RUNNABLE = ("rolevec", "printf", "cat")
VERDICTS = ("rolevec diff", "rolevec judge")  # They exit with 1 when the texts differ.


def examples(text):
    for block in BLOCK.finditer(text):
        if not block["skip"] and block["language"] in ("python", "console"):
            line = text.count("\n", 0, block.start("code"))
            yield block["language"], textwrap.dedent(block["code"]), line


def run_python(code, namespace, name, line):
    if not re.search("^>>>", code, re.M):
        exec(compile("\n" * line + code, name, "exec"), namespace)
        return
    test, report = doctest.DocTestParser().get_doctest(code, {}, name, name, line), []
    test.globs = namespace
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    if runner.run(test, out=report.append, clear_globs=False).failed:
        pytest.fail("".join(report), pytrace=False)


def run_console(code, name, line):
    """Run each command. If the page shows its output, that must be what a terminal gets."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    pieces = COMMAND.split(code)
    for command, shown in zip(pieces[1::3], pieces[3::3], strict=True):
        if not command.startswith(RUNNABLE):
            continue
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            env=os.environ | {"PATH": path, "COLUMNS": "80", "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        allowed = (0, 1) if command.startswith(VERDICTS) else (0,)
        if done.returncode not in allowed or not matches(shown, done.stdout):
            pytest.fail(f"{name}, after line {line}: {command}\n{done.stdout}", pytrace=False)


def matches(shown, output):
    """`...` stands for any text. Figures may be a little off, as processors differ in rounding."""
    if not shown.strip():
        return True
    shown, output = " ".join(shown.split()), " ".join(output.split())
    pattern = ".*?".join(
        f"({FIGURE.pattern})".join(map(re.escape, FIGURE.split(passage)))
        for passage in shown.split("...")
    )
    found = re.fullmatch(pattern, output)
    return bool(found) and all(
        abs(float(wanted) - float(got)) < 0.015
        for wanted, got in zip(FIGURE.findall(shown), found.groups(), strict=True)
    )


@pytest.fixture
def run_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = types.ModuleType("example")  # Dataclasses look for the module that defines them.
    monkeypatch.setitem(sys.modules, module.__name__, module)

    def run_page(text, name="page"):
        for language, code, line in examples(text):
            if language == "python":
                run_python(code, vars(module), name, line)
            else:
                run_console(code, name, line)

    return run_page


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(run_page, page):
    run_page(page.read_text(encoding="utf-8"), str(page))


def test_blocks_share_a_namespace_and_a_folder(run_page):
    run_page(
        "```console\n$ cat > a <<'END'\n1\nEND\n$ printf 2 \\\n  >> a\n```\n"
        "```python\nfrom pathlib import Path\n```\n"
        "<!-- not run -->\n```python\nraise SystemExit\n```\n"
        "```python\n>>> Path('b').write_text(Path('a').read_text())\n3\n```\n"
    )
    assert Path("b").read_text() == "1\n2"


@pytest.mark.parametrize(
    "block",
    [
        "python\n>>> 1 + 1\n3",
        "console\n$ cat absent",
        "console\n$ printf Same\nDifferent",
        "console\n$ printf 'score 0.52'\nscore 0.50",
    ],
)
def test_a_wrong_example_fails(run_page, block):
    with pytest.raises(pytest.fail.Exception):
        run_page(f"```{block}\n```\n")


def test_the_equations_page_names_code_and_tests_that_exist():
    page = (ROOT / "docs/equations.md").read_text(encoding="utf-8")
    tests = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    assert [name for name in re.findall(r"`(test_\w+)`", page) if f"def {name}(" not in tests] == []
    places = re.findall(r"\[`([\w.]+)`\]\((\.\./src/[\w/.]+)\)", page)
    assert places
    for name, path in places:
        source = (ROOT / "docs" / path).read_text(encoding="utf-8")
        for piece in name.split("."):
            assert re.search(rf"(def|class) {piece}\b", source), name


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(BLOCK.sub("", page.read_text(encoding="utf-8"))):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("contents", ["README.md", "docs/index.md"])
def test_the_contents_list_every_page(contents):
    text = (ROOT / contents).read_text(encoding="utf-8")
    pages = {page.name for page in ROOT.glob("docs/*.md")} - {"index.md"}
    assert pages - {Path(path).name for path, _ in LINK.findall(text)} == set()


def test_the_api_page_names_every_public_name_and_command():
    named = re.findall(r"`(\w+)", (ROOT / "docs/api.md").read_text(encoding="utf-8"))
    assert {*rolevec.__all__, *COMMANDS} - set(named) == set()


def test_the_manual_shows_the_output_of_every_command():
    shown = set()
    for page in PAGES:
        for language, code, _ in examples(page.read_text(encoding="utf-8")):
            pieces = COMMAND.split(code) if language == "console" else []
            for command, output in zip(pieces[1::3], pieces[3::3], strict=True):
                shown.update(re.findall(r"\brolevec (\w+)", command) if output.strip() else [])
    assert set(COMMANDS) - shown == set()


def test_help_lists_each_command_under_its_job():
    sections = CliRunner().invoke(app, ["--help"]).output.split("\n\n")
    listed = {text.partition(":")[0]: re.findall(r"^  (\w+)", text, re.M) for text in sections}
    assert listed["Search and cache"] == ["index", "search"]
    assert [name for job in JOBS for name in listed[job]] == COMMANDS


def test_the_reference_covers_every_public_name_and_command(tmp_path):
    reference.build(tmp_path)
    page = (tmp_path / "rolevec.html").read_text(encoding="utf-8")
    names = [name for name in rolevec.__all__ if name != "testing"]
    assert [name for name in [*names, "Model.judge"] if f'id="{name}"' not in page] == []
    assert [name for name in names if not getattr(rolevec, name).__doc__] == []
    api = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    promised = re.findall(
        r"`(\w+)", "".join(re.findall(r"^\| (`[^|]*)\|", api.split("##")[1], re.M))
    )
    assert set(re.findall(r'<div id="Model\.(\w+)"', page)) == set(promised)
    assert 'id="assert_same_meaning"' in (tmp_path / "rolevec/testing.html").read_text("utf-8")
    commands = (tmp_path / "commands.html").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"Usage: rolevec {name} " not in commands] == []
