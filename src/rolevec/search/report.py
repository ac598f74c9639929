"""The account of a deduplicated file: a table of every drop, and a page to read."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rolevec.search.dedupe import Deduplicated
from rolevec.search.files import TextFile

HEADER = ("line", "text", "match_line", "match", "score")
MOST_GROUPS, MOST_MEMBERS, MOST_NEAR_MISSES = 1_000, 50, 500  # So that a browser can open the page


def drops(result: Deduplicated, file: TextFile, matches: TextFile) -> Iterator[tuple[Any, ...]]:
    for position, match in result.duplicates.items():
        dropped, score = (file.line(position), file.text(position)), result.scores[position]
        yield *dropped, matches.line(match), matches.text(match), round(score, 6)


def page(result: Deduplicated, file: TextFile, matches: TextFile) -> str:
    groups = defaultdict(list)
    for position, match in result.duplicates.items():
        groups[match].append(position)
    environment = Environment(
        loader=PackageLoader("rolevec.search"), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("report.html").render(
        result=result,
        file=file,
        matches=matches,
        name=Path(file.table.path).name,
        reference=None if matches is file else Path(matches.table.path).name,
        groups=sorted(groups.items(), key=lambda group: -len(group[1])),
        most_groups=MOST_GROUPS,
        most_members=MOST_MEMBERS,
    )
