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

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"^(?P<skip> *<!-- not run -->\n+)? *```(?P<language>\w*)\n(?P<code>.*?)^ *```$", re.M | re.S
)
# After the prompt: a here-document, or a line with its continuations. The rest is output.
COMMAND = re.compile(
    r"^\$ ([^\n]*<<\s*'?(\w+)'?[^\n]*\n.*?^\2$|(?:[^\n]*\\\n)*[^\n]*)", re.M | re.S
)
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
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, _ in COMMAND.findall(code):
        if command.startswith(RUNNABLE):
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command],
                env=os.environ | {"PATH": path},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
            )
            differs = done.returncode == 1 and command.startswith(VERDICTS) and not done.stderr
            if done.returncode and not differs:
                pytest.fail(f"{name}, after line {line}: {command}\n{done.stderr}", pytrace=False)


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
        "```console\n$ cat > a <<'END'\n1\nEND\n$ printf 2 \\\n  >> a\noutput\n```\n"
        "```python\nfrom pathlib import Path\n```\n"
        "<!-- not run -->\n```python\nraise SystemExit\n```\n"
        "```python\n>>> Path('b').write_text(Path('a').read_text())\n3\n```\n"
    )
    assert Path("b").read_text() == "1\n2"


@pytest.mark.parametrize("block", ["python\n>>> 1 + 1\n3", "console\n$ cat absent"])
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
