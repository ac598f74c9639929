"""Join numerals, number words and units into quantities, whose key is their value and unit."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from rolevec.differences.items import LITERAL, NUMBER, PAUSE, WORD, Item, literal_key
from rolevec.differences.word_lists import WordLists, word_lists
from rolevec.syntax.language import Language

SLIGHT = ("#1 ", "#2 ordinal")  # How the keys of "one", "first" and "second" begin
SHORTEST_SERIES = 4
MAX_DIGITS = 40  # Anything longer is a code.

_INTEGER = re.compile(r"-?(?:0|[1-9]\d*)")
_DECIMAL = re.compile(r"-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)?(?:\.\d+)?")
_FRACTION = re.compile(r"\d{1,9}(?:/[1-9]\d{0,9})?")
_CODE = re.compile(r"0\d+|\d+\.\d*0|\d+(?:\.\d+){2,}")  # 007, 3.10 and 1.2.3
_CURRENCIES = frozenset("$€£¥")


def with_quantities(items: list[Item], language: Language) -> list[Item]:
    joined: list[Item] = []
    numbers, ordinals, multiples = language.numbers, language.ordinals, language.multiples
    at = 0
    while at < len(items):
        item = items[at]
        word = item.text.lower()
        if item.sort == NUMBER or word in numbers or word in ordinals or word in multiples:
            currency = joined.pop() if joined and _is_currency(joined[-1], language) else None
            item, at = _quantity(items, at, currency, language)
        else:
            at += 1
            if numbers.get(item.lemma, 0) >= 10:  # "Hundreds"
                item = replace(item, sort=NUMBER, key=f"#{word}")
        joined.append(item)
    return _with_series(joined)


def is_one_duration(keys: list[str], lists: WordLists) -> bool:
    """Whether these quantities are equally long, as "two days" and "48 hours" are."""
    lengths = set()
    for key in keys:
        value, _, unit = key.removeprefix("#").partition(" ")
        if unit not in lists.durations or not _FRACTION.fullmatch(value):
            return False
        lengths.add(Fraction(value) * lists.durations[unit])
    return len(lengths) == 1


def _with_series(items: list[Item]) -> list[Item]:
    """Join each long row of numbers into one item, since it is data, and its order counts."""
    joined = []
    for _, group in groupby(items, lambda item: item.sort == NUMBER or item.key == PAUSE):
        run = list(group)
        places = [at for at, item in enumerate(run) if item.sort == NUMBER]
        if len(places) >= SHORTEST_SERIES:
            numbers = [run[at] for at in places]
            first, last = numbers[0], numbers[-1]
            key = "#" + ";".join(number.key.replace(" ", "") for number in numbers) + " "
            text, span = " ".join(number.text for number in numbers), (first.span[0], last.span[1])
            series = Item(NUMBER, key, text, text, "NUM", first.start, last.end, span)
            run[places[0] : places[-1] + 1] = [series]
        joined += run
    return joined


def _is_currency(item: Item, language: Language) -> bool:
    """A sign or a code, such as "$" or "USD"."""
    unit = language.unit_of.get(item.text.lower())
    is_code = len(item.text) == 3 and unit in map(language.unit_of.get, _CURRENCIES)
    return item.text in _CURRENCIES or (is_code and unit not in (None, item.text.lower()))


def _quantity(
    items: list[Item], start: int, currency: Item | None, language: Language
) -> tuple[Item, int]:
    """The quantity that begins at `start`, and where the next item begins."""
    value, end = _value(items, start, language)
    units = [language.unit_of.get(currency.text.lower(), currency.text)] if currency else []
    lists, suffix = word_lists(language.code), items[end].text if end < len(items) else ""
    # "$5m" is no length, but "5m" is, and "4K" is a name.
    scales = suffix.lower() in lists.magnitudes and (currency or suffix in ("k", "M", "bn"))
    if scales and isinstance(value, Fraction):
        value *= lists.magnitudes[suffix.lower()]
        end += 1
    following = " ".join(item.text.lower() for item in items[end : end + 2])
    last = items[end - 1].text.lower()
    if last in language.ordinals or last in language.multiples:
        units.append("ordinal" if last in language.ordinals else "times")
    elif following in lists.unit_phrases:
        units.append(lists.unit_phrases[following])
        end += 2
    elif end < len(items) and (unit := _unit(items[end], items[end - 1], language)):
        units.append(unit)
        end += 1
    if len(units) == 1 and units[0] in lists.subunits and isinstance(value, Fraction):
        value, units = value / 100, [lists.subunits[units[0]]]
    parts = [currency, *items[start:end]] if currency else items[start:end]
    text = " ".join(part.text for part in parts)
    sort, key = NUMBER, f"#{value} {' '.join(dict.fromkeys(units))}"
    if _CODE.fullmatch(text):
        sort, key = LITERAL, literal_key(text)
    elif (
        units
        and not currency
        and (unit := parts[-1].text) not in (unit.lower(), unit.upper())
        and len(unit) < 3
    ):
        key += f" {unit}"  # Mb is not MB.
    span = parts[0].span[0], parts[-1].span[1]
    return Item(sort, key, text, text.lower(), "NUM", parts[0].start, parts[-1].end, span), end


def _unit(item: Item, number: Item, language: Language) -> str | None:
    text = item.text.lower()
    if text in language.ordinal_endings and item.span == number.span:
        return "ordinal"
    return language.unit_of.get(text) or language.unit_of.get(item.lemma)


def _value(items: list[Item], start: int, language: Language) -> tuple[Fraction | str, int]:
    """Read on while the words make one number: "two hundred and five", but not "two three"."""
    first = items[start]
    if first.text.lower() in language.multiples:
        share = Fraction(language.multiples[first.text.lower()])
        article, whole = [*items[start + 1 : start + 3], None, None][:2]
        size = _spelt(whole, language) if whole else None
        if article and article.lemma in language.articles and size and size >= 12:
            return share * size, start + 3  # "Half a million"
        return share, start + 1
    group = _digits(first.text, language) if first.sort == NUMBER else _spelt(first, language)
    if group is None:
        return first.text, start + 1  # A date, a time or a range
    total, end = Fraction(0), start + 1
    room = _room(group) if first.sort == WORD else 0
    while end < len(items) and items[end - 1].text.lower() not in language.ordinals:
        # The "and" of "a hundred and five", but never the "or" of "a hundred or five".
        joins = room >= 100 and items[end].lemma == language.number_joiner and end + 1 < len(items)
        value = _spelt(items[end + joins], language)
        if value is None or (items[end].lemma in language.unit_of and not joins):
            break
        if value >= 100 and not joins and 0 < abs(group) < value:
            total, group = (
                (total, group * value) if value == 100 else (total + group * value, Fraction(0))
            )
        elif 0 < value < min(room, 100):
            group += value
        else:
            break
        room, end = _room(value), end + 1 + joins
    return total + group, end


def _room(value: Fraction) -> int:
    """What a smaller number that follows must stay under."""
    return int(value) if value >= 100 else 10 if value >= 20 and value % 10 == 0 else 0


def _spelt(item: Item, language: Language) -> Fraction | None:
    word = item.text.lower()
    value = language.numbers.get(word, language.ordinals.get(word))
    return None if value is None else Fraction(value)


def _digits(text: str, language: Language) -> Fraction | None:
    text = text.replace("−", "-")
    pattern = _DECIMAL if language.decimal_mark == "." else _INTEGER
    if len(text) > MAX_DIGITS or not pattern.fullmatch(text):
        return None
    return Fraction(text.replace(",", ""))
