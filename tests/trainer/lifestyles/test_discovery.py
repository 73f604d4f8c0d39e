from datetime import date

import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score, homogeneity_score

from wherenext.errors import InputError
from wherenext.predict.day_tokens import TOKENS
from wherenext.predict.lifestyle import EPOCH
from wherenext_trainer.lifestyles import day_clusters, discovery
from wherenext_trainer.lifestyles.cohort import Cohort, gather
from wherenext_trainer.lifestyles.day_clusters import cluster_days
from wherenext_trainer.lifestyles.descriptions import describe
from wherenext_trainer.lifestyles.discovery import best_count, discover, shared_by
from wherenext_trainer.lifestyles.embedding import trajectory2vec
from wherenext_trainer.lifestyles.settings import LifestyleSettings

SETTINGS = LifestyleSettings(count=10, maps=3)


@pytest.fixture(scope="module")
def found(cohort):
    return discover(cohort, SETTINGS, 0)


@pytest.mark.parametrize("most_at_once", [400, 200])
def test_days_that_differ_by_an_edit_are_clustered_within_a_bound_on_memory(most_at_once, monkeypatch):
    sizes, tree = [], day_clusters._tree
    monkeypatch.setattr(day_clusters, "_tree", lambda texts: sizes.append(len(texts)) or tree(texts))
    originals = np.random.default_rng(0).integers(0, 34, (100, 24), np.uint8)
    # A shift changes every hour, but is only two edits.
    days = np.array([np.roll(day, shift) for day in originals for shift in (0, 1, 2, 3)])
    clusters = cluster_days(days, most_at_once)
    assert adjusted_rand_score(clusters, np.arange(400) // 4) == 1
    assert max(sizes) == most_at_once


def test_trajectory2vec_puts_together_what_shares_fortnights():
    random = np.random.default_rng(0)
    sentences = random.integers(0, 20, (200, 14)) + 20 * (np.arange(200)[:, np.newaxis] % 3)
    alike = (vectors := trajectory2vec(sentences, random)) @ vectors.T
    np.fill_diagonal(alike, -np.inf)
    assert (alike.argmax(axis=1) // 20 == np.arange(60) // 20).all()


def test_the_lifestyles_follow_the_planted_kinds_of_day(lives, people, cohort, found):
    planted = {person.identity: life.day_kinds for life, person in zip(lives, people, strict=True)}
    days = zip(cohort.people, cohort.dates, strict=True)
    kinds = np.array([planted[person].get(date.fromordinal(EPOCH + day), "") for person, day in days])
    labels = found.labels[cohort.days]
    assert adjusted_mutual_info_score(kinds, labels) > 0.3
    assert homogeneity_score(kinds == "workday", labels) > 0.7
    assert found.clusters.max() + 1 == round(len(cohort.unique) / 4)
    assert list(sizes := np.bincount(labels)) == sorted(sizes, reverse=True)
    assert len(sizes) == 10


def test_the_same_seed_gives_the_same_result_and_another_a_like_one(cohort, found):
    again, other = discover(cohort, SETTINGS, 0), discover(cohort, SETTINGS, 1)
    assert np.array_equal(again.points, found.points)
    assert np.array_equal(again.labels, found.labels)
    assert not np.array_equal(other.points, found.points)
    assert adjusted_rand_score(other.labels, found.labels) > 0.6


def test_clusters_left_off_the_map_still_get_their_lifestyle(cohort, found, monkeypatch):
    monkeypatch.setattr(discovery, "_MOST_MAPPED", 100)
    sampled = discover(cohort, SETTINGS, 0)
    assert len(np.unique(sampled.points, axis=0)) == 100 < len(sampled.points)
    assert adjusted_rand_score(sampled.labels, found.labels) > 0.5


def test_the_papers_own_method_runs_and_the_index_chooses(cohort):
    found = discover(cohort, LifestyleSettings(likeness=0, maps=1, fewest=3, most=6), 0)
    assert found.labels.max() + 1 == best_count(found.curve, 3, 6)


def test_a_peak_of_the_index_beats_a_higher_slope():
    rising = {count: float(count) for count in range(2, 30)}
    assert best_count(rising | {5: 20.0, 10: 12.0, 14: 18.0}, 8, 25) == 14
    assert best_count(rising, 8, 25) == 25


def test_too_few_people_are_refused(people):
    with pytest.raises(InputError, match="it takes 5 people"):
        discover(gather(people[:3], 24), SETTINGS, 0)


def test_a_lifestyle_of_few_people_is_merged(cohort, found):
    def fewest_people(labels):
        return min(len(set(cohort.people[labels[cohort.days] == each])) for each in range(labels.max() + 1))

    merged = shared_by(found, cohort, 8).labels
    assert fewest_people(found.labels) < 8 <= fewest_people(merged)
    assert homogeneity_score(merged, found.labels) == pytest.approx(1)
    assert merged.max() >= 2


def day(*spells):
    tokens = np.full(24, TOKENS["home"], np.uint8)
    for meaning, from_h, to_h in spells:
        tokens[from_h:to_h] = TOKENS[meaning]
    return tokens


def described(days, labels, people=None, min_people=1):
    numbers = np.arange(len(days))
    cohort = Cohort(np.array(days), numbers, numbers if people is None else np.array(people), numbers, numbers)
    return describe(cohort, np.array(labels), min_people)


def test_names_and_descriptions_follow_from_the_typical_day():
    work = ("work", 8, 17)
    days = [
        day(work),
        day(work, ("sport", 18, 20)),
        day(work),
        day(),
        day(("shop", 10, 12)),
        day(("other, far", 0, 24)),
    ]
    lifestyles = described(days, range(6))
    assert [one.name for one in lifestyles] == [
        *("Work 8-17", "Work 8-17, sport 18-20", "Work 8-17 (2)", "Home all day", "Mostly home", "Away all day"),
    ]
    assert lifestyles[0][1:] == (
        "Home until 08:00, work until 17:00, then home.",
        ("home",) * 8 + ("work",) * 9 + ("home",) * 7,
        0.1667,
    )


def test_an_outing_whose_time_varies_stays_in_the_typical_day():
    (lifestyle,) = described([day(("shop", hour, hour + 2)) for hour in (8, 11, 14, 14, 18)], [0] * 5)
    assert lifestyle.typical_day == ("home",) * 14 + ("shop",) * 2 + ("home",) * 8


def test_a_typical_day_shows_nothing_that_fewer_than_five_people_did():
    days = [day(("health", 9, 15))] * 20 + [day((meaning, 9, 13)) for meaning in ("shop", "food", "sport", "culture")]
    people = [0] * 20 + [1, 2, 3, 4]
    assert described(days, [0] * 24, people)[0].typical_day[9:15] == ("health",) * 6
    assert described(days, [0] * 24, people, 5)[0].typical_day[9:15] == ("other",) * 4 + ("no record",) * 2
