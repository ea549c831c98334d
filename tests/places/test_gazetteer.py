import tomllib
from zoneinfo import ZoneInfo

import pytest

from backend.places import airport, candidates, find_place
from backend.places.gazetteer import FILE

CURATED = tomllib.loads(FILE.with_name("places.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("text", "country", "codes"),
    [
        ("Bombay", "IN", "BOM NMI"),
        ("bangalore", "IN", "BLR"),
        ("Benares", "IN", "VNS"),
        ("Nagpur", "IN", "NAG"),
        ("Goa", "IN", "GOI GOX"),
        ("Bali", "ID", "DPS"),
        ("Paris", "FR", "CDG ORY"),
        ("Geneva, Switzerland", "CH", "GVA"),
        ("Portland, ME", "US", "PWM"),
        ("Gatwick", "GB", "LGW"),
        ("LHR", "GB", "LHR"),
        ("NYC", "US", "JFK EWR LGA"),
        ("Vegas", "US", "LAS"),
        ("LA", "US", "LAX"),
        ("Sao Paulo", "BR", "GRU CGH VCP"),
        ("München", "DE", "MUC"),
        ("Saint Louis", "US", "STL"),
        ("Barcelnoa", "ES", "BCN"),
        ("Japan", "JP", "HND NRT KIX"),
    ],
)
def test_names_codes_and_slips(text, country, codes):
    place = find_place(text, "US")
    assert (place.text, place.country, " ".join(place.codes)) == (text, country, codes)


def test_a_qualifier_or_the_buyers_country_picks_among_namesakes():
    assert find_place("Paris, Texas", "US").region == "Texas"
    assert [find_place("Hyderabad", country).country for country in ("IN", "GB")] == ["IN", "IN"]
    assert [find_place("Cambridge", country).country for country in ("GB", "US")] == ["GB", "US"]


@pytest.mark.parametrize("text", ["", "   ", "Qwxzyville", "Paris, Spain", "a " * 2000, "@", "=ca"])
def test_what_is_not_a_place(text):
    assert find_place(text, "US") is None


def test_a_region_reaches_its_ends_and_no_further():
    goa = find_place("Goa", "IN")
    assert goa.km_from(15.01, 74.02) < goa.radius_km  # Palolem
    assert goa.km_from(15.69, 73.70) < goa.radius_km  # Arambol
    assert goa.km_from(19.07, 72.88) > goa.radius_km  # Mumbai


def test_a_towns_only_airport_is_the_town():
    assert find_place("PNQ", "IN").but(text="") == find_place("Poona", "IN").but(text="")


def test_stations():
    assert find_place("New Delhi", "IN").stations[0] == "NDLS"
    assert "KGX" in find_place("London", "GB").stations


def test_an_airport_has_its_city_and_clock():
    gatwick = airport("lgw")
    assert (gatwick.name, gatwick.kind, gatwick.timezone) == ("London", "airport", "Europe/London")
    assert airport("???") is None


def test_the_built_file_is_in_step_with_its_source():
    for code in (CURATED["hubs"] + CURATED["served"]).split():
        assert ZoneInfo(airport(code).timezone)
    for town, codes in CURATED["airports_of"].items():
        assert find_place(town, town[-2:]).codes == tuple(codes.split()), town
    for town, stations in CURATED["stations"].items():
        assert find_place(town, town[-2:]).stations == tuple(stations.split()), town
    for town, aliases in CURATED["aliases"].items():
        for alias in aliases.split(", "):
            assert find_place(town, town[-2:]).name in {entry.name for entry in candidates(alias)}, alias
