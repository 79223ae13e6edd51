"""Models that are made once from a download, and kept beside the hub's files."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock

from geosift.errors import UnavailableError


def download(name: str, files: Sequence[str], what: str, setting: str) -> Path:
    """The folder of a model on the Hugging Face hub, unless `name` is a folder already."""
    from huggingface_hub import hf_hub_download

    if Path(name).is_dir():
        return Path(name)
    try:
        return [Path(hf_hub_download(name, file)).parent for file in files].pop()
    except Exception as error:  # the hub's client raises its own errors and its transport's
        raise UnavailableError(
            f"the {what} {name!r} could not be fetched ({type(error).__name__}). With a "
            f"network, run `hf download {name} --local-dir DIR` ahead and set {setting}=DIR"
        ) from error


def made_once(file: str, what: str, module: str, arguments: Callable[[], Sequence[str]]) -> Path:
    """The module runs in another process, which takes torch's gigabytes and warnings with it."""
    from huggingface_hub import cached_assets_path

    path = cached_assets_path("geosift") / file
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            command = [sys.executable, "-P", "-m", module, *arguments(), str(path)]
            print(f"Preparing the {what}, once; this takes about a minute.", file=sys.stderr)
            done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            if done.returncode:
                cause = done.stderr.strip().rpartition("\n")[2] or "it may have run out of memory"
                raise UnavailableError(f"the {what} could not be prepared: {cause}")
    return path
