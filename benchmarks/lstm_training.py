"""The event LSTM's training beside plain Keras `fit` on sliding windows, with the same layers, loss and simulated data.

python benchmarks/lstm_training.py

Ours learns from every event of a window, and the plain way from the last one only. The plain way trains until its
next-type accuracy on other people is as high as ours. Times are CPU time, and ours includes compiling and validating.
"""

import tempfile
import time
from functools import partial
from pathlib import Path

import keras
import numpy as np

from wherenext.observations import History
from wherenext.predict.event_encoder import BUCKETS, SPANS, WINDOW, on_log_scale
from wherenext_trainer.dataset.people import Recipe
from wherenext_trainer.dataset.preparation import prepare
from wherenext_trainer.dataset.tracks import track_of, tracks_in
from wherenext_trainer.job import Job
from wherenext_trainer.models.event_network import EventNetwork, event_loss
from wherenext_trainer.models.event_training import train_events
from wherenext_trainer.models.fitting import with_weights
from wherenext_trainer.settings import TrainingSettings
from wherenext_trainer.simulator import record, simulate_person

BATCH, MOST_EPOCHS = 64, 14


def diary(seed):
    return [(str(seed), History(events=record(simulate_person(seed, 28), "diary", seed)))]


def sliding(tracks, encoder):
    """For each event that is an example: the window that ends on it, and its targets."""
    windows, targets = [], []
    for track in tracks:
        rows = np.pad(encoder.encode(track.steps), ((WINDOW - 1, 0), (0, 0)))
        for index in np.flatnonzero(track.next_types >= 0):
            windows.append(rows[index : index + WINDOW])
            targets.append((on_log_scale(track.lengths_s[index]) * BUCKETS // 1, track.next_types[index]))
    return np.array(windows), np.array(targets, np.float32)


def accuracy(logits, targets):
    spans = targets[:, 0].astype(int) // (BUCKETS // SPANS)
    guesses = logits[:, BUCKETS:].reshape(len(logits), SPANS, -1)[np.arange(len(logits)), spans].argmax(axis=1)
    return 100 * np.mean(guesses == targets[:, 1])


def main():
    with tempfile.TemporaryDirectory() as folder:
        job = Job(Path(folder), TrainingSettings(max_questions=1000))
        dataset = prepare([partial(diary, seed) for seed in range(100)], Recipe(), None, job)
        encoder, started = dataset.encoder, time.process_time()
        ours = train_events(dataset, encoder, None, job)
        ours_s = time.process_time() - started
        windows, targets = sliding([track for tracks in tracks_in(dataset.training) for track in tracks], encoder)
    others = [track_of(Recipe().person(*diary(seed)[0]), encoder) for seed in range(1000, 1030)]
    asked, truth = sliding(others, encoder)
    network = with_weights(EventNetwork(encoder).windows, ours.model.weights)
    logits = [network(encoder.encode(track.steps)[np.newaxis]).numpy()[0][track.next_types >= 0] for track in others]
    goal, ours_rate = accuracy(np.concatenate(logits), truth), len(windows) * len(ours.facts["curve"]) / ours_s
    print(f"Ours: {ours_rate:,.0f} events a second; {goal:.1f}% after {ours_s:.0f} s on {len(windows):,} events")

    keras.utils.set_random_seed(0)
    plain, plain_s, epochs, score = EventNetwork(encoder).whole_window(None), 0.0, 0, 0.0
    plain.compile(keras.optimizers.Adam(3e-3), event_loss)
    while score < goal and epochs < MOST_EPOCHS:
        started = time.process_time()
        plain.fit(windows, targets, BATCH, verbose=0)
        plain_s, epochs = plain_s + time.process_time() - started, epochs + 1
        score = accuracy(plain.predict(asked, 512, verbose=0), truth)
    rate = len(windows) * epochs / plain_s
    print(f"Plain: {rate:,.0f} events a second; {score:.1f}% after {plain_s:.0f} s and {epochs} epochs")
    print(f"{ours_rate / rate:.1f}x the events a second, and {plain_s / ours_s:.1f}x sooner")


if __name__ == "__main__":
    main()
