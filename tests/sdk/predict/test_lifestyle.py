from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from tracks import DAY, HOUR, LIMA, MINUTE, MONDAY, SHOP, Track
from wherenext import Engine, load_bundle
from wherenext.observations import History
from wherenext.predict import lifestyle
from wherenext.predict.day_tokens import TO_COME, TOKENS
from wherenext.predict.lifestyle import MODEL_NAME, Lifestyle, LifestyleModel, lifestyles_of

FIRST = date(2025, 6, 2)
KINDS = [Lifestyle(name, f"{name} all day.", (name,) * 24, 1 / 3) for name in ("home", "work", "sport")]


class HourCounter:
    """Stands in for a network. A lifestyle's chance grows with the hours of its name."""

    def __init__(self):
        self.settings, self.rows = {"lifestyles": [list(kind) for kind in KINDS]}, []

    def __call__(self, rows):
        self.rows += rows.tolist()
        return np.array([[1 + (rows == TOKENS[kind.name]).sum() for kind in KINDS]], np.float32)


@pytest.fixture
def bundle():
    return replace(load_bundle(), models=load_bundle().models | {MODEL_NAME: HourCounter()})


def model_of(engine, bundle):
    return LifestyleModel(engine._keeper.timeline, bundle)


def test_a_bundle_lists_its_lifestyles(bundle):
    assert lifestyles_of(bundle) == KINDS


def test_a_whole_day_gets_every_lifestyle_the_likeliest_first(bundle):
    engine = Track(interval=5 * MINUTE).workday().workday(leave_h=5, back_h=20).engine()
    guesses = model_of(engine, bundle).guesses(FIRST + timedelta(1), MONDAY + 2 * DAY)
    assert guesses == [("work", 16 / 27), ("home", 10 / 27), ("sport", 1 / 27)]


def test_the_rest_of_today_is_marked_as_still_to_come(bundle):
    engine = Engine(tz=LIMA)
    engine.add_visit(MONDAY, MONDAY + DAY, type="home")
    assert model_of(engine, bundle).guesses(FIRST, MONDAY + 9.5 * HOUR)
    assert bundle.models[MODEL_NAME].rows == [[TOKENS["home"]] * 10 + [TO_COME] * 14]


@pytest.mark.parametrize(
    ("seen_h", "now_h", "answers"), [(2, 2, False), (3, 3, True), (5, 14, False), (11, 30, False), (12, 30, True)]
)
def test_too_little_of_a_day_gives_no_answer(bundle, seen_h, now_h, answers):
    engine = Engine(tz=LIMA)
    engine.add_visit(MONDAY, MONDAY + seen_h * HOUR, type="home")
    assert bool(model_of(engine, bundle).guesses(FIRST, MONDAY + now_h * HOUR)) == answers


@pytest.mark.parametrize("day", [date.min, FIRST - timedelta(1), FIRST + timedelta(2), date.max])
def test_a_day_outside_the_timeline_has_no_answer(bundle, day):
    assert model_of(Track(interval=600).workday().engine(), bundle).guesses(day, MONDAY + DAY) == []


def test_without_events_or_without_a_model_there_is_no_answer(bundle):
    empty = model_of(Engine(), bundle)
    assert (empty.guesses(FIRST, MONDAY + DAY), empty.last_whole_day(MONDAY + DAY)) == ([], None)
    engine = Track(interval=600).workday().engine()
    assert model_of(engine, replace(bundle, models={})).guesses(FIRST, MONDAY + DAY) == []


@pytest.mark.parametrize(
    ("from_h", "to_h", "now_h", "day"),
    [(0, 23, 23, None), (0, 23, 24, 0), (0, 60, 60, 1), (0, 50, 900, 1), (0, 70, 900, 2), (15, 30, 30, None)],
)
def test_the_last_whole_day(bundle, from_h, to_h, now_h, day):
    engine = Engine(tz=LIMA)
    engine.add_visit(MONDAY + from_h * HOUR, MONDAY + to_h * HOUR, type="home")
    expected = None if day is None else FIRST + timedelta(day)
    assert model_of(engine, bundle).last_whole_day(MONDAY + now_h * HOUR) == expected


def test_answers_do_not_depend_on_earlier_questions(bundle):
    track = Track(interval=20 * MINUTE).workday(leave_h=9, back_h=12).workday().workday(work=SHOP, back_h=22)
    engine, fixes = Engine(), track.workday(work=SHOP, back_h=22).fixes
    asked_often, seen = model_of(engine, bundle), set()
    for number, now in enumerate(fixes.time.tolist()):
        engine.add_history(History(fixes[number : number + 1]))
        if number == len(fixes) - 20:
            engine.label_place("place-2", category="Sport > Gym")
        for day in (FIRST, FIRST + timedelta((now - MONDAY) // DAY)):
            assert asked_often.guesses(day, now) == model_of(engine, bundle).guesses(day, now)
        if now > MONDAY + DAY:
            seen.add(tuple(asked_often.guesses(FIRST, now)))
    assert len(seen) == 3  # The first morning was at work, then somewhere else once work moved, then at the gym.


def test_a_finished_day_is_not_encoded_again_for_a_new_event(bundle, monkeypatch):
    engine = Engine(tz=LIMA)
    engine.add_visit(MONDAY, MONDAY + DAY + 8 * HOUR, type="home")
    model, now = model_of(engine, bundle), MONDAY + DAY + 12 * HOUR
    first = model.guesses(FIRST, now)
    model.guesses(FIRST + timedelta(1), now)
    engine.add_visit(now - 4 * HOUR, now, type="work")
    monkeypatch.delattr(lifestyle, "tokens_of")
    assert model.guesses(FIRST, now) == first != []
