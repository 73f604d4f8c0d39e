"""Reads location files of any known format into a `History`. See `docs/formats.md`."""

from wherenext.readers.reading import read, read_people, size_of

__all__ = ["read", "read_people", "size_of"]
