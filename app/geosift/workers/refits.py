"""Refitting in a process of its own, so that a server keeps answering."""

import logging
import threading
from concurrent.futures import ProcessPoolExecutor

from geosift.events.catalog import Events
from geosift.settings import Settings
from geosift.workers.children import SPAWN, become_worker


class BackgroundRefits:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._turns: dict[str, threading.Lock] = {}

    def __call__(self, name: str, wait: bool) -> None:
        turn = self._turns.setdefault(name, threading.Lock())
        if wait:
            with turn:
                self._refit(name)
        elif turn.acquire(blocking=False):  # else the next change will find it still due
            threading.Thread(target=self._refit_and_release, args=(name, turn), daemon=True).start()

    def _refit_and_release(self, name: str, turn: threading.Lock) -> None:
        try:
            self._refit(name)
        except Exception:
            logging.getLogger(__name__).exception("refitting event %r failed", name)
        finally:
            turn.release()

    def _refit(self, name: str) -> None:
        with ProcessPoolExecutor(1, SPAWN) as pool:
            pool.submit(_refit, self._settings, name).result()


def _refit(settings: Settings, name: str) -> None:
    become_worker()
    Events(settings).open(name).refit(force=False)
