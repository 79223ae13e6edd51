"""One OpenSearch index of numbered documents, each of which carries its numpy row as bytes."""

import base64
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.backend import EngineError, Rows
from geosift_indexing.columns import Ints
from geosift_indexing.opensearch.cluster import BUILD_PATIENCE_S, Cluster, Json

# Doc values are read without unpacking a block of stored fields.
ROWS_ONLY: Json = {
    "stored_fields": "_none_",
    "docvalue_fields": ["row"],
    "track_total_hits": False,
}
_FETCHED_AT_ONCE = 2_000
_DOCUMENTS_A_SHARD = 10_000_000  # a search of one shard takes one step, and a third of the time


@dataclass(frozen=True)
class Index:
    cluster: Cluster
    name: str
    size: int
    padding: Rows  # one row

    def create(self, documents: Iterable[Json], fields: Json, settings: Json | None = None) -> None:
        """From `size` documents, each with its `row`."""
        options = self.cluster.options
        layout = {
            "number_of_shards": options.shards or self.size // _DOCUMENTS_A_SHARD + 1,
            "auto_expand_replicas": f"0-{options.replicas}",  # as many as there are nodes for
        }
        common = {"number": {"type": "long"}, "row": {"type": "binary", "doc_values": True}}
        mappings = {
            "dynamic": "strict",
            "_source": {"includes": ["record"]},
            "properties": common | fields,
        }
        definition = {"settings": layout | (settings or {}), "mappings": mappings}
        self.cluster.administer("PUT", f"/{self.name}", definition)
        self.cluster.fill(self.name, ({"number": n} | each for n, each in enumerate(documents)))
        self.cluster.administer("POST", f"/{self.name}/_forcemerge", max_num_segments="1")
        self.cluster.administer("POST", f"/{self.name}/_refresh")
        self.check(BUILD_PATIENCE_S)

    def check(self, patience_s: float = 0) -> None:
        count = {"size": 0, "track_total_hits": True}
        [reply] = self.cluster.search({"index": self.name}, [count], patience_s)
        self._require(reply["hits"]["total"]["value"] == self.size)

    def search(self, bodies: Sequence[Json], **header: str) -> list[Json]:
        return self.cluster.search({"index": self.name} | header, bodies)

    def fetch(self, numbers: Ints) -> bytes:
        """The rows of these documents, whose numbers are distinct and ascending."""
        bodies = [
            ROWS_ONLY | {"query": {"terms": {"number": part}}, "size": len(part), "sort": "number"}
            for part in itertools.batched(numbers.tolist(), _FETCHED_AT_ONCE)
        ]
        hits = [hit for reply in self.search(bodies) for hit in hits_of(reply)]
        self._require(len(hits) == len(numbers))
        return unpacked(hits)

    def _require(self, is_whole: bool) -> None:
        if not is_whole:
            raise EngineError(
                f"OpenSearch's index {self.name} is not whole; build the region again"
            )


def packed(rows: NDArray[Any] | np.void) -> str:
    return base64.b64encode(rows.tobytes()).decode()


def unpacked(hits: Iterable[Json]) -> bytes:
    return b"".join([base64.b64decode(hit["fields"]["row"][0] + "==") for hit in hits])


def hits_of(reply: Json) -> list[Json]:
    return reply.get("hits", {}).get("hits", [])
