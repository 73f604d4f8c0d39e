"""The bridge against the engine. `array` stands for Java's arrays, which also come as buffers."""

import json
from array import array
from datetime import date

import pytest

from tracks import DAY, HOUR, LIMA, MONDAY, WORK, Track
from wherenext import BundleError, Engine, InputError, StateError, WherenextError, bridge
from wherenext.bridge import Bridge
from wherenext.results import jsonable

ROWS = [tuple(map(float, row)) for row in Track(interval=120).workday().workday().rows]
NOW = MONDAY + 2 * DAY


def opened(**options):
    return Bridge(json.dumps({"tz": LIMA.key} | options))


def ask(host, method, **arguments):
    return json.loads(host.call(method, json.dumps(arguments)))


@pytest.fixture
def host():
    host = opened()
    host.add_fixes(*(array("d", column) for column in zip(*ROWS, strict=True)))
    return host


def test_it_answers_as_the_engine_does(host):
    engine = Engine(tz=LIMA)
    engine.add_fixes(*zip(*ROWS, strict=True))
    assert ask(host, "forecast", now=NOW) == engine.forecast(NOW).to_dict()
    assert ask(host, "next_places", k=1, now=NOW) == jsonable(engine.next_places(1, NOW))
    assert ask(host, "lifestyle", day="2025-06-02", now=NOW) == jsonable(engine.lifestyle(date(2025, 6, 2), NOW))
    assert ask(host, "timeline") == jsonable(engine.timeline())
    assert ask(host, "places") == jsonable(engine.places())
    assert ask(host, "export") == json.loads(json.dumps(engine.export()))
    assert ask(host, "last_seen") == engine.last_seen.isoformat()
    assert host.next_fix_s(NOW) == engine.next_fix_s(NOW) > 90


def test_news_is_taken_once_and_in_order():
    host, heard = opened(), []
    for row in Track().stay(HOUR).go(WORK).stay(HOUR).rows:
        host.add_fix(*row)
        heard += [(message["topic"], message["event"]["kind"]) for message in json.loads(host.take_news())]
    assert heard == [
        ("arrival", "stay"),
        ("departure", "stay"),
        ("event", "stay"),
        ("event", "trip"),
        ("arrival", "stay"),
    ]


def test_news_that_nobody_takes_keeps_only_its_end(monkeypatch):
    monkeypatch.setattr(bridge, "MAX_NEWS", 2)
    host = opened()
    for hour in range(5):
        ask(host, "add_visit", start=MONDAY + hour * HOUR, end=MONDAY + hour * HOUR + 600, place=str(hour))
    assert [message["event"]["place"] for message in json.loads(host.take_news())] == ["4", "4"]


def test_what_is_forgotten_is_gone_from_the_news_too(host):
    ask(host, "forget", everything=True)
    assert (host.take_news(), ask(host, "places")) == ("[]", [])


def test_visits_labels_zone_and_retention_last_through_a_restart(tmp_path):
    host = opened(state=str(tmp_path / "state"))
    ask(host, "add_visit", start=MONDAY, end=MONDAY + HOUR, place="old")
    ask(host, "set_timezone", tz="Asia/Tokyo")
    ask(host, "add_trip", start=NOW + 7 * DAY, mode="bike")
    ask(host, "add_visit", start=NOW + 7 * DAY + 600, place="cafe")
    ask(host, "label_place", place="cafe", name="Café 🙂")
    ask(host, "label_visit", event=ask(host, "timeline")[-1]["id"], mood="calm")
    ask(host, "set_retention", days=3)
    with pytest.raises(StateError, match="in use by another writer"):
        opened(state=str(tmp_path / "state"))
    host.close()
    with pytest.raises(WherenextError, match="closed"):
        host.add_fix(*ROWS[0])
    again = opened(state=str(tmp_path / "state"))
    assert [place["name"] for place in ask(again, "places")] == ["Café 🙂"]
    assert again.call("places").isascii()
    last = ask(again, "timeline")[-1]
    assert (last["mood"], last["start"][-6:]) == ("calm", "+09:00")
    again.close()


def test_settings_cross_as_an_object():
    stays = []
    for options in ({}, {"settings": {"min_stay_s": 300}}):
        host = opened(**options)
        host.add_fixes(*zip(*Track().stay(600).rows, strict=True))
        stays.append(len(ask(host, "places")))
    assert stays == [0, 1]


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("__init__", "{}", "there is no method '__init__': call one of .*forecast"),
        ("on_arrival", "{}", "there is no method"),
        ("forecast", "{now", "the arguments are not JSON"),
        ("forecast", None, "the arguments are not JSON"),
        ("forecast", "[1]", "must be a JSON object"),
        ("forecast", '{"at": 1}', "forecast takes now: .*'at'"),
        ("places", '{"k": 1}', "places takes no arguments"),
        ("label_place", "{}", "label_place takes place, name, .*missing"),
        ("forecast", f'{{"now": {NOW * 1000}}}', "looks like milliseconds"),
        ("lifestyle", '{"day": "Monday"}', "the day 'Monday' is not a date"),
        ("set_timezone", '{"tz": "Mars"}', "unknown time zone"),
    ],
)
def test_a_wrong_call_names_its_cause(method, arguments, cause):
    with pytest.raises(InputError, match=cause):
        opened().call(method, arguments)


def test_wrong_options_name_their_cause(tmp_path):
    with pytest.raises(InputError, match=r"Engine takes state, .*'path'"):
        opened(path="state")
    with pytest.raises(InputError, match=r"Settings takes radius_m, .*'radius'"):
        opened(settings={"radius": 5})
    with pytest.raises(BundleError, match="cannot load the LiteRT library"):
        opened(library=str(tmp_path / "absent.so"), state=str(tmp_path / "state"))
    assert not list(tmp_path.iterdir())
