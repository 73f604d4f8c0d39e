import json

import pytest

from commands import refusal, run
from tracks import Track


@pytest.fixture
def state(tmp_path):
    Track(interval=300).workday().workday().engine(state=tmp_path / "me.db").close()
    return tmp_path / "me.db"


def stored(state):
    return json.loads(run("wherenext", "export", "--state", state).stdout)


def test_labels_reach_the_list_the_timeline_and_the_forecast(state):
    options = "--name", "Uni", "--category", "Education>University", "--visit", "2025-06-02T12:00", "--mood", "keen"
    assert run("wherenext", "label", "place-2", *options, "--state", state).returncode == 0
    assert "Education > University" in run("wherenext", "label", "--state", state).stdout
    assert [event["mood"] for event in stored(state)["events"] if event["type"] == "school"] == ["keen", None]
    assert (
        "Uni (Education > University)"
        in run("wherenext", "predict", "--state", state, "--at", "2025-06-03T07:00").stdout
    )


def test_forget_by_day_and_then_everything(state):
    run("wherenext", "forget", "--from", "2025-06-03", "--to", "9999-12-31", "--state", state)
    assert stored(state)["events"][-1]["end"] == "2025-06-03T00:00:00-05:00"
    assert "now holds 0 events" in run("wherenext", "forget", "--everything", "--state", state).stdout
    assert stored(state)["places"] == []


def test_a_command_that_fails_changes_nothing(state):
    before = stored(state)
    for arguments, cause in (
        (["label", "place-1", "--type", "hmoe", "--merge", "place-2"], "unknown type"),
        (["label", "place-9", "--name", "x", "--visit", "1", "--mood", "glad"], "place-9"),
        (["label", "--name", "x"], "a PLACE goes with"),
        (["forget"], "say what to forget"),
        (["timeline", "absent.gpx", "--tz", "Asia/Tokyo"], "absent.gpx"),
        (["export", "--format", "all", "--force", "--out", state], "the state itself"),
    ):
        assert cause in refusal(run("wherenext", *arguments, "--state", state))
    assert stored(state) == before
    assert "there is no state" in refusal(
        run("wherenext", "forget", "--everything", "--state", state.with_name("typo"))
    )
