"""Finds a home for the demo's report without touching a file of the user's."""

import tempfile
from contextlib import suppress
from pathlib import Path

from wherenext.cli.terminal import write_private
from wherenext.errors import InputError

NAME = "wherenext-demo.html"
_MARK = b'<meta name="generator" content="wherenext demo">'


def save_demo(page: str) -> Path | None:
    """Write the page into the working folder, or else a new temporary one. `None` if neither can be written to."""
    with suppress(InputError, OSError):
        out = Path(NAME).absolute()
        write_private(out, page, force=_is_earlier_demo(out), but_not=None)
        return out
    with suppress(InputError, OSError):
        out = Path(tempfile.mkdtemp(prefix="wherenext-"), NAME)
        write_private(out, page, force=False, but_not=None)
        return out
    return None


def _is_earlier_demo(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return _MARK in file.read(1024)
