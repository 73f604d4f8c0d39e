import csv
import json
import math
from dataclasses import replace
from datetime import datetime
from statistics import fmean

import pytest
from distributed import LocalCluster

from commands import refusal, run
from sdk.predict.test_lifestyle import HourCounter
from tracks import DAY, HOUR, LIMA, MONDAY, WORK, Track
from wherenext import Engine, load_bundle
from wherenext.bundle.event_types import EventTypes
from wherenext.errors import InputError
from wherenext_converters.writer import write_bundle
from wherenext_trainer.commands.evaluate import evaluate
from wherenext_trainer.evaluation.examiner import Examiner
from wherenext_trainer.simulator import record, simulate_person

COLUMNS = ("user", "start", "end", "mode", "place", "lat", "lon", "type", "category", "scored")
WITHOUT_TRAINING_LIBRARIES = """
import sys
sys.modules.update(dict.fromkeys(("keras", "tensorflow", "jax", "pandas", "matplotlib", "sklearn")))
from wherenext_trainer.cli import main
main()
"""


def write(path, rows, columns=COLUMNS, **dialect):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore", **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def results(*data, jobs=1, **options):
    out = data[0].parent / "out"
    evaluate(list(data), out, jobs=jobs, **options)
    return json.loads((out / "evaluation.json").read_text())


def scores(found, task, method="bundle"):
    return {name: score["value"] for name, score in found["tasks"][task]["methods"][method]["scores"].items()}


def check_ins(places, user="ann", first_h=0, **more):
    starts = (datetime.fromtimestamp(MONDAY + (first_h + hour) * HOUR, LIMA) for hour in range(len(places)))
    return [
        {"user": user, "start": start, "place": place, "scored": 1, **more}
        for start, place in zip(starts, places, strict=True)
    ]


@pytest.fixture(scope="module")
def diaries():
    """Three people's rows, of which every third is not to be scored."""
    return [
        [
            event._asdict()
            | {"user": f"u{seed}", "scored": int(index % 3 > 0)}
            | {edge: datetime.fromtimestamp(round(getattr(event, edge)), LIMA) for edge in ("start", "end")}
            for index, event in enumerate(record(simulate_person(seed, 10), "diary", seed))
            if event.end
        ]
        for seed in range(3)
    ]


@pytest.fixture
def table(diaries, tmp_path):
    return write(tmp_path / "diaries.csv", [row for rows in diaries for row in rows])


def naive(rows, first_scored):
    """Each question is put to a new engine that has been told the rows before it."""

    def engine_after(told, *, ended):
        engine = Engine()
        for row in told:
            end = row["end"] if ended or row is not told[-1] else None
            if row["mode"]:
                engine.add_trip(row["start"], end, mode=row["mode"])
            else:
                engine.add_visit(row["start"], end, **{name: row[name] for name in COLUMNS[4:-1]})
        return engine

    for index, row in enumerate(rows):
        if index < first_scored or not row["scored"]:
            continue
        before, engine = rows[index - 1], engine_after(rows[:index], ended=False)
        yield "events", "top1", 100 * (engine.next_events(1, before["start"])[0].value == (row["mode"] or row["type"]))
        low, median, high = engine.ends_at(before["start"])
        ratio = max(60, (median - before["start"]).total_seconds()) / (before["end"] - before["start"]).total_seconds()
        yield "ends", "log_error", abs(math.log(ratio))
        yield "ends", "coverage", 100 * (low <= before["end"] <= high)
        if not row["mode"]:
            last = max(at for at in range(index) if not rows[at]["mode"])
            engine, now = engine_after(rows[: last + 1], ended=True), rows[last]["end"]
            for task, guesses, truth in (
                ("places", engine.next_places(6, now), row["place"]),
                ("categories_low", engine.next_categories(6, "low", now), row["category"]),
                ("categories_high", engine.next_categories(6, "high", now), (row["category"] or "").split(" > ")[0]),
            ):
                named = [value for value, _ in guesses if value]
                yield from ((task, f"top{k}", 100 * (truth in named[:k])) for k in (1, 5) if truth)


