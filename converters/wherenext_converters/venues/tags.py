"""The default category that OpenStreetMap tags stand for."""

from collections.abc import Mapping

ATTRIBUTION = "© OpenStreetMap contributors, under the Open Database License: https://www.openstreetmap.org/copyright"

# For each category, its tags as `key=value,value`. `key=*` stands for the key's other values.
_TAGS = {
    "Education > School": "amenity=school,language_school,music_school,prep_school,driving_school",
    "Education > University": "amenity=university,college",
    "Education > Laboratory": "amenity=research_institute",
    "Retail > Shop": "shop=*",
    "Retail > Supermarket": "shop=supermarket,wholesale",
    "Retail > Corner shop": "shop=convenience,kiosk,newsagent,greengrocer,butcher,general",
    "Retail > Market": "amenity=marketplace",
    "Retail > Mall": "shop=mall,department_store",
    "Retail > Clothes": "shop=clothes,shoes,boutique,fashion_accessories",
    "Retail > Hardware": "shop=hardware,doityourself,garden_centre,paint",
    "Retail > Pharmacy": "amenity=pharmacy shop=chemist healthcare=pharmacy",
    "Retail > Books": "shop=books,stationery",
    "Retail > Electronics": "shop=electronics,computer,mobile_phone,hifi,appliance",
    "Dining > Eatery": "amenity=food_court",
    "Dining > Restaurant": "amenity=restaurant",
    "Dining > Fast food": "amenity=fast_food",
    "Dining > Canteen": "amenity=canteen",
    "Dining > Deli": "shop=deli",
    "Dining > Cafe": "amenity=cafe,ice_cream",
    "Dining > Bakery": "shop=bakery,pastry",
    "Nightlife > Bar": "amenity=bar,hookah_lounge,karaoke_box",
    "Nightlife > Pub": "amenity=pub,biergarten",
    "Nightlife > Club": "amenity=nightclub,casino,music_venue",
    "Sport > Gym": "leisure=fitness_centre,sports_centre,sports_hall amenity=gym",
    "Sport > Pool": "leisure=swimming_pool,water_park amenity=public_bath",
    "Sport > Pitch": "leisure=pitch,track,golf_course,ice_rink",
    "Sport > Studio": "leisure=dance amenity=dojo,dancing_school",
    "Outdoors > Park": "leisure=park,garden,dog_park,nature_reserve",
    "Outdoors > Playground": "leisure=playground",
    "Outdoors > Trail": "highway=trailhead",
    "Outdoors > Square": "place=square",
    "Outdoors > Waterfront": "natural=beach leisure=marina,beach_resort",
    "Culture > Attraction": "tourism=attraction,zoo,aquarium,theme_park,viewpoint historic=castle,monument",
    "Culture > Cinema": "amenity=cinema",
    "Culture > Museum": "tourism=museum,gallery amenity=planetarium",
    "Culture > Theatre": "amenity=theatre,arts_centre",
    "Culture > Stadium": "leisure=stadium",
    "Services > Office": "office=* amenity=townhall,courthouse,police,coworking_space",
    "Services > Bank": "amenity=bank,bureau_de_change",
    "Services > Post office": "amenity=post_office",
    "Services > Fuel": "amenity=fuel,charging_station,car_wash",
    "Services > Hairdresser": "shop=hairdresser,beauty",
    "Services > Repairs": "craft=* shop=car_repair,tyres,repair,laundry,dry_cleaning,tailor",
    "Health > Doctor": "amenity=doctors healthcare=doctor",
    "Health > Dentist": "amenity=dentist healthcare=dentist",
    "Health > Clinic": "amenity=clinic,veterinary healthcare=*",
    "Health > Hospital": "amenity=hospital healthcare=hospital",
    "Community > Nursery": "amenity=kindergarten,childcare",
    "Community > Place of worship": "amenity=place_of_worship",
    "Community > Hall": "amenity=community_centre,social_centre,events_venue,conference_centre",
    "Community > Public library": "amenity=library",
    "Travel > Metro station": "railway=subway_entrance",
    "Travel > Rail station": "railway=station,halt",
    "Travel > Bus stop": "highway=bus_stop amenity=bus_station railway=tram_stop",
    "Travel > Airport": "aeroway=aerodrome,terminal",
    "Travel > Hotel": "tourism=hotel,motel,hostel,guest_house",
    "Travel > Holiday let": "tourism=apartment,chalet,camp_site,caravan_site",
}
_ASIAN = "asian,chinese,japanese,sushi,thai,vietnamese,korean,indian,indonesian,malaysian"
# For a category, the further tags that make it another.
_DETAILS = {
    "Dining > Restaurant": {
        "Dining > Pizzeria": "cuisine=pizza",
        "Dining > Noodle bar": "cuisine=noodle,ramen,udon,soba",
        "Dining > Asian restaurant": f"cuisine={_ASIAN}",
    },
    "Dining > Fast food": {
        "Dining > Canteen": "fast_food=cafeteria",
        "Dining > Pizzeria": "cuisine=pizza",
        "Dining > Noodle bar": "cuisine=noodle,ramen,udon,soba",
        "Dining > Deli": "cuisine=sandwich",
    },
    "Education > School": {"Community > Primary school": "school=primary,elementary isced:level=1"},
    "Sport > Gym": {"Sport > Pool": "sport=swimming", "Sport > Studio": "sport=yoga,pilates"},
    "Community > Hall": {"Community > Youth club": "community_centre=youth_centre"},
    "Travel > Rail station": {"Travel > Metro station": "station=subway,light_rail"},
}
_NOT_IN_USE = frozenset(("no", "vacant", "disused", "closed"))
_OFTEN_IN_BACK_YARDS = frozenset(("swimming_pool", "garden"))


