from datetime import datetime, timedelta

import pytest

from tracks import LIMA
from wherenext import Guess
from wherenext_trainer.evaluation.baselines import Lengths, Succession
from wherenext_trainer.evaluation.plots import learning_plot
from wherenext_trainer.evaluation.statistics import MAX_CLASSES, REST, Totals
from wherenext_trainer.evaluation.steps import Step
from wherenext_trainer.evaluation.tally import Sheet


def succession(values):
    counts = Succession()
    for value in values:
        counts.add(value)
    return counts


def ranked(counts, crowd=None):
    return {method: "".join(value for value, _ in guesses) for method, guesses in counts.guesses(3, crowd).items()}


def stay(hour, minutes):
    start = datetime(2025, 6, 2, hour, tzinfo=LIMA)
    return Step(False, "work", start, start + timedelta(minutes=minutes), False, {}, False)


def summary(people, seed=0):
    """Each person is a list of questions: days of history, the truth, and the bundle's guess with its chance."""
    totals = Totals()
    for name, questions in people:
        sheet = Sheet()
        for days, truth, guess, chance in questions:
            sheet.choice("events", "bundle", days, [Guess(guess, chance)], truth, is_new=truth == "new")
            sheet.choice("events", "markov", days, [Guess("a", 0.5)], truth)
        totals.add(name, sheet)
    return totals.summary(seed)["events"]


def test_the_chain_goes_by_what_followed_and_then_by_frequency():
    assert ranked(succession("ccccabab")) == {"markov": "acb", "frequency": "cab"}


def test_the_crowd_decides_only_what_the_person_leaves_open():
    crowd = succession("axaxax")
    assert ranked(succession("bba"), crowd)["markov"][0] == "x"
    assert ranked(succession("aba"), crowd)["markov"][:2] == "bx"


def test_nothing_follows_across_a_break():
    assert ranked(succession(["b", "b", "a", None, "c", "a"]))["markov"][-1] == "c"


def test_usual_lengths_are_the_persons_own_once_there_are_enough():
    own, crowd = Lengths(), Lengths()
    for minutes in range(1, 101):
        crowd.add(stay(9, minutes))
        crowd.add(stay(20, 600))
    assert own.quantiles_s(stay(10, 1), crowd) == pytest.approx([600, 3000, 5400], rel=0.03)
    for _ in range(10):
        own.add(stay(9, 480))
    assert own.quantiles_s(stay(10, 1), crowd) == pytest.approx([480 * 60] * 3, rel=0.03)


def test_intervals_come_from_people_and_not_from_questions():
    right, wrong = (0, "a", "a", 0.5), (0, "a", "b", 0.5)
    unlike = summary([(number, [(right, wrong)[number % 2]] * 50) for number in range(16)])
    alike = summary([(number, [right, wrong] * 25) for number in range(16)])
    assert unlike["methods"]["bundle"]["scores"]["top1"] == {"value": 50, "interval": [25, 75]}
    assert alike["methods"]["bundle"]["scores"]["top1"] == {"value": 50, "interval": [50, 50]}


def test_a_difference_is_resampled_in_pairs():
    people = [(number, [(0, "b", "b", 0.5), *[(0, "a" if number % 2 else "c", "a", 0.5)] * 9]) for number in range(16)]
    assert summary(people)["methods"]["markov"]["bundle_minus_this"]["top1"] == {"value": 10, "interval": [10, 10]}


def test_two_files_of_one_person_are_resampled_as_one():
    found = summary([("ann", [(0, "a", "a", 0.5)]), ("ann", [(0, "a", "b", 0.5)])])
    assert (found["people"], found["methods"]["bundle"]["scores"]["top1"]) == (1, {"value": 50, "interval": None})


def test_new_is_no_hit_but_a_claim_that_can_hold():
    bundle = summary([("ann", [(0, "new", None, 0.9), (5, "a", "b", 0.3)])])["methods"]["bundle"]
    assert [(part["claimed"], part["held"]) for part in bundle["calibration"]] == [(30, 0), (90, 100)]
    assert (bundle["scores"]["top1"]["value"], bundle["scores"]["calibration_error"]["value"]) == (0, 20)
    assert [(band["from_days"], band["to_days"]) for band in bundle["by_days_of_history"]] == [(0, 1), (4, 7)]


def test_rare_classes_are_put_together_and_none_is_lost():
    questions = [(0, f"class {size}", "class 20", 0.5) for size in range(1, 21) for _ in range(size)]
    labels, counts = summary([("ann", questions)])["confusion"].values()
    assert (len(labels), labels[0], labels[-1]) == (MAX_CLASSES, "class 20", REST)
    assert [row[0] for row in counts] == [*range(20, 9, -1), 45]


@pytest.mark.parametrize("curve", [[[2.0, 2.0]], [[None, 3.1], [2.7, 2.9]], [[412.0, 0.001]] * 40])
def test_any_learning_curve_fits_its_frame(curve):
    points = [point for line in learning_plot(curve).lines.values() for point in line]
    assert len(points) == sum(loss is not None for pair in curve for loss in pair)
    assert all(0 <= x <= 1 and -1e-9 <= y <= 1 for x, y, _ in points)
