import pytest


@pytest.mark.parametrize(
    "spellings",
    [
        ("5", "five"),
        ("25%", "25 percent", "twenty-five percent"),
        ("205", "two hundred and five"),
        ("1,200,000", "1.2 million", "one million two hundred thousand"),
        ("$2.50", "2.5 dollars", "2.50 USD"),
        ("5kg", "5 KG", "five kilograms"),
        ("21st", "twenty-first"),
        ("1200", "twelve hundred"),
    ],
)
def test_one_value_and_unit_agree_however_they_are_written(kinds, spellings):
    first, *others = (f"It was {spelling} then." for spelling in spellings)
    assert [kinds(first, other) for other in others] == [[]] * len(others)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("5", "-5"),
        ("5", "5th"),
        ("7", "007"),
        ("$5", "€5"),
        ("two three", "five"),
        ("twenty 5", "25"),
        ("a hundred or five", "105"),
        ("3:30", "3:03"),
        ("1/2", "2/1"),
        ("3, 1, 5, 2", "3, 5, 1, 2"),
        ("12345678901234567890", "12345678901234567891"),
        ("1" * 5000, "1" * 4999 + "2"),
    ],
    ids=lambda text: text[:20],
)
def test_others_never_agree(kinds, a, b):
    assert {"number", "literal"} & set(kinds(f"It was {a} then.", f"It was {b} then."))
