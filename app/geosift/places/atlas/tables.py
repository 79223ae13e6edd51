"""The arrays that an atlas is made of."""

import numpy as np

# A street is one connected run of a name. Its points and its numbers are ranges of the next two.
STREET = np.dtype(
    [
        *((name, "f8") for name in ("lat", "lon", "radius_km")),
        *((name, "i8") for name in ("first_point", "end_point", "first_number", "end_number")),
    ]
)
POINT = np.dtype([("lat", "f8"), ("lon", "f8")])
NUMBER = np.dtype([("number", "i8"), ("lat", "f8"), ("lon", "f8")])  # in order, on each street
# `pair` joins the numbers of the two streets' cores, the lower first. The table is sorted by it.
CROSSING = np.dtype([("pair", "i8"), ("one", "i8"), ("other", "i8"), ("lat", "f8"), ("lon", "f8")])
SPOT = np.dtype([("kind", "i1"), ("fame", "f4"), ("lat", "f8"), ("lon", "f8"), ("radius_km", "f8")])
PAIR_BITS = 32
KM_PER_DEGREE = 111.2
