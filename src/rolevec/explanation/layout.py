"""What every page shares: one style, one frame, and users' text kept as text."""

import re
from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from rolevec.syntax.printing import clipped

# Control codes, overrides of the writing direction and lone surrogates would not stay text.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def render(package: str, template: str, /, **values: Any) -> str:
    """Fill a template from the folder `templates` of a package.

    It may extend `base.html`, import `marks.html`, and use the filters `short`, `visible`,
    `number` and `count`.
    """
    return _environment(package).get_template(template).render(values)


def visible(text: object) -> str:
    r"""A text with its control codes spelt out. Tabs and line breaks stay.

    >>> print(visible("in \x1b[31mred"))
    in \x1b[31mred
    """
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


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
