"""An older board: tflite-runtime 2.14 with the NumPy that it needs, and neither LiteRT nor Numba."""

from agreement import assert_agrees
from installing import environment, uv


def test_it_answers_as_the_desktop_does(wheel, play, desktop, tmp_path):
    python = environment(tmp_path / "board", "tflite-runtime==2.14.0", "numpy<2", "flatbuffers", "tzdata")
    uv("pip", "install", "--python", python, "--no-deps", wheel)
    answers, conditions = play(python)
    assert (conditions["runtime"], conditions["importable"]) == ("tflite_runtime", [])
    assert_agrees(answers, desktop)
