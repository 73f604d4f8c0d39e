import pytest

from tracks import DAY, HOUR, LIMA, MONDAY
from wherenext import Engine

FAR = {"lat": -13.5, "lon": -72.0}


def moments(*stays, day=0):
    """Each stay is (type, from hour, to hour), and optionally what else is known of it."""
    engine = Engine(tz=LIMA)
    for kind, start_h, end_h, *more in stays:
        times = (MONDAY + day * DAY + hour * HOUR for hour in (start_h, end_h))
        engine.add_visit(
            *times, place=kind + "far" * (FAR in more), type=kind, **{"lat": -12, "lon": -77} | dict(*more)
        )
    hours = lambda time: (time.timestamp() - MONDAY) / HOUR - 24 * day  # noqa: E731
    return [(name, hours(start), hours(end)) for name, start, end in engine.moments()]


def test_a_full_day():
    assert moments(
        ("home", 0, 7.5), ("school", 7.75, 8), ("work", 8.5, 12), ("food", 12.25, 13), ("work", 13.25, 17),
        ("shop", 17.25, 17.5), ("shop", 17.75, 18), ("home", 18.25, 19.5), ("leisure", 20, 22), ("home", 22.5, 24),
    ) == [
        ("commute to work", 7.5, 8.5), ("children drop-off", 7.5, 8.5), ("lunch out", 12, 13.25),
        ("commute home", 17, 18.25), ("shopping routine", 17, 18.25), ("evening out", 19.5, 22.5),
    ]  # fmt: skip


def test_a_long_stop_on_the_way_is_no_commute():
    assert moments(("work", 9, 17), ("leisure", 18, 23), ("home", 23.5, 30)) == [("evening out", 17, 23.5)]


def test_a_day_at_school_is_no_drop_off():
    assert moments(("home", 0, 7.5), ("school", 8, 15), ("home", 15.5, 24)) == []


def test_a_purpose_decides_a_drop_off():
    for purpose, expected in (("escort", [("children drop-off", 8, 9)]), ("errand", [])):
        assert moments(("home", 0, 8), ("other", 8.25, 8.5, {"purpose": purpose}), ("home", 9, 24)) == expected


@pytest.mark.parametrize(("day", "nights", "name"), [(1, 2, "business trip"), (4, 2, "holiday"), (0, 9, "holiday")])
def test_nights_far_from_home(day, nights, name):
    back_h = 24 * nights + 20
    assert moments(("home", 0, 7), ("other", 12, back_h - 5, FAR), ("home", back_h, back_h + 9), day=day) == [
        (name, 7, back_h)
    ]


def test_a_day_trip_is_neither():
    assert moments(("home", 0, 7), ("other", 10, 15, FAR), ("home", 19, 24)) == []
