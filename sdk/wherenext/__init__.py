"""Location fixes to a timeline and a forecast, on the device."""

from wherenext.bundle import Bundle, load_bundle
from wherenext.engine import Engine
from wherenext.errors import BundleError, InputError, StateError, WherenextError
from wherenext.predict.lifestyle import Lifestyle, lifestyles_of
from wherenext.predict.markov import MarkovChain
from wherenext.results import Day, Event, Forecast, Future, FutureEvent, Guess, Interval, Leg, Moment, Place
from wherenext.timeline.settings import Settings
from wherenext.venues import VenueError, Venues, load_venues

__all__ = [
    "Bundle",
    "BundleError",
    "Day",
    "Engine",
    "Event",
    "Forecast",
    "Future",
    "FutureEvent",
    "Guess",
    "InputError",
    "Interval",
    "Leg",
    "Lifestyle",
    "MarkovChain",
    "Moment",
    "Place",
    "Settings",
    "StateError",
    "VenueError",
    "Venues",
    "WherenextError",
    "lifestyles_of",
    "load_bundle",
    "load_venues",
]
