"""Invented sights and tours in any town, as TicketLens would send them."""

from backend.demo.goods import title_for
from backend.demo.prices import PER_DOLLAR, dice, typical_dollars
from backend.demo.wire import Call, Reply

# Title, and starting price as a share of a typical one.
TOURS = (
    ("{} Walking Tour", 0.3),
    ("{}: Skip-the-Line Entry", 0.45),
    ("{} by Night, with a Private Guide", 1.6),
)


def ticketlens(call: Call) -> Reply:
    where = call.body.get("destination", {})
    town = where.get("city") or where.get("region") or where.get("country")
    subject = title_for(call.body.get("query") or town)
    rolls, day = dice(subject, town), call.body.get("dates", {}).get("from_date")
    items = [
        {
            "title": title.format(subject),
            "price": {
                code.lower(): round(typical_dollars(call, 60) * share * PER_DOLLAR[code], 2)
                for code in ("EUR", "USD", "GBP", "CHF")
            },
            "city": town,
            "rating": round(rolls.uniform(4, 4.9), 1),
            "ratings_count": rolls.randrange(40, 3000),
            "first_available": day,
            "url": f"https://tours.example/demo/{number}",
        }
        for number, (title, share) in enumerate(TOURS)
    ]
    return Reply({"items": items})
