import pytest

from tracks import DAY, HOME, HOUR, MONDAY, SHOP, Track
from wherenext import Engine, InputError, load_venues
from wherenext_converters.venues import compile_venues

ANNEX = (SHOP[0] - 400, SHOP[1])


def errands(days=3, shops=(SHOP,), track=None):
    track = track or Track(interval=120)
    for _ in range(days):
        midnight = track.time - (track.time - MONDAY) % DAY
        track.until(midnight + 10 * HOUR)
        for shop in shops:
            track.go(shop).stay(0.6 * HOUR)
        track.go(HOME).until(midnight + DAY)
    return track


def stays_at(engine, place):
    return [event for event in engine.timeline() if event.place == place]


def test_a_label_holds_for_past_and_later_visits_until_it_is_removed(either_way):
    engine = (track := errands()).engine()
    engine.label_place("place-2", name="Luigi's", category="Dining>Pizzeria")
    engine.add_fixes(*zip(*errands(1, track=track).rows, strict=True))
    assert [(stay.type, stay.category) for stay in stays_at(engine, "place-2")] == [("food", "Dining > Pizzeria")] * 4
    assert engine.next_categories(1, now=track.time)[0].value == "Dining > Pizzeria"
    assert (engine.places()[1].name, engine.places()[1].category_confidence) == ("Luigi's", 1)
    engine.label_place("Luigi's", category="")
    assert {(stay.type, stay.category) for stay in stays_at(engine, "place-2")} == {("other", None)}


def test_a_label_beats_inference_and_what_was_given():
    engine = Track(interval=300).workday().workday().engine()
    engine.label_place("place-2", type="school")
    assert [place.type for place in engine.places()] == ["home", "school"]
    engine.add_visit(MONDAY + 3 * DAY, place="x", type="shop", category="Retail > Books")
    engine.label_place("x", category="Sport > Gym")
    assert (engine.timeline()[-1].type, engine.timeline()[-1].category) == ("leisure", "Sport > Gym")


def test_labelling_another_home_ends_the_inferred_one():
    engine = Track(interval=300).workday().workday().engine()
    engine.label_place("place-2", type="home")
    assert [place.id for place in engine.places() if place.type == "home"] == ["place-2"]


def test_the_stay_in_progress_keeps_its_labels():
    track = Track().stay(HOUR)
    engine = track.engine()
    engine.label_visit(engine.timeline()[0].id, purpose="study", mood="calm")
    engine.label_visit(engine.timeline()[0].id, company="alone", mood="")
    engine.add_fixes(*zip(*track.stay(HOUR).go(SHOP).stay(HOUR).rows, strict=True))
    assert engine.timeline()[0][-3:] == ("study", None, "alone")


def test_merged_places_are_one_in_the_past_and_from_then_on():
    engine = (track := errands(2, (SHOP, ANNEX))).engine()
    engine.label_place("place-3", name="Annex")
    engine.merge_places("place-2", "Annex")
    engine.add_fixes(*zip(*errands(1, (ANNEX,), track).rows, strict=True))
    engine.add_visit(track.time, place="place-3")
    assert [(place.id, place.name, place.visits) for place in engine.places()][1:] == [("place-2", "Annex", 6)]
    assert "place-3" not in dict(engine.next_places(9, now=track.time))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda engine: engine.label_place("nowhere", name="x"), "no place with the id or name 'nowhere'"),
        (lambda engine: engine.label_place("place-1", type="car"), "unknown type of place 'car'"),
        (lambda engine: engine.label_place("place-1", name=7), "name must be a string"),
        (lambda engine: engine.label_place("place-1", name="x", category="Dining >"), "empty part"),
        (lambda engine: engine.label_visit(2, mood="calm"), "no stay with the id 2"),
        (lambda engine: engine.merge_places("place-1", "place-9"), "place-9"),
    ],
)
def test_a_bad_label_changes_nothing(call, cause):
    engine = errands(1).engine()
    before = engine.timeline(), engine.places()
    with pytest.raises(InputError, match=cause):
        call(engine)
    assert (engine.timeline(), engine.places()) == before


@pytest.fixture
def venues(tmp_path):
    rows = [(*Track().position(at), kind) for at, kind in ((SHOP, "Retail > Supermarket"), (HOME, "Travel > Hotel"))]
    (table := tmp_path / "venues.csv").write_text(
        "lat,lon,category\n" + "\n".join(",".join(map(str, row)) for row in rows)
    )
    compile_venues([table], tmp_path / "town.wnv")
    return tmp_path / "town.wnv"


def test_a_venue_table_gives_categories_but_not_to_a_home(venues):
    track = errands()
    engine = track.engine(venues=venues)
    home, shop = engine.places()
    assert (home.type, home.category, shop.type, shop.category) == ("home", None, "shop", "Retail > Supermarket")
    assert 0.5 < shop.category_confidence < 1
    assert engine.next_categories(1, "high", now=track.time)[0].value == "Retail"
    engine.label_place(shop.id, type="food")
    assert engine.places()[1].category is None


def test_venues_give_the_same_live_as_in_one_go_and_reach_an_older_state(venues, tmp_path):
    track, live = errands(), Engine(venues=load_venues(venues))
    for row in track.rows:
        live.add_fix(*row)
        live.timeline()
    Engine(tmp_path / "state", venues=venues).close()
    track.engine(state=tmp_path / "state").close()
    assert live.places() == track.engine(venues=venues).places() == Engine(tmp_path / "state", venues=venues).places()
