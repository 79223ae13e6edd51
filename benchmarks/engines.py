"""Real OpenSearch and PostgreSQL servers on loopback, for tests and benchmarks."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import psycopg

from benchmarks.harness import wait_until
from geosift_indexing.backend import NOTE

# A conda environment that holds both servers; the Makefile creates it.
_INSTALLED = Path(__file__).parents[1] / ".venv-engines"
_MODULES = ("analysis-common", "lang-painless", "transport-netty4")  # the rest slow the start
# Without these, a short test's node spends most of its life compiling, and sandboxing plugins.
_QUICK_START = """
-Djava.io.tmpdir=${OPENSEARCH_TMPDIR}
-XX:+UseSerialGC
-XX:TieredStopAtLevel=1
-XX:-AlwaysPreTouch
-XX:+UnlockDiagnosticVMOptions
-XX:-BytecodeVerificationRemote
"""
_USER = "nobody" if os.geteuid() == 0 else None  # neither server will run as root


@dataclass
class Process:
    command: Sequence[str]
    folder: Path  # its data, beside its log
    stopping: signal.Signals
    environment: dict[str, str] = field(default_factory=dict)
    running: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if not self.running:
            with self.folder.with_suffix(".log").open("ab") as log:
                self.running = subprocess.Popen(
                    self.command,
                    env={"PATH": os.defpath} | self.environment,
                    cwd=self.folder.parent,
                    user=_USER,
                    stdout=log,
                    stderr=log,
                )

    def require_alive(self) -> None:
        if self.running and self.running.poll() is not None:
            raise RuntimeError(self.folder.with_suffix(".log").read_text()[-3000:])

    def kill(self) -> None:
        """As a crash would, with no chance to save anything."""
        if self.running:
            self.running.send_signal(self.stopping)
            self.running.wait()
            self.running = None


class OpenSearch:
    """One manager, then two data nodes."""

    def __init__(self, programs: Path, scratch: Path, heap_mb: int, *, is_quick: bool) -> None:
        home = programs / "libexec" / "opensearch"
        (home / "plugins").mkdir(exist_ok=True)
        for module in (home / "modules").iterdir():
            if module.name not in _MODULES:
                shutil.rmtree(module)
        if is_quick:
            [jar] = home.glob("agent/*-bootstrap-*.jar")
            (home / "config/jvm.options").write_text(f"{_QUICK_START}-Xbootclasspath/a:{jar}")
        ports = _free_ports(6)
        self.urls = [f"http://127.0.0.1:{port}" for port in ports[:3]]
        self.nodes = []
        for number, role in enumerate(("cluster_manager", "data", "data")):
            folder = scratch / f"node{number}"
            settings = {
                "node.name": folder.name,
                "node.roles": role,
                "path.data": folder,
                "network.host": "127.0.0.1",
                "http.port": ports[number],
                "transport.port": ports[3 + number],
                "discovery.seed_hosts": f"127.0.0.1:{ports[3]}",
                "cluster.initial_cluster_manager_nodes": "node0",
                "cluster.routing.allocation.node_concurrent_recoveries": 16,
                "cluster.routing.allocation.disk.threshold_enabled": "false",
            }
            command = [str(home / "bin/opensearch"), *(f"-E{k}={v}" for k, v in settings.items())]
            environment = {
                "OPENSEARCH_JAVA_HOME": str(programs / "lib/jvm"),
                "OPENSEARCH_JAVA_OPTS": f"-Xms{heap_mb}m -Xmx{heap_mb}m -Xlog:disable",
                "OPENSEARCH_PATH_CONF": str(shutil.copytree(home / "config", f"{folder}-config")),
                "OPENSEARCH_TMPDIR": str(scratch),
            }
            self.nodes.append(Process(command, folder, signal.SIGKILL, environment))
        self.http = httpx.Client(base_url=self.urls[0], timeout=60, trust_env=False)

    def start(self) -> None:
        """Any node that is not running. Returns once every shard has all its copies."""
        for node in self.nodes:
            node.start()
        wait_until(self._is_green, patience_s=600)

    def kill(self) -> None:
        for node in self.nodes:
            node.kill()

    def drop_indexes_of(self, home: Path) -> None:
        """Every shard that is left slows the return of a node."""
        if names := [json.loads(note.read_bytes())["name"] for note in home.rglob(NOTE)]:
            self.http.delete(f"/{','.join(names)}?ignore_unavailable").raise_for_status()

    def _is_green(self) -> bool:
        for node in self.nodes:
            node.require_alive()
        with suppress(httpx.TransportError):
            wanted = "wait_for_nodes=3&wait_for_status=green&wait_for_events=languid&timeout=1s"
            return all(self.http.get(f"{u}/_cluster/health?{wanted}").is_success for u in self.urls)
        return False


class PostgreSQL:
    def __init__(self, programs: Path, scratch: Path) -> None:
        [port], self.folder, password = _free_ports(1), scratch / "postgres", secrets.token_hex(8)
        self._url = f"postgresql://geosift:{password}@127.0.0.1:{port}"
        (scratch / "password").write_text(password)
        options = "-U geosift -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N"
        initdb = [str(programs / "bin/initdb"), "-D", str(self.folder)]
        subprocess.run(
            [*initdb, *options.split()], cwd=scratch, user=_USER, check=True, capture_output=True
        )
        listening = ["-h", "127.0.0.1", "-p", str(port), "-k", ""]
        command = [str(programs / "bin/postgres"), "-D", str(self.folder), *listening]
        self.server = Process(command, self.folder, signal.SIGQUIT)

    def start(self) -> None:
        self.server.start()
        wait_until(self._answers)

    def kill(self) -> None:
        self.server.kill()

    def execute(self, statement: str) -> None:
        with psycopg.connect(f"{self._url}/postgres", autocommit=True) as connection:
            connection.execute(statement.encode())

    def new_database(self) -> str:
        name = f"test_{secrets.token_hex(4)}"
        self.execute(f"CREATE DATABASE {name}")
        return f"{self._url}/{name}"

    def flushed(self, url: str) -> Path:
        """The folder of a database's files, which are now up to date."""
        self.execute("CHECKPOINT")
        with psycopg.connect(url) as connection:
            query = "SELECT oid FROM pg_database WHERE datname = current_database()"
            [[number]] = connection.execute(query)
        return self.folder / "base" / str(number)

    def _answers(self) -> bool:
        self.server.require_alive()
        with suppress(psycopg.OperationalError):
            self.execute("SELECT")
            return True
        return False


@dataclass(frozen=True)
class Engines:
    opensearch: OpenSearch
    postgresql: PostgreSQL

    def environment(self) -> dict[str, str]:
        """The settings of a new deployment, with a database of its own."""
        return {
            "GEOSIFT_OPENSEARCH_URL": ",".join(self.opensearch.urls),
            "GEOSIFT_DATABASE_URL": self.postgresql.new_database(),
        }


@contextmanager
def running_engines(heap_mb: int = 768, *, is_quick: bool = False) -> Iterator[Engines]:
    """`is_quick` trades the speed of a warm cluster for an early start."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="geosift-engines-")))
        # A copy, since their user may have no way into the checkout.
        programs = shutil.copytree(_INSTALLED, scratch / "programs", symlinks=True)
        opensearch = OpenSearch(programs, scratch, heap_mb, is_quick=is_quick)
        if _USER:
            subprocess.run(["chown", "-hR", _USER, scratch], check=True)
        engines = Engines(opensearch, PostgreSQL(programs, scratch))
        for engine in (engines.postgresql, engines.opensearch):
            stack.callback(engine.kill)
            engine.start()
        yield engines


def _free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]
