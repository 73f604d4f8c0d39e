"""How a timeline stores its events."""

import bisect

from wherenext.timeline.rows import Table, layout

# Where an event comes from, and so what its end means.
TRACKED = 0  # Found in fixes.
GIVEN = 1  # Given with an end, or ended since.
ONGOING = 2  # Given without an end, and nothing has ended it yet.
CHECK_IN = 3  # Given without an end and followed by another visit. Its length is unknown, and stored as zero.

# The fields from `given_type` to `company` are words. A stay's `type` and `category` are worked out from labels, from
# what was given and by inference. A trip's position is where it ends. An unknown position or distance is NaN.
EVENT = layout(
    id="i8", start="f8", end="f8", lat="f8", lon="f8", distance_m="f8", start_offset_s="i4", end_offset_s="i4",
    place="i4", given_type="i4", type="i4", given_category="i4", category="i4", purpose="i4", mood="i4", company="i4",
    first_leg="i4", leg_count="i4", kind="i1", source="i1",
)  # fmt: skip
EVENT_WORDS = ("given_type", "type", "given_category", "category", "purpose", "mood", "company")


def first_from(events: Table, time: float) -> int:
    """The index of the first event that starts at or after a time."""
    # NumPy's search would first copy the column, which costs more the longer the history is.
    return bisect.bisect_left(events["start"], time)
