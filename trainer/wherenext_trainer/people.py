"""People's histories as the timelines that a device would make of them."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from datetime import tzinfo
from pathlib import Path

from wherenext.arguments import plausible
from wherenext.observations import History
from wherenext.readers import read_people
from wherenext.timeline.builder import Timeline
from wherenext.timeline.settings import Settings

MIN_PEOPLE = 5  # Nothing that fewer people than this have in common goes into a bundle by name.


class PersonTimeline(Timeline):
    """Timelines with one `identity`, such as a user's monthly files, count as one person towards MIN_PEOPLE."""

    identity: Hashable


def timeline_of(
    history: History, settings: Settings, zone: tzinfo | None, stands_for: Mapping[str, str], name: str | None = None
) -> PersonTimeline:
    timeline = PersonTimeline(settings, zone, stands_for)
    timeline.identity = name or object()
    timeline.add_history(plausible(history))
    return timeline


def read_timelines(
    paths: Iterable[Path], settings: Settings, zone: tzinfo | None, stands_for: Mapping[str, str]
) -> Iterator[PersonTimeline]:
    """A timeline for each person in these files and folders."""
    for path in paths:
        for name, history in read_people(path, tz=zone):
            yield timeline_of(history, settings, zone, stands_for, name)
