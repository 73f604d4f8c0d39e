"""Finds the arrivals and the finished events that callbacks have yet to hear of."""

from collections.abc import Callable
from typing import Literal

from wherenext import views
from wherenext.bundle.event_types import EventTypes
from wherenext.results import Event
from wherenext.timeline.builder import Timeline
from wherenext.timeline.events import first_from

Callback = Callable[[Event], object]
Topic = Literal["arrival", "departure", "event"]


class Announcer:
    """Only what later fixes cannot take back is announced, and each thing once."""

    def __init__(self, timeline: Timeline, types: EventTypes) -> None:
        self._timeline, self._types = timeline, types
        self.callbacks: list[tuple[Topic, Callback]] = []
        self._since = 0.0
        self._heard: set[tuple[int, Topic]] = set()  # Of the events that start at `_since` or later.

    def news(self) -> list[tuple[Callback, Event]]:
        """The calls to make for what has happened since the last time."""
        return [
            (callback, event)
            for topic, event in self.catch_up()
            for wanted, callback in self.callbacks
            if wanted == topic
        ]

    def catch_up(self) -> list[tuple[Topic, Event]]:
        """Take all that has happened as announced."""
        timeline = self._timeline
        first = first_from(timeline.events, self._since)
        events, finished = views.events_of(timeline, self._types, first), timeline.finished_count - first
        happened: list[tuple[Topic, Event]] = []
        for index, event in enumerate(events):
            topics: list[Topic] = ["arrival"] if event.kind == "stay" else []
            if index < finished:
                topics += ["departure", "event"] if event.kind == "stay" else ["event"]
            happened += [(topic, event) for topic in topics]
        new = [(topic, event) for topic, event in happened if (event.id, topic) not in self._heard]
        if finished > 0:
            self._since = float(timeline.events[first + finished - 1]["start"])
        # A given visit is over at its end, and yet fixes at the same spot may go on with it.
        ids = {event.id for event in events}
        self._heard = {heard for heard in self._heard if heard[0] in ids} | {(event.id, topic) for topic, event in new}
        return new
