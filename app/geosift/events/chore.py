"""Work that goes on in a thread while its caller does something else."""

import logging
import threading
from collections.abc import Callable


class Chore:
    def __init__(self, work: Callable[[], None], what: str) -> None:
        self._work, self._what = work, what
        self._is_wanted = self._is_running = False
        self._changed = threading.Condition()

    def start(self) -> None:
        """If it is running already, it will run once more."""
        with self._changed:
            self._is_wanted = True
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._run, name=self._what, daemon=True).start()

    def wait(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._is_running)

    def _run(self) -> None:
        while self._is_due():
            try:
                self._work()
            except Exception:
                if threading.main_thread().is_alive():  # at exit, pools refuse work
                    logging.getLogger(__name__).exception("%s failed", self._what)

    def _is_due(self) -> bool:
        with self._changed:
            self._is_running, self._is_wanted = self._is_wanted, False
            self._changed.notify_all()
            return self._is_running
