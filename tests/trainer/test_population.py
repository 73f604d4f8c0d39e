from dataclasses import replace

import pytest

from cohorts import person
from tracks import DAY, HOUR, MONDAY
from wherenext import Engine, Settings, load_bundle
from wherenext.observations import GivenEvent
from wherenext.predict.population import successors
from wherenext_trainer.dataset.census import Census
from wherenext_trainer.dataset.people import Recipe, sources_in
from wherenext_trainer.dataset.population import Population, public_venues


def evening(*places, lat=48.2, wait_h=1, **labels):
    return [
        GivenEvent(MONDAY + step * wait_h * HOUR, place=place, lat=lat, lon=16.4, category=f"A > {place}", **labels)
        for step, place in enumerate(places)
    ]


def counted(people):
    population = Population(public_venues(people), Settings().outing_gap_s)
    population.add(people)
    return population


def tables_of(*people):
    return counted([person(events, str(number)) for number, events in enumerate(people)]).tables({})


def test_only_what_five_people_share_is_kept():
    regular = evening(*["opera", "club"] * 20)
    tables = tables_of(*[evening("opera", "bar")] * 5, *[regular] * 4)
    assert tables["venues"].vocabulary == ("bar", "opera")
    assert tables["categories"].vocabulary == ("A > bar", "A > opera")
    assert successors(tables["venues"].counts, (1,)) == {0: 5}


@pytest.mark.parametrize(
    "people",
    [
        [evening("flat", lat=48 + number / 10) for number in range(9)],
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
    people = [one for source in sources_in([tmp_path], None) for one in Recipe().people(source)]
    tables, census = counted(people).tables({}), Census()
    census.add(people)
    assert len(people) == 5
    assert tables["venues"].vocabulary == tables["categories"].vocabulary == census.common("purpose") == ()
    assert "oncology" not in census.event_types({}).names


def test_a_mode_that_few_people_spell_so_is_stored_as_the_standard_one():
    census = Census()
    census.add([person([GivenEvent(MONDAY, mode="bus to Ana's school")])])
    assert census.event_types({}).names == load_bundle().event_types.names


def test_too_few_people_leave_the_bases_tables():
    base = load_bundle().tables
    assert counted([person(evening("opera"))]).tables(base)["types"] is base["types"]