def test_scores_equal_those_of_a_naive_replay_on_the_same_rows(diaries, tmp_path):
    earlier = write(tmp_path / "earlier.csv", [row for rows in diaries for row in rows[:20]])
    found = results(write(tmp_path / "later.csv", [row for rows in diaries for row in rows[20:]]), history=[earlier])
    expected = {}
    for task, measure, value in (answer for rows in diaries for answer in naive(rows, 20)):
        expected.setdefault((task, measure), []).append(value)
    assert len(expected) == 9
    for (task, measure), values in expected.items():
        assert found["tasks"][task]["questions"] == len(values)
        assert scores(found, task)[measure] == pytest.approx(fmean(values), abs=1e-3)


def test_rows_that_start_together_keep_their_own_marks(tmp_path):
    at_once = [row | {"start": check_ins("a", first_h=3)[0]["start"]} for row in check_ins("xyab")]
    earlier = write(tmp_path / "earlier.csv", check_ins("aba") + at_once[:1])
    later = [row | {"scored": flag} for row, flag in zip(at_once[1:], ("no", "TRUE", ""), strict=True)]
    places = results(write(tmp_path / "later.csv", later, delimiter=";"), history=[earlier])["tasks"]["places"]
    counts = dict(zip(places["confusion"]["labels"], map(sum, places["confusion"]["counts"]), strict=True))
    assert (places["questions"], counts["most visited"]) == (1, 1)


def test_history_from_after_the_held_out_rows_gives_nothing_away(tmp_path):
    held_out = write(tmp_path / "test.csv", check_ins("abcabc"))
    future = write(tmp_path / "future.csv", check_ins("abc" * 9, first_h=1.5))
    assert results(held_out, history=[future])["tasks"] == results(held_out)["tasks"]


def test_since_scores_only_later_days_but_learns_from_all(tmp_path):
    found = results(write(tmp_path / "a.csv", check_ins("abc" * 10)), since=datetime.fromisoformat("2025-06-03"))
    assert (found["tasks"]["places"]["questions"], scores(found, "places", "markov")["top1"]) == (6, 100)
    assert list(found["tasks"]) == ["places"]
    assert found["tasks"]["places"]["methods"]["bundle"]["scores"]["top1"]["interval"] is None


def test_fixes_are_scored_after_earlier_fixes_and_not_across_a_gap(tmp_path):
    track = Track(interval=300).workday().workday().workday()
    track.stay(8 * HOUR).silent(5 * DAY, resume_at=WORK).stay(2 * HOUR)
    for folder, is_later in (("earlier", False), ("later", True)):
        rows = (row for row in track.rows if (row[0] >= MONDAY + 2 * DAY) == is_later)
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "bo.csv").write_text("time,lat,lon\n" + "".join("{},{},{}\n".format(*row) for row in rows))
    found = results(tmp_path / "later", history=[tmp_path / "earlier"])
    assert [found["tasks"][task]["questions"] for task in ("places", "events", "ends")] == [3, 4, 4]
    assert scores(found, "places", "markov")["top1"] == 100


@pytest.mark.parametrize("labelled_in", ["a column", "a visit table"])
def test_modes_are_scored_where_fixes_have_labels(labelled_in, tmp_path):
    fixes, trips = [], []
    for number, (mode, speed) in enumerate((("walk", 1.3), ("taxi", 1.3), ("walk", 1.3), ("bicycle", 4.0))):
        rows = Track(MONDAY + number * DAY, interval=10, noise_m=1).go((3000, 0), speed).rows
        fixes += [{"time": time, "lat": lat, "lon": lon, "mode": mode} for time, lat, lon, _ in rows]
        trips.append({"start": rows[0][0], "end": rows[-1][0], "mode": mode})
    (person := tmp_path / "people" / "cy").mkdir(parents=True)
    write(person / "fixes.csv", fixes, ("time", "lat", "lon", "mode")[: 4 if labelled_in == "a column" else 3])
    if labelled_in == "a visit table":
        write(person / "trips.csv", trips, ("start", "end", "mode"))
    found = results(person.parent, task=["modes"])
    assert (list(found["tasks"]), scores(found, "modes")) == (["modes"], {"top1": 75})
    assert found["tasks"]["modes"]["confusion"] == {
        "labels": ["walk", "bike", "car"],
        "counts": [[2, 0, 0], [0, 1, 0], [1, 0, 0]],
    }


