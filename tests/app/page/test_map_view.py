"""A trip's map shows every stop."""

import math

from hypothesis import given
from hypothesis import strategies as some

from app.page.map_view import beside, fitting

PHONE = (288, 460)


def pixels(longitude, latitude, zoom):
    scale = 512 * 2**zoom / math.tau
    return scale * math.radians(longitude), scale * math.log(math.tan(math.radians(45 + latitude / 2)))


@given(some.lists(some.tuples(some.floats(-180, 180), some.floats(-80, 80)), min_size=1, max_size=8))
def test_every_point_is_on_a_narrow_phones_map(points):
    view = fitting(points)

    for point in points:
        offsets = zip(pixels(*point, view.zoom), pixels(*view), PHONE, strict=True)
        assert all(abs(at - centre) < size / 2 for at, centre, size in offsets)


def test_a_route_crosses_the_date_line_the_short_way():
    assert beside(-172, 178) == 188
