"""The spans of time that have been observed. Late data may fill the rest, and nothing else."""

import math

import numpy as np

from wherenext.observations import Floats
from wherenext.timeline.rows import Rows, Table, join, layout

SPAN = layout(start="f8", end="f8")


class Coverage:
    """Closed spans in order, none touching another."""

    def __init__(self) -> None:
        self.spans = Rows(SPAN)
        self.end = -math.inf

    def add(self, start: float, end: float) -> None:
        """Cover one span."""
        spans = self.spans
        if start > self.end:
            spans.append((start, end))
        elif start >= spans.buffer[spans.count - 1]["start"]:
            spans.buffer[spans.count - 1]["end"] = max(end, self.end)
        else:
            self.add_all(np.array([(start, end)], SPAN))
        self.end = max(end, self.end)

    def add_all(self, spans: Table) -> None:
        """Cover several spans, in any order."""
        spans = join([self.spans.view, spans])
        spans = spans[np.argsort(spans["start"], kind="stable")]
        reach = np.maximum.accumulate(spans["end"])
        apart = spans["start"][1:] > reach[:-1]
        merged = spans[np.append(True, apart)]
        merged["end"] = reach[np.append(apart, True)]
        self.spans.replace(merged)
        self.end = float(reach[-1])

    def add_times(self, times: Floats, silence_s: float) -> None:
        """Cover the runs of these ordered times, and the way to a span that is no more than a silence off."""
        silences = np.flatnonzero(times[1:] - times[:-1] > silence_s)
        if not len(silences) and times[0] > self.end:
            self.add(self.end if times[0] - self.end <= silence_s else times[0], times[-1])
            return
        runs = np.empty(len(silences) + 1, SPAN)
        runs["start"], runs["end"] = times[np.append(0, silences + 1)], times[np.append(silences, -1)]
        opens, closes = self.holes()
        hole = np.searchsorted(closes, runs["start"])
        runs["start"] = np.where(runs["start"] - opens[hole] <= silence_s, opens[hole], runs["start"])
        hole = np.searchsorted(closes, runs["end"])
        runs["end"] = np.where(closes[hole] - runs["end"] <= silence_s, closes[hole], runs["end"])
        self.add_all(runs)

    def holes(self) -> tuple[Floats, Floats]:
        """When each uncovered time opens and closes. The first has no beginning and the last no end."""
        spans = self.spans.view
        return np.append(-math.inf, spans["end"]), np.append(spans["start"], math.inf)
