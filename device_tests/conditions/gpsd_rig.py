"""Plays an NMEA log through a real gpsd to a shell command, and prints what that prints. It needs a network of its own.

python gpsd_rig.py LOG LAST_TIME COMMAND
"""

import os
import select
import signal
import subprocess
import sys
from pathlib import Path

LEAD_IN = 60  # Sentences without a fix, one at a time until the command is listening.
NO_FIX = "$GNRMC,,V,,,,,,,,,,N*4D\r\n"


def main(log, last_time, command):
    Path("replay.nmea").write_text(NO_FIX * LEAD_IN + Path(log).read_text(), newline="")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    # With -i, gpsfake asks before each sentence, so none is sent before there is a client to hear it.
    with Path("prompts").open("w") as prompts:
        fake = subprocess.Popen(["gpsfake", "-1", "-q", "-i", "replay.nmea"], stdin=subprocess.PIPE, stdout=prompts)
    while not Path("prompts").stat().st_size:
        assert fake.poll() is None, "gpsfake failed"
        select.select([], [], [], 0.05)
    service = subprocess.Popen(["/bin/sh", "-c", command], start_new_session=True, **pipes)
    for _ in range(LEAD_IN):
        os.write(fake.stdin.fileno(), b"\n")
        if select.select([service.stderr], [], [], 1.5)[0]:
            break
    os.write(fake.stdin.fileno(), b"\n" * (LEAD_IN + Path(log).read_text().count("\n")))
    while select.select([service.stdout], [], [], 60)[0] and (line := service.stdout.readline().decode()):
        print(line, end="")
        if f'"at": "{last_time}"' in line:
            break
    os.killpg(service.pid, signal.SIGTERM)  # As systemd stops a service.
    output, notes = service.communicate()
    print(output.decode(), end="")
    assert b"Skipped: " in notes, notes  # The count of the lead-in, which comes only at an orderly end.


if __name__ == "__main__":
    main(*sys.argv[1:])
