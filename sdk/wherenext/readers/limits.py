"""How much a file may ask of a reader. Real exports stay far below each limit."""

from wherenext.errors import InputError

MAX_NESTING = 100
MAX_RECORD_CHARS = 8 << 20
MAX_UNPACKED_BYTES = 64 << 30
MAX_PACKING_RATIO = 400  # Exports pack 10 to 40 times; a file of one repeated byte, 1,000 times.
ANY_RATIO_BELOW_BYTES = 16 << 20
MAX_DEVICES = 255


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"it is nested deeper than the limit of {MAX_NESTING} levels")


def check_record_size(chars: int) -> None:
    if chars > MAX_RECORD_CHARS:
        raise InputError(f"one record or line is longer than the limit of {MAX_RECORD_CHARS >> 20} MiB")


def check_unpacked_size(unpacked_bytes: int, packed_bytes: int) -> None:
    if unpacked_bytes > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
    if unpacked_bytes > max(ANY_RATIO_BELOW_BYTES, MAX_PACKING_RATIO * packed_bytes):
        raise InputError(f"it unpacks to more than the limit of {MAX_PACKING_RATIO} times its size")
