"""Answers a question about a search's offers from what their sources said, and from nothing else."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from backend.domain import words
from backend.domain.categories import rules_for
from backend.domain.categories.base import rating_column
from backend.domain.categories.hotel import amenity_of
from backend.domain.categories.names import mentions
from backend.domain.details import Flight, Goods, Stay
from backend.domain.explanation import absent, explanation, named, pointed_at
from backend.domain.inquiry import Inquiry, Pointer, Topic
from backend.domain.insights import covers
from backend.domain.listing import Stock
from backend.domain.offer import Offer
from backend.domain.request import Request
from backend.domain.result import Result

MORE_OFFERS = 5
_CHARGES = ("deposit", "excess", "fee", "surcharge")
_STOCK = {
    Stock.IN_STOCK: "it is listed as in stock.",
    Stock.BACK_ORDER: "it is on back-order, and not in stock.",
    Stock.PRE_ORDER: "it is a pre-order, and not yet in stock.",
    Stock.IN_STORE: "it is sold in store only.",
    Stock.SOLD_OUT: "it is sold out.",
    Stock.UNKNOWN: "the source does not say whether it is in stock.",
}


class Reply(NamedTuple):
    text: str
    offered: Request | None = None
    """The search that the text offers, for a "yes" to take up."""


def answer(result: Result, inquiry: Inquiry) -> Reply:
    if inquiry.topic == "why":
        return Reply(explanation(result, inquiry.pointer))
    if inquiry.topic == "more":
        return Reply(_more(result))
    tell = _TOPICS.get(inquiry.topic, _facts)
    if result.request.category == "compare" and inquiry.pointer == Pointer() and result.pick:
        bests = [(part.best, part.request) for part in result.parts if part.best]
        return Reply(
            " ".join(f"{named(best, result)}: {tell(best, request, inquiry).text}" for best, request in bests)
        )
    # Most words of a question are no offer's name: "does the room have a kettle?"
    pointer = inquiry.pointer
    if inquiry.topic == "distance":  # its other words name the far end
        pointer = pointer.but(names=tuple(filter(str.istitle, pointer.names)))
    found = pointed_at(result, pointer) or pointed_at(result, pointer.but(names=()))
    if not found:
        return Reply(absent(result, inquiry.pointer))
    offer = found[0] if found[0].reason is None or not inquiry.pointer.goal else result.pick or found[0]
    text, offered = tell(offer, result.request, inquiry)
    return Reply(f"{named(offer, result)}: {text}", offered if offered != result.request else None)


def _more(result: Result) -> str:
    if not (others := result.offers[1:]):
        left_out = words.count(len(result.excluded), "offer")
        return f"No other offer meets your request. {left_out.capitalize()} did not, each with its reason."
    listed = "; ".join(
        f"{place}. {named(offer, result)}" for place, offer in enumerate(others[:MORE_OFFERS], 2)
    )
    rest = f" There are {len(result.offers)} in all." if len(others) > MORE_OFFERS else ""
    return f"After the pick come {listed}.{rest}"


def _bags(offer: Offer, request: Request, inquiry: Inquiry) -> Reply:
    if isinstance(offer.details, Goods | Stay):
        return _facts(offer, request, inquiry)
    bags = offer.details.checked_bags if isinstance(offer.details, Flight) else None
    if bags:
        return Reply(f"it includes {words.count(bags, 'checked bag')} for the party.")
    text = (
        "it includes no checked bag."
        if bags == 0
        else "the source does not say whether a checked bag is included."
    )
    if getattr(request, "checked_bags", None) != 0:
        return Reply(text)
    with_bags = request.but(checked_bags=request.heads)
    return Reply(f"{text} Shall I search with a checked bag{' each' * (request.travellers > 1)}?", with_bags)


def _refund(offer: Offer, request: Request, _: Inquiry) -> Reply:
    if is_refundable := getattr(offer.details, "refundable", None):
        return Reply("it is refundable. The seller's page has the deadline.")
    text = (
        "it is not refundable."
        if is_refundable is False
        else "the source does not say whether it is refundable."
    )
    if getattr(request, "refundable", True):
        return Reply(text)
    return Reply(f"{text} Shall I look for refundable ones?", request.but(refundable=True))


def _amenity(offer: Offer, request: Request, inquiry: Inquiry) -> Reply:
    name = inquiry.amenity
    if not (isinstance(offer.details, Stay) and name):
        return _facts(offer, request, inquiry)
    has = amenity_of(offer.details, name)
    text = {
        "included": f"it lists {name}, and says no more of it."
        if _asked(offer, inquiry)
        else f"yes, it lists {name}.",
        "charged": f"it has {name}, but charges for it.",
        "absent": f"no, it has no {name} at this price.",
        None: f"the source does not say whether it has {name}.",
    }[has]
    if has == "included" or name in (wanted := getattr(request, "amenities", ())):
        return Reply(text)
    return Reply(f"{text} Shall I look for stays with {name}?", request.but(amenities=(*wanted, name)))


def _basis(offer: Offer, request: Request, inquiry: Inquiry) -> Reply:
    if offer.total is None:
        return Reply("the source gives no price.")
    if request.category == "product":
        return Reply(f"that is for one. {_fees(offer, request, inquiry).text.capitalize()}")
    text = covers(request, offer) or f"The total is for {words.party(request)}."
    return Reply(text[0].lower() + text[1:])


def _fees(offer: Offer, request: Request, inquiry: Inquiry) -> Reply:
    steps = f"the total is made of {' '.join(offer.receipt.steps)}. " if offer.receipt.steps else ""
    facts = (*rules_for(request).columns(offer).values(), *offer.notes)
    held = [
        fact for fact in facts if any(mentions(fact, word) for word in (*_CHARGES, *inquiry.pointer.names))
    ]
    steps += f"It also lists “{'”, “'.join(held)}”. " if held else ""
    if offer.unknown:
        return Reply(f"{steps}The source does not say what {words.listed(offer.unknown)} would add.")
    return Reply(f"{steps}The source names no further fee.")


def _seller(offer: Offer, request: Request, _: Inquiry) -> Reply:
    rated = f" It is rated {rating}." if (rating := rating_column(offer)) else ""
    return Reply(f"it is sold by {offer.seller}.{rated}")


def _rating(offer: Offer, request: Request, _: Inquiry) -> Reply:
    stars = f"It has {words.count(n, 'star')}." if (n := getattr(offer.details, "stars", None)) else ""
    rated = f"it is rated {rating}." if (rating := rating_column(offer)) else "the source gives no rating."
    return Reply(f"{rated} {stars}".strip())


def _condition(offer: Offer, request: Request, _: Inquiry) -> Reply:
    condition = offer.details.condition if isinstance(offer.details, Goods) else None
    return Reply(f"it is listed as {condition}." if condition else "the source does not state its condition.")


def _stock(offer: Offer, request: Request, inquiry: Inquiry) -> Reply:
    if (
        offer.stock is Stock.UNKNOWN
        and not isinstance(offer.details, Goods)
        and request.category != "product"
    ):
        return Reply(
            "the source listed it when asked. Only the seller's page can say that it is still to be had."
        )
    return Reply(_STOCK[offer.stock])


def _commission(offer: Offer, request: Request, _: Inquiry) -> Reply:
    said = offer.commission or "Its source declares no commission on this link."
    return Reply(f"Vouch takes no commission, and none plays a part in the ranking. {said}")


def _stops(offer: Offer, request: Request, inquiry: Inquiry) -> Reply:
    if not isinstance(offer.details, Flight):
        return _facts(offer, request, inquiry)
    ways = []
    for leg in offer.details.legs:
        waits = [f"{words.duration(minutes)} in {airport}" for airport, minutes in leg.layovers]
        ways.append(f"{words.stops(leg.stops)}{f' ({words.listed(waits)})' * bool(waits)}")
    return Reply(f"{', and back '.join(ways)}.")


def _asked(offer: Offer, inquiry: Inquiry) -> str:
    """The question's words that neither give its topic nor name the offer."""
    return " ".join(
        name for name in inquiry.pointer.names if not mentions(f"{offer.title} {offer.seller}", name)
    )


