"""Running queued jobs, each in a process of its own. A job is stopped by killing that."""

import logging
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any

from pydantic_core import to_jsonable_python

from geosift import progress
from geosift.errors import GeosiftError
from geosift.jobs.record import Job, Progress, State
from geosift.settings import Settings
from geosift.workers.children import SPAWN, become_worker
from geosift.workers.tasks import TASKS, Desk
from geosift.workspace import Workspace

_AT_ONCE, _MOST_ATTEMPTS = 2, 3
_POLL_SECONDS = 0.25
_log = logging.getLogger(__name__)


@contextmanager
def running_jobs(space: Workspace) -> Iterator[None]:
    """A job that is running at the end is left for the next server."""
    runner = _Runner(space)
    threads = [
        threading.Thread(target=runner.work, name="jobs", daemon=True) for _ in range(_AT_ONCE)
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        runner.ending.set()
        for thread in threads:
            thread.join()


class _Runner:
    def __init__(self, space: Workspace) -> None:
        self._space, self._jobs, self.ending = space, space.jobs, threading.Event()

    def work(self) -> None:
        while not self.ending.wait(_POLL_SECONDS):
            try:
                self._take_next()
            except Exception:  # such as a full disk, which may pass
                _log.exception("a job's record cannot be kept")
                self.ending.wait(100 * _POLL_SECONDS)

    def _take_next(self) -> None:
        first_of_each = {job.subject: job for job in reversed(self._jobs.unfinished())}
        for job in sorted(first_of_each.values(), key=lambda job: job.id):
            with self._jobs.holding(job) as held:
                if held:
                    self._finish(held if held.is_over else self._attempt(held))
                    return

    def _finish(self, job: Job) -> None:
        kind, _, name = job.subject.partition("/")
        if kind == "regions" and job.state in (State.FAILED, State.CANCELLED):
            self._space.regions.tidy(name)
        self._jobs.save(job)

    def _attempt(self, job: Job) -> Job:
        if self._jobs.must_stop(job):
            return job.model_copy(update={"state": State.CANCELLED})
        if job.attempts >= _MOST_ATTEMPTS:
            return _failed(job, f"the server stopped during each of {job.attempts} attempts")
        job = job.model_copy(update={"state": State.RUNNING, "attempts": job.attempts + 1})
        self._jobs.save(job)
        reports, reporter = SPAWN.Pipe(duplex=False)
        child = SPAWN.Process(target=_do, args=(self._space.settings, job, reporter), daemon=True)
        with reporter:
            child.start()
        try:
            return self._follow(job, reports)
        except EOFError:
            child.join()
            return _failed(
                job,
                f"its process ended with status {child.exitcode}; -9 may mean too little memory",
            )
        finally:
            child.kill()
            child.join()
            reports.close()

    def _follow(self, job: Job, reports: Connection) -> Job:
        while not self.ending.is_set():
            if reports.poll(_POLL_SECONDS):
                job = job.model_copy(update=reports.recv())
                if job.is_over:
                    return job
                self._jobs.save(job)
            if self._jobs.must_stop(job):
                return job.model_copy(update={"state": State.CANCELLED})
        return job.model_copy(update={"state": State.QUEUED})


def _failed(job: Job, error: str) -> Job:
    return job.model_copy(update={"state": State.FAILED, "error": error})


def _do(settings: Settings, job: Job, reporter: Connection) -> None:
    """In the child. Each report is some fields of the job's record."""
    become_worker()
    notes: list[str] = []
    space = Workspace(note=notes.append, **dict(settings))
    desk = Desk(
        space, job.subject.partition("/")[2], space.jobs.inputs_of(job), space.jobs.folder_of(job)
    )
    tempfile.tempdir = str(desk.inputs)  # so that a kill leaves nothing elsewhere

    def without_folder(text: str) -> str:
        return text.replace(f"{desk.inputs}/", "")

    def report(doing: str, done: int, total: int | None) -> None:
        reporter.send({"progress": Progress(doing=doing, done=done, total=total)})

    progress.listener.set(report)
    outcome: dict[str, Any]
    try:
        result = TASKS[job.kind](desk, **space.jobs.arguments_of(job))
        outcome = {
            "state": State.DONE,
            "result": to_jsonable_python(result, inf_nan_mode="null"),
            "file": desk.written,
        }
    except (GeosiftError, OSError) as error:
        outcome = {"state": State.FAILED, "error": without_folder(str(error))}
    except Exception as error:  # its message may quote a post
        outcome = {"state": State.FAILED, "error": f"geosift failed with {type(error).__name__}"}
    reporter.send(outcome | {"notes": list(map(without_folder, notes))})
