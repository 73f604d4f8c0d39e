"""What a TOML file can set for training. See `docs/training.md`."""

import itertools
import tomllib
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from wherenext.errors import InputError
from wherenext.timeline.settings import Settings
from wherenext_trainer.lifestyles.settings import LifestyleSettings

Count = Annotated[int, Meta(ge=1)]
Rate = Annotated[float, Meta(gt=0, le=1)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Channel = Literal["category", "purpose", "hour", "mood", "company"]
KernelSizes = Annotated[tuple[Annotated[int, Meta(ge=1, le=12)], ...], Meta(min_length=1)]


class Plan(NamedTuple):
    """One point of a grid."""

    epochs: int
    rate: float
    weight_decay: float


class Learning(Struct, frozen=True, forbid_unknown_fields=True):
    """How one model learns. Where values are listed, validation chooses among all their combinations."""

    epochs: Count | Annotated[list[Count], Meta(min_length=1)] = 8
    rate: Rate | Annotated[list[Rate], Meta(min_length=1)] = 5e-3
    weight_decay: Share | Annotated[list[Share], Meta(min_length=1)] = 0.02
    batch: Annotated[int, Meta(ge=8, multiple_of=8)] = 256

    def grid(self) -> list[Plan]:
        choices = (
            value if isinstance(value, list) else [value] for value in (self.epochs, self.rate, self.weight_decay)
        )
        return list(itertools.starmap(Plan, itertools.product(*choices)))


class EventLearning(Learning, frozen=True):
    """A batch counts events here."""

    epochs: Count | Annotated[list[Count], Meta(min_length=1)] = 14
    rate: Rate | Annotated[list[Rate], Meta(min_length=1)] = 6e-3
    batch: Annotated[int, Meta(ge=1024, multiple_of=1024)] = 2048


class CnnLearning(Learning, frozen=True):
    """Validation chooses each of the last three that is not set."""

    channels: Annotated[tuple[Channel, ...], Meta(min_length=1)] | None = None
    kernel_sizes: KernelSizes | None = None
    separable: bool | None = None


class TrainingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    validation: Literal["both", "time", "people"] = "both"
    patience: Count = 4
    max_questions: Annotated[int, Meta(ge=1000)] = 300_000
    max_steps: Count = 10_000
    mixed_precision: bool = False
    timeline: dict[str, float] = msgspec.field(default_factory=dict)
    events: EventLearning = EventLearning()
    places: Learning = Learning()
    categories: CnnLearning = CnnLearning()
    category_ranker: Learning = Learning()
    lifestyles: LifestyleSettings = LifestyleSettings()

    def __post_init__(self) -> None:
        if unknown := self.timeline.keys() - set(Settings.__slots__):
            raise ValueError(f"[timeline] has no setting {min(unknown)!r}")


def read_settings(path: Path | None) -> TrainingSettings:
    """The settings in a TOML file, with the defaults for what it leaves out."""
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")) if path else {}, TrainingSettings)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}") from None
