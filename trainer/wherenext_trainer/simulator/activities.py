"""What people stop for: when, for how long, how far away, and at what category of place."""

import math
from dataclasses import dataclass
from functools import cached_property

from wherenext.timeline.taxonomy import type_of


@dataclass(frozen=True, eq=False)
class Activity:
    purpose: str
    group: str  # The high level of its places' categories.
    venues: tuple[str, ...]  # Their low levels.
    median_min: float
    spread: float = 0.6  # Of the log of its length.
    reach_m: float = 2500.0  # The median distance to a new place for it.
    novelty: float = 1.0  # Scales the chance of trying a new place.
    onward: float = 0.4  # The chance of another stop before going home.
    weight: float = 0.0  # How often it is done on impulse, relative to the others.
    peaks_h: tuple[tuple[float, float], ...] = ()  # The centre and width of each time of day that it is done at.
    weekend: float = 1.0  # Scales `weight` on a day off.

    @cached_property
    def type(self) -> str:
        return type_of(self.group) or "other"

    @cached_property
    def by_hour(self) -> tuple[float, ...]:
        """`weight`, spread over the 24 hours of the day."""
        shape = [
            sum(math.exp(-0.5 * (math.remainder(hour + 0.5 - at, 24) / width) ** 2) for at, width in self.peaks_h)
            for hour in range(24)
        ]
        return tuple(self.weight * value / sum(shape) for value in shape)


# fmt: off
HOME = Activity("home", "Home", ("House", "Flat"), 25, 1.0)
WORK = Activity("work", "Work", ("Office", "Office", "Workshop", "Shop floor", "Hospital"), 240, reach_m=6500,
                onward=0.3)
SITE = Activity("work", "Work", ("Client", "Site", "Coworking space"), 80, 0.9, reach_m=4500)
CLASS = Activity("school", "Education", ("Lecture hall", "Library", "Laboratory"), 130, reach_m=3000, novelty=0.4,
                 onward=0.35)
SCHOOL_RUN = Activity("escort", "Community", ("Primary school", "Nursery"), 8, 0.9, reach_m=1500, onward=0.3)
LUNCH = Activity("meal", "Dining", ("Canteen", "Deli", "Fast food", "Noodle bar"), 33, 0.6, reach_m=450)
STATION = Activity("transfer", "Travel", ("Metro station", "Rail station", "Bus stop"), 5, 0.8)
HOTEL = Activity("lodging", "Travel", ("Hotel", "Holiday let"), 45)

COFFEE = Activity("meal", "Dining", ("Cafe", "Cafe", "Bakery"), 12, 1.0, reach_m=1100, novelty=0.7, onward=0.6,
                  weight=4.5, peaks_h=((9, 1.5), (13.5, 2.8)))
MEAL = Activity("meal", "Dining", ("Fast food", "Restaurant", "Pizzeria", "Asian restaurant"),
                55, 0.65, novelty=1.7, weight=11, peaks_h=((12.3, 1.2), (18, 1.3), (18.5, 1.6)), weekend=1.2)
GROCERIES = Activity("shop", "Retail", ("Supermarket", "Supermarket", "Corner shop", "Market"), 18, 0.85,
                     reach_m=1400, novelty=0.45, onward=0.25, weight=16, peaks_h=((11.5, 2.2), (17.5, 2.2)))
SHOPPING = Activity("shop", "Retail", ("Clothes", "Hardware", "Pharmacy", "Mall", "Books", "Electronics"), 22, 1.0,
                    reach_m=3000, novelty=1.4, onward=0.55, weight=9, peaks_h=((12, 2), (16, 2.5)), weekend=1.5)
ERRAND = Activity("errand", "Services", ("Bank", "Post office", "Fuel", "Hairdresser", "Repairs"), 24, 1.4,
                  novelty=1.3, onward=0.55, weight=11, peaks_h=((10.5, 2), (15.5, 2.7)), weekend=0.7)
LIFT = Activity("escort", "Community", ("Pick-up point", "Youth club"), 9, 1.5, reach_m=3200, novelty=0.8,
                weight=5, peaks_h=((9, 2), (17, 3)), weekend=0.8)
DOCTOR = Activity("medical", "Health", ("Doctor", "Dentist", "Clinic"), 58, 0.6, reach_m=4000, onward=0.5,
                  weight=3.5, peaks_h=((10, 1.5), (14.5, 1.5)), weekend=0.15)
MEETING = Activity("community", "Community", ("Place of worship", "Hall", "Public library"), 100, 0.7, novelty=0.6,
                   weight=3, peaks_h=((10, 1.5), (17, 2.5)), weekend=1.3)
EXERCISE = Activity("recreation", "Sport", ("Gym", "Gym", "Pool", "Pitch", "Studio"), 75, 0.4, novelty=0.3,
                    onward=0.4, weight=4, peaks_h=((9, 2), (18, 1.5)), weekend=0.8)
OUTDOORS = Activity("recreation", "Outdoors", ("Park", "Park", "Trail", "Square", "Waterfront"), 32, 1.3,
                    novelty=1.2, onward=0.55, weight=6, peaks_h=((11, 2.5), (16.5, 2.5)), weekend=1.7)
SHOW = Activity("recreation", "Culture", ("Cinema", "Museum", "Theatre", "Stadium"), 135, 0.4, reach_m=5000,
                novelty=1.8, weight=2.5, peaks_h=((13.5, 2), (19, 1)), weekend=1.6)
FRIENDS = Activity("social", "Social", ("Friend's home", "Relative's home"), 105, 1.1, reach_m=5000, novelty=0.7,
                   onward=0.4, weight=6, peaks_h=((12.5, 2.5), (18, 1.7)), weekend=1.6)
DRINKS = Activity("social", "Nightlife", ("Bar", "Pub", "Club"), 95, 0.6, novelty=1.5, weight=2.5,
                  peaks_h=((18, 1.5), (21, 1.7)), weekend=1.3)
LOOP = Activity("recreation", "Outdoors", (), 24, 0.6, weight=2.5, peaks_h=((8, 1.5), (13, 3), (19, 2)))
"""A walk that ends where it began, with no stop."""

PASTIMES = (COFFEE, MEAL, GROCERIES, SHOPPING, ERRAND, LIFT, DOCTOR, MEETING, EXERCISE, OUTDOORS, SHOW, FRIENDS,
            DRINKS, LOOP)
# fmt: on
