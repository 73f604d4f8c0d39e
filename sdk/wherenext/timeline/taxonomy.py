"""The default categories of places, in two levels, and the type of stay that any category stands for."""

import re

SEPARATOR = " > "

# For each high level: its type of stay, and its low levels. Home and Work are what a place is to this person, so
# no map says so: someone else's office is among the Services.
_GROUPS = {
    "Home": ("home", "Home, House, Flat"),
    "Work": ("work", "Workplace, Office, Workshop, Shop floor, Hospital, Client, Site, Coworking space"),
    "Education": ("school", "School, University, Lecture hall, Library, Laboratory"),
    "Retail": (
        "shop",
        "Shop, Supermarket, Corner shop, Market, Mall, Clothes, Hardware, Pharmacy, Books, Electronics",
    ),
    "Dining": (
        "food",
        "Eatery, Restaurant, Pizzeria, Asian restaurant, Noodle bar, Fast food, Canteen, Deli, Cafe, Bakery",
    ),
    "Nightlife": ("leisure", "Bar, Pub, Club"),
    "Sport": ("leisure", "Gym, Pool, Pitch, Studio"),
    "Outdoors": ("leisure", "Park, Playground, Trail, Square, Waterfront, Bridge, Neighbourhood"),
    "Culture": ("leisure", "Attraction, Cinema, Museum, Theatre, Stadium"),
    "Social": ("leisure", "Friend's home, Relative's home"),
    "Services": ("other", "Office, Bank, Post office, Fuel, Hairdresser, Repairs"),
    "Health": ("other", "Doctor, Dentist, Clinic, Hospital"),
    "Community": (
        "other",
        "Primary school, Nursery, Pick-up point, Youth club, Place of worship, Hall, Public library",
    ),
    "Travel": ("other", "Metro station, Rail station, Bus stop, Airport, Road, Hotel, Holiday let"),
    "Leisure": ("leisure", "Pastime"),
    "Other": ("other", "Unknown"),
}

TAXONOMY = {f"{high}{SEPARATOR}{low}": type_ for high, (type_, lows) in _GROUPS.items() for low in lows.split(", ")}
"""Each default category, with the standard type that a stay there has."""

# What a stay counts as when only its type is known.
CATEGORY_OF_TYPE = {
    "home": "Home > Home",
    "work": "Work > Workplace",
    "school": "Education > School",
    "shop": "Retail > Shop",
    "food": "Dining > Eatery",
    "leisure": "Leisure > Pastime",
    "other": "Other > Unknown",
}

_TYPE_OF_GROUP = {high.lower(): type_ for high, (type_, _) in _GROUPS.items()}


def high_level(category: str) -> str:
    """The first part of a category's path."""
    return category.partition(SEPARATOR)[0]


def type_of(category: str) -> str | None:
    """The standard type for a category under a default high level, also one such as "Dining and Drinking"."""
    words = re.split(" and | & ", high_level(category).lower())
    return next(filter(None, map(_TYPE_OF_GROUP.get, words)), None)
