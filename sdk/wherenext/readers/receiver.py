"""Bytes as they arrive from standard input, a serial device or a named pipe. It needs a POSIX system."""

import os
import select
import termios
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from wherenext.errors import InputError
from wherenext.readers.sources import STDIN, naming

PAUSE_S = 1.0
_CHUNK_BYTES = 1 << 16


@contextmanager
def open_receiver(name: str, baud: int) -> Iterator[Iterator[bytes]]:
    """Gives the input in pieces, each as soon as it is there, and an empty one after each second of silence."""
    if not isinstance(speed := getattr(termios, f"B{baud}", None), int) or not baud:
        raise InputError(f"{baud} is not a baud rate; receivers use 4800, 9600, 38400 or 115200")
    if name == STDIN:
        yield _chunks("standard input", 0, is_serial=False)
        return
    with ExitStack() as opened:
        with naming(name):
            # A serial port would otherwise wait for a carrier, and become the terminal of a service.
            flags = os.O_NOCTTY | os.O_NONBLOCK
            file = opened.enter_context(open(name, "rb", 0, opener=lambda path, mode: os.open(path, mode | flags)))
            descriptor = file.fileno()
            if is_serial := os.isatty(descriptor):
                _set_up_port(descriptor, speed)
        yield _chunks(name, descriptor, is_serial=is_serial)


def _set_up_port(descriptor: int, speed: int) -> None:
    """Eight bits without parity or flow control, and nothing echoed back to the receiver."""
    try:
        tty.setraw(descriptor, termios.TCSANOW)
        mode = termios.tcgetattr(descriptor)
        mode[tty.CFLAG] = mode[tty.CFLAG] & ~(termios.CSTOPB | termios.CRTSCTS) | termios.CLOCAL | termios.CREAD
        mode[tty.ISPEED] = mode[tty.OSPEED] = speed
        termios.tcsetattr(descriptor, termios.TCSANOW, mode)
    except termios.error as error:
        raise InputError(f"it cannot be set up as a serial port: {error.args[-1]}") from None


def _chunks(name: str, descriptor: int, *, is_serial: bool) -> Iterator[bytes]:
    with naming(name):
        while (data := _next_chunk(descriptor)) is not None:
            yield data
        if is_serial:
            raise InputError("the device was disconnected")


def _next_chunk(descriptor: int) -> bytes | None:
    if not select.select([descriptor], [], [], PAUSE_S)[0]:
        return b""
    try:
        return os.read(descriptor, _CHUNK_BYTES) or None
    except BlockingIOError:  # Another program reads the port too, and was first.
        return b""
