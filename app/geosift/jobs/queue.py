"""Each job as a folder. Replicas share the data folder and its locks, whichever database they use.

Only the holder of a job's lock writes its record. A lock ends with its process, so a job that is
`running` but not locked was cut off.
"""

import re
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock, Timeout

from geosift.errors import ConflictError, NotFoundError
from geosift.files import flush, replacing
from geosift.jobs.record import Job, State, now

LATEST = "latest"
_RECORD, _STOP, _LOCK = "job.json", "stop", "lock"
_INPUTS = "inputs"  # they hold people's posts and names, so they go as soon as the job is over
_ARGUMENTS = "arguments.json"
_KEPT_SECONDS = 7 * 86_400
_ID = re.compile(r"[0-9a-f]{24}")


class Jobs:
    def __init__(self, root: Path) -> None:
        self._root = root

    def all(self) -> list[Job]:
        """The newest first."""
        return self._having(_RECORD)[::-1]

    def unfinished(self) -> list[Job]:
        """The oldest first."""
        return self._having(_INPUTS)

    def get(self, key: str) -> Job:
        """By its id, or as `latest`."""
        if key == LATEST and (jobs := self.all()):
            return jobs[0]
        if _ID.fullmatch(key):
            with suppress(FileNotFoundError):
                return Job.model_validate_json((self._root / key / _RECORD).read_bytes())
        raise NotFoundError(f"there is no job {key[:40]!r}; jobs are kept for a week")

    def file_of(self, key: str) -> Path:
        job = self.get(key)
        if not job.file:
            raise NotFoundError(f"the job is {job.state}, and has written no file")
        return self.folder_of(job) / job.file

    def cancel(self, key: str) -> Job:
        """A running job stops within a moment. What it had already stored stays."""
        job = self.get(key)
        if job.is_over:
            raise ConflictError(f"the job is {job.state} already")
        (self.folder_of(job) / _STOP).touch()
        if not job.attempts:  # or else a worker must tidy up after it
            with self.holding(job) as held:
                if held:
                    self.save(held.model_copy(update={"state": State.CANCELLED}))
        return self.get(job.id)

    @contextmanager
    def drafting(self) -> Iterator[Path]:
        """A folder for a new job's files, which is deleted unless it is submitted."""
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        for old in self._root.iterdir():
            with suppress(FileNotFoundError):
                if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(old)
        draft = self._root / f".draft-{secrets.token_hex(8)}"
        (draft / _INPUTS).mkdir(parents=True)
        try:
            yield draft / _INPUTS
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def submit(self, inputs: Path, kind: str, subject: str, arguments: Mapping[str, Any]) -> Job:
        """It is on disk when this returns, and any server on this data folder may run it."""
        job = Job(id=f"{time.time_ns():016x}{secrets.token_hex(4)}", kind=kind, subject=subject)
        draft = inputs.parent
        (inputs / _ARGUMENTS).write_bytes(orjson.dumps(arguments))
        (draft / _RECORD).write_text(job.model_dump_json(), "utf-8")
        flush(*draft.rglob("*"), draft)
        flush(draft.rename(self.folder_of(job)).parent)
        return job

    @contextmanager
    def holding(self, job: Job) -> Iterator[Job | None]:
        """Its record as it is now; None if another worker has it."""
        lock = FileLock(self.folder_of(job) / _LOCK, blocking=False)
        try:
            lock.acquire()
        except Timeout:
            yield None
            return
        try:
            yield self.get(job.id)
        finally:
            lock.release()

    def save(self, job: Job) -> None:
        """Hold the job."""
        if job.is_over:
            job = job.model_copy(update={"finished_at": job.finished_at or now(), "progress": None})
        with replacing(self.folder_of(job) / _RECORD) as out:
            out.write(job.model_dump_json().encode())
        if job.is_over:
            shutil.rmtree(self.inputs_of(job), ignore_errors=True)

    def must_stop(self, job: Job) -> bool:
        return (self.folder_of(job) / _STOP).exists()

    def arguments_of(self, job: Job) -> dict[str, Any]:
        return orjson.loads((self.inputs_of(job) / _ARGUMENTS).read_bytes())

    def inputs_of(self, job: Job) -> Path:
        return self.folder_of(job) / _INPUTS

    def folder_of(self, job: Job) -> Path:
        return self._root / job.id

    def _having(self, name: str) -> list[Job]:
        jobs = []
        for path in sorted(self._root.glob(f"[!.]*/{name}")):
            with suppress(NotFoundError):  # it has just expired
                jobs.append(self.get(path.parent.name))
        return jobs
