"""The SDK as a user installs it: outside the checkout, and without the training extra."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=folder)
    return next(folder.glob("wherenext-*.whl"))


def git_url(_):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demo_runs_and_tensorflow_is_absent(source, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / "bin"
    run(programs / "pip", "install", "--no-compile", "-c", ROOT / "constraints.txt", source(tmp_path), cwd=tmp_path)
    assert "Next place" in run(programs / "wherenext", "demo", cwd=tmp_path)
    installed = {line.split()[0].lower() for line in run(programs / "pip", "list", cwd=tmp_path).splitlines()}
    assert {"wherenext", "numba"} <= installed
    assert not installed & {"tensorflow", "keras", "pandas", "scikit-learn"}
    training = subprocess.run(
        [programs / "wherenext-trainer", "train", "x", "--out", "b.wnb"], cwd=tmp_path, capture_output=True, check=False
    )
    assert b'pip install ".[train]"' in training.stderr
