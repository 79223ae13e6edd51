"""What a report is made of."""

import base64
import io
from dataclasses import dataclass, field

from matplotlib.axes import Axes
from matplotlib.figure import Figure


@dataclass(frozen=True)
class Table:
    caption: str
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Chart:
    caption: str
    figure: Figure

    @classmethod
    def with_panels(cls, caption: str, count: int) -> tuple[Chart, list[Axes]]:
        figure = Figure(figsize=(11, 3.9), dpi=110, layout="constrained")
        panels = list(figure.subplots(1, count, squeeze=False)[0])
        for panel in panels:
            panel.grid(alpha=0.25)
        return cls(caption, figure), panels

    @property
    def uri(self) -> str:
        image = io.BytesIO()
        self.figure.savefig(image, format="png")
        return f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    parts: list[Table | Chart] = field(default_factory=list)
