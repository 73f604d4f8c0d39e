"""Runs the commands as a user would."""

import subprocess
import sys
from pathlib import Path


def run(command, *arguments, **options):
    program = Path(sys.executable).with_name(command)
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


def refusal(result):
    """The one line that a failed command printed."""
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    return line
