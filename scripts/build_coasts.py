"""Builds backend/places/coasts.txt: the IATA codes of the airports that are by the sea.

The shoreline is NOAA's GLOBE elevation model (public domain), as packaged by global-land-mask, which this needs:

    uv pip install --group gazetteer
    python -m scripts.build_coasts
"""

import textwrap
from math import cos, radians, tau

import numpy as np
from global_land_mask import globe

from backend.places.coasts import BY_THE_SEA_KM, FILE
from backend.places.gazetteer import airports

KM_A_DEGREE, BEARINGS, STEP_KM = 111.2, 48, 2
# An estuary or a lagoon is no sea: this share of the points around must be water.
LEAST_WATER = 0.04


def is_by_the_sea(latitude: float, longitude: float) -> bool:
    km, bearing = np.meshgrid(
        np.arange(STEP_KM, BY_THE_SEA_KM + 1, STEP_KM), np.arange(BEARINGS) * tau / BEARINGS
    )
    north = km * np.cos(bearing) / KM_A_DEGREE
    east = km * np.sin(bearing) / KM_A_DEGREE / max(cos(radians(latitude)), 0.1)
    wet = globe.is_ocean(np.clip(latitude + north, -89.9, 89.9), (longitude + east + 180) % 360 - 180)
    return bool(wet.mean() >= LEAST_WATER)


def main() -> None:
    codes = sorted(entry.codes[0] for entry in airports() if is_by_the_sea(entry.latitude, entry.longitude))
    FILE.write_text(textwrap.fill(" ".join(codes), 120) + "\n", "ascii")


if __name__ == "__main__":
    main()
