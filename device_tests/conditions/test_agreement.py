"""The comparison that every condition relies on notices a wrong answer."""

import copy
from functools import reduce
from operator import getitem

import pytest
from agreement import assert_agrees


@pytest.mark.parametrize(
    ("path", "spoil"),
    [
        (("timeline", 3, "start"), lambda time: time[:-1] + "1"),
        (("places", 0, "lat"), lambda lat: lat + 0.001),
        (("forecasts", 1, "events", 0, "probability"), lambda chance: chance - 0.01),
        (("forecasts", 1, "events", 0, "value"), lambda _: "elsewhere"),
        (("forecasts", 2, "ends_at", "median"), lambda time: time[:-2] + "05"),
        (
            ("forecasts", 3, "futures"),
            lambda futures: [future | {"events": future["events"][1:]} for future in futures],
        ),
        (("forecasts", 3, "surprise"), lambda surprise: surprise + 0.01),
    ],
)
def test_one_wrong_value_is_noticed(desktop, path, spoil):
    assert_agrees(device := copy.deepcopy(desktop), desktop)
    parent = reduce(getitem, path[:-1], device)
    parent[path[-1]] = spoil(parent[path[-1]])
    with pytest.raises(AssertionError):
        assert_agrees(device, desktop)
