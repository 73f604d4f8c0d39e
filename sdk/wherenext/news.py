"""An engine's callbacks as JSON-ready messages, for a program in another language."""

from collections.abc import Callable
from functools import partial
from typing import Any

from wherenext.engine import Engine
from wherenext.results import Event, jsonable

Message = dict[str, Any]


def subscribe(engine: Engine, send: Callable[[Message], object]) -> None:
    """Send `{"topic", "event"}` for each arrival, departure and finished event."""

    def tell(topic: str, event: Event) -> None:
        send({"topic": topic, "event": jsonable(event)})

    engine.on_arrival(partial(tell, "arrival"))
    engine.on_departure(partial(tell, "departure"))
    engine.on_event(partial(tell, "event"))
