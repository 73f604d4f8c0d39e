"""Reads files into histories: one person's from many files, or many people's for the trainer."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import tzinfo
from pathlib import Path

import numpy as np

from wherenext.errors import InputError
from wherenext.observations import Floats, History
from wherenext.readers.columns import chunks
from wherenext.readers.detect import reader_for
from wherenext.readers.geolife import TRACK_FOLDER
from wherenext.readers.problems import NoHistoryError, TimelineOnPhoneError
from wherenext.readers.recording import OnePerson, People
from wherenext.readers.rollover import could_be_early, move_forward
from wherenext.readers.sources import Source, entries, find_sources, naming, open_text, unpacked_size
from wherenext.timeline.clock import parse_zone

PathName = str | os.PathLike[str]
Progress = Callable[[int, int], None]

_NAMES_SHOWN = 5
_log = logging.getLogger(__name__)


def read(
    sources: PathName | Sequence[PathName],
    *,
    user: str | None = None,
    tz: str | tzinfo | None = None,
    progress: Progress | None = None,
    week_rollover: bool = False,
) -> History:
    """One person's history from files, folders, archives or standard input (`"-"`), combined.

    `user` picks one of several people. `tz` is the zone of times that state none. `progress` is called
    with the bytes done and their total, unless a source is a pipe. `week_rollover` says that a receiver
    dated its whole log 1,024 weeks early. Raises `InputError` if a source cannot be read or nothing
    usable is left.
    """
    names = _names(sources)
    people = OnePerson(user)
    _read_into(people, names, parse_zone(tz), progress)
    with naming(_listed(names)):
        _check_choice(list(people.named), user)
        history = _checked(people.unnamed.finish())
    if week_rollover:
        move_forward(history.fixes.time)
    elif people.unnamed.from_receiver and could_be_early(history.fixes.time):
        _log.warning(
            "%s is over 19 years old. If it should not be, the receiver's week count has rolled over:"
            " pass --week-rollover (week_rollover=True in Python).",
            _listed(names),
        )
    return history


def read_people(source: PathName, *, tz: str | tzinfo | None = None) -> Iterator[tuple[str, History]]:
    """Each person's name and history: one person to a file, a sub-folder or a `user` value."""
    parts, refusals = parts_of(source), []
    for part in parts:
        try:
            yield from people_in(part, parse_zone(tz))
        except NoHistoryError as refusal:
            refusals.append(refusal)
    if len(refusals) == len(parts):
        raise _most_telling(refusals, str(source))


def parts_of(source: PathName) -> list[Path]:
    """The files and sub-folders of a source that can each be read alone, by `people_in`."""
    path = Path(*_names([source]))
    with naming(str(path)):
        path.stat()
        is_shared = path.is_dir() and path.absolute().name != TRACK_FOLDER and not (path / TRACK_FOLDER).is_dir()
        return entries(path) if is_shared else [path]


def size_of(sources: PathName | Sequence[PathName]) -> int | None:
    """Roughly how many bytes of text the sources hold, without reading them. `None` if one is a pipe."""
    with ExitStack() as archives:
        return _total(unpacked_size(source) for name in _names(sources) for source in find_sources(name, archives))


def people_in(path: Path, tz: tzinfo | None) -> Iterator[tuple[str, History]]:
    """The name and history of the one person in a file or folder, or of each `user` in it."""
    people = People()
    _read_into(people, [str(path)], tz, None)
    own_name = path.absolute().name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    for name, recording in [(own_name, people.unnamed), *people.named.items()]:
        if recording:
            with naming(str(path)):
                history = _checked(recording.finish())
            yield name, history


def _read_into(people: People, names: list[str], tz: tzinfo | None, progress: Progress | None) -> None:
    with ExitStack() as archives:
        sources = [source for name in names for source in find_sources(name, archives)]
        total_bytes = _total(source.size_bytes for source in sources)
        done_bytes = 0

        def report(bytes_read: int) -> None:
            if progress and total_bytes:
                progress(min(done_bytes + bytes_read, total_bytes), total_bytes)

        refusals = []
        for source in sources:
            try:
                _read_source(source, people, tz, report)
            except NoHistoryError as refusal:
                if source.named:
                    raise
                refusals.append(refusal)
            done_bytes += source.size_bytes or 0
            report(0)
    if len(refusals) == len(sources):
        raise _most_telling(refusals, _listed(names))
    people.unnamed.skipped["file without location history"] += len(refusals)


def _read_source(source: Source, people: People, tz: tzinfo | None, on_read: Callable[[int], None]) -> None:
    found_before, skipped_before = _tally(people)
    for recording in people.recordings():
        recording.begin_file()
    with naming(source.name), open_text(source, tz, on_read) as file:
        reader_for(file.head)(file, people)
        found, skipped = _tally(people)
        if found == found_before:
            reasons = ", ".join(f"{reason} ({count:,})" for reason, count in (skipped - skipped_before).most_common(3))
            raise NoHistoryError(f"no record is usable: {reasons}" if reasons else "it holds no fixes or visits")


def _tally(people: People) -> tuple[int, Counter[str]]:
    recordings = people.recordings()
    found = people.times_passed_over + sum(map(len, recordings))
    skipped: Counter[str] = Counter()
    for recording in recordings:
        skipped.update(recording.skipped)
    return found, skipped


def _most_telling(refusals: list[NoHistoryError], name: str) -> NoHistoryError:
    for refusal in refusals:
        if isinstance(refusal, TimelineOnPhoneError):
            return refusal
    if len(refusals) == 1:
        return refusals[0]
    example = f", such as {refusals[0]}" if refusals else ""
    return NoHistoryError(f"{name}: no location history in its {len(refusals)} files{example}")


def _check_choice(names: list[str], user: str | None) -> None:
    advice = "with --user (user= in Python)"
    if user is None and len(names) > 1:
        raise InputError(f"it holds {len(names):,} people ({_listed(names)}); pick one {advice}")
    if user is not None and not names:
        raise InputError(f"it names no people, so {user!r} cannot be picked {advice}")
    if user is not None and user not in names:
        raise InputError(f"it has no user {user!r}; pick one of {_listed(names)} {advice}")


def _checked(history: History) -> History:
    """Refuse swapped coordinates, which would otherwise be dropped one by one with no hint why."""
    located = [(event.lat, event.lon) for event in history.events if event.lat is not None]
    swapped = _count_swapped(*np.array(located).reshape(-1, 2).T)
    for rows in chunks(len(history.fixes)):
        swapped += _count_swapped(history.fixes.lat[rows], history.fixes.lon[rows])
    if swapped > (len(history.fixes) + len(located)) / 2:
        raise InputError("the latitudes are beyond 90 degrees; lat and lon seem to be swapped")
    return history


def _count_swapped(lat: Floats, lon: Floats) -> int:
    return int(np.count_nonzero((np.abs(lat) > 90) & (np.abs(lat) <= 180) & (np.abs(lon) <= 90)))


def _names(sources: PathName | Sequence[PathName]) -> list[str]:
    paths = list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError(f"a file is named by a string or a path, not by {sources!r:.40}")
    names = list(dict.fromkeys(os.fspath(path) for path in paths))
    if not names or "" in names:
        raise InputError("no file was named")
    return names


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + (", ..." if len(names) > _NAMES_SHOWN else "")


def _total(sizes: Iterable[int | None]) -> int | None:
    total = 0
    for size in sizes:
        if size is None:
            return None
        total += size
    return total
