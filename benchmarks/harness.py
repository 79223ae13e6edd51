"""Running geosift as its users do: as a command, and as a server process."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import httpx
from pydantic import BaseModel
from tabulate import tabulate

from geosift.settings import PREFIX, Settings
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import files_at
from geosift.tweets.reading import read_tweets
from geosift.tweets.record import Tweet
from geosift.tweets.tally import Tally

# Real tweets may not be passed on, so they are kept beside the repository.
REAL_DATA = Path(os.environ.get("REAL_DATA", Path(__file__).parents[2] / "shared" / "data"))
CITIES = ("philadelphia", "new_york", "miami")


@dataclass(frozen=True)
class Geosift:
    home: Path
    environment: dict[str, str] = field(default_factory=dict)
    command: Path = Path(sys.executable).with_name("geosift")  # noqa: RUF009  it never changes

    @property
    def settings(self) -> Settings:
        """The same, for use in this process."""
        ours = (item for item in self.environment.items() if item[0].startswith(PREFIX))
        given = {name.removeprefix(PREFIX).lower(): value for name, value in ours}
        return Settings.model_validate(given | {"home": self.home})

    def using(self, **settings: str) -> Geosift:
        more = {PREFIX + name.upper(): value for name, value in settings.items()}
        return replace(self, environment=self.environment | more)

    def start(self, *arguments: str | Path, **streams: Any) -> subprocess.Popen[str]:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GEOSIFT_")}
        environment = inherited | {"GEOSIFT_HOME": str(self.home)} | self.environment
        return subprocess.Popen(
            [self.command, *arguments], env=environment, encoding="utf-8", **streams
        )

    def attempt(self, *arguments: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with self.start(*arguments, **pipes) as process:
            out, err = process.communicate(stdin)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def run(self, *arguments: str | Path, stdin: str = "") -> str:
        """The standard output of a command that must succeed."""
        done = self.attempt(*arguments, stdin=stdin)
        if done.returncode:
            raise RuntimeError(f"geosift {arguments} failed: {done.stderr}")
        return done.stdout

    @contextmanager
    def server(self, command: str = "serve") -> Iterator[Server]:
        with (
            tempfile.NamedTemporaryFile() as log,
            self.start(command, "--port", "0", stderr=log) as process,
        ):
            try:
                while not (url := re.search(r"Serving on (\S+) ", Path(log.name).read_text())):
                    if process.poll() is not None:
                        raise RuntimeError(
                            f"the server did not start: {Path(log.name).read_text()}"
                        )
                    time.sleep(0.05)
                with httpx.Client(base_url=url[1], timeout=600, trust_env=False) as client:
                    yield Server(process, client, Path(log.name))
            finally:
                process.terminate()
                process.wait()
                lines = Path(log.name).read_text().splitlines(keepends=True)[1:]
                sys.stderr.writelines(line for line in lines if '"level":"info"' not in line)

    @contextmanager
    def serving(self, command: str = "serve") -> Iterator[httpx.Client]:
        with self.server(command) as server:
            yield server.client


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[str]
    client: httpx.Client
    log: Path


def wait_until(check: Callable[[], object], patience_s: float = 180) -> None:
    deadline = time.monotonic() + patience_s
    while not check():
        if time.monotonic() > deadline:
            raise TimeoutError(f"{check} did not hold within {patience_s} s")
        time.sleep(0.1)


def status_of(process: subprocess.Popen[str], name: str) -> int:
    """A number that Linux keeps on a process, such as Threads, or VmRSS in KB; 0 once it ends."""
    found = re.search(rf"{name}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(found[1]) if found else 0


def measured(geosift: Geosift, *arguments: str | Path) -> tuple[float, int]:
    """The seconds and the peak MB of a command. Its own count would include what it inherited."""
    start, peak_kb = time.perf_counter(), 0
    with geosift.start(*arguments, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak_kb = status_of(process, "VmHWM") or peak_kb
            time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"geosift {arguments} failed")
    return time.perf_counter() - start, peak_kb // 1000


def locate_batch(client: httpx.Client, body: bytes, media_type: str, **options: Any) -> bytes:
    headers = {"content-type": media_type}
    reply = client.post("/v1/geolocate/batch", content=body, params=options, headers=headers)
    return reply.raise_for_status().content


def real_tweets(path: str) -> list[Tweet]:
    return [
        row.tweet
        for row in read_tweets(
            files_at([str(REAL_DATA / path)], Settings()), Conventions(), Tally()
        )
        if row.tweet
    ]


def write(path: Path, records: Iterable[BaseModel]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(record.model_dump_json(exclude_defaults=True) + "\n" for record in records)
    return path


def seconds(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def show(header: list[str], rows: list[list[Any]], floats: str = ".2f") -> None:
    print(tabulate(rows, header, "github", floatfmt=floats, intfmt=","), end="\n\n", flush=True)
