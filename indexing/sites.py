"""A post's point, with how busy it is."""

import numpy as np
from numpy.typing import NDArray

from indexing import grid
from indexing.posts import NOBODY, Posts
from indexing.sphere import to_xyz

SITE = np.dtype(
    [
        ("xyz", "f8", 3),
        ("cell", "i8"),
        ("time", "f8"),
        ("author", "i4"),
        ("cell_share", "f4"),  # of all posts
        ("cell_authors", "f4"),  # as a share of all authors
        ("point_posts", "f4"),  # at exactly this point
        ("point_authors", "f4"),
        ("style", "i1"),
        ("is_place", "?"),
    ],
    align=True,
)


def site_table(posts: Posts, styles: NDArray[np.int8]) -> NDArray[np.void]:
    """A SITE for each post, then one for nowhere, so that row -1 yields padding."""
    table = np.zeros(len(posts) + 1, SITE)
    table["cell"], table["time"], table["author"], table["style"] = -1, np.nan, NOBODY, -1
    sites = table[:-1]
    sites["xyz"], sites["cell"] = to_xyz(posts.lat, posts.lon), grid.cell_of(posts.lat, posts.lon)
    sites["time"], sites["author"] = posts.time, posts.author
    sites["style"], sites["is_place"] = styles, posts.is_place
    in_cell, cell_authors = _crowd(sites["cell"], posts.author)
    sites["cell_share"] = in_cell / len(posts)
    sites["cell_authors"] = cell_authors / len(np.unique(posts.author))
    sites["point_posts"], sites["point_authors"] = _crowd(posts.lat + 1j * posts.lon, posts.author)
    return table


def _crowd(
    where: NDArray[np.number], author: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each post, the posts and the distinct authors with the same `where`."""
    group = np.unique(where, return_inverse=True)[1]
    visits = np.unique(group << 32 | (author + 1))
    return np.bincount(group)[group], np.bincount(visits >> 32)[group]
