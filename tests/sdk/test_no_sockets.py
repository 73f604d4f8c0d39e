"""The SDK opens no socket. This hears Python's own; `make device-test` also traces those of native libraries."""

import pytest

from commands import notes, run
from sdk.readers.samples import POINTS, rmc

# The hook ends the process, so that no `except` can hide the attempt.
GUARDED = """
import os, runpy, sys

def refuse(event, arguments):
    if event.startswith("socket."):
        os.write(2, event.encode())
        os._exit(99)

sys.addaudithook(refuse)
exec(sys.argv.pop(1))
"""
COMMAND = "runpy.run_module('wherenext', run_name='__main__')"
EVERY_MODULE = """
import importlib, pkgutil, wherenext
for module in pkgutil.walk_packages(wherenext.__path__, "wherenext."):
    if module.name != "wherenext.__main__":
        importlib.import_module(module.name)
from wherenext.bridge import Bridge
from wherenext.cli.commands import DEMO_FIXES
bridge = Bridge('{"state": "state"}')
bridge.call("add_file", '{"path": "%s"}' % DEMO_FIXES.as_posix())
print(*map(bridge.call, ("forecast", "timeline", "places", "days", "moments", "export")))
bridge.close()
"""


def guarded(code, *arguments, **options):
    return run("python", "-c", GUARDED, code, *arguments, **options)


def test_the_guard_hears_a_socket():
    result = guarded("import socket\ntry: socket.socket(socket.AF_UNIX)\nexcept BaseException: pass")
    assert (result.returncode, result.stderr) == (99, "socket.__new__")


def test_no_module_and_no_answer_opens_one(tmp_path):
    result = guarded(EVERY_MODULE, cwd=tmp_path)
    assert (result.returncode, notes(result), "place-2" in result.stdout) == (0, "", True)


@pytest.mark.parametrize(
    "commands",
    [
        ["demo", "inspect"],
        ["timeline -", "export - --format gpx"],
        ["watch --state s", "predict --state s", "label --state s", "forget --state s --everything"],
    ],
    ids=["bundled", "files", "state"],
)
def test_no_command_opens_one(commands, tmp_path):
    for command in commands:
        result = guarded(COMMAND, *command.split(), input="".join(map(rmc, POINTS)), cwd=tmp_path)
        assert result.returncode == 0, (command, result.stderr)
