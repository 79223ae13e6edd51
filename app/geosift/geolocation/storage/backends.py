"""Where a region's indexes live: in its folder, or in the OpenSearch that the settings name."""

import functools
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from geosift.errors import UnavailableError, needing_extra
from geosift.settings import Settings
from geosift_indexing.backend import NOTE, Backend, EngineError
from geosift_indexing.embedded.backend import Embedded

if TYPE_CHECKING:
    from geosift_indexing.opensearch.backend import OpenSearch
    from geosift_indexing.opensearch.cluster import Cluster


@contextmanager
def engine_errors(preface: str = "") -> Iterator[None]:
    try:
        yield
    except EngineError as error:
        raise UnavailableError(f"{preface}{error}") from None


class Backends:
    """A version stays where it was built, whatever the settings have become since."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def for_new(self, version: Path) -> Backend:
        if not self._settings.opensearch_url:
            return Embedded(version)
        self._cluster.ping()
        return self._remote(version)

    def of(self, version: Path) -> Backend:
        return self._remote(version) if _is_remote(version) else Embedded(version)

    def publish(self, version: Path) -> None:
        if _is_remote(version):
            with engine_errors("the change is made, but the aliases have not moved: "):
                self._remote(version).publish()

    def discard(self, version: Path) -> None:
        """Its indexes stay while a copy of the region, under another name, still uses them."""
        copies = list(version.parents[1].glob(f"*/{version.name}"))
        if _is_remote(version) and len(copies) == 1:
            with engine_errors(f"the change is made, but {version} stays until the next one: "):
                self._remote(version).drop()
        shutil.rmtree(version)

    def _remote(self, version: Path) -> OpenSearch:
        cluster = self._cluster
        from geosift_indexing.opensearch.backend import OpenSearch

        return OpenSearch(version, cluster, f"geosift-{version.parent.name.lower()}")

    @functools.cached_property
    def _cluster(self) -> Cluster:
        settings = self._settings
        if not settings.opensearch_url:
            raise EngineError("the region's indexes are in OpenSearch; set GEOSIFT_OPENSEARCH_URL")
        with needing_extra("opensearch", "GEOSIFT_OPENSEARCH_URL"):
            from geosift_indexing.opensearch.cluster import Cluster, ClusterOptions
        options = ClusterOptions(
            settings.opensearch_nodes,
            settings.opensearch_ca,
            settings.opensearch_timeout_s,
            settings.opensearch_shards,
            settings.opensearch_replicas,
        )
        return Cluster(options)


def _is_remote(version: Path) -> bool:
    return any(version.glob(f"*/{NOTE}"))