def _by_tag(tags_of: Mapping[str, str]) -> dict[tuple[str, str], str]:
    return {
        (key, value): category
        for category, tags in tags_of.items()
        for key, values in (tag.split("=") for tag in tags.split())
        for value in values.split(",")
    }


CATEGORY_OF_TAG = _by_tag(_TAGS)
DETAILS_OF_CATEGORY = {category: _by_tag(details) for category, details in _DETAILS.items()}

# The first that names a category wins: a museum that is also an office is a museum.
VENUE_KEYS = ("amenity", "shop", "tourism", "leisure", "healthcare", "craft", "office", "historic")
OTHER_KEYS = ("aeroway", "railway", "highway", "natural", "place")  # Nearly all that has one of these is no venue.
KEYS = frozenset(
    (*VENUE_KEYS, *OTHER_KEYS, "name", "access", *(key for tags in DETAILS_OF_CATEGORY.values() for key, _ in tags))
)
"""Every key that `category_of` looks at."""


def category_of(tags: Mapping[str, str]) -> str | None:
    """The category of a thing with these tags. `None` if people do not go to it, as with a bench or an empty shop."""
    if tags.get("leisure") in _OFTEN_IN_BACK_YARDS and not _is_public(tags):
        tags = {**tags, "leisure": "no"}
    named = []
    for key in (*VENUE_KEYS, *OTHER_KEYS):
        if key in tags and (value := _first(tags[key])) and value not in _NOT_IN_USE:
            named.append(CATEGORY_OF_TAG.get((key, value)) or CATEGORY_OF_TAG.get((key, "*")))
    # Anything can be an attraction as well, a park or a station too.
    category = min(filter(None, named), key="Culture > Attraction".__eq__, default=None)
    for (key, value), finer in DETAILS_OF_CATEGORY.get(category or "", {}).items():
        if key in tags and _first(tags[key]) == value:
            return finer
    return category


def _is_public(tags: Mapping[str, str]) -> bool:
    access = tags.get("access")
    return access not in ("private", "no") if access else bool(tags.get("name"))


def _first(value: str) -> str:
    """The main one of a tag's values, which semicolons divide."""
    return value.partition(";")[0].strip().lower()
