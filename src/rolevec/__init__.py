"""Sentence similarity that knows who did what to whom, and shows its arithmetic."""

import importlib
from typing import TYPE_CHECKING, Any

from rolevec.errors import InputError, RolevecWarning

if TYPE_CHECKING:
    from rolevec import testing
    from rolevec.composition.base import Composition
    from rolevec.composition.kernel import ConvolutionKernel
    from rolevec.composition.parts import Part
    from rolevec.documents.changes import Change
    from rolevec.documents.compare import diff
    from rolevec.documents.document import Passage
    from rolevec.documents.report import Report
    from rolevec.evaluation.run import evaluate
    from rolevec.experiments.folds import cross_validate
    from rolevec.experiments.phrase_model import PhraseModel
    from rolevec.explanation.explanation import Explanation
    from rolevec.formats.ccg import read_ccg
    from rolevec.formats.conllu import read_conllu
    from rolevec.formats.pairs import read_pairs
    from rolevec.formats.vectors import read_vectors, write_vectors
    from rolevec.integrations.vectorizer import Vectorizer
    from rolevec.judging.verdict import Verdict
    from rolevec.model import Model, load
    from rolevec.search.calibration import calibrate
    from rolevec.search.dedupe import deduplicate
    from rolevec.search.index import Index
    from rolevec.spaces.space import Space
    from rolevec.syntax.parse import Parse
    from rolevec.training.train import train

# Names load on first use, so that `import rolevec` and `rolevec --help` stay quick.
_HOMES = {
    "read_ccg": "formats.ccg",
    "Vectorizer": "integrations.vectorizer",
    "calibrate": "search.calibration",
    "deduplicate": "search.dedupe",
    "Index": "search.index",
    "ConvolutionKernel": "composition.kernel",
    "Explanation": "explanation.explanation",
    "Part": "composition.parts",
    "Composition": "composition.base",
    "train": "training.train",
    "read_conllu": "formats.conllu",
    "Parse": "syntax.parse",
    "diff": "documents.compare",
    "Report": "documents.report",
    "Change": "documents.changes",
    "Passage": "documents.document",
    "Verdict": "judging.verdict",
    "Model": "model",
    "load": "model",
    "cross_validate": "experiments.folds",
    "PhraseModel": "experiments.phrase_model",
    "write_vectors": "formats.vectors",
    "read_vectors": "formats.vectors",
    "evaluate": "evaluation.run",
    "Space": "spaces.space",
    "read_pairs": "formats.pairs",
}

__all__ = [
    "Change",
    "Composition",
    "ConvolutionKernel",
    "Explanation",
    "Index",
    "InputError",
    "Model",
    "Parse",
    "Part",
    "Passage",
    "PhraseModel",
    "Report",
    "RolevecWarning",
    "Space",
    "Vectorizer",
    "Verdict",
    "calibrate",
    "cross_validate",
    "deduplicate",
    "diff",
    "evaluate",
    "load",
    "read_ccg",
    "read_conllu",
    "read_pairs",
    "read_vectors",
    "testing",
    "train",
    "write_vectors",
]


def __getattr__(name: str) -> Any:
    if name == "testing":
        return importlib.import_module("rolevec.testing")
    if name not in _HOMES:
        raise AttributeError(f"module 'rolevec' has no attribute {name!r}")
    return getattr(importlib.import_module(f"rolevec.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
