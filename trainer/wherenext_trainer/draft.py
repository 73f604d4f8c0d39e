"""A bundle that is trained but not yet converted, and the file that carries it to a machine with TensorFlow."""

import io
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wherenext.bundle import Bundle
from wherenext.bundle.loader import parse
from wherenext.errors import BundleError
from wherenext.timeline.rows import Table
from wherenext_converters.atomic import write_atomically
from wherenext_converters.writer import to_bytes

SUFFIX = ".draft"


class Draft(NamedTuple):
    """`samples` has inputs and targets for each model that is still to be converted."""

    bundle: Bundle
    samples: dict[str, tuple[Table, Table]]


def write_draft(draft: Draft, path: Path) -> None:
    arrays = {f"{name}/{part}": array for name, pair in draft.samples.items() for part, array in enumerate(pair)}
    np.savez_compressed(
        data := io.BytesIO(), np.frombuffer(to_bytes(draft.bundle), np.uint8), allow_pickle=False, **arrays
    )
    write_atomically(path, data.getvalue())


def read_draft(path: Path) -> Draft:
    try:
        with np.load(path) as arrays:
            bundle = parse(arrays["arr_0"].tobytes())
            return Draft(bundle, {name: (arrays[f"{name}/0"], arrays[f"{name}/1"]) for name in bundle.card["trained"]})
    except OSError as error:
        raise BundleError(f"cannot read {path}: {error.strerror}") from None
    except (BundleError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile):
        raise BundleError(
            f"{path} is not a whole draft, as `wherenext-trainer train --out NAME{SUFFIX}` writes"
        ) from None
