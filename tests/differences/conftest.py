import pytest

from rolevec.differences.find import differences


@pytest.fixture(scope="session")
def kinds(model):
    """The kinds of difference between two texts."""

    def kinds(a, b, opposites=()):
        return [difference.kind for difference in differences(*model.parse_all([a, b]), opposites)]

    return kinds
