"""Everything that is stored of a person, in a form that they can read."""

import math
from dataclasses import asdict
from typing import Any

from wherenext import views
from wherenext.bundle.event_types import EventTypes
from wherenext.results import jsonable
from wherenext.store import Preferences
from wherenext.timeline.builder import Timeline
from wherenext.timeline.clock import local_time
from wherenext.timeline.rows import Table


def everything(timeline: Timeline, types: EventTypes, preferences: Preferences) -> dict[str, Any]:
    """JSON-ready values."""
    events, tracker, zone = views.events_of(timeline, types), timeline.tracker, timeline.clock.zone
    places, texts = timeline.ledger.places, timeline.ledger.words.texts

    def spans(rows: Table) -> list[Any]:
        return [
            {"start": jsonable(local_time(start, zone)), "end": jsonable(local_time(end, zone))}
            for start, end in rows.tolist()
        ]

    points = tracker.points[["time", "lat", "lon", "accuracy_m"]].tolist() if tracker else []
    bases = tracker.detector[0]["bases"].tolist() if tracker else []
    labels = zip(places.ids, places.rows.view[["name", "label_type", "label_category"]].tolist(), strict=True)
    return {
        "events": jsonable(events),
        "places": jsonable(views.places_of(timeline, types)),
        "labels": {
            place: {name: texts[word] for name, word in zip(("name", "type", "category"), words, strict=True) if word}
            for place, words in labels
            if any(words)
        },
        "merged_places": [
            {
                "id": places.ids[index],
                "into": places.ids[into],
                **_position(*places.rows.buffer[index][["lat", "lon"]].item()),
            }
            for index, into in places.merged
        ],
        "long_stays": [_position(lat, lon) for lat, lon in bases if lat or lon],
        "zones_looked_up": dict(timeline.clock.spots),
        "fixes": [
            {"time": jsonable(local_time(time, zone)), "lat": lat, "lon": lon, "accuracy": accuracy_m or None}
            for time, lat, lon, accuracy_m in points
        ],
        "observed": spans(timeline.coverage.observed),
        "forgotten": spans(timeline.coverage.forgotten),
        "skipped": dict(+timeline.skipped),
        "preferences": asdict(preferences),
    }


def _position(lat: float, lon: float) -> dict[str, float]:
    return {} if math.isnan(lat) else {"lat": lat, "lon": lon}
