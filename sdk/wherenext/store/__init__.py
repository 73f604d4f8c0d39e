"""The state file: one person's timeline in SQLite. See `docs/state.md`."""

from wherenext.store.snapshot import Preferences, Store

__all__ = ["Preferences", "Store"]
