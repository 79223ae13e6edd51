import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geosift_indexing import grid
from geosift_indexing.sphere import distance_km, from_xyz, squared_km, to_xyz

lats, lons = st.floats(-89.9, 89.9), st.floats(-180, 180)


@given(st.floats(-90, 90), lons)
def test_a_point_is_near_its_cells_centre(lat, lon):
    cell = grid.cell_of(lat, lon)
    centre = grid.centre_of(cell)
    assert distance_km(lat, lon, *centre) < 0.9
    assert grid.cell_of(*centre) == cell


@given(lats, st.floats(-179, 0))
def test_cells_are_1_km_wide_at_any_latitude(lat, lon):
    cell = grid.cell_of(lat, lon)
    assert distance_km(*grid.centre_of(cell), *grid.centre_of(cell + 1)) == pytest.approx(1, 0.02)


def test_a_row_closes_at_the_antimeridian():
    west, east = (grid.centre_of(grid.cell_of(-16.8, lon)) for lon in (179.9999, -179.9999))
    assert distance_km(*west, *east) == pytest.approx(1, 0.01)
    assert grid.cell_of(-16.8, 180) == grid.cell_of(-16.8, -180)


def test_a_degree_of_latitude_is_111_km():
    assert distance_km(40, -75, 41, -75) == pytest.approx(111.195, abs=0.001)


@given(st.floats(-80, 80), lons, st.floats(-0.3, 0.3), st.floats(-0.3, 0.3))
def test_chords_agree_with_haversine_nearby(lat, lon, north, east):
    here, there = to_xyz([lat], [lon]), to_xyz([lat + north], [lon + east])
    arc = distance_km(lat, lon, lat + north, lon + east)
    assert np.sqrt(squared_km(here, there).item()) == pytest.approx(arc, abs=0.001)


@given(lats, lons)
def test_vectors_turn_back_into_points(lat, lon):
    assert distance_km(lat, lon, *from_xyz(to_xyz(lat, lon))) < 1e-6
