"""Looks names up in the gazetteer file, whose sorted lines are parsed only when asked for."""

import gzip
from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from backend.places.entry import Entry, key_of

FILE = Path(__file__).with_name("gazetteer.tsv.gz")
VILLAGES = FILE.with_name("villages.tsv.gz")
"""Too many of these are ordinary words, so they are looked up only for a name that must be a place."""
AIRPORT_CODE, REGION_CODE, STATION_CODE, FIPS_CODE = "@", "=", "%", "&"
WELL_KNOWN = 5.2
"""The fame from which a name means a place even with no "to" or "in" before it."""

_HOME_ADVANTAGE = 1.0
_ALTERNATE_HANDICAP = 1.5
_TOO_CLOSE_TO_CALL = 0.3


@cache
def _lines(file: Path) -> list[bytes]:
    return gzip.decompress(file.read_bytes()).split(b"\n")[1:]


def warm() -> None:
    """Loads the gazetteer, so that the first request need not."""
    _lines(FILE)


def _starting(prefix: str, file: Path = FILE) -> Iterator[str]:
    lines, wanted = _lines(file), prefix.encode()
    at = bisect_left(lines, wanted)
    while at < len(lines) and lines[at].startswith(wanted):
        yield lines[at].decode()
        at += 1


def by_station(code: str) -> list[Entry]:
    return entries(f"{STATION_CODE}{code}")


def entries(key: str) -> list[Entry]:
    return [Entry.from_line(line) for line in _starting(f"{key}\t")]


def villages(key: str) -> list[Entry]:
    return [Entry.from_line(line) for line in _starting(f"{key}\t", VILLAGES)]


def continues(key: str) -> bool:
    """Whether a longer name begins with these words."""
    return any(_starting(f"{key} "))


def by_code(code: str) -> Entry | None:
    """Any airport with an IATA code, served or not."""
    if not (code.isascii() and code.isalpha()):
        return None
    return next(iter(entries(f"{AIRPORT_CODE}{code.lower()}")), None)


def airports() -> list[Entry]:
    return [Entry.from_line(line) for line in _starting(AIRPORT_CODE)]


@cache
def regions_in(country: str) -> tuple[Entry, ...]:
    """Its states and provinces, and its parks, islands and sites."""
    wanted = f"\t{country}\t".encode()
    found = (
        Entry.from_line(line.decode())
        for line in _lines(FILE)
        if b"\tname\tregion\t" in line and wanted in line
    )
    return tuple(entry for entry in found if entry.country == country)


def prominence(entry: Entry, countries: Collection[str]) -> float:
    at_home = _HOME_ADVANTAGE * sum(country == entry.country for country in countries)
    return entry.fame + at_home - _ALTERNATE_HANDICAP * (entry.naming == "alternate")


def ranked(candidates: list[Entry], *countries: str) -> list[Entry]:
    """The likeliest first, given the user's countries. Only the first of one place's entries is kept."""
    distinct: list[Entry] = []
    for entry in sorted(candidates, key=lambda entry: -prominence(entry, countries)):
        if not any(entry.kind == other.kind and entry.km_from(other) < 40 for other in distinct):
            distinct.append(entry)
    return distinct


def toss_up(candidates: list[Entry], countries: Collection[str]) -> list[Entry]:
    """The leading towns of a ranking, when none is clearly the best."""
    best = prominence(candidates[0], countries)
    close = [
        e for e in candidates if e.kind == "city" and best - prominence(e, countries) < _TOO_CLOSE_TO_CALL
    ]
    return close if len(close) > 1 else []


def regions_coded(key: str) -> list[tuple[str, ...]]:
    """The country and name of each state or province that has this abbreviation."""
    return [tuple(line.split("\t")[1:]) for line in _starting(f"{REGION_CODE}{key}\t")]


@cache
def countries_by_fips() -> dict[str, str]:
    """The ISO code of each country, by the FIPS code that the US government uses."""
    return dict(line.removeprefix(FIPS_CODE).split("\t") for line in _starting(FIPS_CODE))


def inside(candidates: list[Entry], key: str) -> list[Entry]:
    """Those in the state, region or country that `key` names or abbreviates."""
    areas = [area for area in entries(key) if area.kind in ("region", "country") and area.naming != "code"]
    coded = regions_coded(key)

    def lies_in(entry: Entry, area: Entry) -> bool:
        if area.country != entry.country or area.key == entry.key:
            return False
        if area.kind == "country":
            return True
        if area.region == area.name and entry.region:
            return entry.region == area.name
        return area.km_from(entry) <= area.radius_km

    return [
        entry
        for entry in candidates
        if (entry.country, entry.region) in coded
        or (entry.kind != "region" and key == key_of(entry.region))
        or any(lies_in(entry, area) for area in areas)
    ] or [entry for entry in candidates if entry.country.lower() == key]


@cache
def _well_known_keys(initial: str) -> list[str]:
    rows = (line.split("\t") for line in _starting(initial))
    return sorted({row[0] for row in rows if row[1] == "name" and float(row[-2]) >= WELL_KNOWN})


def misspelt(key: str) -> list[Entry]:
    """The well-known places whose names are a typo away: one letter, or two in a long name."""
    if len(key) < 5:
        return []
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    limit = 1 if len(key) < 8 else 2
    near = process.extract(key, _well_known_keys(key[0]), scorer=OSA.distance, score_cutoff=limit)
    names = [name for name, slips, _ in near if slips == near[0][1]]
    return [entry for name in names for entry in entries(name) if entry.fame >= WELL_KNOWN]