def test_a_lifestyle_at_noon_does_not_know_the_afternoon(tmp_path, monkeypatch):
    bundle = replace(load_bundle(), models=load_bundle().models | {"lifestyles": HourCounter()})
    monkeypatch.setattr(Examiner, "bundle", lambda *_: bundle)
    # The second day turns into one of work only in its afternoon, and the last one is unfinished.
    rows = (0, 31, "home"), (31, 72, "work"), (72, 110, "home"), (110, 111, "shop")
    visits = [
        {"start": MONDAY + first * HOUR, "end": MONDAY + stop * HOUR, "type": type_} for first, stop, type_ in rows
    ]
    found = results(write(tmp_path / "a.csv", visits, ("start", "end", "type")), tz="America/Lima")
    assert found["tasks"]["lifestyles"]["confusion"] == {"labels": ["work", "home"], "counts": [[1, 1], [0, 1]]}
    assert scores(found, "lifestyles", "markov")["top1"] == 0


def test_a_bundle_that_only_renames_a_type_does_as_well_as_its_original(table):
    types = {name.replace("car", "tractor"): like for name, like in load_bundle().event_types.by_name.items()}
    write_bundle(replace(load_bundle(), event_types=EventTypes(types)), own := table.with_name("own.wnb"))
    table.write_text(table.read_text().replace(",car,", ",tractor,"))
    found = results(table, bundle=own, against="starter", task=["events"])
    assert "tractor" in found["tasks"]["events"]["confusion"]["labels"]
    for task, measure in (("events", "top1"), ("ends", "log_error")):
        gaps = found["tasks"][task]["methods"]["against"]["bundle_minus_this"]
        assert gaps[measure] == {"value": 0, "interval": [0, 0]}
    assert found["bundle"]["learning_curves"]["events"] == load_bundle().card["trained"]["events"]["curve"]


def test_cores_and_a_cluster_agree_without_training_libraries(table, tmp_path):
    alone = results(table)
    done = run("python", "-c", WITHOUT_TRAINING_LIBRARIES, "evaluate", table, "--out", tmp_path / "two", "--jobs", 2)
    assert "Next place: " in done.stdout, done.stderr
    assert json.loads((tmp_path / "two" / "evaluation.json").read_text()) == alone
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        assert results(table, dask=cluster.scheduler_address) == alone


def test_bad_files_and_people_are_reported_and_skipped(tmp_path, capsys):
    (folder := tmp_path / "people").mkdir()
    write(folder / "good.csv", check_ins("abab") + check_ins("ab", user="rider", mode="camel"))
    write(folder / "marks.csv", check_ins("abab", user="di", scored="perhaps"))
    (folder / "noise.csv").write_bytes(bytes(range(256)))
    found, notes = results(folder), capsys.readouterr().err
    assert (found["tasks"]["places"]["questions"], len(found["skipped"])) == (3, 3)
    for cause in ("'perhaps'", "noise.csv", "rider: unknown travel mode 'camel'"):
        assert cause in notes


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"history": ["a.csv"]}, "both held out and --history"),
        ({"task": ["events"]}, "nothing to score"),
        ({"out": "a.csv"}, "not a folder"),
        ({"data": ["."]}, "inside the data"),
    ],
)
def test_what_cannot_work_is_refused(options, cause, tmp_path):
    write(tmp_path / "a.csv", check_ins("abab"))
    data, history = (
        [tmp_path / name for name in options.get(key, usual)] for key, usual in (("data", ["a.csv"]), ("history", []))
    )
    with pytest.raises(InputError, match=cause):
        evaluate(data, tmp_path / options.get("out", "out"), history=history, task=options.get("task"), jobs=1)
    assert not (tmp_path / "out").exists()


def test_a_missing_bundle_gives_one_line(table, tmp_path):
    assert "no.wnb" in refusal(run("wherenext-trainer", "evaluate", table, "--out", tmp_path / "o", "--against=no.wnb"))
