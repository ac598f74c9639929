"""Put a trained pipeline into the package, with tables of lemmas from the teacher.

python -m recipes.parser.package TRAINED --teacher en_core_web_lg
"""

import argparse
import json
from pathlib import Path

import spacy

from rolevec.atomic import replacing_folder
from rolevec.syntax.parser import BUNDLED

# Where WordNet's exception lists would mislead, or are silent.
IRREGULAR = {
    "noun": {"data": "data", "media": "media", "people": "people", "species": "species"},
    "verb": {"are": "be", "am": "be", "is": "be", "was": "be", "has": "have", "does": "do"},
    "adj": {"more": "more", "most": "most", "less": "less", "least": "least"},
}


def lemma_tables(teacher: str) -> dict[str, dict[str, object]]:
    nlp = spacy.load(teacher, exclude=["tok2vec", "tagger", "parser", "ner", "senter"])
    lookups = nlp.get_pipe("lemmatizer").lookups
    exceptions, index = lookups.get_table("lemma_exc"), lookups.get_table("lemma_index")
    return {
        "irregular": {
            kind: {form: lemmas[0] for form, lemmas in exceptions[kind].items() if form.isalpha()}
            | extra
            for kind, extra in IRREGULAR.items()
        },
        "lemmas": {kind: " ".join(sorted(filter(str.isalpha, index[kind]))) for kind in IRREGULAR},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trained", type=Path)
    parser.add_argument("--teacher", default="en_core_web_lg")
    parser.add_argument("--out", type=Path, default=BUNDLED)
    args = parser.parse_args()

    nlp = spacy.load(args.trained)
    nlp.meta.update(name="rolevec", license="CC BY-SA 4.0", spacy_version=">=3.8,<3.9")
    with replacing_folder(args.out) as folder:
        nlp.to_disk(folder)
        # Only the labels are kept. The words met in training are of no use, and slow to load.
        labels = sorted(label for pipe in nlp.pipe_labels.values() for label in pipe)
        (folder / "vocab" / "strings.json").write_text(json.dumps(labels))
        (folder / "lemmas.json").write_text(json.dumps(lemma_tables(args.teacher), sort_keys=True))


if __name__ == "__main__":
    main()
