"""Compiles map data into the venue table that a device maps into memory. See `docs/venues.md`."""

from wherenext_converters.venues.compiler import Summary, compile_venues

__all__ = ["Summary", "compile_venues"]
