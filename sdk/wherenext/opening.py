"""Brings together what a state file remembers and what the program that opens it asks for."""

import math
import os
import zlib
from dataclasses import replace
from datetime import timezone, tzinfo
from zoneinfo import ZoneInfo

from wherenext.bundle import Bundle
from wherenext.bundle.event_types import EventTypes
from wherenext.errors import InputError
from wherenext.keeper import Keeper
from wherenext.store import Preferences, Store
from wherenext.timeline.builder import Timeline
from wherenext.timeline.clock import fixed_zone, parse_zone
from wherenext.timeline.settings import Settings
from wherenext.venues import Venues


def open_timeline(
    state: str | os.PathLike[str] | None,
    bundle: Bundle,
    zone: tzinfo | None,
    settings: Settings | None,
    venues: Venues | None,
    *,
    read_only: bool,
) -> tuple[Keeper, Bundle]:
    """The keeper of the state's timeline, and the bundle, told what the types of earlier bundles stand for."""
    if not isinstance(settings, Settings | None):
        raise InputError(f"settings must be a wherenext.Settings, not {settings!r}")
    if not isinstance(state, str | os.PathLike | None) or (read_only and state is None):
        raise InputError(f"state must be the path of a file, not {state!r}")
    if state is not None and (not os.fspath(state) or "\0" in str(state)):
        raise InputError(f"{state!r} cannot be the name of a file")
    store = None if state is None else Store(state, read_only=read_only)
    preferences = store.preferences if store else Preferences()
    before = replace(preferences)
    preferences.stands_for = before.stands_for | dict(bundle.event_types.by_name)
    if preferences.stands_for != bundle.event_types.by_name:
        bundle = replace(bundle, event_types=EventTypes(bundle.event_types.by_name, preferences.stands_for))
    if settings:
        preferences.settings = {name: getattr(settings, name) for name in settings.__slots__}
    if zone:
        preferences.zone = zone_name(zone)
    elif before.zone is not None:
        zone = fixed_zone(before.zone) if isinstance(before.zone, int) else parse_zone(before.zone)
    stamp = None if venues is None else repr((len(venues), venues.categories, venues.attribution))
    preferences.venues = None if stamp is None else zlib.crc32(stamp.encode())
    settings = settings or (Settings(**preferences.settings) if preferences.settings else bundle.settings)
    timeline = Timeline(settings, zone, preferences.stands_for, None if venues is None else venues.categorise)
    keeper = Keeper(timeline, bundle.event_types, store, preferences)
    if (
        preferences.venues not in (None, before.venues)
        or not before.stands_for.items() <= preferences.stands_for.items()
    ):
        timeline.changed_since = -math.inf
    if read_only:
        keeper.close("this engine was opened read-only", save=False)
    elif store and store.is_new:
        with keeper:
            keeper.changing()
    return keeper, bundle


def zone_name(zone: tzinfo | None) -> str | int | None:
    """A zone as a state file remembers it: by name or by its fixed offset. Other kinds are not remembered."""
    if isinstance(zone, timezone):
        return int(zone.utcoffset(None).total_seconds())
    return zone.key if isinstance(zone, ZoneInfo) else None
