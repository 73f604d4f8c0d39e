"""A seeded simulator of people: their lives, their phones' fixes, and what real sources record of them."""

from wherenext_trainer.simulator.fixes import phone_fixes
from wherenext_trainer.simulator.person import Person, simulate_person
from wherenext_trainer.simulator.recordings import RECORDINGS, record
from wherenext_trainer.simulator.traits import ROUTINES

__all__ = ["RECORDINGS", "ROUTINES", "Person", "phone_fixes", "record", "simulate_person"]
