from collections import Counter
from dataclasses import replace

import pytest

from lives import Life
from tracks import DAY, HOUR, LIMA, MONDAY, SHOP, WORK, Track
from wherenext import Engine, InputError, load_bundle
from wherenext.observations import History
from wherenext.timeline.taxonomy import CATEGORY_OF_TYPE, TAXONOMY, type_of
from wherenext_converters.writer import write_bundle
from wherenext_trainer.simulator import RECORDINGS, record, simulate_person


def test_the_taxonomy_has_two_levels_and_maps_onto_the_types():
    assert {category.count(" > ") for category in TAXONOMY} == {1}
    assert all(type_of(category) == type_ for category, type_ in TAXONOMY.items())
    assert all(TAXONOMY[category] == type_ for type_, category in CATEGORY_OF_TYPE.items())
    assert {event.category for event in simulate_person(3, 200).events[::2]} <= TAXONOMY.keys()


@pytest.mark.parametrize("recording", RECORDINGS)
def test_the_levels_agree_and_each_sums_to_one(recording):
    engine = Engine()
    engine.add_history(History(events=record(simulate_person(6, 120), recording, 6)))
    low, high = (engine.next_categories(1000, level, engine.last_seen) for level in ("low", "high"))
    summed = Counter()
    for category, chance in low:
        summed[category and category.split(" > ")[0]] += chance
    assert dict(high) == pytest.approx(dict(summed))
    assert summed.total() == pytest.approx(1)
    assert [guess.probability for guess in low] == sorted(dict(low).values(), reverse=True)


def test_categories_that_no_bundle_knows_are_learnt_without_places():
    engine, round_ = Engine(tz=LIMA), ("Barn > Cows", "Field > North > Wet", "Barn > Hens")
    for visit in range(61):
        engine.add_visit(now := MONDAY + visit // 3 * DAY + (8 + visit % 3 * 3) * HOUR, category=round_[visit % 3])
        if visit > 45:
            assert engine.next_categories(1, now=now)[0].value == round_[(visit + 1) % 3]
    assert {guess.value for guess in engine.next_categories(99, "high", now)} == {"Barn", "Field", None}


def test_the_cnn_offers_what_people_do_before_this_person_has():
    engine = Engine(tz=LIMA)
    engine.add_visit(MONDAY + 9 * HOUR, MONDAY + 18 * HOUR, category="Work > Office", purpose="work")
    assert "Home" in dict(engine.next_categories(3, "high", MONDAY + 18 * HOUR))


def test_a_type_stands_in_for_a_missing_category():
    life = Life().office_days(17)
    assert life.engine.next_categories(1, now=life.at(7))[0].value == "Work > Workplace"


def test_the_way_travelled_decides_during_a_trip():
    track = Track()
    for day in range(10):
        track.workday(work=WORK if day % 2 else (5 * SHOP[0], 5 * SHOP[1]))
    track.until(track.time + 8 * HOUR).go((0.8 * WORK[0], 0.8 * WORK[1]))
    engine = track.engine()
    engine.label_place("place-2", category="Sport > Pool")
    engine.label_place("place-3", category="Health > Clinic")
    assert engine.next_categories(1, now=track.time)[0] == ("Health > Clinic", pytest.approx(0.85, abs=0.15))


def test_without_a_stay_there_is_no_guess_and_a_wrong_level_is_refused():
    engine = Engine()
    engine.add_trip(MONDAY)
    assert engine.next_categories(now=MONDAY) == []
    with pytest.raises(InputError, match="level must be"):
        engine.next_categories(level="middle")


def test_a_bundle_from_before_categories_answers_with_the_starters_models(tmp_path):
    starter = load_bundle()
    write_bundle(replace(starter, models={name: starter.models[name] for name in ("events", "places")}), tmp_path / "b")
    old, new = (Life(bundle=bundle).office_days(3) for bundle in (tmp_path / "b", None))
    assert old.engine.forecast(old.now) == new.engine.forecast(new.now)
