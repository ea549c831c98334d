"""The trips and searches that the canary sends, each with what a right answer must hold."""

import datetime as dt
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Literal

from backend.core.faults import Faults
from backend.features.canary.panel import TROUBLES, Depth, Mix, faults_of

CITIES = {
    "Lisbon": "LIS",
    "Vienna": "VIE",
    "Singapore": "SIN",
    "Delhi": "DEL",
    "Nairobi": "NBO",
    "Lima": "LIM",
}
ORIGINS = {"Dublin": "DUB", "Zurich": "ZRH", "Doha": "DOH"}
COUNTRIES = {"Japan": "JP", "Italy": "IT", "India": "IN"}
PRODUCTS = ("Google Pixel 9 128GB", "iPhone 15 256GB", "Sony WH-1000XM5", "Nintendo Switch OLED")


@dataclass(frozen=True, kw_only=True)
class CanaryCase:
    kind: Literal["brief", "trip", "flight", "hotel", "product"]
    depth: Depth
    text: str
    subject: str
    """The city, the country or the product."""
    origin: str | None = None
    day: dt.date | None = None
    days: int = 0
    trouble: str | None = None
    """One of TROUBLES."""
    platform: str | None = None
    """The one to break, if a platform is to be broken."""

    @property
    def faults(self) -> Faults | None:
        return faults_of(self.trouble, self.platform) if self.trouble else None


def draw(mix: Mix, today: dt.date, rng: Random) -> CanaryCase:
    depths = {depth: share for depth, share in mix.depths.items() if share} or {Depth.NORMAL: 1}
    (depth,) = rng.choices(list(depths), list(depths.values()))
    weights = {name: weight for name, weight in mix.weights.items() if weight and name in TROUBLES}
    is_faulty = weights and rng.randrange(100) < mix.faulty_percent
    trouble = rng.choices(list(weights), list(weights.values()))[0] if is_faulty else None
    target = trouble.partition(":")[0] if trouble else None
    is_search = target == "platform" or (target in (None, "orchestrator") and rng.random() < 0.5)

    city, origin = rng.choice(list(CITIES)), rng.choice(list(ORIGINS))
    day, nights = today + dt.timedelta(rng.randrange(14, 90)), rng.randrange(2, 6)
    when, platform = f"{day.day} {day:%B %Y}", rng.choice(("google_flights", "kiwi"))
    case = partial(CanaryCase, depth=depth, trouble=trouble)
    if depth is Depth.DEEP:
        country, days = rng.choice(list(COUNTRIES)), rng.randrange(10, 14)
        text = f"Plan {days} days in {country} from {origin} starting {when}, 3 cities, for 2. We love food"
        return case(kind="trip", text=text, subject=country, day=day, days=days, platform=platform)
    if not is_search:
        start = origin if depth is Depth.NORMAL else None
        text = f"A brief on {city}" + (f", from {start}" if start else "")
        return case(kind="brief", text=text, subject=city, origin=start)
    kind = "flight" if depth is Depth.SHALLOW else rng.choice(("flight", "hotel", "product"))
    if kind == "product":
        product = rng.choice(PRODUCTS)
        return case(kind="product", text=product, subject=product, platform="google_shopping")
    if kind == "hotel":
        text = f"cheapest hotel in {city} on {when} for {nights} nights"
        return case(kind="hotel", text=text, subject=city, day=day, days=nights, platform="trivago")
    text = f"cheapest flight from {origin} to {city} on {when}"
    return case(kind="flight", text=text, subject=city, origin=origin, day=day, platform=platform)
