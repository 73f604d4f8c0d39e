"""Properties of the whole timeline, on simulated phones and on tracks made to be awkward."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracks import DAY, HOUR, MINUTE, MONDAY, Track, engine_with
from wherenext import Engine, jit
from wherenext.observations import Fixes
from wherenext_trainer.simulator import phone_fixes, simulate_person

SPOTS = st.sampled_from([(0, 0), (90, 0), (160, 0), (400, 100), (1500, 0), (6000, 0), (90_000, 0)])
MOVES = st.one_of(
    st.tuples(st.just("stay"), st.sampled_from([2 * MINUTE, 14 * MINUTE, 20 * MINUTE, 4 * HOUR])),
    st.tuples(st.just("go"), SPOTS.filter(lambda spot: spot[0] < 9000), st.sampled_from([5, 30])),
    st.tuples(st.just("silent"), st.sampled_from([8 * MINUTE, 30 * MINUTE, 5 * HOUR, 4 * DAY]), st.none() | SPOTS),
    st.tuples(st.just("fix"), SPOTS, st.sampled_from([5, 120, 3000])),
)


@st.composite
def awkward_fixes(draw):
    track = Track(interval=draw(st.sampled_from([20, 120, 1200])), noise_m=draw(st.sampled_from([3, 35]))).fix()
    for name, *arguments in draw(st.lists(MOVES, min_size=2, max_size=14)):
        getattr(track, name)(*arguments)
    return track.fixes


@st.composite
def phones(draw):
    seed = draw(st.integers(0, 1000))
    return phone_fixes(simulate_person(seed, 3), seed, interval_s=draw(st.sampled_from([60, 300, 1200])))


ANY_FIXES = awkward_fixes() | phones()


@given(ANY_FIXES, st.lists(st.floats(0, 1), max_size=30), st.booleans())
def test_any_chunking_gives_the_same_timeline(fixes, cuts, look_between):
    whole, chunked = engine_with(fixes), Engine()
    for first, stop in itertools.pairwise([0, *sorted(round(cut * len(fixes)) for cut in cuts), len(fixes)]):
        chunked.add_fixes(*(column[first:stop] for column in (fixes.time, fixes.lat, fixes.lon, fixes.accuracy_m)))
        if look_between:
            chunked.timeline()
    assert chunked.timeline() == whole.timeline()
    assert chunked.places() == whole.places()


@given(awkward_fixes())
def test_one_fix_at_a_time_gives_the_same_timeline_and_never_rewrites_a_stay(fixes):
    fixes, live, stays = fixes[:400], Engine(), {}
    for row in zip(fixes.time, fixes.lat, fixes.lon, fixes.accuracy_m, strict=True):
        live.add_fix(*row)
        stays |= {(event.id, event.start, event.place): None for event in live.timeline()[-3:] if event.place}
    events = live.timeline()
    assert events == engine_with(fixes).timeline()
    assert list(stays) == [(event.id, event.start, event.place) for event in events if event.place]


@given(ANY_FIXES)
def test_compiled_and_plain_kernels_give_the_same_timeline(fixes):
    compiled = engine_with(fixes)
    expected = compiled.timeline(), compiled.places(), compiled.days()
    jit.use_numba(False)
    plain = engine_with(fixes)
    found = plain.timeline(), plain.places(), plain.days()
    jit.use_numba(True)
    assert found == expected


def check_shape(events):
    assert len({event.id for event in events}) == len(events)
    for event, following in itertools.pairwise(events):
        assert event.end == following.start
        assert event.kind != following.kind
    for event in events:
        assert event.start < event.end
        assert (event.place is not None) == (event.kind == "stay")
        assert bool(event.legs) == (event.kind == "trip")


@given(ANY_FIXES)
def test_events_alternate_and_leave_no_time_out(fixes):
    check_shape(engine_with(fixes).timeline())


@given(ANY_FIXES, st.integers(0, 9))
def test_order_and_repeats_within_a_call_do_not_matter(fixes, seed):
    shuffled = np.random.default_rng(seed).permutation(np.tile(np.arange(len(fixes)), 2))
    assert engine_with(fixes[shuffled]).timeline() == engine_with(fixes).timeline()


@given(ANY_FIXES)
def test_adding_the_same_fixes_again_changes_nothing(fixes):
    assert engine_with(fixes, fixes).timeline() == engine_with(fixes).timeline()


@given(ANY_FIXES, st.lists(st.floats(0, 1), min_size=1, max_size=3), st.randoms())
def test_parts_in_any_order_leave_a_sound_timeline(fixes, cuts, random):
    edges = [0, *sorted(round(cut * len(fixes)) for cut in cuts), len(fixes)]
    parts = [fixes[first:stop] for first, stop in itertools.pairwise(edges)]
    random.shuffle(parts)
    engine = engine_with(*parts)
    events = engine.timeline()
    for event, following in itertools.pairwise(events):
        assert event.start < event.end == following.start
    assert len({event.id for event in events}) == len(events)
    assert engine_with(*parts, fixes).timeline() == events


def test_live_fixes_may_be_a_minute_out_of_order():
    fixes, live = Track(interval=10).workday().fixes, Engine()
    for row in np.argsort(fixes.time + np.random.default_rng(0).uniform(0, 59, len(fixes))):
        live.add_fix(fixes.time[row], fixes.lat[row], fixes.lon[row], fixes.accuracy_m[row])
    assert live.timeline() == engine_with(fixes).timeline()


def test_impossible_fixes_are_counted_and_block_nothing():
    good = Track().workday().fixes
    bad = [(MONDAY * 1000, 1, 1), (4e9, 1, 1), (0, 1, 1), (MONDAY + 9, 0, 0), (MONDAY + 8, 95, 1), (MONDAY, np.nan, 1)]
    engine = engine_with(Fixes(*np.vstack([bad, np.column_stack([good.time, good.lat, good.lon])[:10]]).T), good[10:])
    assert engine.skipped == {"implausible time": 3, "position at (0, 0)": 1, "impossible position": 2}
    assert len(engine.timeline()) == 5


def test_only_the_last_minutes_of_fixes_are_kept():
    engine = Track(interval=5).workday().workday().engine()
    assert len(engine._keeper.timeline.tracker.points) < 40


@pytest.mark.parametrize("interval_s", [30, 300])
def test_a_simulated_persons_stays_are_found(interval_s):
    found = wanted = 0
    for seed in range(6):
        person = simulate_person(seed, 14)
        stays = [e for e in engine_with(phone_fixes(person, seed, interval_s=interval_s)).timeline() if e.place]
        for true in (event for event in person.events if event.place and event.end - event.start > 30 * MINUTE):
            middle, wanted = (true.start + true.end) / 2, wanted + 1
            found += any(
                stay.start.timestamp() < middle < stay.end.timestamp() and abs(stay.lat - true.lat) < 0.001
                for stay in stays
            )
    assert found / wanted > 0.92
