"""Invented rental cars in any town, as OctoTrip would send them."""

from datetime import date

from backend.demo.prices import PER_DOLLAR, dice, priced, typical_dollars
from backend.demo.wire import Call, Json

FIRMS = ("Tumbleweed Cars", "Open Road Hire", "Blue Gecko")
# Model, category, the first half of its SIPP code, seats, and price as a share of a typical one.
FLEET = (
    ("Pipit One", "Mini", "MB", 4, 0.7),
    ("Pipit Zest", "Economy", "ED", 5, 0.8),
    ("Marlin C3", "Compact", "CD", 5, 0.9),
    ("Marlin Tourer", "Intermediate", "ID", 5, 1.05),
    ("Alder Grand", "Full-size", "FD", 5, 1.25),
    ("Ibex Trail", "SUV", "IF", 5, 1.4),
    ("Ibex Voyager", "Van", "FV", 9, 1.8),
    ("Alder Regent", "Luxury", "LD", 5, 2.4),
)


def octotrip(call: Call, asked: Json) -> Json:
    days = max(1, (date.fromisoformat(asked["dropoff_date"]) - date.fromisoformat(asked["pickup_date"])).days)
    rolls, currency = dice(asked["location"], asked["pickup_date"]), asked["currency"]
    extras = (1.3 if "dropoff_location" in asked else 1) * (1.25 if asked.get("age", 30) < 25 else 1)
    typical = typical_dollars(call, rolls.uniform(30, 55) * days * extras) * PER_DOLLAR.get(currency, 1)
    results = []
    for model, category, code, seats, share in FLEET:
        for gearbox in ("manual", "automatic"):
            # The cheapest of each kind has the worst terms. Under a budget, every kind straddles it.
            for firm, markup in zip(FIRMS, (0.86, 0.94, 1.2), strict=True):
                size = 0.9 + share / 20 if call.budget else share * (1.1 if gearbox == "automatic" else 1)
                price = round(typical * size * markup * rolls.uniform(0.99, 1.01), 2)
                is_bare = firm == FIRMS[0]
                car = {
                    "name": model,
                    "vendor": firm,
                    "category": category,
                    "sipp": f"{code}{gearbox[0].upper()}R",
                    "price": price,
                    "price_per_day": round(price / days, 2),
                    "pay_later": round(price * 0.8, 2) if is_bare else 0,
                    "currency": currency,
                    "transmission": gearbox,
                    "passengers": seats,
                    "mileage": "100 km a day" if is_bare else "Unlimited",
                    "fuel_policy": "Full to Full",
                    "deposit": priced(1500 if is_bare else 300, currency),
                    "excess": priced(2000 if is_bare else 900, currency),
                    "free_cancellation": not is_bare,
                    "booking_url": "https://cars.example/demo",
                }
                results.append(car)
    start, end = asked["location"], asked.get("dropoff_location") or asked["location"]
    return {
        "results": [*results, {"name": "Pipit Ghost", "vendor": FIRMS[0], "category": "Mini"}],
        "rental_days": days,
        "pickup_location_resolved": start.partition(",")[0],
        "dropoff_location_resolved": end.partition(",")[0],
    }
