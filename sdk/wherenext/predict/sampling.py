"""How soon the next fix is worth taking."""

from wherenext.results import Interval
from wherenext.timeline.builder import Timeline
from wherenext.timeline.stays import STAY

MOVING_S = 90.0
_STAYING_S = 180.0, 900.0
_SHARE_OF_WAIT = 0.4


def is_settled(timeline: Timeline) -> bool:
    """Whether the person is in a stay, and the last fix gave no sign of their leaving."""
    if timeline.tracker:
        return timeline.tracker.staying and bool(
            timeline.tracker.detector[0]["inside"] == len(timeline.tracker.points) - 1
        )
    return bool(timeline.events[-1]["kind"] == STAY and timeline.is_open)


def wait_s(ends: Interval, now: float) -> float:
    """For someone who is staying: the nearer the early end of their stay, the sooner."""
    return min(max(_SHARE_OF_WAIT * (ends.low.timestamp() - now), _STAYING_S[0]), _STAYING_S[1])
