"""CCG trees in a short notation, written out as AUTO or as C&C XML."""

import re
from xml.sax.saxutils import quoteattr

SHORT = {"VP": r"(S[dcl]\NP)", "TV": r"((S[dcl]\NP)/NP)", "ADV": r"((S\NP)\(S\NP))"}
SHORT |= {"PRE": r"((S\NP)/(S\NP))", "AP": r"(S[adj]\NP)", "PSS": r"(S[pss]\NP)"}
SHORT |= {"BASE": r"(S[b]\NP)", "TO": r"(S[to]\NP)", "DCL": "S[dcl]"}


def _written(notation, opening, leaf, closing):
    """A node is {CATEGORY children }, and a leaf is word:CATEGORY."""
    parts = []
    for part in notation.replace("}", " }").split():
        word, _, category = part.lstrip("{").rpartition(":")
        category = re.sub("[A-Z]+", lambda name: SHORT.get(name[0], name[0]), category)
        parts.append(
            closing if part == "}" else leaf(word, category) if word else opening(category)
        )
    return " ".join(parts)


def auto(notation):
    return _written(notation, "(<T {} 0 2>".format, "(<L {1} POS POS {0} {1}>)".format, ")")


def xml(notation):
    def leaf(word, category):
        return f'<lf word={quoteattr(word)} cat="{category}"/>'

    rules = _written(notation, '<rule cat="{}">'.format, leaf, "</rule>")
    return f"<ccg>\n{rules}\n</ccg>"
