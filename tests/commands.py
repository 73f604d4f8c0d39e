"""Runs the commands as a user would."""

import re
import subprocess
import sys
from pathlib import Path


def run(command, *arguments, **options):
    program = Path(sys.executable).with_name(command)
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


def notes(result):
    """What a command wrote to standard error, apart from the notice that depends on which test ran first."""
    return re.sub("wherenext is compiling.*\n", "", result.stderr)


def refusal(result):
    """The one line that a failed command printed."""
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = notes(result).splitlines()
    return line
