"""A map's streets as lines, for a viewer that has no tiles."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

_MOST_LINES = 6_000


class Street(BaseModel):
    name: str
    line: list[tuple[float, float]] = Field(description="Latitudes and longitudes.")


def streets_in(folder: Path, box: list[float]) -> list[Street]:
    """If there are too many pieces, those of the longest streets."""
    import shapely  # slow to import

    names, lines, tree = _loaded(folder)
    west, south, east, north = box
    spans = [(west, east)] if west <= east else [(west, 180), (-180, east)]
    rows = np.unique(tree.query([shapely.box(a, south, b, north) for a, b in spans])[1])[
        :_MOST_LINES
    ]
    parts, of_row = shapely.get_parts(
        shapely.simplify(lines[rows], (north - south) / 2_000), return_index=True
    )
    return [
        Street.model_construct(
            name=names[row],
            line=list(map(tuple, shapely.get_coordinates(part)[:, ::-1].round(6).tolist())),
        )
        for row, part in zip(rows[of_row], parts, strict=True)
    ]


@functools.lru_cache(maxsize=2)
def _loaded(folder: Path) -> tuple[Any, Any, Any]:
    """The pieces of the longest streets come first."""
    import pyarrow.parquet as pq  # slow to import
    import shapely

    table = pq.read_table(folder / "streets.parquet")
    names, lines = table["name"].to_numpy(), shapely.from_wkb(table["line"].to_numpy())
    street = np.unique(names, return_inverse=True)[1]
    order = np.argsort(-np.bincount(street, shapely.length(lines))[street], kind="stable")
    return names[order], lines[order], shapely.STRtree(lines[order])
