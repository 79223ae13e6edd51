"""Parquet files."""

import json
from collections.abc import Iterator
from typing import IO

from geosift.errors import InvalidInputError
from geosift.tweets.columns import Layout
from geosift.tweets.networks.nested import dig
from geosift.tweets.rows import Row

_FEWEST_ROWS, _MOST_ROWS, _BYTES_AT_ONCE = 16, 1_000, 2**28


def read_parquet(file: IO[bytes], _: Layout) -> Iterator[Row]:
    import pyarrow as pa  # slow to import
    import pyarrow.parquet as pq

    try:
        reader = pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        # One value may be nearly all of its group, and be in every row.
        groups = map(reader.metadata.row_group, range(reader.num_row_groups))
        rows = _BYTES_AT_ONCE // max([1, *(group.total_byte_size for group in groups)])
        batches = reader.iter_batches(min(max(rows, _FEWEST_ROWS), _MOST_ROWS))
        records = (record for batch in batches for record in batch.to_pylist())
        shapes = _geometry_column(reader.metadata.metadata or {})
        for number, record in enumerate(records, start=1):
            if shapes in record:
                record["geometry"] = record.pop(shapes)
            yield Row(f"row {number}", record)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InvalidInputError(f"the Parquet file is damaged or cut short ({error})") from None


def _geometry_column(metadata: dict[bytes, bytes]) -> str:
    """GeoParquet names it. A projection's metres must not pass for degrees."""
    described = json.loads(metadata.get(b"geo", b"{}"))
    name = str(dig(described, "primary_column") or "geometry")
    if dig(described, "columns", name, "crs", "type") == "ProjectedCRS":
        raise InvalidInputError("its points are projected; save it in WGS 84 (EPSG:4326)")
    return name
