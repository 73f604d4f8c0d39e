import math

import numpy as np
import pytest

from wherenext.errors import InputError
from wherenext.timeline.taxonomy import TAXONOMY, high_level
from wherenext.venues import profiles

PARK = ("Outdoors > Park", [-400 - 400j, 400 - 400j, 400 + 400j, -400 + 400j])


def ask(venues, hour, minutes, days=1):
    starts = 1_700_006_400 + 3600.0 * (hour + 24 * np.arange(days))
    return venues.categorise(52.5, 13.4, starts, np.full(days, 60.0 * minutes))


def test_the_nearer_of_two_alike_wins(venues_of):
    assert ask(venues_of(("Retail > Books", 50), ("Retail > Clothes", 10j)), 15, 20)[0] == "Retail > Clothes"


@pytest.mark.parametrize("minutes", [40, math.nan])
def test_the_time_of_day_decides(venues_of, minutes):
    venues = venues_of(("Dining > Cafe", 20), ("Nightlife > Bar", -20))
    assert [ask(venues, hour, minutes)[0] for hour in (9, 23)] == ["Dining > Cafe", "Nightlife > Bar"]


def test_the_length_decides(venues_of):
    venues = venues_of(("Retail > Corner shop", 20), ("Culture > Cinema", -20))
    assert [ask(venues, 19, minutes)[0] for minutes in (8, 140)] == ["Retail > Corner shop", "Culture > Cinema"]


@pytest.mark.parametrize("neighbour", [("Retail > Clothes", 0), ("Dining > Restaurant", 5), PARK])
def test_a_whole_night_is_not_spent_at_a_venue_that_closes(venues_of, neighbour):
    assert ask(venues_of(neighbour), 19, 13 * 60) is None


def test_a_night_at_a_hotel_is(venues_of):
    assert ask(venues_of(("Retail > Clothes", 0), ("Travel > Hotel", 25)), 19, 13 * 60)[0] == "Travel > Hotel"


def test_a_cafe_in_a_park_wins_only_close_to_it(venues_of):
    assert ask(venues_of(PARK, ("Dining > Cafe", 20)), 15, 30)[0] == "Dining > Cafe"
    assert ask(venues_of(PARK, ("Dining > Cafe", 70)), 15, 30)[0] == "Outdoors > Park"


def test_nothing_near_gives_nothing(venues_of):
    assert ask(venues_of(("Dining > Cafe", 300)), 9, 20) is None


def test_a_habit_does_not_make_it_sure(venues_of):
    venues = venues_of(("Dining > Cafe", 15), ("Dining > Bakery", -15), ("Retail > Pharmacy", 15j))
    once, often = (ask(venues, 9, 15, days)[1] for days in (1, 32))
    assert once - 0.05 < often < 0.6


def test_a_category_of_ones_own_is_chosen_too(venues_of):
    category, confidence = ask(venues_of(("Depots > North > Gate 2", 10)), 11, 30)
    assert category == "Depots > North > Gate 2"
    assert 0.5 < confidence < 1


def test_an_unknown_category_takes_the_nearest_profile():
    assert profiles.profile_of("Dining and Drinking > Cafe > Tea room") is profiles.profile_of("Dining > Cafe")
    assert profiles.profile_of("Dining > Crêperie") is profiles.profile_of("Dining") is not profiles.FLAT
    assert profiles.profile_of("Depots") is profiles.FLAT


def test_profiles_are_of_default_categories():
    assert profiles._PROFILES.keys() <= {*TAXONOMY, *map(high_level, TAXONOMY)}


@pytest.mark.parametrize("minutes", [0, -5, 1e9, math.inf])
def test_odd_lengths_give_a_probability_or_nothing(venues_of, minutes):
    answer = ask(venues_of(("Travel > Hotel", 0)), 23.999, minutes, days=32)
    assert answer is None or 0 < answer[1] <= 1


@pytest.mark.parametrize(("starts", "lengths_s"), [([], []), ([1.0], [1.0, 2.0]), ([math.nan], [60.0])])
def test_stays_are_checked(venues_of, starts, lengths_s):
    with pytest.raises(InputError, match="at least one stay"):
        venues_of(("Dining > Cafe", 0)).categorise(52.5, 13.4, np.array(starts), np.array(lengths_s))
