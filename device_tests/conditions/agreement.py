"""When a device's answers count as the desktop's.

The timeline must be the same. A model's int8 layers round their input, so a difference in the last bit of a float
can grow to a thousandth of a probability, and that can swap two guesses that are all but tied.
"""

from datetime import datetime

import pytest

PROBABILITY = 0.005
TIME_S = 120


def assert_agrees(device, desktop):
    assert device | {"forecasts": None} == _nearly(desktop | {"forecasts": None}, 1e-6)
    for found, wanted in zip(device["forecasts"], desktop["forecasts"], strict=True):
        assert found.keys() == wanted.keys()
        for part in wanted:
            _COMPARISONS.get(part, _guesses if _is_guesses(wanted[part]) else _same)(found[part], wanted[part])


def _nearly(value, tolerance):
    if isinstance(value, dict):
        return {name: _nearly(item, tolerance) for name, item in value.items()}
    if isinstance(value, list):
        return [_nearly(item, tolerance) for item in value]
    return pytest.approx(value, rel=1e-7, abs=tolerance) if isinstance(value, float) else value


def _same(found, wanted):
    assert found == _nearly(wanted, PROBABILITY)


def _is_guesses(part):
    return isinstance(part, list) and all(isinstance(item, dict) and "probability" in item for item in part)


def _guesses(found, wanted):
    assert [guess["probability"] for guess in found] == pytest.approx(
        [guess["probability"] for guess in wanted], abs=PROBABILITY
    )
    chances = {guess["value"]: guess["probability"] for guess in found}
    for guess in wanted:  # One that is missing must be tied with the last that made the list.
        assert chances.get(guess["value"], found[-1]["probability"]) == pytest.approx(
            guess["probability"], abs=PROBABILITY
        )


def _times(found, wanted):
    def seconds(times):
        return [datetime.fromisoformat(time).timestamp() for time in times]

    assert seconds(found.values()) == pytest.approx(seconds(wanted.values()), rel=0, abs=TIME_S)


def _futures(found, wanted):
    def course(future):
        return [(event["type"], event["place"]) for event in future["events"]]

    assert found[0]["probability"] == pytest.approx(wanted[0]["probability"], rel=0.1)
    assert course(wanted[0]) in map(course, found)


def _hint(found, wanted):
    assert found == pytest.approx(wanted, abs=TIME_S / 2)


_COMPARISONS = {"ends_at": _times, "futures": _futures, "next_fix_s": _hint}
