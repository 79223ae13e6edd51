"""What each kind of job does. A function's name is the kind, as it is stored and shown."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from geosift.workspace import Workspace

type Task = Callable[..., object]  # it takes a Desk and the job's arguments, and gives the result

TASKS: dict[str, Task] = {}


@dataclass
class Desk:
    """What a task works with."""

    space: Workspace
    name: str  # of the region, event or model
    inputs: Path
    folder: Path
    written: str | None = None

    def files(self, field: str) -> list[Path]:
        """Those that were uploaded in this field of the form, in the order sent."""
        return sorted(self.inputs.glob(f"{field}/*"), key=lambda path: path.stat().st_mtime_ns)

    def output(self, name: str) -> Path:
        self.written = name
        return self.folder / name


def _task(function: Task) -> Task:
    TASKS[function.__name__] = function
    return function


@_task
def build_region(desk: Desk, **options: Any) -> object:
    tweets, places = desk.files("tweets"), desk.files("places")
    return desk.space.build_region(desk.name, tweets, places=places, **options).change


@_task
def add_to_region(desk: Desk, **options: Any) -> object:
    tweets, places = desk.files("tweets"), desk.files("places")
    return desk.space.region(desk.name).add(tweets, places=places, **options)


@_task
def forget_in_region(desk: Desk, **names: list[str]) -> object:
    return desk.space.region(desk.name).forget(**names)


@_task
def evaluate(desk: Desk, **reading: Any) -> object:
    test, plot = desk.files("test") or None, desk.output("curves.png")
    return desk.space.evaluate(desk.files("tweets"), test=test, plot=plot, **reading)


@_task
def add_to_event(desk: Desk, **reading: Any) -> object:
    pictures = desk.inputs / "pictures"
    return desk.space.event(desk.name).add(desk.files("tweets"), image_dir=pictures, **reading)


@_task
def refit_event(desk: Desk) -> object:
    event = desk.space.event(desk.name)
    event.refit()
    return event.overview


@_task
def forget_in_event(desk: Desk, **names: list[str]) -> object:
    return {"removed": desk.space.event(desk.name).forget(**names)}


@_task
def report_event(desk: Desk) -> None:
    desk.space.event(desk.name).report(desk.output("report.html"))


@_task
def train_image_model(desk: Desk, **recipe: Any) -> object:
    labels = desk.files("labels")[0].copy(desk.inputs / "pictures" / ".labels")
    return {
        "table": desk.space.train_image_model(labels, desk.name, desk.output("roc.png"), **recipe)
    }
