"""How many requests may be in flight: halved by a 429, and won back a little with each success."""

import threading
import time


class Throttle:
    def __init__(self, most: int) -> None:
        self._most = most
        self._allowed = float(most)
        self._in_flight = 0
        self._paused_until = 0.0
        self._slowed_at = 0.0
        self._changed = threading.Condition()

    def enter(self, deadline: float) -> bool:
        """Wait for a turn. False when none can come before the deadline, which is a `time.monotonic()`."""
        with self._changed:
            while (now := time.monotonic()) < deadline and self._paused_until < deadline:
                if now >= self._paused_until and self._in_flight < int(self._allowed):
                    self._in_flight += 1
                    return True
                self._changed.wait((self._paused_until if now < self._paused_until else deadline) - now)
            return False

    def leave(self, succeeded: bool) -> None:
        with self._changed:
            self._in_flight -= 1
            if succeeded:
                self._allowed = min(self._most, self._allowed + 1 / (4 * self._allowed))
            self._changed.notify_all()

    def slow_down(self, sent_at: float, pause: float) -> None:
        with self._changed:
            now = time.monotonic()
            self._paused_until = max(self._paused_until, now + pause)
            # Requests that were already in flight at the last cut say nothing about the new rate.
            if sent_at > self._slowed_at:
                self._allowed, self._slowed_at = max(1.0, self._allowed / 2), now
