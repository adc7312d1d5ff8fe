import pytest

from sparseroom.display.angles import format_angle


@pytest.mark.parametrize(
    ("degrees", "decimals", "text"),
    [(359.7, 0, "0"), (359.7, 1, "359.7"), (359.96, 1, "0.0"), (-0.2, 0, "0"), (-35.6, 0, "-36")],
)
def test_an_angle_is_never_360_or_minus_zero(degrees, decimals, text):
    assert format_angle(degrees, decimals) == text
