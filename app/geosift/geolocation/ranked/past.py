"""A region's own posts, as `ranked` indexes them and learns from them."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from geosift.geolocation.queries import Queries
from geosift.geolocation.ranked.far_places import FarPlaces
from geosift.geolocation.ranked.questions import Questions
from geosift_indexing.backend import Backend
from geosift_indexing.clue_index import ClueIndex
from geosift_indexing.clues import Clues, clues_of
from geosift_indexing.columns import Ints, Texts
from geosift_indexing.embedded.backend import Embedded
from geosift_indexing.posts import Posts

_AT_ONCE = 20_000


@dataclass(frozen=True)
class Past:
    """In time order."""

    posts: Posts
    questions: Questions
    texts: Texts
    clues: Clues

    @classmethod
    def of(cls, posts: Posts, queries: Queries) -> Self:
        starts = range(0, len(posts), _AT_ONCE)
        questions = Questions.joined([Questions.of(queries[at : at + _AT_ONCE]) for at in starts])
        clues = clues_of(questions.terms.tolist())
        return cls(replace(posts, terms=questions.terms), questions, queries.texts, clues)

    def far_places(self) -> FarPlaces:
        return FarPlaces.of(self.texts.tolist(), self.posts.lat, self.posts.lon)

    def index(self, backend: Backend, newest_first: Iterable[str]) -> None:
        """With these records of the posts."""
        ClueIndex.build(backend, self.posts, self.questions.style, self.clues, newest_first)

    def index_to_rehearse(self, scratch: Path, rows: Ints, asked: Ints) -> ClueIndex:
        """Of some posts, in ascending order. It can answer only for the posts that are `asked`."""
        clues = self.clues.of_posts(rows, clues_of(self.posts.terms[asked].tolist()).key)
        backend = Embedded(Path(tempfile.mkdtemp(dir=scratch)))
        return ClueIndex.build(backend, self.posts[rows], self.questions.style[rows], clues)
