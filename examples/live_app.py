"""An app's loop: log fixes as they come, and warm the car shortly before the person leaves.

python examples/live_app.py
"""

from datetime import timedelta

import wherenext
from wherenext.cli.commands import DEMO_FIXES
from wherenext.readers import read

fixes = read(DEMO_FIXES).fixes  # Stands in for a location service.
warmed_for = None

with wherenext.Engine() as engine:
    for time, lat, lon, accuracy in zip(fixes.time, fixes.lat, fixes.lon, fixes.accuracy_m, strict=True):
        engine.add_fix(time, lat, lon, accuracy)
        if time < fixes.time[-1] - 2 * 86400:
            continue  # Let it learn for four weeks first.
        forecast = engine.forecast(now=time)
        leaves_soon = forecast.ends_at.low - forecast.at < timedelta(minutes=10)
        if leaves_soon and dict(forecast.events).get("car", 0) > 0.6 and warmed_for != forecast.current.id:
            warmed_for = forecast.current.id
            why = next((moment.name for moment in forecast.futures[0].moments), "a drive")
            print(f"{forecast.at:%a %H:%M} at {forecast.current.type}: warming the car for {why}")
