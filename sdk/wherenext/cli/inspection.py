"""`wherenext inspect`: a bundle's model card."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from wherenext.bundle import load_bundle
from wherenext.cli.options import AsJson
from wherenext.cli.terminal import plain


def inspect(
    bundle: Annotated[Path | None, Argument(help="By default, the starter.")] = None, as_json: AsJson = False
) -> None:
    """Show what a bundle holds and how it was trained."""
    loaded = load_bundle(bundle)
    card = loaded.card | {
        "event_types": dict(loaded.event_types.by_name),
        "model_bytes": {name: len(model.tflite) for name, model in loaded.models.items()},
        "table_words": {name: len(table.vocabulary) for name, table in loaded.tables.items()},
    }
    print(json.dumps(card) if as_json else "\n".join(map(plain, _lines(card, ""))))


def _lines(facts: dict[str, Any], indent: str) -> list[str]:
    lines = []
    for name, value in facts.items():
        if isinstance(value, dict):
            lines += [f"{indent}{name}:", *_lines(value, indent + "  ")] if value else []
        elif name != "curve" and value not in (None, []):
            lines.append(f"{indent}{name}: {', '.join(map(str, value)) if isinstance(value, list) else value}")
    return lines
