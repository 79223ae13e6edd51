import io
import json

import pyarrow.parquet as pq
from hypothesis import given
from hypothesis import strategies as st

from app.tweets import writing
from tests.files import read

RECORDS = [{"id": "007", "lat": 25.5, "lon": -80.25}, {"id": "=1+1", "lat": None, "lon": None}]


def written(write, records):
    out = io.BytesIO()
    write(records, out, None)
    return out.getvalue()


def test_csv_escapes_formulas_but_not_numbers():
    lines = written(writing.write_csv, RECORDS).decode().splitlines()
    assert lines == ["id,lat,lon", "007,25.5,-80.25", "'=1+1,,"]


@given(st.text("'=+-@\t\r\n\",; aé", max_size=8))
def test_any_text_survives_csv(text):
    content = written(writing.write_csv, [{"id": "1", "text": text}]).decode()
    [row] = read(content)
    assert row.fields["text"] == text


def test_geojson_puts_longitude_first_and_keeps_abstentions():
    located, abstained = json.loads(written(writing.write_geojson, RECORDS))["features"]
    assert located["geometry"]["coordinates"] == [-80.25, 25.5]
    assert abstained["geometry"] is None


def test_parquet_keeps_types():
    assert pq.read_table(io.BytesIO(written(writing.write_parquet, RECORDS))).to_pylist() == RECORDS
