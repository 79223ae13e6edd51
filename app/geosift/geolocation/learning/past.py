"""A region's own posts, as `ranked` indexes them and learns from them."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.authors import Authors
from geosift.geolocation.learning.archive import Archive
from geosift.geolocation.queries import Queries
from geosift.geolocation.ranked.far_places import FarPlaces
from geosift.geolocation.ranked.questions import Questions
from geosift_indexing.backend import Backend, Older
from geosift_indexing.clue_writing import write_clue_index
from geosift_indexing.columns import Ints
from geosift_indexing.embedded.backend import Embedded
from geosift_indexing.posts import Posts
from geosift_indexing.uses import Uses


@dataclass(frozen=True)
class Past:
    """In the archive's order, which for training is that of time."""

    archive: Archive
    authors: Authors
    posts: Posts
    styles: NDArray[np.int8]
    uses: Uses

    def questions(self, rows: Ints) -> Questions:
        queries = Queries.of(self.archive.tweets(rows), self.authors)
        return Questions.of(queries, queries.analysed())

    def far_places(self) -> FarPlaces:
        return FarPlaces.of(self.archive.place_names(), self.posts.lat, self.posts.lon)

    def index(self, backend: Backend, older: Older | None = None) -> None:
        records = self.archive.records(np.arange(older.size if older else 0, len(self.posts))[::-1])
        write_clue_index(backend, self.posts, self.styles, self.uses, records, older)

    def index_to_rehearse(self, scratch: Path, rows: Ints, asked: Ints) -> Backend:
        """Of some posts, in ascending order. It can answer only for the posts that are `asked`."""
        backend, uses = (
            Embedded(Path(tempfile.mkdtemp(dir=scratch))),
            self.uses.shared_with(rows, asked),
        )
        write_clue_index(backend, self.posts[rows], self.styles[rows], uses)
        return backend
