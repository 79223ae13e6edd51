"""The paper's two indexes, whose documents each stand at a point."""

from collections.abc import Iterable

import numpy as np

from geosift_indexing import grid
from geosift_indexing.backend import Backend, Older
from geosift_indexing.posts import Posts, point_table

TWEETS, CELLS = "tweets", "cells"


def index_tweets(
    backend: Backend,
    posts: Posts,
    terms: Iterable[str],
    records: Iterable[str] | None = None,
    older: Older | None = None,
) -> None:
    """One document a post. `terms` and `records` are of those that `older` lacks."""
    backend.write_documents(TWEETS, terms, posts.points(), records, older=older)


def index_cells(backend: Backend, posts: Posts, terms: Iterable[str]) -> None:
    """One document a cell, standing at its centre: all the terms posted in it."""
    cells, first, member = np.unique(
        grid.cell_of(posts.lat, posts.lon), return_index=True, return_inverse=True
    )
    documents = [bytearray() for _ in cells]
    for cell, some in zip(member, terms, strict=True):
        documents[cell] += f"{some} ".encode()
    is_place = np.bincount(member, posts.is_place) > np.bincount(member) / 2
    order = first.argsort()
    rows = point_table(*grid.centre_of(cells[order]), is_place[order])
    backend.write_documents(CELLS, (documents[cell].decode() for cell in order), rows)
