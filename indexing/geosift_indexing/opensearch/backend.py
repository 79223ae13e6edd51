"""A model's indexes in a cluster. Its folder holds a note of each: its name, size and padding."""

import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from geosift_indexing.backend import NOTE, Older, Rows
from geosift_indexing.columns import Ints
from geosift_indexing.opensearch.cluster import Cluster
from geosift_indexing.opensearch.documents import Documents
from geosift_indexing.opensearch.index import Index
from geosift_indexing.opensearch.keyed_rows import KeyedRows, buckets_for
from geosift_indexing.opensearch.timeline import Timeline
from geosift_indexing.similarities import Similarity
from geosift_indexing.table import Table


@dataclass(frozen=True)
class OpenSearch:
    folder: Path
    cluster: Cluster
    prefix: str  # of the names of its indexes and aliases

    def write_documents(
        self,
        name: str,
        terms: Iterable[str],
        rows: Rows,
        records: Iterable[str] | None = None,
        similarities: Collection[Similarity] = tuple(Similarity),
        older: Older | None = None,
    ) -> None:
        assert not older
        Documents(self._new(name, len(rows) - 1, rows)).create(terms, rows, records, similarities)

    def write_table(self, name: str, table: Table) -> None:
        KeyedRows(self._new(name, buckets_for(table), table.rows)).create(table)

    def write_timeline(self, name: str, author: Ints, second: Ints, rows: Rows) -> None:
        Timeline(self._new(name, len(author), rows)).create(author, second, rows)

    def documents(self, name: str) -> Documents:
        return Documents(self._open(name))

    def table(self, name: str) -> KeyedRows:
        return KeyedRows(self._open(name))

    def timeline(self, name: str) -> Timeline:
        return Timeline(self._open(name))

    def check(self) -> None:
        for index in self._all().values():
            index.check()

    def publish(self) -> None:
        """Move every alias to these indexes, in one step."""
        actions = []
        for name, index in self._all().items():
            alias = f"{self.prefix}-{name}"
            actions += [
                {"remove": {"index": f"{alias}-*", "alias": alias, "must_exist": False}},
                {"add": {"index": index.name, "alias": alias}},
            ]
        self.cluster.administer("POST", "/_aliases", {"actions": actions})

    def drop(self) -> None:
        """By exact name: another data folder may share the cluster and the prefix."""
        self.cluster.ping()  # which gives up much sooner
        for index in self._all().values():
            self.cluster.administer("DELETE", f"/{index.name}", ignore_unavailable="true")

    def _new(self, name: str, size: int, rows: Rows) -> Index:
        """The note comes first, so that a killed build leaves no index unaccounted for."""
        folder, draft = self.folder / name, self.folder / name / "draft"
        folder.mkdir(parents=True)
        np.save(folder / "padding.npy", rows[-1:])
        draft.write_bytes(
            orjson.dumps({"name": f"{self.prefix}-{name}-{secrets.token_hex(6)}", "size": size})
        )
        draft.replace(folder / NOTE)
        return self._open(name)

    def _open(self, name: str) -> Index:
        note = orjson.loads((self.folder / name / NOTE).read_bytes())
        return Index(self.cluster, padding=np.load(self.folder / name / "padding.npy"), **note)

    def _all(self) -> dict[str, Index]:
        names = (note.parent.name for note in self.folder.glob(f"*/{NOTE}"))
        return {name: self._open(name) for name in names}
