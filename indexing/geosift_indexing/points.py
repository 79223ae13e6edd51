"""The paper's two indexes, whose documents each stand at a point."""

from collections.abc import Iterable

import numpy as np

from geosift_indexing import grid
from geosift_indexing.backend import Backend
from geosift_indexing.posts import Posts, point_table

TWEETS, CELLS = "tweets", "cells"


def index_tweets(backend: Backend, posts: Posts, records: Iterable[str] | None = None) -> None:
    """One document a post."""
    backend.write_documents(TWEETS, posts.terms, posts.points(), records)


def index_cells(backend: Backend, posts: Posts) -> None:
    """One document a cell, standing at its centre: all the terms posted in it."""
    members: dict[int, list[int]] = {}
    for row, cell in enumerate(grid.cell_of(posts.lat, posts.lon).tolist()):
        members.setdefault(cell, []).append(row)
    documents = (" ".join(posts.terms[rows]) for rows in members.values())
    is_place = np.array([posts.is_place[rows].mean() > 0.5 for rows in members.values()])
    backend.write_documents(CELLS, documents, point_table(*grid.centre_of(list(members)), is_place))
