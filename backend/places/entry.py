"""One line of the gazetteer file: a name, and the place that it can mean."""

import re
from typing import Literal, NamedTuple, Self, cast

from backend.domain.codes import country_name
from backend.domain.folding import fold
from backend.domain.place import Place, km_between

Kind = Literal["airport", "city", "region", "country"]
# How the key relates to the place: its name or a well-known one, a short form ("LA"), one of GeoNames'
# alternate names, which are many and noisy, an IATA code, or a railway station's.
Naming = Literal["name", "short", "alternate", "code", "station"]

_SHORTENED = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}
_WORD = re.compile(r"[^\W_]+")


def key_of(name: str) -> str:
    """The form in which names are compared: "Saint-Étienne" and "st etienne" are one."""
    return " ".join(_SHORTENED.get(word, word) for word in _WORD.findall(fold(name)))


class Entry(NamedTuple):
    key: str
    naming: Naming
    kind: Kind
    name: str
    region: str
    country: str
    latitude: float
    longitude: float
    radius_km: int
    timezone: str
    codes: tuple[str, ...]
    stations: tuple[str, ...]
    fame: float
    """The logarithm of its population, plus more for an airport: which of two namesakes is meant."""
    airport_km: int
    """How far away `codes` are when they belong to another town, else 0."""

    def line(self) -> str:
        return "\t".join(" ".join(field) if isinstance(field, tuple) else str(field) for field in self)

    @classmethod
    def from_line(cls, line: str) -> Self:
        key, naming, kind, name, region, country, lat, lon, radius, zone, codes, stations, fame, km = (
            line.split("\t")
        )
        return cls(
            *(key, cast(Naming, naming), cast(Kind, kind), name, region, country),
            *(float(lat), float(lon), int(radius), zone),
            *(tuple(codes.split()), tuple(stations.split()), float(fame), int(km)),
        )

    @property
    def label(self) -> str:
        """With what tells it from its namesakes."""
        if self.kind == "country" or not self.country:
            return self.name
        has_states = self.country in ("US", "CA", "AU", "IN") and self.region not in ("", self.name)
        return f"{self.name}, {self.region if has_states else country_name(self.country)}"

    def km_from(self, other: "Entry") -> float:
        return km_between((self.latitude, self.longitude), (other.latitude, other.longitude))

    def place(self, text: str) -> Place:
        given = {"text": text, "region": self.region or None, "country": self.country or None}
        return Place.model_validate(self._asdict() | given)
