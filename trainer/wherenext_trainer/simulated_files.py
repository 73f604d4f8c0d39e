"""Simulated people as the files that real ones would bring."""

import csv
import gzip
from datetime import datetime
from pathlib import Path

from wherenext.engine import Engine
from wherenext.export import write_visits
from wherenext.observations import History
from wherenext.timeline.clock import fixed_zone
from wherenext_trainer.simulator import Person, phone_fixes, record


def write_person(person: Person, recording: str, seed: int, interval_s: float, path: Path) -> None:
    """Write a gzipped CSV: of fixes if the recording is "phone", else a visit table."""
    with gzip.open(path, "xt", encoding="utf-8", newline="") as file:
        if recording != "phone":
            engine = Engine()
            engine.add_history(History(events=record(person, recording, seed)))
            write_visits(engine.timeline(), file)
            return
        fixes = phone_fixes(person, seed, interval_s=interval_s)
        assert fixes.utc_offset_s is not None
        assert fixes.accuracy_m is not None
        times = map(datetime.fromtimestamp, fixes.time.round().tolist(), map(fixed_zone, fixes.utc_offset_s.tolist()))
        columns = fixes.lat.round(5), fixes.lon.round(5), fixes.accuracy_m.round().astype(int)
        writer = csv.writer(file)
        writer.writerow(("time", "lat", "lon", "accuracy"))
        writer.writerows(zip(map(datetime.isoformat, times), *(column.tolist() for column in columns), strict=True))
