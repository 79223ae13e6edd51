"""Check-ins, photos and ads that say they are in a far town, as in "in #Tampa, FL"."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.ranked.wording import AUTOMATIC_STYLES, town_of
from geosift.places import geonames
from geosift_indexing.columns import Floats, Mask
from geosift_indexing.sphere import to_xyz

_TOWN_REACH_KM, _AREA_REACH_KM = 12, 60
_USUAL_SHARE = 0.005


@dataclass(frozen=True)
class FarPlaces:
    names: frozenset[str]  # far areas, and "town,area" for far towns of near ones

    @classmethod
    def of(cls, used: Counter[str], lat: Floats, lon: Floats) -> Self:
        """Far from all these tweets. A name that they have often `used` is near, come what may."""
        from scipy.spatial import KDTree  # slow to import, and only a build needs it

        towns = [(name, town) for name, same in geonames.towns().items() for town in same]
        points = to_xyz([town.lat for _, town in towns], [town.lon for _, town in towns])
        posted = KDTree(to_xyz(lat, lon), balanced_tree=False, compact_nodes=False)
        distances, _ = posted.query(points, distance_upper_bound=_AREA_REACH_KM)
        known, near = set(geonames.areas()), set[str]()
        for (_, town), km in zip(towns, distances.tolist(), strict=True):
            near |= town.areas if km < _AREA_REACH_KM else set()
        for (name, town), km in zip(towns, distances.tolist(), strict=True):
            (near if km < _TOWN_REACH_KM else known).update(
                _key(name, area) for area in town.areas if area in near
            )
        # GeoNames does not say where a county is, so one that no tweet names counts as far.
        known |= {_key(*county) for county in geonames.counties() if county[1] in near} - set(used)
        least = max(2, _USUAL_SHARE * used.total())
        return cls(frozenset(known - near - {name for name, uses in used.items() if uses >= least}))

    def are_named(self, texts: Sequence[str], styles: NDArray[np.int8]) -> Mask:
        """People write of far places from anywhere, so only an app's word counts."""
        named = np.zeros(len(texts), bool)
        for row in np.flatnonzero(np.isin(styles, list(AUTOMATIC_STYLES))).tolist():
            named[row] = not self.names.isdisjoint(names_in(texts[row]))
        return named


def names_in(text: str) -> tuple[str, ...]:
    town, area = town_of(text)
    return (area.casefold(), _key(town, area)) if town else ()


def _key(town: str, area: str) -> str:
    """Without spaces or dots, as a hashtag spells it."""
    return f"{''.join(filter(str.isalnum, town))},{area}".casefold()
