"""Writes a life down as it is lived: stays and trips in turn, with no time between them."""

from zoneinfo import ZoneInfo

from wherenext.observations import GivenEvent
from wherenext_trainer.simulator.cities import City
from wherenext_trainer.simulator.places import Place
from wherenext_trainer.simulator.units import MINUTE_S, shifted, utc_offset_s


class Itinerary:
    def __init__(self, city: City, home: Place, start: float) -> None:
        self._city, self._zone = city, ZoneInfo(city.zone)
        self._events: list[GivenEvent] = []
        self._purpose = "home"
        self._position = shifted(city.lat, city.lon, home.point)
        self.since, self._offset_s = start, utc_offset_s(start, self._zone)
        self.here = home
        self.clock = start  # The earliest that they will leave `here`.

    def wait_until(self, time: float) -> None:
        self.clock = max(self.clock, time)

    def move(self, there: Place, purpose: str, mode: str, route_m: float, duration_s: float) -> None:
        """Ends the stay at the clock's time, and adds the trip to the next."""
        self._end_stay()
        self.here, self._purpose = there, purpose
        self._position = lat, lon = shifted(self._city.lat, self._city.lon, there.point)
        span = self._span(self.clock + duration_s)
        self._events.append(GivenEvent(*span, mode=mode, lat=lat, lon=lon, distance_m=route_m))

    def finish(self) -> list[GivenEvent]:
        self._end_stay()
        return self._events

    def _end_stay(self) -> None:
        here, (lat, lon) = self.here, self._position
        span = self._span(self.clock)
        self._events.append(GivenEvent(*span, None, here.id, lat, lon, here.type, here.category, self._purpose))

    def _span(self, end: float) -> tuple[float, float, int, int]:
        """The times and offsets of the next event, in whole seconds and at least a minute long."""
        start, start_offset_s = self.since, self._offset_s
        self.clock = self.since = max(float(round(end)), start + MINUTE_S)
        self._offset_s = utc_offset_s(self.since, self._zone)
        return start, self.since, start_offset_s, self._offset_s
