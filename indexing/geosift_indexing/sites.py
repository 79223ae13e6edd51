"""A post's point, with how busy its surroundings are."""

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.posts import NOBODY

SITE = np.dtype(
    [
        ("xyz", "f8", 3),
        ("time", "f8"),
        ("author", "i4"),
        ("burst", "f4"),  # the author's posts in this cell on this day
        ("area_posts", "f4"),  # the share of all posts that lie within 1 km
        ("area_authors", "f4"),  # the same, with each author's posts weighing 1 together
        ("point_posts", "f4"),  # at exactly this point
        ("point_authors", "f4"),
        ("style", "i1"),
        ("is_place", "?"),
        ("exists", "?"),
    ],
    align=True,
)


def nowhere() -> NDArray[np.void]:
    site = np.zeros((), SITE)
    site["time"], site["author"], site["style"], site["burst"] = np.nan, NOBODY, -1, 1
    return site
