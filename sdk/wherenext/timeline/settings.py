"""The thresholds that shape a timeline."""

import math
from dataclasses import dataclass, fields

import numpy as np

from wherenext.errors import InputError
from wherenext.jit import helper
from wherenext.timeline.rows import Record, Table

HOUR_S = 3600
DAY_S = 24 * HOUR_S
WEEK_S = 7 * DAY_S


@helper
def weekday_of(local_time: float) -> int:
    """The day of the week, from 0 for Monday, of Unix seconds with the UTC offset added."""
    return int(local_time // DAY_S + 3) % 7


def weekdays_of(local_times: Table) -> Table:
    """The same for an array of times."""
    return (local_times.astype(np.int64) // DAY_S + 3) % 7


@dataclass(frozen=True, slots=True)
class Settings:
    """How fixes become stays and trips, and visits become outings.

    Attributes:
        radius_m: A stay keeps within this distance of its centre. A poor fix is allowed more.
        min_stay_s: The shortest stay.
        max_accuracy_m: A vaguer fix never places a person.
        silence_s: A longer time without a fix is unobserved, and no trip crosses it.
        max_silence_s: The longest silence that a stay lasts through.
        nearby_m: Fixes that resume within this distance keep a stay going until the plausible departure.
        outing_gap_s: A longer time between two visits starts a new outing.
        cell_m: The side of the grid cells that index places.
    """

    radius_m: float = 100.0
    min_stay_s: float = 15 * 60.0
    max_accuracy_m: float = 250.0
    silence_s: float = 45 * 60.0
    max_silence_s: float = 3.0 * DAY_S
    nearby_m: float = 2000.0
    outing_gap_s: float = 3.5 * HOUR_S
    cell_m: float = 300.0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not (isinstance(value, int | float) and 0 < value < math.inf):
                raise InputError(f"{field.name} must be a positive number, not {value!r}")
        if self.radius_m > 10 * self.cell_m:
            raise InputError(f"cell_m must be at least a tenth of radius_m, so {self.radius_m / 10:g} or more")

    def record(self) -> Record:
        """These settings in the form that a kernel takes."""
        return np.array([tuple(getattr(self, name) for name in self.__slots__)], _SETTINGS)[0]


_SETTINGS = np.dtype([(field.name, "f8") for field in fields(Settings)])
