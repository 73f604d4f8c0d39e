from tracks import DAY, HOUR, LIMA, MONDAY, minutes_off
from wherenext import Engine


def night_baker(days):
    """Nobody in the starter's simulation cycles to a shop at three in the morning, every day."""
    engine = Engine(tz=LIMA)
    for day in range(days):
        midnight = MONDAY + day * DAY
        engine.add_trip(midnight + 3 * HOUR, mode="bike")
        engine.add_visit(midnight + 3.2 * HOUR, type="shop")
        engine.add_trip(midnight + 9 * HOUR, mode="bike")
        engine.add_visit(midnight + 9.2 * HOUR, type="home")
    engine.add_trip(now := MONDAY + days * DAY + 3 * HOUR, mode="bike")
    return engine, now


def test_a_persons_own_record_outweighs_people_in_general():
    stranger, now = night_baker(0)
    assert stranger.next_events(1, now)[0].value != "shop"
    engine, now = night_baker(10)
    assert dict(engine.next_events(5, now))["shop"] > 0.6
    assert minutes_off(engine.ends_at(now).median, now + 0.2 * HOUR) < 1
    engine.add_visit(now + 0.2 * HOUR, type="shop")
    assert minutes_off(engine.ends_at(now + HOUR).median, now + 6 * HOUR) < 10
