"""Invented stays in any town, as Google Hotels and trivago would send them."""

from dataclasses import dataclass
from datetime import date

from backend.demo.landmarks import spots_named
from backend.demo.pictures import picture_of
from backend.demo.prices import demand, dice, priced, typical_dollars, written
from backend.demo.wire import Call, Json
from backend.domain.place import Point
from backend.places import find_place

# Name, stars, and price as a share of a typical room.
HOUSES = (
    ("Paper Lantern Hostel", 1, 0.5),
    ("Wren Guesthouse", 2, 0.68),
    ("Hotel Juniper", 3, 0.8),
    ("The Tiled Courtyard", 3, 0.88),
    ("Old Harbour Rooms", 4, 0.93),
    ("Hotel Marigold Court", 4, 1.2),
    ("The Observatory", 5, 1.7),
    ("Halcyon Palace", 5, 2.4),
)
AMENITIES = ("Free Wi-Fi", "Free breakfast", "Parking", "Pool", "Fitness centre", "Spa")


@dataclass(frozen=True)
class DemoHotel:
    name: str
    stars: int
    dollars: float
    """One room for the whole stay."""
    rating: float
    reviews: int
    latitude: float
    longitude: float


def google_hotels(call: Call) -> Json:
    asked = call.params
    nights = _nights(asked["check_in_date"], asked["check_out_date"])

    def rates(dollars: float) -> Json:
        def rate(total: int) -> Json:
            lowest = written(total, asked["currency"], call.country)
            return {
                "lowest": lowest,
                "extracted_lowest": total,
                "extracted_before_taxes_fees": max(1, round(total * 0.88)),
            }

        return {
            "total_rate": rate(priced(dollars, asked["currency"])),
            "rate_per_night": rate(priced(dollars / nights, asked["currency"])),
        }

    if token := asked.get("property_token"):
        sellers = (("Roomly", 1), ("Pillow Post", 1.06))
        return {
            "prices": [
                {"source": name, "link": "https://rooms.example/demo", **rates(float(token) * more)}
                for name, more in sellers
            ]
        }
    properties = [
        {
            "type": "hotel",
            "name": house.name,
            "link": "https://hotels.example/demo",
            "gps_coordinates": {"latitude": house.latitude, "longitude": house.longitude},
            "images": [{"thumbnail": picture_of(house.name, call)}],
            "overall_rating": house.rating,
            "reviews": house.reviews,
            "extracted_hotel_class": house.stars,
            "amenities": AMENITIES[: house.stars + 1],
            "free_cancellation": house.stars > 2,
            "property_token": str(house.dollars),
            **rates(house.dollars),
        }
        for house in _hotels(call, asked["q"], asked["check_in_date"], nights)
    ]
    near = properties[1]["gps_coordinates"]
    far = near | {"longitude": (near["longitude"] + 270) % 360 - 180}  # a quarter of the world away
    namesake = properties[1] | {"name": "Namesake Motel", "gps_coordinates": far}
    return {"properties": [*properties, namesake, {"type": "hotel", "name": "The Unlisted Inn"}]}


def trivago(call: Call, asked: Json) -> Json:
    nights, currency = _nights(asked["arrival"], asked["departure"]), asked["currency"]

    def deal(advertiser: str, dollars: float, *terms: str) -> Json:
        total = dollars * asked["rooms"]
        return {
            "advertiser": advertiser,
            "currency": currency,
            "price_per_stay": written(priced(total, currency), currency, call.country),
            "price_per_night": written(priced(total / nights, currency), currency, call.country),
            "deal_url": f"https://trivago.example/demo/{advertiser.lower()}",
            "price_attributes": [{"id": term} for term in terms],
        }

    if "query" in asked:
        houses = _hotels(call, asked["query"], asked["arrival"], nights)
    else:
        houses = _hotels_at(call, (asked["latitude"], asked["longitude"]), asked["arrival"], nights)
    accommodations = [
        {
            "accommodation_name": house.name,
            "arrival": asked["arrival"],
            "departure": asked["departure"],
            "main_image": picture_of(house.name, call),
            "hotel_rating": house.stars,
            "review_rating": f"{house.rating * 2:.1f}",
            "review_count": f"{house.reviews:,}",
            "top_amenities": ", ".join(AMENITIES[: house.stars + 1]),
            "latitude": house.latitude,
            "longitude": house.longitude,
            "deals": [
                deal("Nightcap", house.dollars * markup, "nonRefundable", "roomOnly"),
                deal("Daybreak", house.dollars * (markup + 0.12), "freeCancellation", "breakfastIncluded"),
            ],
        }
        for house, markup in zip(houses[2:], (0.97, 1.04, 1.02, 0.98, 1.05, 1), strict=True)
    ]
    return {"accommodations": accommodations}


def _hotels(call: Call, words: str, check_in: str, nights: int) -> list[DemoHotel]:
    named, _, where = words.replace(" near ", " in ", 1).rpartition(" in ")
    parts = where.split(", ")
    places = (find_place(", ".join(parts[start:]), call.country) for start in range(len(parts)))
    place = next(filter(None, places), None) or find_place(parts[0], call.country)
    centre = (place.latitude or 0, place.longitude or 0) if place else (0, 0)
    if " near " in words:
        centre = spots_named(parts[0], centre)[0][1:]
    return _hotels_at(call, centre, check_in, nights, "" if named in ("", "hotels") else f"{named.title()} ")


def _hotels_at(call: Call, centre: Point, check_in: str, nights: int, chain: str = "") -> list[DemoHotel]:
    """The same for a town's name as for its position, so that both suppliers list the same hotels."""
    (latitude, longitude), rolls = centre, dice(*centre)
    typical = typical_dollars(call, rolls.uniform(70, 150) * nights) * demand(date.fromisoformat(check_in))
    return [
        DemoHotel(
            chain + name,
            stars,
            typical * share * rolls.uniform(0.98, 1.02),
            round(min(4.9, 3.5 + stars / 5 + rolls.uniform(-0.2, 0.4)), 1),
            rolls.randrange(80, 3000),
            latitude + rolls.uniform(-0.02, 0.02),
            longitude + rolls.uniform(-0.02, 0.02),
        )
        for name, stars, share in HOUSES
    ]


def _nights(check_in: str, check_out: str) -> int:
    return max(1, (date.fromisoformat(check_out) - date.fromisoformat(check_in)).days)
