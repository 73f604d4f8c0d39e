"""The training loop that every model shares."""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import keras
import numpy as np
from numpy.typing import NDArray

from wherenext.timeline.rows import Table

Batches = Iterable[tuple[Table, Table]]
Report = Callable[[str, int, int], None]  # What is being done, how much of it is done, and of how much.

_PLENTY = 300_000
_FEWEST_STEPS = 150  # Enough to learn a routine that the base has never seen.


class Schedule(NamedTuple):
    """How long and how fast to learn. The rate rises for the first twentieth of the steps, then falls to nothing."""

    epochs: int
    steps_per_epoch: int
    rate: float
    weight_decay: float = 0.02

    def fine_tuning(self, examples: int) -> "Schedule":
        """The schedule for starting from trained weights: the fewer the examples, the gentler the steps."""
        epochs = max(self.epochs, math.ceil(_FEWEST_STEPS / self.steps_per_epoch))
        return self._replace(epochs=epochs, rate=self.rate * min(1.0, max(0.2, math.sqrt(examples / _PLENTY))))


def fit(
    name: str,
    model: Any,
    loss: Any,
    training: Callable[[], Batches],
    validation: Batches,
    schedule: Schedule,
    report: Report,
) -> float:
    """Train, keep the weights that did best on the validation batches, and return their summed loss there.

    The weights that the model starts with compete too, so training from a base cannot leave it worse on that measure.
    """
    held_out, steps = list(validation), schedule.epochs * schedule.steps_per_epoch
    warm_up = math.ceil(steps / 20)
    rate = keras.optimizers.schedules.CosineDecay(0.0, steps, warmup_target=schedule.rate, warmup_steps=warm_up)
    optimizer = keras.optimizers.AdamW(rate, weight_decay=schedule.weight_decay, global_clipnorm=1.0)
    model.compile(optimizer, loss, jit_compile=True)

    def validation_loss() -> float:
        return sum(float(np.sum(loss(targets, model.predict_on_batch(inputs)))) for inputs, targets in held_out)

    best = validation_loss(), model.get_weights()
    for epoch in range(schedule.epochs):
        report(name, epoch, schedule.epochs)
        for inputs, targets in training():
            model.train_on_batch(inputs, targets)
        if (score := validation_loss()) < best[0]:
            best = score, model.get_weights()
    report(name, schedule.epochs, schedule.epochs)
    model.set_weights(best[1])
    return best[0]


def flat_weights(model: Any) -> NDArray[np.float16]:
    """A model's weights as a bundle stores them."""
    return np.concatenate([weights.numpy().ravel() for weights in model.trainable_weights]).astype(np.float16)


def load_weights(model: Any, flat: NDArray[np.float16]) -> None:
    """The reverse of `flat_weights`."""
    ends = np.cumsum([math.prod(weights.shape) for weights in model.trainable_weights])
    for weights, values in zip(model.trainable_weights, np.split(flat, ends[:-1]), strict=True):
        weights.assign(values.reshape(weights.shape).astype(np.float32))
