"""Build the reference from the docstrings and from each command's help, with pdoc.

python -m recipes.reference [FOLDER]    # by default, dist/reference
"""

import argparse
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pdoc.doc
import pdoc.render
from typer.testing import CliRunner

import rolevec
from rolevec.cli import JOBS, app

FOLDER = Path(__file__).parents[1] / "dist" / "reference"
MODULES = ["rolevec", "rolevec.testing", "rolevec.integrations.langchain"]
# Users meet these classes as results and options, and never import them.
RESULTS = {
    "syntax.parse": ["Sentence", "Word", "Link"],
    "assessment": ["Assessment"],
    "differences.kinds": ["Difference"],
    "composition.terms": ["Term", "Factor"],
    "composition.functor": ["Functor"],
    "formats.pairs": ["Pairs"],
    "explanation.rerank": ["Ranked"],
    "search.entries": ["Entry", "Hit"],
    "search.dedupe": ["Deduplicated"],
    "search.near_misses": ["NearMiss"],
    "search.calibration": ["Calibration"],
    "evaluation.figures": ["Figure"],
    "training.settings": ["TrainingSettings"],
    "composition.settings": ["WordSettings", "PLFSettings"],
    "composition.role_settings": ["RolesSettings"],
}
# These members serve the rest of the package, and may change.
INTERNAL = {
    "Model": "__init__ origin opposites analyse map_batches composer word_vectors has_network dim "
    "word_lists",
    "Parse": "__init__ language source tokens starts arcs passives negated forms roots auxiliaries "
    "vectors derivation excerpt in_language to_bytes from_bytes",
}


def results() -> ModuleType:
    module = ModuleType(
        "results", "What rolevec's functions return, and the settings that they take."
    )
    module.__all__ = [name for names in RESULTS.values() for name in names]
    for home, names in RESULTS.items():
        for name in names:
            setattr(module, name, getattr(import_module(f"rolevec.{home}"), name))
    return module


def commands() -> ModuleType:
    sections = []
    for job, functions in JOBS.items():
        sections.append(f"## {job}")
        for name in (function.__name__ for function in functions):
            usage = CliRunner().invoke(app, [name, "--help"], prog_name="rolevec").output
            sections.append(f"### {name}\n\n```text\n{usage}```")
    return ModuleType("commands", "\n\n".join(sections))


def build(folder: Path) -> None:
    # The package loads its names on first use, and pdoc sees only those that it holds.
    vars(rolevec).update({name: getattr(rolevec, name) for name in rolevec.__all__})
    modules = [*map(import_module, MODULES), results(), commands()]
    pages = {module.__name__: pdoc.doc.Module(module) for module in modules}
    for name, members in INTERNAL.items():
        for member in members.split():
            del pages["rolevec"].members[name].members[member]
    pdoc.render.configure(docformat="google", show_source=False, search=False)
    for name, page in pages.items():
        path = folder / f"{name.replace('.', '/')}.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(pdoc.render.html_module(page, pages), encoding="utf-8")
    (folder / "index.html").write_text(pdoc.render.html_index(pages), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=FOLDER)
    folder = parser.parse_args().folder
    build(folder)
    print(f"Open {folder / 'index.html'}")


if __name__ == "__main__":
    main()
