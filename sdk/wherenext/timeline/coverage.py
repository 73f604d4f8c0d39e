"""The spans of time that have been observed or forgotten. Late data may fill the rest, and nothing else."""

import math

import numpy as np

from wherenext.observations import Floats
from wherenext.timeline.rows import Rows, Table, join, layout

SPAN = layout(start="f8", end="f8")


class Coverage:
    """Closed spans in order, none touching another."""

    def __init__(self) -> None:
        self.spans = Rows(SPAN)
        self.forgotten: Table = np.zeros(0, SPAN)
        self.end = self.forgotten_until = -math.inf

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
        self.spans.replace(merged(join([self.spans.view, spans])))
        self.end = float(self.spans.view["end"].max(initial=-math.inf))

    def forget(self, spans: Table) -> None:
        """Cover these spans without their being observed."""
        self.restore(spans, merged(join([self.forgotten, spans])))

    def restore(self, spans: Table, forgotten: Table) -> None:
        self.add_all(spans)
        self.forgotten = forgotten
        self.forgotten_until = float(forgotten["end"].max(initial=-math.inf))

    def is_forgotten(self, times: Floats) -> Table:
        begun, ended = (np.searchsorted(self.forgotten[edge], times, "right") for edge in ("start", "end"))
        within: Table = begun > ended
        return within

    @property
    def observed(self) -> Table:
        """The covered spans without the forgotten ones."""
        if not len(self.forgotten):
            return self.spans.view
        pieces = outside(self.spans.view, self.forgotten)
        edges = np.isin(pieces["start"], [self.forgotten["start"], self.forgotten["end"]])
        observed: Table = pieces[(pieces["end"] > pieces["start"]) | ~edges]
        return observed

    @property
    def last_seen(self) -> float:
        """The time of the last observation, or minus infinity."""
        return self.end if self.end > self.forgotten_until else float(self.observed["end"].max(initial=-math.inf))

    def add_times(self, times: Floats, silence_s: float) -> None:
        """Cover the runs of these ordered times, and the way to a span that is no more than a silence off."""
        silences = np.flatnonzero(times[1:] - times[:-1] > silence_s)
        runs = np.empty(len(silences) + 1, SPAN)
        runs["start"], runs["end"] = times[0], times[-1]
        runs["start"][1:], runs["end"][:-1] = times[silences + 1], times[silences]
        if times[0] > self.end:
            self.add(self.end if times[0] - self.end <= silence_s else times[0], runs[0]["end"])
            self.spans.extend(runs[1:])
            self.end = float(times[-1])
            return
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


def merged(spans: Table) -> Table:
    """The same times as spans in order, none touching another."""
    spans = spans.take(np.argsort(spans["start"], kind="stable"))
    reach, opens = np.maximum.accumulate(spans["end"]), np.ones(len(spans), bool)
    opens[1:] = spans["start"][1:] > reach[:-1]
    whole: Table = spans.compress(opens)
    whole["end"] = reach[np.append(opens[1:], True)[: len(opens)]]
    return whole


def clip(rows: Table, opens: Floats, closes: Floats) -> Table:
    """The pieces of these rows that lie within the ordered, closed spans."""
    first, stop = np.searchsorted(closes, rows["start"], "left"), np.searchsorted(opens, rows["end"], "right")
    counts = np.maximum(stop - first, 0)
    pieces = np.repeat(rows, counts)
    spans = np.arange(len(pieces)) + np.repeat(first - np.cumsum(counts) + counts, counts)
    pieces["start"], pieces["end"] = np.maximum(pieces["start"], opens[spans]), np.minimum(pieces["end"], closes[spans])
    return pieces[pieces["end"] >= pieces["start"]]


def outside(rows: Table, cuts: Table) -> Table:
    """The pieces of these rows that lie outside the ordered spans, or on their edges."""
    return clip(rows, np.append(-np.inf, np.maximum.accumulate(cuts["end"])), np.append(cuts["start"], np.inf))
