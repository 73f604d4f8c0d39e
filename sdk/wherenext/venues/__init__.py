"""A map of venues on the device, and the categories that it gives to places. See `docs/venues.md`."""

from wherenext.venues.loader import VenueError, load_venues
from wherenext.venues.table import Nearby, Venues

__all__ = ["Nearby", "VenueError", "Venues", "load_venues"]
