"""What every device is asked, through the engine or, given `bridge`, through the bridge. It prints the answers.

python scenario.py FIXES.json STATE [bridge [LIBRARY]]
"""

import json
import platform
import sys
from array import array
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import wherenext
from wherenext.bridge import Bridge
from wherenext.bundle.runtime import current_runtime
from wherenext.results import jsonable

ZONE = "Europe/Zurich"
LAST_FIXES, THINNING, QUESTIONS = 400, 5, 4  # Each live fix costs a synced commit, so only some are given.
CATEGORIES = ("Dining > Cafe", "Work > Office", "Shopping > Supermarket")


class Direct(wherenext.Engine):
    """The engine, with the answers in the bridge's form."""

    def call(self, method, arguments):
        answer = getattr(self, method)(**json.loads(arguments))
        return json.dumps(answer.to_dict() if method == "forecast" else jsonable(answer))


def ask(host, method, **arguments):
    return json.loads(host.call(method, json.dumps(arguments)))


def answers(fixes, open_host):
    """Weeks of history with labels, a restart, and then hours of live fixes with forecasts along the way."""
    host = open_host()
    host.add_fixes(*(array("d", column) for column in zip(*fixes[:-LAST_FIXES], strict=True)))
    for number, place in enumerate(ask(host, "places")):
        ask(host, "label_place", place=place["id"], category=CATEGORIES[number % len(CATEGORIES)])
    host.close()
    host, live, forecasts = open_host(), fixes[-LAST_FIXES::THINNING], []
    for number, fix in enumerate(live, 1):
        host.add_fix(*fix)
        if number % (len(live) // QUESTIONS) == 0:
            forecasts.append(ask(host, "forecast", now=fix[0]))
    found = {"timeline": ask(host, "timeline"), "places": ask(host, "places"), "forecasts": forecasts}
    host.close()
    return found


def conditions():
    """What the answers were worked out with."""
    runtime = current_runtime()
    return {
        "package": wherenext.__file__,
        "machine": platform.machine(),
        "numpy": np.__version__,
        "compiled": "numba" in sys.modules,
        "runtime": getattr(runtime.args[0], "__name__", "C API").partition(".")[0],
        "importable": sorted(filter(find_spec, ("ai_edge_litert", "numba", "pynmea2", "rich", "typer", "tzfpy"))),
        "models_not_run": [name for name, model in wherenext.load_bundle().models.items() if not model._sessions],
    }


def main(fixes, state, through="engine", library=None):
    def open_host():
        if through == "bridge":
            return Bridge(json.dumps({"state": state, "tz": ZONE, "library": library}))
        return Direct(state, tz=ZONE)

    found = answers(json.loads(Path(fixes).read_text()), open_host)
    print(json.dumps({"answers": found, "conditions": conditions()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
