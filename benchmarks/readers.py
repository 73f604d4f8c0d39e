"""Times the readers: GeoLife beside trackintel, every other format, and a large Records.json.

python benchmarks/readers.py SHARED_FOLDER [--records-mb 1000] [--only geolife|formats|records]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from real_data import geolife_folder
from timing import best_cpu_s

from wherenext.readers import read, read_people, size_of

# Runs in a process of its own, so that the peak is the load's. Linux carries `ru_maxrss` over from the parent.
LOAD_AND_MEASURE = """
import re, sys, time
from wherenext import Engine
started, engine = time.process_time(), Engine()
engine.add_file(sys.argv[1])
events = len(engine.timeline())
print(events, time.process_time() - started, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def geolife(shared: Path, _: Path) -> None:
    import trackintel

    with geolife_folder(shared) as users:
        fixes = sum(len(history.fixes) for _, history in read_people(users))
        ours_s = best_cpu_s(lambda: list(read_people(users)), 3)
        theirs_s = best_cpu_s(lambda: trackintel.io.read_geolife(str(users)), 3)
    print(f"GeoLife, {fixes:,} fixes")
    print(f"  wherenext   {ours_s:6.2f} s {fixes / ours_s:12,.0f} fixes/s  {theirs_s / ours_s:.1f}x")
    print(f"  trackintel  {theirs_s:6.2f} s {fixes / theirs_s:12,.0f} fixes/s  (version {trackintel.__version__})")


def formats(shared: Path, _: Path) -> None:
    print("One day in each format")
    for folder in sorted((shared / "data" / "cases" / "same-day").iterdir()):
        history = read(folder)
        records = len(history.fixes) + len(history.events)
        seconds = best_cpu_s(partial(read, folder), 20)
        megabytes = (size_of(folder) or 0) / 1e6
        print(f"  {folder.name:32} {records / seconds:12,.0f} records/s {megabytes / seconds:6.1f} MB/s")


def records(_: Path, scratch: Path, megabytes: int) -> None:
    print("Records.json to a timeline: a phone that moves, and a tablet at home with every tenth record")
    for size_mb in (megabytes / 4, megabytes):
        path = scratch / "Records.json"
        write_records(path, int(size_mb * 1e6))
        run = subprocess.run([sys.executable, "-c", LOAD_AND_MEASURE, path], capture_output=True, check=True)
        events, seconds, peak_kib = map(float, run.stdout.split())
        print(
            f"  {size_mb:6,.0f} MB {events:7,.0f} events {seconds:6.1f} s {size_mb / seconds:6.1f} MB/s"
            f"  peak {peak_kib * 1024 / 1e6:.0f} MB"
        )


def write_records(path: Path, size_bytes: int) -> None:
    """A fix every 30 s between a home and a workplace, laid out as Takeout lays it out."""
    noise = random.Random(0)
    fields = ("latitudeE7", "longitudeE7", "accuracy", "source", "deviceTag", "platformType", "formFactor", "timestamp")
    template = "    " + json.dumps(dict.fromkeys(fields, "%s"), indent=6).replace('"%s"', "%s")
    with path.open("w", encoding="utf-8") as file:
        written, row = file.write('{\n  "locations": [\n'), 0
        while written < size_bytes:
            moment = datetime.fromtimestamp(1_400_000_000 + 30 * row, UTC)
            is_tablet = row % 10 == 9
            hour = moment.hour + moment.minute / 60
            way_to_work = 0 if is_tablet else max(0, min(1, 2 * (hour - 8), 2 * (17.5 - hour)))
            lat_e7 = 457_600_000 + int(500_000 * way_to_work) + noise.randrange(1000)
            device = (-7, '"ANDROID"', '"TABLET"') if is_tablet else (1_234_567_890, '"ANDROID"', '"PHONE"')
            values = (lat_e7, 48_300_000 + noise.randrange(1000), noise.randrange(5, 40), '"WIFI"', *device)
            written += file.write((",\n" if row else "") + template % (*values, f'"{moment:%Y-%m-%dT%H:%M:%SZ}"'))
            row += 1
        file.write("\n  ]\n}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/geolife-gps.tar.xz and data/cases")
    parser.add_argument("--records-mb", type=int, default=1000, help="the size of the generated Records.json")
    parser.add_argument("--only", choices=("geolife", "formats", "records"))
    arguments = parser.parse_args()
    parts: dict[str, Callable[[Path, Path], None]] = {
        "geolife": geolife,
        "formats": formats,
        "records": partial(records, megabytes=arguments.records_mb),
    }
    for name, part in parts.items():
        if arguments.only in (None, name):
            with tempfile.TemporaryDirectory() as scratch:
                part(arguments.shared, Path(scratch))


if __name__ == "__main__":
    main()
