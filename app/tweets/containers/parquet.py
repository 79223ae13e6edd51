"""Parquet files."""

from collections.abc import Iterator
from typing import IO

from app.errors import InvalidInputError
from app.tweets.columns import Layout
from app.tweets.rows import Row

_ROWS_AT_ONCE = 1_000


def read_parquet(file: IO[bytes], _: Layout) -> Iterator[Row]:
    import pyarrow as pa  # slow to import
    import pyarrow.parquet as pq

    try:
        reader = pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        batches = reader.iter_batches(_ROWS_AT_ONCE)
        records = (record for batch in batches for record in batch.to_pylist())
        for number, record in enumerate(records, start=1):
            yield Row(f"row {number}", record)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InvalidInputError(f"the Parquet file is damaged or cut short ({error})") from None
