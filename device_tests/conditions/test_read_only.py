"""A system on which only the state's folder can be written to, and a user without a home."""

from agreement import assert_agrees
from installing import CONSTRAINTS, environment, program, run

UNWRITABLE = "import os, sys; print(any(os.access(path, os.W_OK) for path in (sys.prefix, '/', '/tmp', '/var/tmp')))"


def test_it_answers_as_the_desktop_does_and_leaves_only_its_state(wheel, play, desktop, tmp_path):
    python = environment(tmp_path / "system", "--constraint", CONSTRAINTS, wheel)  # New, so nothing is compiled yet.
    (data := tmp_path / "data").mkdir()
    sandbox = [program("bwrap"), "--ro-bind", "/", "/", "--bind", data, data, "--unshare-user", "--uid", 54321]
    sandbox += ["--dev", "/dev", "--remount-ro", "/dev", "--clearenv", "--chdir", "/"]
    assert run(*sandbox, python, "-c", UNWRITABLE) == "False\n"
    answers, conditions = play(*sandbox, python, folder=data)
    assert conditions["compiled"]
    assert_agrees(answers, desktop)
    assert "Next place" in run(*sandbox, python.with_name("wherenext"), "predict", "--state", data / "state")
    assert sorted(path.name for path in data.iterdir()) == ["fixes.json", "state"]
