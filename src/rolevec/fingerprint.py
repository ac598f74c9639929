"""A hash of a model's files and settings, which stays the same from release to release."""

from typing import Any

from rolevec.composition.settings import Settings
from rolevec.folder import Folder, digest_of, parser_fingerprint
from rolevec.syntax.parser import ParserSource

# The settings of the first release. Any later one counts only where it differs from its default,
# which is how that release behaved, and so a folder that lacks it keeps its fingerprint.
_FIRST_SETTINGS = {
    "": "default words plf full_additive roles",
    "words": "lookup guess sif content_only",
    "plf": "functor_weight keep gain unit_products rescale back_off own_matrices",
    "full_additive": "blocks keep",
    "roles": "structure link_dim seed damping modifier_share weakest negated_link any_head "
    "word_weights link_weights correlations",
    "word_weights": "noun verb adjective name number pronoun preposition negation other",
    "link_weights": "agent patient to from oblique of modifier clause class negation order pairing",
    "correlations": "agent_patient to_from oblique_patient oblique_to oblique_of",
}
_RECIPE = 1  # Part of what is hashed. To change it would change every fingerprint.


def fingerprint(folder: Folder, settings: Settings, parser: ParserSource | None) -> str:
    """`parser` is the one that takes the place of the folder's own, if any."""
    components = {name: entry["sha256"] for name, entry in folder.components.items()}
    counted = _counted(settings.to_dict(), Settings().to_dict())
    parsed_by = folder.parser_fingerprint if parser is None else parser_fingerprint(parser)
    return digest_of([_RECIPE, components, folder.language.source, counted, parsed_by])


def _counted(values: dict[str, Any], defaults: dict[str, Any], group: str = "") -> dict[str, Any]:
    first = _FIRST_SETTINGS.get(group, "").split()
    return {
        name: _counted(value, defaults[name], name) if isinstance(value, dict) else value
        for name, value in values.items()
        if name.replace(" ", "_") in first or value != defaults[name]
    }
