"""How reading can fail and still go on: with the next record, or with the next file."""

from wherenext.errors import InputError


class NoHistoryError(InputError):
    """A file holds no location history. Named by the caller it is refused; found in a folder, passed over."""


class TimelineOnPhoneError(NoHistoryError):
    """A file is one of those that a Takeout holds in place of the history."""


class RecordError(Exception):
    """One record cannot be used. The message is the reason under which it is counted."""


# What indexing into and converting a record of an unexpected shape can raise.
MALFORMED = (AttributeError, LookupError, OverflowError, TypeError, ValueError)

UNREADABLE = "unreadable record"
NO_POSITION = "no position"
NO_TIME = "no time"
BAD_POSITION = "unreadable position"
BAD_TIME = "unreadable time"
NO_FIX = "receiver had no fix"
BACKWARDS = "ends before it starts"
CUT_SHORT = "file cut short"
