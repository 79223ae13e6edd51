"""Refitting in a process of its own, so that a server keeps answering."""

import logging
import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor

from app.events.catalog import Events
from app.settings import Settings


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
        # A forked child would hang on the JVM.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(_refit, self._settings, name).result()


def _refit(settings: Settings, name: str) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    Events(settings).open(name).refit(force=False)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
