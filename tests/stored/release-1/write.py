"""How the first release (commit d748fde) wrote the files beside this one. They stay as they are.

Run it from tests/stored, with that release first on PYTHONPATH.
"""

import json
import pickle
from pathlib import Path

import rolevec
from rolevec.syntax.parser import BUNDLED

TEXTS = ["The big dog chased the cat.", "Rice is eaten by the old boy.", "The cat did not eat."]
COMPOSITIONS = ["roles", "plf", "additive", "multiplicative", "full-additive", "lexical-function"]


def write(out):
    pinned = rolevec.load("model-1", parser=BUNDLED)
    facts = {
        "texts": TEXTS,
        "fingerprints": {
            "plain": rolevec.load("model-1").fingerprint,
            "dial": rolevec.load("model-1", structure=0.9).fingerprint,
            "parser": pinned.fingerprint,
        },
        "vectors": {
            name: pinned.encode(TEXTS, composition=name)[:, :24].astype(float).round(5).tolist()
            for name in COMPOSITIONS
        },
        "bundled": rolevec.load().encode(TEXTS)[:, ::16].astype(float).round(5).tolist(),
    }
    (out / "facts.json").write_text(json.dumps(facts) + "\n")
    model = rolevec.load("model-1")
    steps = {
        "pinned": rolevec.Vectorizer(model),
        "bundled": rolevec.Vectorizer(),
        "bundled-plf": rolevec.Vectorizer(composition="plf"),
    }
    for name, step in steps.items():
        step.fit([])
        model._folder.path = Path("model-1")  # So that the pickle opens on any machine
        (out / f"vectorizer-{name}.pickle").write_bytes(pickle.dumps(step))


if __name__ == "__main__":
    write(Path("release-1"))
