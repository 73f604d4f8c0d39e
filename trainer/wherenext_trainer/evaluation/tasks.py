"""What is asked, and how the answers are measured."""

from typing import NamedTuple

BUNDLE, AGAINST = "bundle", "against"
MARKOV, FREQUENCY, USUAL_LENGTH = "markov", "frequency", "usual_length"


class Measure(NamedTuple):
    """Something that each answer is given a number for. A share is reported in percent."""

    name: str
    title: str
    is_share: bool = True


TOP1, TOP5 = Measure("top1", "Right first guess"), Measure("top5", "Right within five")
LOG_ERROR = Measure("log_error", "Log error of the length (lower is better)", is_share=False)
COVERAGE = Measure("coverage", "Within the 80% interval")


class Task(NamedTuple):
    """A question. Its first measure is the one that it is judged by."""

    title: str
    question: str
    measures: tuple[Measure, ...]


TASKS = {
    "places": Task("Next place", "Asked on leaving a stay. A guess of somewhere new is never a hit.", (TOP1, TOP5)),
    "categories_low": Task("Next category", "The whole path, asked on leaving a stay.", (TOP1, TOP5)),
    "categories_high": Task("Next category, high level", "The first part of the path.", (TOP1, TOP5)),
    "events": Task("Next event", "Its type, asked as the event before it begins.", (TOP1,)),
    "ends": Task("End of the event", "Asked as the event begins.", (LOG_ERROR, COVERAGE)),
    "lifestyles": Task(
        "Lifestyle at noon",
        "Days have no true labels, so the truth is what the bundle itself calls the day once it is over.",
        (TOP1,),
    ),
    "modes": Task("Travel mode", "The main mode of a labelled trip, from its fixes alone.", (TOP1,)),
}
