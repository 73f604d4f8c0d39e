"""Location fixes to a timeline and a forecast, on the device."""

from wherenext.bundle import Bundle, load_bundle
from wherenext.engine import Engine
from wherenext.errors import BundleError, InputError, WherenextError
from wherenext.predict.markov import MarkovChain
from wherenext.results import Day, Event, Forecast, Future, FutureEvent, Guess, Interval, Leg, Moment, Place
from wherenext.timeline.settings import Settings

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
    "MarkovChain",
    "Moment",
    "Place",
    "Settings",
    "WherenextError",
    "load_bundle",
]
