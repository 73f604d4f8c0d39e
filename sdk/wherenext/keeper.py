"""Keeps one timeline alive: it takes turns between threads, commits to the state file, and calls back."""

import itertools
import math
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

import numpy as np

from wherenext.announcer import Announcer, Callback, Topic
from wherenext.bundle.event_types import EventTypes
from wherenext.errors import WherenextError
from wherenext.results import Event
from wherenext.store import Preferences, Store
from wherenext.timeline import forgetting
from wherenext.timeline.builder import Timeline
from wherenext.timeline.cleaning import usable
from wherenext.timeline.inbox import REORDER_S, Fix, Inbox

CHECKPOINT_S = 60.0


class Keeper:
    """Within `with keeper as timeline`, every fix has been tracked and no other thread is let in.

    On the way out, whatever has been finished is committed, and only then do callbacks hear of it.
    """

    def __init__(self, timeline: Timeline, types: EventTypes, store: Store | None, preferences: Preferences) -> None:
        self.timeline, self.preferences, self.inbox = timeline, preferences, Inbox()
        self._store, self._announcer = store, Announcer(timeline, types)
        self._lock, self._calling = threading.RLock(), threading.Lock()
        self._calls: deque[tuple[Callback, Event]] = deque()
        self._refusal: str | None = None
        if store:
            store.restore(timeline, self.inbox)
        self._milestone, self._must_save = timeline.milestone, False
        self._checked_at = self._latest = -math.inf  # The times of fixes: at the last checkpoint, and the latest.

    def __enter__(self) -> Timeline:
        self._lock.acquire()
        try:
            self._track(everything=True)
        except BaseException:
            self._lock.release()
            raise
        return self.timeline

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if kind is None:
                self._commit()
        finally:
            self._lock.release()
        self._call_back()

    @property
    def has_store(self) -> bool:
        return self._store is not None

    def changing(self) -> Timeline:
        """The timeline, for a change that is to be committed. Call it within `with`."""
        if self._refusal:
            raise WherenextError(self._refusal)
        self._must_save = True
        return self.timeline

    def add_fix(self, fix: Fix) -> None:
        with self._lock:
            if self._refusal:
                raise WherenextError(self._refusal)
            self.inbox.fixes.append(fix)
            time, previous, listened_to = fix[0], self._latest, self._announcer.callbacks
            if time > previous:
                self._latest = time
            due = abs(time - self._checked_at) >= CHECKPOINT_S and (self._store or listened_to)
            if not (due or self.inbox.is_full):
                return
            # After a long wait no straggler is to be expected, and waiting for the next fix would delay a callback.
            self._track(everything=bool(listened_to) and time - previous >= REORDER_S / 2)
            self._must_save |= bool(due) and time >= self.timeline.coverage.end
            self._commit()
            self._checked_at = time if due else self._checked_at
        self._call_back()

    def listen(self, topic: Topic, callback: Callback) -> None:
        with self:
            if not self._announcer.callbacks:
                self._announcer.catch_up()
            self._announcer.callbacks.append((topic, callback))

    @contextmanager
    def quietly(self) -> Iterator[Timeline]:
        """The timeline, for a change that is no news. What had happened before it is still announced, if it is left."""
        with self:
            self._commit()
            yield self.changing()
            if self._announcer.callbacks:
                self._announcer.catch_up()
                left = np.isin([event.id for _, event in self._calls], self.timeline.events["id"])
                self._calls = deque(itertools.compress(self._calls, left))

    def close(self, refusal: str, *, save: bool) -> None:
        """Take no more input, and free the state file. If the last commit fails, it all stays open for another try."""
        with self._lock:
            if self._store:
                if save:
                    self._must_save = True
                    self._commit()
                self._store.close()
            self._store, self._refusal = None, self._refusal or refusal

    def _track(self, *, everything: bool) -> None:
        if self.inbox.fixes:
            self.timeline.add_fixes(usable(self.inbox.take(everything=everything), self.timeline.skipped))

    def _commit(self) -> None:
        timeline = self.timeline
        if timeline.milestone != self._milestone or self._must_save:
            if self.preferences.retention_days and not self._refusal:
                forgetting.expire(timeline, self.preferences.retention_days)
            if self._store:
                self._must_save = True
                if timeline.milestone != self._milestone:
                    timeline.update()  # So that opening the file has no types to work out.
                self._store.save(timeline, self.inbox)
            if self._announcer.callbacks:
                self._calls += self._announcer.news()
            self._milestone, self._must_save = timeline.milestone, False

    def _call_back(self) -> None:
        """One call at a time and in order, with the timeline free, so that a callback can ask questions."""
        while self._calls and self._calling.acquire(blocking=False):
            try:
                with self._lock:
                    call = self._calls.popleft() if self._calls else None
                if call:
                    call[0](call[1])
            finally:
                self._calling.release()
