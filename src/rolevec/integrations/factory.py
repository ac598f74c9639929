"""The entry point that spaCy imports whenever any pipeline loads. So it imports nothing else."""

from typing import Any

from spacy.language import Language


@Language.factory(
    "rolevec",
    default_config={"model": None, "composition": None, "structure": None},
    requires=["token.dep", "token.head"],
    assigns=["doc._.rolevec"],
)
def make_component(
    nlp: Language, name: str, model: str | None, composition: str | None, structure: float | None
) -> Any:
    from rolevec.integrations.component import Component

    return Component(nlp.lang, model, composition, structure)
