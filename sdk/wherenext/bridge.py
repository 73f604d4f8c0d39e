"""The engine for a host in another language, such as Kotlin through Chaquopy. See `docs/android.md`.

Only numbers, arrays and JSON strings cross, so the host never holds a Python object but the bridge itself.
"""

import functools
import inspect
import json
from collections import deque
from collections.abc import Callable
from datetime import date
from typing import Any

from numpy.typing import ArrayLike

from wherenext import news
from wherenext.arguments import Times
from wherenext.bundle.runtime import current_runtime, use_library
from wherenext.engine import Engine
from wherenext.errors import InputError
from wherenext.results import Forecast, jsonable
from wherenext.timeline.settings import Settings

MAX_NEWS = 1000

_NOT_JSON = {"add_history", "on_arrival", "on_departure", "on_event", "zone"}
METHODS = tuple(name for name in vars(Engine) if not name.startswith("_") and name not in _NOT_JSON)


class Bridge:
    """One person's engine. Any thread may call it. Times go in as Unix seconds, and come out in ISO 8601.

    A failure is a `WherenextError`, whose message is one line that names the cause.

    Args:
        options: A JSON object with any of `Engine`'s arguments, and `library`, the path of `libLiteRt.so`.
    """

    def __init__(self, options: str = "{}") -> None:
        given = _object_in(options)
        if (library := given.pop("library", None)) is not None:
            use_library(str(library))
        current_runtime()  # An app without one should fail as it starts, and not hours later at its first forecast.
        if isinstance(settings := given.get("settings"), dict):
            given["settings"] = _called(Settings, settings)
        self._engine: Engine = _called(Engine, given)
        self._news: deque[news.Message] = deque(maxlen=MAX_NEWS)
        news.subscribe(self._engine, self._news.append)

    def add_fix(self, time: float, lat: float, lon: float, accuracy: float = 0.0) -> None:
        """Add one live fix. An accuracy of 0 is unknown."""
        self._engine.add_fix(time, lat, lon, accuracy)

    def add_fixes(self, times: Times, lats: ArrayLike, lons: ArrayLike, accuracies: ArrayLike | None = None) -> None:
        """Add fixes from arrays of doubles, which are read in place."""
        self._engine.add_fixes(times, lats, lons, accuracies)

    def next_fix_s(self, now: float | None = None) -> float:
        """In how many seconds another fix is worth its battery."""
        return float(self._engine.next_fix_s(now))

    def call(self, method: str, arguments: str = "{}") -> str:
        """The answer, as JSON, of one of the engine's `METHODS`. `arguments` is a JSON object of its keywords."""
        if method not in METHODS:
            raise InputError(f"there is no method {method!r}: call one of {', '.join(METHODS)}")
        given, member = _object_in(arguments), getattr(Engine, method)
        if isinstance(day := given.get("day"), str):
            given["day"] = _date_in(day)
        answer = _called(getattr(member, "fget", member), given, self._engine)  # A property is asked like a method.
        if method == "forget":
            self._news.clear()
        return _json(answer.to_dict() if isinstance(answer, Forecast) else jsonable(answer))

    def take_news(self) -> str:
        """A JSON array of the arrivals, departures and finished events since the last call: `{"topic", "event"}`."""
        taken = []
        while True:
            try:
                taken.append(self._news.popleft())
            except IndexError:
                return _json(taken)

    def close(self) -> None:
        """Store the last fixes and free the state file."""
        self._engine.close()


def _json(value: object) -> str:
    return json.dumps(value, allow_nan=False, separators=(",", ":"))


def _object_in(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (RecursionError, TypeError, ValueError) as error:
        raise InputError(f"the arguments are not JSON: {error}") from None
    if not isinstance(value, dict):
        raise InputError(f"the arguments must be a JSON object, not {text:.40}")
    return value


def _date_in(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise InputError(f"the day {text!r} is not a date: write it as 2026-03-10") from None


_signature = functools.cache(inspect.signature)


def _called(function: Callable[..., Any], keywords: dict[str, Any], *first: object) -> Any:
    """Names are checked before the call, so that a `TypeError` from within it is not blamed on the caller."""
    signature = _signature(function)
    try:
        signature.bind(*first, **keywords)
    except TypeError as error:
        names = ", ".join(list(signature.parameters)[len(first) :]) or "no arguments"
        raise InputError(f"{function.__name__} takes {names}: {error}") from None
    return function(*first, **keywords)
