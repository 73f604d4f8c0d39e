"""`wherenext watch`: follows a receiver, and prints what happens as JSON lines."""

import json
import math
import os
import signal
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wherenext import jit, news
from wherenext.cli.options import BundleFile, Rollover, VenueFile, Zone
from wherenext.cli.terminal import note
from wherenext.engine import Engine
from wherenext.errors import InputError, WherenextError
from wherenext.observations import latest_time

if TYPE_CHECKING:
    from wherenext.readers.live_fixes import LiveFix


def watch(
    device: Annotated[str, Argument(help="A serial device, such as /dev/ttyUSB0. By default, standard input.")] = "-",
    state: Annotated[Path | None, Option(metavar="FILE", help="The state file. Without one, nothing is kept.")] = None,
    baud: Annotated[int, Option(help="The speed of the serial device.")] = 9600,
    every: Annotated[float, Option(min=0, metavar="SECONDS", help="The longest time between two forecasts.")] = 300,
    tz: Zone = None,
    bundle: BundleFile = None,
    venues: VenueFile = None,
    week_rollover: Rollover = False,
) -> None:
    """Follow gpsd's JSON or NMEA live, and print events and forecasts as JSON lines."""
    if os.name != "posix":
        raise WherenextError("watch needs Linux, macOS or another POSIX system")
    from wherenext.readers.receiver import open_receiver

    jit.use_numba(False)  # At a receiver's pace, compiling would cost a board more memory and time than it saves.
    with open_receiver(device, baud) as chunks, Engine(state, bundle, tz, venues=venues) as engine:
        watcher = _Watcher(engine, every, week_rollover=week_rollover)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As `nohup` leaves it.
                signal.signal(number, watcher.stop)
        watcher.follow(chunks)


class _Watcher:
    """Feeds an engine, and prints its news and forecasts until the input ends or it is stopped."""

    def __init__(self, engine: Engine, every_s: float, *, week_rollover: bool) -> None:
        from wherenext.readers.live_fixes import LiveFixes

        self._engine, self._every_s, last_seen = engine, every_s, engine.last_seen
        self._reader = LiveFixes(
            week_rollover=week_rollover, last_time=last_seen.timestamp() if last_seen else math.nan
        )
        self._skipped_before, self._noted = Counter(engine.skipped), set[str]()
        self._stopping = self._has_news = False
        self._forecast_at = self._forecast_due = -math.inf
        news.subscribe(engine, self._tell)

    def stop(self, *_: object) -> None:
        """Only a flag is set, as a signal may come in the middle of a commit."""
        self._stopping = True

    def follow(self, chunks: Iterable[bytes]) -> None:
        try:
            for data in chunks:
                self._add(self._reader.feed(data) if data else self._reader.pause())
                if self._stopping:
                    break
        except InputError:  # The device is gone, but its last fix is good.
            self._add(self._reader.pause())
            raise
        self._add(self._reader.feed(b"\n") + self._reader.pause())
        self._forecast()
        if skipped := self._skipped():
            note(f"Skipped: {', '.join(f'{count:,} {reason}' for reason, count in skipped.items())}.")

    def _add(self, fixes: "list[LiveFix]") -> None:
        for fix in fixes:
            try:
                self._engine.add_fix(*fix)
            except InputError:
                ahead = fix.time > latest_time()
                self._reader.skipped["time in the future by this device's clock" if ahead else "implausible time"] += 1
                continue
            if self._has_news or fix.time >= self._forecast_due:
                self._forecast_due = fix.time + self._every_s
                self._forecast()
        # Asking also ends the engine's wait for stragglers, which a receiver has none of, so news comes at once.
        for reason in self._skipped().keys() - self._noted:
            note(f"Skipping: {reason}.")
            self._noted.add(reason)
        if self._has_news:
            self._forecast()

    def _skipped(self) -> Counter[str]:
        return self._reader.skipped + (Counter(self._engine.skipped) - self._skipped_before)

    def _forecast(self) -> None:
        """As of the last fix, so that a log that is played back gets the answers of its day."""
        if (now := self._engine.last_seen) and (self._has_news or now.timestamp() > self._forecast_at):
            self._print({"topic": "forecast", "forecast": self._engine.forecast(now).to_dict()})
            self._forecast_at, self._has_news = now.timestamp(), False

    def _tell(self, message: news.Message) -> None:
        self._print(message)
        self._has_news = True

    def _print(self, message: news.Message) -> None:
        try:
            print(json.dumps(message, allow_nan=False), flush=True)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Else Python fails again as it exits.
            self.stop()
            if not isinstance(error, BrokenPipeError):
                raise WherenextError(f"cannot write to standard output: {error.strerror}") from None
