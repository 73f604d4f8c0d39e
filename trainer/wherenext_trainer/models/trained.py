"""What training one model gives."""

from typing import Any, NamedTuple

import numpy as np

from wherenext.bundle.runtime import Model
from wherenext.timeline.rows import Table
from wherenext_trainer.models.fitting import Fitted, Lesson, flat_weights

_SAMPLE = 4000


class Trained(NamedTuple):
    """A model without its TFLite form yet, what the card says of it, and batches to check the conversion on."""

    model: Model
    facts: dict[str, Any]
    inputs: Table
    targets: Table

    @staticmethod
    def of(fitted: Fitted, lesson: Lesson, vocabulary: tuple[str, ...] = (), **settings: Any) -> "Trained":
        facts = {
            "examples": lesson.examples,
            "weights": fitted.model.count_params(),
            **fitted.plan._asdict(),
            "validation_loss": round(fitted.loss, 4),
            "curve": np.round(fitted.curve, 4).tolist(),
        }
        return Trained(Model(b"", vocabulary, flat_weights(fitted.model), settings), facts, *_sample(lesson))


def _sample(lesson: Lesson) -> tuple[Table, Table]:
    """Validation examples, and training ones where those are too few to measure a point of accuracy."""
    batches: list[tuple[Table, Table]] = []
    count = 0
    for source in (lesson.validation(), lesson.training(np.random.default_rng(0))):
        for inputs, targets in source:
            if count >= _SAMPLE:
                break
            used = (targets[..., -1] >= 0).reshape(len(targets), -1).any(axis=1)
            batches.append((inputs[used], targets[used]))
            count += int(np.count_nonzero(targets[..., -1] >= 0))
    return _stacked([batch[0] for batch in batches], 0), _stacked([batch[1] for batch in batches], -1)


def _stacked(batches: list[Table], filler: int) -> Table:
    """Windows of events come in two lengths."""
    longest = max(batch.shape[1] for batch in batches)
    widths = ([(0, 0), (0, longest - batch.shape[1]), (0, 0)][: batch.ndim] for batch in batches)
    return np.concatenate(
        [np.pad(batch, width, constant_values=filler) for batch, width in zip(batches, widths, strict=True)]
    )
