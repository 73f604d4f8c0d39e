"""What a report calls each place, and which look each event has."""

from collections.abc import Iterable

from wherenext.bundle.event_types import EventTypes
from wherenext.observations import MODES, STAY_TYPES
from wherenext.results import Event, FutureEvent, Place
from wherenext.timeline.taxonomy import SEPARATOR

LOOKS = (*STAY_TYPES, *MODES)


class Legend:
    """A look is a standard type, which the style sheet gives a colour and a texture. Own types borrow one."""

    def __init__(self, types: EventTypes, places: Iterable[Place]) -> None:
        self._types, self.places = types, {place.id: place for place in places}

    def look(self, type_: str | None) -> str:
        return self._types.by_name.get(type_ or "", "other")

    def name(self, place: str) -> str:
        known = self.places.get(place)
        return (known and known.name) or place

    def caption(self, event: Event | FutureEvent) -> str:
        """The shortest text that tells an event from its neighbours."""
        place = self.places.get(event.place or "")
        category = (event.category if isinstance(event, Event) else None) or (place and place.category)
        if place and place.name:
            return place.name
        if category and self.look(event.type) not in ("home", "work"):
            return category.rpartition(SEPARATOR)[2]
        return (event.type == "other" and event.place) or event.type or "no data"

    def key(self, types: Iterable[str | None]) -> dict[str, str]:
        """The looks that these types have, each with the types that share it."""
        used = sorted(set(filter(None, types)))
        names = {look: ", ".join(name for name in used if self.look(name) == look) for look in LOOKS}
        return {look: text for look, text in names.items() if text}
