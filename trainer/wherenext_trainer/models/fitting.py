"""The training loop that every model shares: checkpoints, early stopping and the grid search."""

import io
import math
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np
from numpy.typing import NDArray

from wherenext.timeline.rows import Table
from wherenext_converters.atomic import write_atomically
from wherenext_trainer.dataset.shards import Examples
from wherenext_trainer.job import Job
from wherenext_trainer.settings import Plan

Batches = Iterable[tuple[Table, Table]]

_PLENTY = 300_000
_FEWEST_STEPS = 150  # Enough to learn a routine that the base has never seen.


class Lesson(NamedTuple):
    """What one model learns from. A target that ends in a negative number is no example, and has no loss."""

    name: str
    loss: Callable[[Any, Any], Any]
    training: Callable[[np.random.Generator], Batches]
    validation: Callable[[], Batches]
    examples: int
    steps_per_epoch: int

    @staticmethod
    def of(
        name: str, loss: Callable[[Any, Any], Any], training: Examples, validation: Examples, batch: int
    ) -> "Lesson":
        steps = sum(1 for _ in training.batches(batch))
        return Lesson(
            name,
            loss,
            lambda random: training.batches(batch, random),
            lambda: validation.batches(batch),
            training.count,
            steps,
        )


class Fitted(NamedTuple):
    """A model with the weights that validated best. `curve` has the training and validation loss after each epoch."""

    model: Any
    plan: Plan
    loss: float
    curve: list[list[float]]


def best_fit(lesson: Lesson, build: Callable[[], Any], plans: Sequence[Plan], job: Job, *, fine_tuning: bool) -> Fitted:
    """Train a new model by each plan, and keep the one that validates best."""
    fits = []
    for number, plan in enumerate(plans, 1):
        fewest, most = (
            math.ceil(steps / max(1, lesson.steps_per_epoch)) for steps in (_FEWEST_STEPS, job.settings.max_steps)
        )
        plan = plan._replace(epochs=min(max(plan.epochs, fewest), most))
        if fine_tuning:  # The fewer the examples, the gentler the steps.
            plan = plan._replace(rate=plan.rate * min(1.0, max(0.2, math.sqrt(lesson.examples / _PLENTY))))
        keras.utils.set_random_seed(job.seed)
        name = lesson.name + f", setting {number} of {len(plans)}" * (len(plans) > 1)
        fits.append(_fit(lesson._replace(name=name), build(), plan, job))
    return min(fits, key=lambda fitted: fitted.loss)


def _fit(lesson: Lesson, model: Any, plan: Plan, job: Job) -> Fitted:
    """The rate rises for a twentieth of the steps, then falls to nothing.

    The weights that the model starts with compete too, so training from a base cannot leave it worse in validation.
    """
    steps = plan.epochs * max(1, lesson.steps_per_epoch)
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, steps, warmup_target=plan.rate, warmup_steps=math.ceil(steps / 20)
    )
    model.compile(
        keras.optimizers.AdamW(rate, weight_decay=plan.weight_decay, global_clipnorm=1.0),
        lesson.loss,
        jit_compile="auto",
    )
    model.optimizer.build(model.trainable_variables)
    checkpoint, variables = job.folder / f"{lesson.name}.npz", [*model.variables, *model.optimizer.variables]
    if checkpoint.exists():
        curve, best = _restore(checkpoint, variables)
    else:
        curve, best = [[math.nan, _validation_loss(lesson, model)]], model.get_weights()
    while (epoch := len(curve) - 1) < plan.epochs and not _has_stalled(curve, plan, job.settings.patience):
        job.report(lesson.name, epoch, plan.epochs)
        total, count = 0.0, 0
        for inputs, targets in lesson.training(job.random(lesson.name, epoch)):
            model.reset_metrics()
            total += float(model.train_on_batch(inputs, targets)) * targets[..., -1].size
            count += int(np.count_nonzero(targets[..., -1] >= 0))
        if (loss := _validation_loss(lesson, model)) <= min(validated for _, validated in curve):
            best = model.get_weights()
        curve.append([total / max(1, count), loss])
        _save(checkpoint, variables, curve, best)
    job.report(lesson.name, plan.epochs, plan.epochs)
    model.set_weights(best)
    return Fitted(model, plan, min(validated for _, validated in curve), curve[1:])


def _validation_loss(lesson: Lesson, model: Any) -> float:
    total, count = 0.0, 0
    for inputs, targets in lesson.validation():
        total += float(np.sum(keras.ops.convert_to_numpy(lesson.loss(targets, model.predict_on_batch(inputs)))))
        count += int(np.count_nonzero(targets[..., -1] >= 0))
    return total / max(1, count)


def _has_stalled(curve: list[list[float]], plan: Plan, patience: int) -> bool:
    """Early on the rate is high, and the loss may well be above that of a base."""
    losses = [validated for _, validated in curve[1:]]
    return len(losses) > plan.epochs / 2 and len(losses) - 1 - int(np.argmin(losses)) >= patience


def _save(path: Path, variables: list[Any], curve: list[list[float]], best: list[Table]) -> None:
    np.savez(data := io.BytesIO(), curve, *map(keras.ops.convert_to_numpy, variables), *best)
    write_atomically(path, data.getvalue())


def _restore(path: Path, variables: list[Any]) -> tuple[list[list[float]], list[Table]]:
    with np.load(path) as saved:
        curve, *arrays = saved.values()
    for variable, values in zip(variables, arrays, strict=False):
        variable.assign(values)
    return curve.tolist(), arrays[len(variables) :]


def predict(model: Any, inputs: Table, batch: int = 256) -> Table:
    """The outputs for any number of rows, in batches of one size so that nothing is compiled again."""
    outputs = [
        model.predict_on_batch(np.resize(inputs[first : first + batch], (batch, inputs.shape[1])).astype(np.float32))
        for first in range(0, max(1, len(inputs)), batch)
    ]
    return np.concatenate(outputs)[: len(inputs)]


def flat_weights(model: Any) -> NDArray[np.float16]:
    """A model's weights as a bundle stores them."""
    return np.concatenate([weights.numpy().ravel() for weights in model.trainable_weights]).astype(np.float16)


def with_weights(model: Any, flat: NDArray[np.float16]) -> Any:
    """The model, after the reverse of `flat_weights`."""
    ends = np.cumsum([math.prod(weights.shape) for weights in model.trainable_weights])
    for weights, values in zip(model.trainable_weights, np.split(flat, ends[:-1]), strict=True):
        weights.assign(values.reshape(weights.shape).astype(np.float32))
    return model
