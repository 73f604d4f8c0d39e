"""People as the trainer sees them, for its tests."""

from commands import run
from tracks import DAY, HOUR, MONDAY
from wherenext.observations import History
from wherenext_trainer.dataset.people import Recipe

DAY_OF_A_FARMER = (("farmhouse", 0, 5), ("tractor", 5, 6), ("field", 6, 13), ("tractor", 13, 14), ("farmhouse", 14, 24))
LIKES = ("--stands-for", "tractor=car", "--stands-for", "farmhouse=home")


def person(events, name="someone"):
    return Recipe().person(name, events if isinstance(events, History) else History(events=events))


def farmers_table(farmers=24, days=30):
    rows = ["user,start,end,place,type,mode"]
    for farmer in range(farmers):
        for day in range(days):
            for word, *hours in DAY_OF_A_FARMER[bool(day) :]:
                start, end = (MONDAY + day * DAY + (29 if hour == 24 else hour) * HOUR for hour in hours)
                labels = ",,tractor" if word == "tractor" else f"{word} of farmer-{farmer},{word},"
                rows.append(f"farmer-{farmer},{start},{end},{labels}")
    return "\n".join(rows)


def train(data, out, *options, **how):
    """What a run that succeeded printed."""
    result = run("wherenext-trainer", "train", data, "--out", out, "--tz", "America/Lima", "--jobs", 1, *options, **how)
    assert result.returncode == 0, result.stderr
    return result.stdout + result.stderr
