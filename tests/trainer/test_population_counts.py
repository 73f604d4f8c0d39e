from dataclasses import replace

import pytest

from tracks import DAY, HOUR, MONDAY
from wherenext import Engine, Settings, load_bundle
from wherenext.observations import GivenEvent, History
from wherenext.predict.population import successors
from wherenext_trainer.people import read_timelines, timeline_of
from wherenext_trainer.population_counts import population_tables, tally
from wherenext_trainer.vocabularies import event_types, purposes


def evening(*places, lat=48.2, wait_h=1, **labels):
    return [
        GivenEvent(MONDAY + step * wait_h * HOUR, place=place, lat=lat, lon=16.4, category=f"A > {place}", **labels)
        for step, place in enumerate(places)
    ]


def tables_of(*people):
    return population_tables([tally(timeline_of(History(events=each), Settings(), None, {})) for each in people], {})


def test_only_what_five_people_share_is_kept():
    regular = evening(*["opera", "club"] * 20)
    tables = tables_of(*[evening("opera", "bar")] * 5, *[regular] * 4)
    assert tables["venues"].vocabulary == ("bar", "opera")
    assert tables["categories"].vocabulary == ("A > bar", "A > opera")
    assert successors(tables["venues"].counts, (1,)) == {0: 5}


@pytest.mark.parametrize(
    "people",
    [
        [evening("flat", lat=48 + person / 10) for person in range(9)],
        [evening("flat", type="House")] * 9,
        [evening(None)] * 9,
    ],
    ids=["one id at many positions", "a shared home", "a place that the engine made"],
)
def test_what_is_no_public_venue(people):
    assert tables_of(*people)["venues"].vocabulary == ()


def test_no_count_crosses_outings():
    assert successors(tables_of(*[evening("opera", "bar", wait_h=4)] * 5)["venues"].counts, (1,)) == {}


@pytest.mark.parametrize(("lat", "offered"), [(48.2, True), (-33.0, False)])
def test_a_newcomer_is_offered_where_others_went_but_only_in_their_city(lat, offered):
    engine = Engine(bundle=replace(load_bundle(), tables=tables_of(*[evening("opera", "bar")] * 5)))
    engine.add_visit(MONDAY + DAY, place="opera", lat=lat, lon=16.4)
    assert ("bar" in dict(engine.next_places(now=MONDAY + DAY))) == offered


def test_one_persons_home_is_no_venue_however_many_visit():
    assert tables_of(evening("flat", type="home"), *[evening("flat")] * 9)["venues"].vocabulary == ()


def test_one_user_in_five_files_is_one_person(tmp_path):
    for month in range(5):
        row = f"ana,{MONDAY + month * 30 * DAY},clinic,48.2,16.4,oncology,Health > Oncology,chemo"
        (tmp_path / f"{month}.csv").write_text(f"user,start,place,lat,lon,type,category,purpose\n{row}\n")
    people = list(read_timelines([tmp_path], Settings(), None, {}))
    tables = population_tables([tally(person) for person in people], {})
    assert len(people) == 5
    assert tables["venues"].vocabulary == tables["categories"].vocabulary == purposes(people) == ()
    assert "oncology" not in event_types(people, {}).names


def test_too_few_people_leave_the_bases_tables():
    base, alone = load_bundle().tables, timeline_of(History(events=evening("opera")), Settings(), None, {})
    assert population_tables([tally(alone)], base)["types"] is base["types"]
