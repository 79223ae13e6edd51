import io
import json

import openpyxl
import pyarrow.parquet as pq
from hypothesis import given
from hypothesis import strategies as st

from geosift.tweets import writing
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


def test_a_kept_column_of_numbers_stays_numbers():
    rows = [{"x": "-80.30", "y": "-1", "text": "-1"}, {"x": "", "y": "-1+1", "text": "2"}]
    assert written(writing.write_csv, rows).split()[1:] == [b"-80.30,'-1,'-1", b",'-1+1,2"]


def test_a_workbook_keeps_other_scripts_digits_as_text():
    book = openpyxl.load_workbook(io.BytesIO(written(writing.write_workbook, [{"x": "٣.٥"}])))
    assert book.active["A2"].value == "٣.٥"


def test_a_workbook_keeps_ids_and_formulas_as_text():
    row = {"id": "907263639509385216", "zip": "007", "x": "-80.3", "lat": 2.5, "text": "=1+1"}
    book = openpyxl.load_workbook(io.BytesIO(written(writing.write_workbook, [row])))
    assert [cell.value for cell in book.active[2]] == [row["id"], "007", -80.3, 2.5, "=1+1"]
    assert "".join(cell.data_type for cell in book.active[2]) == "ssnns"


@given(st.lists(st.sampled_from([*"'=-#\t\r\n\x07 aé😀", "_x0041_", "N/A"]), max_size=6))
def test_any_text_survives_a_workbook(parts):
    [row] = read(written(writing.write_workbook, [{"id": "1", "text": "".join(parts)}]))
    assert row.fields["text"] == "".join(parts)


def test_geojson_puts_longitude_first_and_keeps_abstentions():
    located, abstained = json.loads(written(writing.write_geojson, RECORDS))["features"]
    assert located["geometry"]["coordinates"] == [-80.25, 25.5]
    assert abstained["geometry"] is None


def test_parquet_keeps_types():
    assert pq.read_table(io.BytesIO(written(writing.write_parquet, RECORDS))).to_pylist() == RECORDS
