"""What every page shares: one style, one frame, and users' text kept as text."""

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from rolevec.explanation.marks import visible
from rolevec.syntax.printing import clipped


def render(package: str, template: str, /, **values: Any) -> str:
    """Fill a template from the folder `templates` of a package.

    It may extend `base.html`, import `marks.html`, and use the filters `short`, `visible`,
    `number` and `count`.
    """
    return _environment(package).get_template(template).render(values)


def count(number: int, noun: str, plural: str | None = None) -> str:
    """
    >>> count(1, "change"), count(1200, "near miss", "near misses")
    ('1 change', '1,200 near misses')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("rolevec.explanation")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(short=clipped, visible=visible, number="{:,}".format, count=count)
    return environment
