"""Where readers put what they find: one `Recording` a person, turned into a `History` at the end."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from wherenext.errors import InputError
from wherenext.observations import GivenEvent, History
from wherenext.readers.columns import FixColumns
from wherenext.readers.devices import from_carried_device
from wherenext.readers.limits import MAX_DEVICES
from wherenext.readers.overlaps import fill_in_with_paths, without_overlaps, without_repeats
from wherenext.readers.problems import MALFORMED, UNREADABLE, RecordError
from wherenext.readers.rollover import repair_week_rollover

Record = TypeVar("Record")


class Recording:
    """What has been read of one person so far."""

    def __init__(self) -> None:
        self.fixes = FixColumns()
        self.path_points = FixColumns()  # An export's own summary of a route, with times to the minute.
        self.table_events: list[GivenEvent] = []  # Taken as they are.
        self.exported_events: list[GivenEvent] = []  # May nest and repeat.
        self.skipped: Counter[str] = Counter()
        self.from_receiver = False  # Whether a GPS receiver, and not a phone's clock, gave the dates.
        self.offsets_mislead = False  # Whether fixes have the offset of the export, and not of their place.
        self._table_starts = {0}
        self._devices: dict[Hashable, int] = {}
        self._tablets: set[int] = set()

    def __len__(self) -> int:
        return len(self.fixes) + len(self.path_points) + len(self.table_events) + len(self.exported_events)

    def device(self, name: Hashable, *, is_phone: bool = True) -> int:
        """The number to store with this device's fixes. Fixes stored without one are always kept."""
        number = self._devices.setdefault(name, len(self._devices) + 1)
        if number > MAX_DEVICES:
            raise InputError(f"it has more than the limit of {MAX_DEVICES} devices for one person")
        if not is_phone:
            self._tablets.add(number)
        return number

    def add(self, read_record: Callable[[Record, "Recording"], None], record: Record) -> None:
        """Let `read_record` add one record, or count why it could not."""
        try:
            read_record(record, self)
        except InputError:
            raise
        except RecordError as reason:
            self.skipped[str(reason)] += 1
        except MALFORMED:
            self.skipped[UNREADABLE] += 1

    def begin_file(self) -> None:
        self._table_starts.add(len(self.table_events))

    def finish(self) -> History:
        repair_week_rollover(self.fixes.fixes().time)
        devices = self.fixes.take_devices()
        if len(self._devices) > 1 and len(devices):
            carried = from_carried_device(self.fixes.fixes(), devices, self._tablets)
            self.fixes.keep(carried)
            self.skipped["from a device that was not carried"] += len(carried) - len(self.fixes)
        fill_in_with_paths(self.fixes, self.path_points.fixes())
        exported = without_overlaps(self.exported_events)
        self.skipped["nested or repeated visit or trip"] += len(self.exported_events) - len(exported)
        rows = without_repeats([self.table_events[start:stop] for start, stop in self._tables()])
        self.skipped["row that another file has too"] += len(self.table_events) - len(rows)
        fixes = replace(self.fixes.fixes(), utc_offset_s=None) if self.offsets_mislead else self.fixes.fixes()
        return History(fixes, sorted(rows + exported, key=lambda event: event.start), +self.skipped)

    def _tables(self) -> Iterator[tuple[int, int]]:
        return pairwise(sorted({*self._table_starts, len(self.table_events)}))


class People:
    """Sorts records by the person they name. Records that name nobody go to `unnamed`."""

    def __init__(self) -> None:
        self.unnamed = Recording()
        self.named: dict[str, Recording | None] = {}
        self.times_passed_over = 0

    def recording(self, name: str | None) -> Recording | None:
        """Where this person's records go, or `None` if they are not wanted."""
        if not name:
            return self.unnamed
        if name not in self.named:
            self.named[name] = self._admit(name)
        recording = self.named[name]
        self.times_passed_over += recording is None
        return recording

    def recordings(self) -> list[Recording]:
        others = (found for found in self.named.values() if found is not None and found is not self.unnamed)
        return [self.unnamed, *others]

    def _admit(self, name: str) -> Recording | None:
        return Recording()


class OnePerson(People):
    """Keeps the records of `user`, or else of the first person named, together with the unnamed ones."""

    def __init__(self, user: str | None) -> None:
        super().__init__()
        self._user = user

    def _admit(self, name: str) -> Recording | None:
        wanted = not self.named if self._user is None else name == self._user
        return self.unnamed if wanted else None
