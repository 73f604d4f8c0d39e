import pytest

from wherenext.observations import History
from wherenext_trainer.dataset.people import Recipe
from wherenext_trainer.lifestyles.cohort import gather
from wherenext_trainer.simulator import simulate_person


@pytest.fixture(scope="session")
def lives():
    return [simulate_person(seed, 42) for seed in range(20)]


@pytest.fixture(scope="session")
def people(lives):
    return [Recipe(zone=life.zone).person(life.name, History(events=life.events)) for life in lives]


@pytest.fixture(scope="session")
def cohort(people):
    return gather(people, 24)
