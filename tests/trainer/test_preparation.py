import socket
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest
from distributed import Client

from commands import run
from wherenext import load_bundle
from wherenext_trainer.dataset.people import Recipe, sources_in
from wherenext_trainer.dataset.preparation import prepare
from wherenext_trainer.dataset.workers import workers
from wherenext_trainer.job import Job
from wherenext_trainer.settings import TrainingSettings


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diaries")
    run("wherenext-trainer", "simulate", "--out", folder, "--people", 44, "--days", 6, "--recording", "diary")
    return folder


def prepared(data, folder, **options):
    folder.mkdir()
    return prepare(sources_in([data], None), Recipe(), load_bundle(), Job(folder, **options))


def examples(dataset):
    names = ("place_row", "place", "category_row", "window", "levels", "lengths_s", "next_types")
    groups = [group for shards in (dataset.training, dataset.validation) for group in shards.groups(names)]
    return [column.tobytes() for group in groups for column in group.values()]


def test_a_dask_cluster_gives_the_same_examples_also_when_a_worker_is_killed(data, tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{free.getsockname()[1]}"
    with ExitStack() as stack:

        def start(part, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{part}", *options, "--no-dashboard"]
            process = stack.enter_context(
                subprocess.Popen([*command, "--dashboard-address", "127.0.0.1:0"], cwd=tmp_path)
            )
            stack.callback(process.kill)
            return process

        start("scheduler", "--host", address)
        victim, _ = (start("worker", address, "--host", "127.0.0.1", "--no-nanny", "--nthreads", "1") for _ in range(2))
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)

        def report(stage, done, total):
            if stage == "Replaying visits" and done == total // 3:
                victim.kill()

        with workers(dask=address):
            remote = prepared(data, tmp_path / "remote", report=report)
        assert victim.poll() == -9
    with workers(jobs=2):
        assert examples(prepared(data, tmp_path / "local")) == examples(remote)


@pytest.mark.parametrize(("validation", "whole", "ends"), [("time", 0, True), ("people", 4, False), ("both", 2, True)])
def test_validation_holds_out_people_or_the_ends_of_histories(validation, whole, ends, data, tmp_path):
    dataset = prepared(data, tmp_path / "job", settings=TrainingSettings(validation=validation))
    training, held_out = (next(shards.groups(["visit"]))["visit"] for shards in (dataset.training, dataset.validation))
    assert len(training) + len(held_out) == dataset.amounts["visits"]
    assert (np.count_nonzero(held_out == 1), np.count_nonzero(training == 1)) == (whole, 44 - whole)
    assert np.count_nonzero(np.diff(held_out, prepend=0) != 1) > 15 if ends else len(held_out) < len(training) / 5
