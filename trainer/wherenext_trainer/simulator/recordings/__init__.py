"""The same life as real sources record it, each with its own omissions and mistakes."""

from wherenext.observations import GivenEvent
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.person import Person
from wherenext_trainer.simulator.recordings.check_ins import check_ins
from wherenext_trainer.simulator.recordings.diary import diary
from wherenext_trainer.simulator.recordings.logger import logger
from wherenext_trainer.simulator.recordings.prompts import prompts

_RECORDERS = {"diary": diary, "logger": logger, "check-ins": check_ins, "prompts": prompts}
RECORDINGS = tuple(_RECORDERS)


def record(person: Person, recording: str, seed: int) -> list[GivenEvent]:
    """What one of `RECORDINGS` holds of the person, in order of time. It may be empty for a short life.

    The seed picks how diligent they are, and which mistakes are made.
    """
    if recording not in _RECORDERS:
        raise ValueError(f"unknown recording {recording!r}: choose from {', '.join(RECORDINGS)}")
    return _RECORDERS[recording](person, Dice(f"{person.name} {recording} {seed}"))
