"""Working out how busy each post's surroundings are."""

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.spatial import KDTree

from geosift_indexing import grid
from geosift_indexing.columns import DAY, Floats, Ints
from geosift_indexing.posts import NOBODY, Posts
from geosift_indexing.sites import SITE, nowhere
from geosift_indexing.sphere import NEAR_KM, to_xyz

_BLOCK_KM = 0.2  # posts are pooled in blocks, or a stadium would cost its crowd squared


def site_table(posts: Posts, styles: NDArray[np.int8]) -> NDArray[np.void]:
    """A SITE for each post, then one for nowhere, so that row -1 yields padding."""
    table = np.zeros(len(posts) + 1, SITE)
    table[-1] = nowhere()
    sites = table[:-1]
    sites["xyz"], sites["time"] = to_xyz(posts.lat, posts.lon), posts.time
    sites["author"], sites["style"] = posts.author, styles
    sites["is_place"], sites["exists"] = posts.is_place, True

    # With no name or no time, a post is taken to be the only one of its author or its day.
    alone = -1 - np.arange(len(posts))
    author = _groups(np.where(posts.author == NOBODY, alone, posts.author))
    day = np.where(np.isnan(posts.time), alone, posts.time // DAY)
    sites["burst"] = _sizes(_groups(author, grid.cell_of(posts.lat, posts.lon), day))

    point = _groups(posts.lat, posts.lon)
    sites["point_posts"] = _sizes(point)
    sites["point_authors"] = np.bincount(point, 1 / _sizes(_groups(point, author)))[point].round()
    shares = _shares_nearby(sites["xyz"], np.ones(len(posts)), 1 / _sizes(author))
    sites["area_posts"], sites["area_authors"] = shares
    return table


def hubs(sites: NDArray[np.void], count: int) -> Ints:
    """Rows of the sites with most authors around them, at least 2 km apart."""
    crowd, rows = sites["area_authors"].copy(), list[int]()
    while len(rows) < count and crowd.any():
        rows.append(int(crowd.argmax()))
        crowd[np.linalg.norm(sites["xyz"] - sites["xyz"][rows[-1]], axis=1) < 2 * NEAR_KM] = 0
    return np.array(rows + [-1] * (count - len(rows)))


def _shares_nearby(xyz: Floats, *weights: Floats) -> list[Floats]:
    block = _groups(*np.rint(xyz / _BLOCK_KM).T)
    centres = KDTree(np.column_stack([np.bincount(block, x) / np.bincount(block) for x in xyz.T]))
    near = centres.sparse_distance_matrix(centres, NEAR_KM, output_type="ndarray")
    return [
        np.bincount(near["i"], np.bincount(block, weight)[near["j"]])[block] / weight.sum()
        for weight in weights
    ]


def _groups(first: NDArray[np.number], *others: NDArray[np.number]) -> Ints:
    """Numbers from 0 that are equal where all the columns are."""
    group = _numbered(first)
    for column in others:
        group = _numbered(group * len(group) + _numbered(column))
    return group


def _numbered(values: NDArray[np.number]) -> Ints:
    # By hashing, which is quicker than numpy's sort. Adding 0 makes -0.0 hash as 0.0 does.
    return pc.dictionary_encode(values + 0).indices.to_numpy().astype(int)


def _sizes(group: Ints) -> Ints:
    return np.bincount(group)[group]
