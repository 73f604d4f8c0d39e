"""A person's timeline as the steps of a replay: what an engine is told of each event, and what is true of it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from wherenext.bundle.event_types import EventTypes
from wherenext.timeline.clock import starts_and_ends
from wherenext.timeline.events import CHECK_IN, ONGOING, TRACKED
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Record
from wherenext.timeline.stays import GAP, TRIP
from wherenext_trainer.dataset.people import Person


class Step(NamedTuple):
    """A stay or a trip.

    Attributes:
        type: The bundle's type that it counts as.
        end: `None` if it is not known, as for a check-in.
        cut_short: Whether the data ends with it or has a gap after it, so that it may have gone on.
        told: The keywords for `add_visit` or `add_trip`. A type that was inferred is left for the engine to infer.
        found: Whether it was found in fixes, and not given.
    """

    is_trip: bool
    type: str
    start: datetime
    end: datetime | None
    cut_short: bool
    told: dict[str, Any]
    found: bool

    @property
    def length_s(self) -> float | None:
        return None if self.end is None or self.cut_short else (self.end - self.start).total_seconds()


def steps_of(person: Person, types: EventTypes) -> Iterator[Step]:
    """Raises `InputError` at a mode that the bundle cannot place."""
    events, texts = person.events, person.words.texts
    kinds = [*events["kind"].tolist(), GAP]
    for event, start, end, following in zip(events, *starts_and_ends(events), kinds[1:], strict=True):
        if event["kind"] == GAP:
            continue
        is_trip, found = bool(event["kind"] == TRIP), bool(event["source"] == TRACKED)
        type_ = types.names[types.index(texts[event["type"]], trip=is_trip)]
        told = {"mode": texts[event["type"]]} if is_trip else _visit(person, event)
        is_open = event["source"] in (CHECK_IN, ONGOING)
        yield Step(is_trip, type_, start, None if is_open else end, found and following == GAP, told, found)


def _visit(person: Person, stay: Record) -> dict[str, Any]:
    texts, place = person.words.texts, None if stay["place"] == NO_PLACE else person.places[stay["place"]]
    # A category that the place was only given at another visit must not reach back to this one.
    on_map = place is not None and stay["category"] == place["map_category"]
    words = {"type": stay["given_type"], "category": stay["given_category"] or on_map * stay["category"]}
    words |= {name: stay[name] for name in ("purpose", "mood", "company")}
    told: dict[str, Any] = {name: texts[word] for name, word in words.items() if word}
    if place is not None:
        told |= {"place": person.ids[stay["place"]], "lat": float(stay["lat"]), "lon": float(stay["lon"])}
    return told
