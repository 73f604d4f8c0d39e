"""Where the readers of map data put what they find. It is kept as rectangles, 16 bytes each."""

import unicodedata
from collections import Counter
from collections.abc import Mapping

import numpy as np
import shapely

from wherenext.errors import InputError
from wherenext.timeline.rows import Rows
from wherenext.venues.layout import MAX_CATEGORIES, MAX_OUTLINE, RECTANGLE
from wherenext_converters.venues.outlines import MAX_SPAN_M, cover
from wherenext_converters.venues.tags import category_of

NO_CATEGORY = "no category, and no tags of a venue"
OFF_THE_GLOBE = "position is not in degrees on the globe"

_BATCH_OUTLINES = 4096
_MISSING = frozenset(("", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null"))  # As R, Excel and SQL write it.


class Collector:
    """The venues read so far. Call `flush` before reading its attributes."""

    def __init__(self) -> None:
        self.rectangles = Rows(RECTANGLE)
        self.categories: dict[str, int] = {}
        self.points = self.outlines = 0
        self.skipped: Counter[str] = Counter()
        self.swapped = 0  # How many points would be on the globe with their coordinates exchanged.
        self.has_osm_data = False
        self._waiting: list[tuple[shapely.Geometry, str]] = []
        self._outlines_cut = 0

    def category(self, properties: Mapping[str, str]) -> str | None:
        """A record's own `category`, else the one that its OpenStreetMap tags stand for."""
        if (own := " ".join(properties.get("category", "").split())) not in _MISSING:
            return unicodedata.normalize("NFC", own)
        category = category_of({key: value for key, value in properties.items() if value not in _MISSING})
        self.has_osm_data |= category is not None
        return category

    def add_point(self, lat: float, lon: float, category: str) -> None:
        if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon):
            self.rectangles.append((complex(lon, lat), 0, 0, 0, self._number(category), 0))
            self.points += 1
        else:
            self.skipped[OFF_THE_GLOBE if abs(lat) + abs(lon) > 0 else "no position"] += 1
            self.swapped += abs(lon) <= 90 < abs(lat) <= 180

    def add_outline(self, outline: shapely.Geometry, category: str) -> None:
        """Add a polygon or a multipolygon, with longitude as x."""
        positions = np.abs(shapely.get_coordinates(outline))
        if not len(positions):
            self.skipped["no position"] += 1
        elif not (positions <= (180, 90)).all():
            self.skipped[OFF_THE_GLOBE] += 1
        else:
            self._waiting.append((outline, category))
            if len(self._waiting) >= _BATCH_OUTLINES:
                self.flush()

    def flush(self) -> None:
        if not self._waiting:
            return
        outlines, categories = zip(*self._waiting, strict=True)
        self._waiting.clear()
        rectangles, owners = cover(np.array(outlines))
        kept, owners, counts = np.unique(owners, return_inverse=True, return_counts=True)
        # These numbers come round again, but need only differ between outlines that lie side by side.
        numbers = (self._outlines_cut + np.cumsum(counts > 1)) % MAX_OUTLINE + 1
        rectangles["outline"] = np.where(counts > 1, numbers, 0)[owners]
        rectangles["category"] = np.array([self._number(categories[index]) for index in kept])[owners]
        self.rectangles.extend(rectangles)
        self._outlines_cut += int(np.count_nonzero(counts > 1))
        self.outlines += len(kept)
        self.skipped[f"outline over {MAX_SPAN_M / 1000:.0f} km across"] += len(outlines) - len(kept)

    def _number(self, category: str) -> int:
        number = self.categories.setdefault(category, len(self.categories))
        if number >= MAX_CATEGORIES:
            raise InputError(f"there are more than the limit of {MAX_CATEGORIES:,} categories; are they venues' names?")
        return number