def _facts(offer: Offer, request: Request, inquiry: Inquiry) -> Reply:
    """All that is known of the offer, which for times and stops is the answer."""
    stay = offer.details if isinstance(offer.details, Stay) else Stay()
    if stay.check_in_time and inquiry.topic == "times":
        return Reply(f"check-in is from {stay.check_in_time}.")
    columns = {name.lower(): fact for name, fact in rules_for(request).columns(offer).items() if fact}
    own = (*stay.amenities, *(fact for name, fact in columns.items() if fact.startswith(name)))
    listed, asked = (
        (*(() if inquiry.topic == "distance" else own), *stay.nearby, *offer.notes),
        _asked(offer, inquiry),
    )
    if held := [entry for entry in listed if mentions(entry, asked) or mentions(asked, entry)]:
        return Reply(f"it lists “{'”, “'.join(held)}”.")
    labelled = (fact if fact.startswith(name) else f"{name}: {fact}" for name, fact in columns.items())
    facts = "; ".join((*labelled, *offer.notes))
    if facts and inquiry.topic in ("times", "stops") and hasattr(request, "departs"):
        return Reply(f"{facts}.")
    unsaid = "the source does not say, in what Vouch reads of it. The offer's own page may."
    return Reply(f"{facts}. Beyond that, {unsaid}" if facts else unsaid)


def _link(offer: Offer, request: Request, _: Inquiry) -> Reply:
    return Reply(f"Vouch does not buy or book. It is at {offer.url}")


def _watch(offer: Offer, request: Request, _: Inquiry) -> Reply:
    return Reply("to be told when it gets cheaper, press Watch on the page, or run `vouch watch add`.")


_TOPICS: Mapping[Topic, Callable[[Offer, Request, Inquiry], Reply]] = {
    "bags": _bags,
    "refund": _refund,
    "amenity": _amenity,
    "basis": _basis,
    "cost": _basis,
    "fees": _fees,
    "seller": _seller,
    "rating": _rating,
    "condition": _condition,
    "stock": _stock,
    "commission": _commission,
    "stops": _stops,
    "link": _link,
    "watch": _watch,
}
