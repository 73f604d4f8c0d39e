"""Checks and writes the folders that subcommands put their results in."""

import os
from collections.abc import Mapping
from pathlib import Path

from wherenext.errors import InputError
from wherenext_converters.atomic import write_atomically


def check_outside(out: Path, data: list[Path]) -> None:
    if any(path.is_dir() and out.resolve().is_relative_to(path.resolve()) for path in data):
        raise InputError(f"{out} is inside the data, where the next run would take it for a person: write it elsewhere")


def check_folder(out: Path, data: list[Path]) -> None:
    """Refuse before the work what could not be written after it."""
    nearest = next(path for path in (out.absolute(), *out.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"cannot write to {out}: {nearest} is not a folder that can be written to")
    check_outside(out, data)


def write_folder(out: Path, files: Mapping[str, str | bytes]) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            write_atomically(out / name, content.encode(errors="replace") if isinstance(content, str) else content)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
