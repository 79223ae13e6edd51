"""geosift's commands and server inside the tests' own process, which spares each a start-up."""

import os
import subprocess
import threading
from contextlib import contextmanager

import httpx
import uvicorn
from click.testing import CliRunner

from benchmarks.harness import Geosift
from geosift.api.server import create_app, listen
from geosift.cli.main import geosift
from geosift.settings import PREFIX


class InProcess(Geosift):
    """`start` and `server` still give a process, for tests of signals, pipes and memory."""

    @property
    def apart(self):
        """The same deployment, with everything in a process of its own."""
        return Geosift(self.home, self.environment)

    def attempt(self, *arguments, stdin=""):
        unset = {name: None for name in os.environ if name.startswith(PREFIX)}
        runner = CliRunner(env=unset | {"GEOSIFT_HOME": str(self.home)} | self.environment)
        done = runner.invoke(geosift, list(map(str, arguments)), stdin, catch_exceptions=False)
        return subprocess.CompletedProcess(arguments, done.exit_code, done.stdout, done.stderr)

    @contextmanager
    def serving(self):
        """On a real socket, so that a browser can reach it and a stream can be left half read."""
        server = uvicorn.Server(uvicorn.Config(create_app(self.settings), log_config=None))
        with listen("127.0.0.1", 0) as listener:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
            thread.start()
            try:
                with httpx.Client(base_url=url, timeout=600, trust_env=False) as client:
                    yield client
            finally:
                server.should_exit = True
                thread.join()


def sharded(engines):
    """The settings of a new deployment whose indexes are split, as only large ones would be."""
    return engines.environment() | {"GEOSIFT_OPENSEARCH_SHARDS": "2"}
