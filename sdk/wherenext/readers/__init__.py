"""Reads location files of any known format into a `History`. See `docs/formats.md`."""

from wherenext.readers.reading import parts_of, people_in, read, read_people, size_of

__all__ = ["parts_of", "people_in", "read", "read_people", "size_of"]
