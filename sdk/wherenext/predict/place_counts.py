"""A person's visits counted in many ways: by what came before, by time of day and week, and by how long ago.

Each way is a weight for every past visit that says how much it resembles the visit about to be made.
"""

import math

import numpy as np

from wherenext.bundle.runtime import Matrix
from wherenext.predict.visits import Question, Visits
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import DAY_S, HOUR_S, weekday_of, weekdays_of
from wherenext.timeline.words import HOME, WORK

WAYS, SITUATION = 30, 18
_DAY_STARTS_S = 4 * HOUR_S  # An evening that runs past midnight is still the same day.


def _previous(values: Table, first: float) -> Table:
    shifted = np.empty_like(values)
    shifted[0], shifted[1:] = first, values[:-1]
    return shifted


def _bell(differences: Table, width: float) -> Table:
    bell: Table = 1 / (1 + np.square(np.square(differences * np.float32(1 / width))))
    return bell


def _clock_hours(hours: Table) -> Table:
    """Differences in time as differences in the time of day, from -12 to 12."""
    wrapped: Table = hours - 24 * np.rint(hours * np.float32(1 / 24))
    return wrapped


def weigh(visits: Visits, question: Question, away_m: Table, categories: Table, outing_gap_s: float) -> Matrix:
    """A row of weights for each way of counting. `away_m` and `categories` are indexed by place."""
    place, count = visits.place, len(visits.place)
    local_now, current = question.now + question.offset_s, place[-1]
    until = question.now if question.left is None else question.left
    ago_h = ((local_now - visits.local) * (1 / HOUR_S)).astype(np.float32)
    length_h = ((visits.end - visits.start) * (1 / HOUR_S)).astype(np.float32)
    visits_ago = np.arange(count - 1, -1, -1, dtype=np.float32)
    days, week, month = (1 / np.square(1 + np.abs(ago_h) * np.float32(1 / scale)) for scale in (48, 240, 1200))

    here = place == current
    after = _previous(here, False)
    before_last = place[-2] if count > 1 else -1
    two_after = _previous(_previous(place == before_last, False), False)
    in_outing = visits.start - _previous(visits.end, -math.inf) <= outing_gap_s
    nearness = _bell(away_m, 400.0)[place]
    after_nearby = _previous(nearness, 0.0)
    after_type = _previous(visits.type == visits.type[-1], False)
    after_category = _previous(categories[place] == categories[current], False)

    # The visit before each one was left, or was still going on, at about this time of day.
    left_ago_h = _previous(ago_h - length_h, 0.0)
    if question.left is None:
        half_h = np.minimum(_previous(length_h, 0.0) / 2, 12)
        off_h = np.maximum(np.abs(_clock_hours(left_ago_h + half_h)) - half_h, 0)
        same_length = _bell(np.minimum(_previous(length_h, 0.0) - (until - visits.start[-1]) / HOUR_S, 0), 0.25)
    else:
        off_h = _clock_hours(left_ago_h - (question.now - until) / HOUR_S)
        same_length = _bell(np.log((_previous(length_h, 0.0) + 0.1) / (length_h[-1] + 0.1)), 0.5)
    same_time, about_time = _bell(off_h, 1.0), _bell(off_h, 3.0)
    ahead_h = -_clock_hours(ago_h)
    same_arrival = _previous(_bell(_clock_hours(ago_h - ago_h[-1]), 1.5), 0.0)

    day = (visits.local.astype(np.int64) - _DAY_STARTS_S) // DAY_S
    today = day == (local_now - _DAY_STARTS_S) // DAY_S
    # Someone at home on Friday night leaves on Saturday, so each departure is moved to the next such time of day.
    ahead_s = (9 - _clock_hours(left_ago_h + 9)) * np.float32(HOUR_S) if question.left is None else np.zeros(1)
    weekdays, weekday = (
        weekdays_of(local_now - left_ago_h * np.float64(HOUR_S)),
        weekdays_of(local_now + ahead_s.astype(float)),
    )
    same_kind, same_weekday = (weekdays < 5) == (weekday < 5), weekdays == weekday
    later_that_day = _previous(np.maximum.accumulate(np.where(here, day, 0)), 0) == day

    return np.array(
        [
            np.ones(count), month, week, days, 1 / np.square(1 + visits_ago / 4), 1 / np.square(1 + visits_ago / 30),
            after, after * week, after * in_outing * month, after * two_after, after * about_time * same_kind * month,
            after * same_length * same_arrival, after_nearby * month, after_nearby * about_time * week,
            np.append(here[1:], False) * month, two_after * month, after_category * month,
            after_type * same_length * about_time * month, later_that_day * ~today * month,
            same_time * month, about_time * week, about_time * same_kind * month, about_time * same_weekday,
            same_weekday * month, _bell(ahead_h - 0.5, 1.5) * month, _bell(ahead_h - 4, 3.0) * same_kind * month,
            ~in_outing * month, today, _bell(_clock_hours(ago_h - local_now % DAY_S / HOUR_S + 3), 5.0) * month,
            day != _previous(day, 0),
        ],
        np.float32,
    )  # fmt: skip


def summed(weights: Matrix, place: Table, slots: Table, is_first: Table, slot_count: int) -> Matrix:
    """The summed weights of each slot's visits, then of the repeats, then of the returns to the place before.

    First visits count for slot 0 too, which is somewhere new. A matrix product would be shorter, but BLAS
    starts threads for it.
    """
    repeats = np.flatnonzero(place[1:] == place[:-1]) + 1
    returns = np.flatnonzero((place[2:] == place[:-2]) & (place[2:] != place[1:-1])) + 2
    members = np.concatenate(
        [np.flatnonzero(is_first), np.argsort(slots.astype(np.int8), kind="stable"), repeats, returns]
    )
    sizes = np.append(np.bincount(slots, minlength=slot_count), [len(repeats), len(returns)])
    sizes[0] = np.count_nonzero(is_first)
    counts, used = np.zeros((slot_count + 2, len(weights)), np.float32), sizes > 0
    counts[used] = np.add.reduceat(weights.take(members, axis=1), (np.cumsum(sizes) - sizes)[used], axis=1).T
    return counts


def log_share(shares: Table) -> Table:
    """Shares from 0 for none to 1 for all, on a log scale."""
    scaled: Table = np.log1p(1000 * shares) / math.log(1001)
    return scaled


def situation(visits: Visits, question: Question, visits_here: float, outing_gap_s: float) -> list[float]:
    """SITUATION features of the time and of the latest visits."""
    local = question.now + question.offset_s
    angle, weekday = local % DAY_S * math.tau / DAY_S, weekday_of(local)
    waited_s = visits.start[-1] - visits.end[-2] if len(visits.start) > 1 else DAY_S
    return [
        math.cos(angle), math.sin(angle), math.cos(2 * angle), math.sin(2 * angle),
        weekday == 4, weekday == 5, weekday == 6, question.left is None,
        math.log1p((visits.end[-1] - visits.start[-1]) / 600) / 3,
        math.log1p(max(0.0, question.now - visits.end[-1]) / 600) / 3,
        math.log1p(max(0.0, waited_s) / 600) / 3, waited_s > outing_gap_s,
        visits.standard[-1] == HOME, visits.standard[-1] == WORK, math.log1p(visits_here) / 3,
        len(visits.place) > 1 and visits.place[-1] == visits.place[-2],
        np.count_nonzero(visits.check_in) / len(visits.place),
        math.log1p((question.now - visits.start[0]) / DAY_S) / 4,
    ]  # fmt: skip
