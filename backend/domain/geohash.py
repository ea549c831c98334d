"""Geohashes: the bits of longitude and latitude in turn, five to a letter. Eight letters are about 20 m."""

from backend.domain.place import Point

LETTERS = "0123456789bcdefghjkmnpqrstuvwxyz"
BITS = 20
"""Of each coordinate."""


def encode(point: Point) -> str:
    latitude, longitude = (
        f"{min(int((degrees / span + 0.5) * 2**BITS), 2**BITS - 1):0{BITS}b}"
        for degrees, span in zip(point, (180, 360), strict=True)
    )
    bits = "".join(east + north for east, north in zip(longitude, latitude, strict=True))
    return "".join(LETTERS[int(bits[at : at + 5], 2)] for at in range(0, len(bits), 5))


def decode(geohash: str) -> Point:
    """The middle of its cell."""
    bits = "".join(f"{LETTERS.index(letter):05b}" for letter in geohash)
    latitude, longitude = (
        ((int(own, 2) + 0.5) / 2 ** len(own) - 0.5) * span
        for own, span in ((bits[1::2], 180), (bits[::2], 360))
    )
    return latitude, longitude
