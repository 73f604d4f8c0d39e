"""Puts the wheel and other software where a test can run them, apart from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CONSTRAINTS = ROOT / "constraints.txt"
PATIENCE_S = 900  # Only a failing test waits this long.


def run(*command, env=None, **options):
    """The output of a command that must succeed. It inherits nothing that would lead Python to the checkout."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "WHERENEXT_"))}
    environment = inherited | {name: str(value) for name, value in (env or {}).items()}
    result = subprocess.run(
        list(map(str, command)), env=environment, capture_output=True, text=True, timeout=PATIENCE_S, **options
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def program(name):
    """A system program. Its absence fails the test, as a skip would pass for a result."""
    if not (path := shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        pytest.fail(f"{name} is not installed: see docs/linux.md", pytrace=False)
    return path


def uv(*arguments):
    return run(sys.executable, "-m", "uv", "--quiet", *arguments)


def environment(folder, *requirements):
    """The Python of a new virtual environment, with what `pip install` would give it."""
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", python := folder / "bin" / "python", *requirements)
    return python


def site_packages(python):
    return next(python.parents[1].glob("lib/python*/site-packages"))
