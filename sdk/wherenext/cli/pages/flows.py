"""Where a person stays most, and how often they go from one of those places to another."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from statistics import median
from typing import NamedTuple

from wherenext.cli.pages.legend import Legend
from wherenext.results import Event

MAX_STOPS = 12
_LONGEST_WAY = timedelta(hours=12)  # After a longer wait, nobody knows where the person was in between.


class Stop(NamedTuple):
    """A place. Stays that have none count together by their category, or else by their type."""

    name: str
    kind: str
    look: str
    visits: int
    hours: float
    position: tuple[float, float] | None


class Flow(NamedTuple):
    """Moves between two stops, by their indices. The usual mode and time are `None` where no trip was recorded."""

    origin: int
    destination: int
    moves: int
    mode: str | None
    takes: timedelta | None


def stops_and_flows(events: Sequence[Event], legend: Legend) -> tuple[list[Stop], list[Flow], int]:
    """The most visited stops, the flows between them from the commonest down, and how many stops were left out."""
    stays: dict[tuple[bool, str], list[Event]] = defaultdict(list)
    for event in events:
        if event.kind == "stay":
            stays[_key(event)].append(event)
    stops = {key: _stop(own, legend) for key, own in stays.items()}
    chosen = sorted(stops, key=lambda key: (-stops[key].visits, -stops[key].hours))[:MAX_STOPS]
    flows = _flows(events, {key: index for index, key in enumerate(chosen)})
    return [stops[key] for key in chosen], flows, len(stops) - len(chosen)


def _key(stay: Event) -> tuple[bool, str]:
    return bool(stay.place), stay.place or stay.category or stay.type or ""


def _stop(stays: list[Event], legend: Legend) -> Stop:
    last, hours = stays[-1], sum((stay.end - stay.start).total_seconds() for stay in stays) / 3600
    if (place := legend.places.get(last.place or "")) is None:
        return Stop(_key(last)[1], "", legend.look(last.type), len(stays), hours, None)
    position = None if place.lat is None or place.lon is None else (place.lat, place.lon)
    kind = place.category or place.type
    return Stop(legend.name(place.id), kind, legend.look(place.type), len(stays), hours, position)


def _flows(events: Sequence[Event], indices: dict[tuple[bool, str], int]) -> list[Flow]:
    moves: dict[tuple[int, int], list[list[Event]]] = defaultdict(list)
    left: Event | None = None
    trips: list[Event] = []
    for event in events:
        if event.kind == "trip":
            trips.append(event)
            continue
        if event.kind == "stay" and left and event.start - (trips[-1] if trips else left).end <= _LONGEST_WAY:
            origin, destination = indices.get(_key(left)), indices.get(_key(event))
            if origin is not None and destination is not None and origin != destination:
                moves[origin, destination].append(trips)
        left, trips = event if event.kind == "stay" else None, []
    return sorted((_flow(*pair, ways) for pair, ways in moves.items()), key=lambda flow: -flow.moves)


def _flow(origin: int, destination: int, ways: list[list[Event]]) -> Flow:
    if not (known := [trips for trips in ways if trips]):
        return Flow(origin, destination, len(ways), None, None)
    modes = Counter(max(trips, key=lambda trip: trip.end - trip.start).type for trips in known)
    takes_s = median((trips[-1].end - trips[0].start).total_seconds() for trips in known)
    return Flow(origin, destination, len(ways), modes.most_common(1)[0][0], timedelta(seconds=takes_s))
