"""A server's child processes."""

import multiprocessing
import os
import signal
import threading

from geosift.process import take_over

SPAWN = multiprocessing.get_context("spawn")  # a forked child would hang on the JVM


def become_worker() -> None:
    """From now on, only the server ends this process: by killing it, or by ending itself."""
    take_over()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
