import numpy as np

from cohorts import person
from tracks import DAY, HOUR, Track
from wherenext import load_bundle
from wherenext.observations import History
from wherenext.predict.event_encoder import WINDOW
from wherenext.predict.event_model import EventModel
from wherenext_trainer.dataset.tracks import batches, track_of
from wherenext_trainer.simulator import simulate_person

ENCODER = EventModel(load_bundle()).encoder


def track(history):
    return track_of(person(history), ENCODER)


def test_a_gap_is_an_input_but_never_a_target():
    found = track(History(Track().workday().silent(9 * DAY).stay(HOUR).fixes))
    assert found.steps["type"][-2] == len(ENCODER.types)
    assert (found.next_types >= 0).tolist() == [True] * 4 + [False, True, False]


def test_each_epoch_has_every_example_once_in_whole_windows_and_disturbed_anew():
    long, random = track(History(events=simulate_person(1, 60).events)), np.random.default_rng(0)
    (first, first_targets), (second, _) = (
        max(batches([long], ENCODER, 2048, random), key=lambda batch: batch[0].shape[1]) for _ in range(2)
    )
    assert first.shape[1] == WINDOW == (first_targets[..., 1] >= 0).sum(axis=1).max()
    assert not np.array_equal(first, second)
    assert sum((targets[..., 1] >= 0).sum() for _, targets in batches([long], ENCODER, 2048, random)) == long.examples


def test_a_cut_shares_out_the_examples_and_keeps_what_led_up_to_the_later_ones():
    whole = track(History(events=simulate_person(1, 60).events))
    earlier, later = whole.cut(300)
    assert (earlier.examples, later.examples) == (300, whole.examples - 300)
    assert len(later.steps) == len(whole.steps) - 300 + WINDOW // 2
