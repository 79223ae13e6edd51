"""Writing the index behind `ranked`, anew or from that of the same region with fewer posts."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from geosift_indexing import grid, histories
from geosift_indexing.backend import Backend, Older
from geosift_indexing.clue_index import (
    CLUES,
    HUBS,
    HUBS_FILE,
    STATISTICS,
    TIMELINE,
    too_common,
)
from geosift_indexing.columns import Mask
from geosift_indexing.posts import Posts
from geosift_indexing.similarities import Similarity
from geosift_indexing.spots import blank_statistics, tabulate
from geosift_indexing.surroundings import hubs, site_table
from geosift_indexing.table import Table
from geosift_indexing.uses import Uses

_STALE_AT = 1.02  # times the uses that a clue had when its spots were found
_AT_ONCE = 20_000  # posts
_POST_AT_TURN = "post_at_turn.npy"


def write_clue_index(
    backend: Backend,
    posts: Posts,
    styles: NDArray[np.int8],
    uses: Uses,
    newest_first: Iterable[str] | None = None,
    older: Older | None = None,
) -> None:
    """`newest_first` are records of the posts that `older` lacks, to come back with hits."""
    table = _taken_over(older, uses.keys) if older else blank_statistics(len(uses.keys))
    is_new = np.flatnonzero(table["number"][:-1] < 0)
    table["number"][is_new] = np.arange(len(uses.keys) - len(is_new), len(uses.keys))
    counts, sites = uses.counts(), site_table(posts, styles)
    # Backwards, so that the newer of two equal posts wins.
    documents = _backwards(
        uses, table["number"].copy(), ~too_common(counts, len(posts)), older.size if older else 0
    )
    backwards = sites.take(np.arange(len(posts) - 1, -2, -1))
    with ThreadPoolExecutor(1) as beside:
        writing = beside.submit(
            backend.write_documents,
            *(CLUES, documents, backwards, newest_first, [Similarity.IDF]),
            older=older and older._replace(goes_last=True),
        )
        is_stale = counts > table["uses"][:-1] * _STALE_AT
        tabulate(table, counts * is_stale, uses, sites, grid.cell_of(posts.lat, posts.lon))
    writing.result()
    del backwards

    second = histories.whole_seconds(posts.time, unknown=0)
    order = np.lexsort((second, posts.author))
    post_at_turn = np.append(order, -1).astype(np.int32)
    backend.write_timeline(TIMELINE, posts.author[order], second[order], sites.take(post_at_turn))
    table["spot"] = np.append(order.argsort(), -1).astype(np.int32)[table["spot"]]
    backend.write_table(STATISTICS, Table(uses.keys, table))
    np.save(backend.folder / _POST_AT_TURN, post_at_turn)
    np.save(backend.folder / HUBS_FILE, sites.take(hubs(sites, HUBS)))


def _taken_over(older: Older, keys: NDArray[np.uint64]) -> NDArray[np.void]:
    """The older statistics of these clues, with their spots as posts again and not as turns."""
    table = Table.load(older.folder / STATISTICS)
    rows = np.append(table.look_up(keys), table.rows[-1])
    rows["spot"] = np.load(older.folder / _POST_AT_TURN)[rows["spot"]]
    return rows


def _backwards(
    uses: Uses, numbers: NDArray[np.int32], is_useful: Mask, first: int
) -> Iterator[str]:
    """Each post's useful clues as a document, from the last post back to `first`."""
    edges = np.cumulative_sum(uses.sizes, include_initial=True)
    for end in range(len(uses.sizes), first, -_AT_ONCE):
        some = edges[max(end - _AT_ONCE, first) : end + 1]
        kept = is_useful[clue := uses.clue[some[0] : some[-1]]]
        kept_before = np.cumulative_sum(kept, dtype=np.int32, include_initial=True)
        terms = pc.cast(numbers[clue[kept]], pa.string())
        lists = pa.ListArray.from_arrays(kept_before[some - some[0]], terms)
        yield from reversed(pc.binary_join(lists, " ").to_pylist())
