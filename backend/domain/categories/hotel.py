"""Comparison rules for hotels and other stays."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from typing import ClassVar, Literal

from rapidfuzz import fuzz

from backend.domain import words
from backend.domain.categories.base import (
    Alike,
    Finding,
    Identity,
    Rules,
    fields_of,
    half_the_budget,
    rated_at_least,
    rating_column,
    required,
    unmet,
)
from backend.domain.categories.names import mentions, words_of
from backend.domain.categories.whereabouts import (
    CENTRE,
    CENTRE_KM,
    USUAL_RADIUS_KM,
    WALK_KM,
    held_near,
    located_near,
    middle_named,
    with_distances,
)
from backend.domain.details import Details, Stay
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.offer import LOW_PRICE, UNCONFIRMED, Caveat, Offer, unconfirmed
from backend.domain.place import Place, Point, km_between
from backend.domain.request import HotelRequest
from backend.domain.worth import Cost, Merit, rating_merit

OUTSKIRTS_KM = 20
SERIOUS_FAULTS = ("cleanliness", "safety", "sleep")
LIKELY_TAX = Decimal("0.08")
SAME_BUILDING_KM = 0.3
SHARED_ROOM = re.compile(r"\b(hostels?|hostal|dorm\w*|capsule|backpackers?|bunk|zostel|pod)\b", re.IGNORECASE)
APARTMENT = re.compile(r"\b(apart\w*|flats?|villas?|cottages?)\b", re.IGNORECASE)
WALKABLE = re.compile(r"by foot$|^0[.,]\d+ (miles?|km) to ")
APOSTROPHE = re.compile("['’]")
FILLER = frozenset({"hotel", "by"})
# A chain's other brands often share its building: ibis, ibis budget.
SISTER_BRANDS = frozenset({"budget", "styles", "express", "hostel"})
AMENITY_WORDS = {
    "gym": ("gym", "fitness"),
    "pets": ("pets", "dogs"),
    "parking": ("parking", "car park"),
    "wifi": ("wifi", "internet"),
}
ABSENT = re.compile(r"\b(no|not)\b(?! (extra )?(charge|cost|fee))|\bpool table", re.IGNORECASE)
DENIALS = frozenset({"not pet-friendly", "no fitness center", "no parking", "no pool", "no spa", "no wi-fi"})
CHARGED_FOR = re.compile(r"\(\$\)|\b(paid|surcharge)\b", re.IGNORECASE)


def _stay(offer: Offer) -> Stay:
    return offer.details if isinstance(offer.details, Stay) else Stay()


class HotelRules(Rules[HotelRequest]):
    label = "Hotel"
    caveat_points: ClassVar = {LOW_PRICE: 0, "dorm": -70, "far": -25, "reviews": -25}

    def inspect(self, request: HotelRequest, offer: Offer, now: datetime) -> Iterator[Finding]:
        stay = _stay(offer)
        yield from _where(request, offer)
        dates = (stay.check_in, stay.check_out)
        if stay.check_in and stay.check_out and dates != (request.start_date, request.end_date):
            detail = f"Priced for {words.day(stay.check_in)} to {words.day(stay.check_out)}."
            yield Exclusion(reason=Reason.WRONG_DATE, detail=detail)
        if request.name and not _is_called(offer.title, request.name, request.destination):
            yield Exclusion(reason=Reason.WRONG_ITEM, detail=f"Not {request.name}.")
        if stay.sleeps and stay.sleeps * request.rooms < request.heads:
            yield unmet(f"Sleeps {stay.sleeps}, and you are {request.heads}.")
        yield from _refusals(request, offer, stay)
        yield from _standard(request, offer, stay)
        if serious := [topic for topic in stay.faulted if topic in SERIOUS_FAULTS]:
            yield Caveat(
                kind="reviews", text=f"More of its reviews are bad than good for {words.listed(serious)}."
            )
        if SHARED_ROOM.search(offer.title) and request.lodging != "hostel":
            yield Caveat(kind="dorm", text="A hostel: this price may be for beds in a shared room.")

    def merits(self, request: HotelRequest, offer: Offer) -> Iterator[Merit]:
        stay, is_measured = _stay(offer), bool(request.near and request.near.latitude)
        middle, called = (
            (request.near, middle_named(request)) if is_measured else (request.destination, "the centre")
        )
        yield rating_merit(offer, per_star=45)
        if stay.stars:
            yield Merit("stars", 10 * (stay.stars - 2), words.count(stay.stars, "star"))
        km = middle.km_from(*spot) if middle and (spot := position_of(stay)) else None
        if stay.location and middle is request.destination:
            yield Merit("location", 15 * (stay.location - 4), f"scored {stay.location:g} of 5")
        elif km is not None and middle and middle.kind in ("city", "airport", "spot"):
            yield Merit("location", max(-30, 4 * (WALK_KM - max(km, WALK_KM))), f"{km:.1f} km from {called}")
        for name, points, applies in (
            (f"a place by {request.area}", 25, not is_measured and _is_by(offer, request.area)),
            ("breakfast", 6, stay.breakfast),
            ("free cancellation", 4, stay.refundable),
        ):
            if applies:
                yield Merit(name, points)

    def costs(self, request: HotelRequest, offer: Offer) -> Iterator[Cost]:
        if offer.total and "tax" in offer.unknown:
            yield Cost(
                "tax", (offer.total * LIKELY_TAX).rounded(), "an allowance, since its tax is not known"
            )

    def price_weight(self, request: HotelRequest) -> int:
        return 100 if request.name else 70

    def cheap_enough(self, request: HotelRequest) -> Decimal:
        return half_the_budget(request)

    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        groups: list[list[int]] = []
        by_word: dict[str, list[list[int]]] = defaultdict(list)
        for index, offer in enumerate(offers):
            candidates = by_word[_plain(offer.title).partition(" ")[0]]
            group = next((group for group in candidates if _same_hotel(offers[group[0]], offer)), None)
            if group is None:
                groups.append(group := [])
                candidates.append(group)
            group.append(index)
        return [Alike(tuple(group), "The same name, in the same place.") for group in groups]

    def identity(self, request: HotelRequest) -> Identity:
        return Identity(fields_of(request, without=("days",)))

    def describe(self, request: HotelRequest) -> list[str]:
        place = request.destination.name if request.destination else None
        return [
            ", ".join(filter(None, (request.name, request.area, place))),
            words.dates(request),
            words.count(request.nights, "night") if request.nights > 0 else "",
            words.party(request),
            words.count(request.rooms, "room") if request.rooms > 1 else "",
            f"{request.min_stars} stars or more" if request.min_stars else "",
            f"rated {request.min_rating:g}/5 or more" if request.min_rating else "",
            request.lodging or "",
            *(f"no {kind}s" for kind in request.avoided_lodging),
            *(f"not {name}" for name in request.avoided_names),
            f"within {request.max_km:g} km of {middle_named(request)}" if request.max_km else "",
            "refundable" if request.refundable else "",
            *request.amenities,
        ]

    def columns(self, offer: Offer) -> dict[str, str]:
        stay = _stay(offer)
        kind = "rental" if stay.rental else words.count(stay.stars, "star") if stay.stars else ""
        reviews = (("liked", stay.praised[:2]), ("faulted", stay.faulted[:2]))
        terms = {"free cancellation": stay.refundable, "breakfast": stay.breakfast}
        return {
            "Class": kind,
            "Rating": rating_column(offer),
            "Location": f"location {stay.location:g}/5" if stay.location else "",
            "Reviews": "; ".join(f"{verb} for {words.listed(topics)}" for verb, topics in reviews if topics),
            "Terms": ", ".join(term for term, applies in terms.items() if applies),
        }

    def impossible_gap(self, request: HotelRequest) -> int:
        return 25  # a dorm bed can really cost a twentieth of the next room

    def annotate(self, request: HotelRequest, offers: list[Offer]) -> list[Offer]:
        """Each one's distance, or else that a district has no position, which is true of all and costs no points."""
        if not request.area or request.area == CENTRE or located_near(request):
            return with_distances(request, offers)
        caveat = Caveat(
            kind="area", text=f"Its distance from {request.area} is not checked: see it on a map."
        )
        return [offer if _is_by(offer, request.area) else offer.with_caveat(caveat) for offer in offers]


def _is_by(offer: Offer, area: str | None) -> bool:
    """Whether its name, or its source's list of what is close, has that district or landmark."""
    if area is None or area == CENTRE:
        return False
    names = (offer.title, *(place for place in _stay(offer).nearby if WALKABLE.search(place)))
    return any(mentions(APOSTROPHE.sub("", name), APOSTROPHE.sub("", area)) for name in names)


def _is_called(title: str, name: str, town: Place | None) -> bool:
    """Whether a hotel has the wanted name. Every word but the town's must match: the Plaza is not the Crowne Plaza."""
    own = [word for word in _plain(name).split() if not (town and word in words_of(town.name))]
    return mentions(title, " ".join(own) or name)


def _where(request: HotelRequest, offer: Offer) -> Iterator[Finding]:
    place, spot = request.destination, position_of(_stay(offer))
    km = place.km_from(*spot) if place and spot else None
    is_beside = located_near(request) is not None  # which may be outside its town, as a far airport is
    if place and km is not None and km > (place.radius_km or USUAL_RADIUS_KM) and not is_beside:
        yield Exclusion(reason=Reason.WRONG_PLACE, detail=f"{km:,.0f} km from {place.name}.")
    elif findings := list(held_near(request, offer.position)):
        yield from findings
    elif request.area == CENTRE and not request.max_km and (km is None or km > CENTRE_KM):
        yield unconfirmed("that it is central" + (f", at {km:.1f} km from the centre" if km else ""))
    elif place and km and place.kind == "city" and km > OUTSKIRTS_KM and not is_beside:
        yield Caveat(kind="far", text=f"{km:.0f} km from the centre of {place.name}.")


def _refusals(request: HotelRequest, offer: Offer, stay: Stay) -> Iterator[Exclusion]:
    for name in request.avoided_names:
        if mentions(offer.title, _plain(name)):
            yield unmet(f"You ruled out {name}.")
    for kind in request.avoided_lodging:
        if _is_a(kind, offer.title, stay):
            yield unmet(f"You ruled out {kind}s.")


def _is_a(lodging: str, title: str, stay: Stay) -> bool:
    if lodging == "apartment":
        return stay.rental or bool(APARTMENT.search(title))
    return bool(SHARED_ROOM.search(title)) if lodging == "hostel" else mentions(title, lodging)


def _standard(request: HotelRequest, offer: Offer, stay: Stay) -> Iterator[Finding]:
    if request.min_stars and (stay.stars or 0) < request.min_stars:
        has = words.count(stay.stars, "star") if stay.stars else "No star class"
        yield unmet(f"{has}, and you asked for {request.min_stars}.")
    yield from rated_at_least(request.min_rating, offer)
    yield from required(request.refundable, stay.refundable, "refundable")
    if request.lodging and not _is_a(request.lodging, offer.title, stay):
        yield unconfirmed(f"that it is the {request.lodging} you asked for")
    yield from _amenities(request, stay)


def amenity_of(stay: Stay, name: str) -> Literal["included", "charged", "absent"] | None:
    """None if its source does not say. Sources list only a few, so one that is missing may still be there."""
    if name == "breakfast" and stay.breakfast is not None:
        return "included" if stay.breakfast else "absent"
    named = [
        entry
        for entry in stay.amenities
        if any(mentions(entry, word) for word in AMENITY_WORDS.get(name, (name,)))
    ]
    if listed := [entry for entry in named if not ABSENT.search(entry)]:
        return "charged" if all(map(CHARGED_FOR.search, listed)) else "included"
    # "No indoor pool" leaves room for an outdoor one.
    denials = {entry.lower() for entry in named}
    return "absent" if denials & DENIALS or denials >= {"no indoor pool", "no outdoor pool"} else None


def _amenities(request: HotelRequest, stay: Stay) -> Iterator[Finding]:
    has = {name: amenity_of(stay, name) for name in request.amenities}
    for name, how in has.items():
        if how == "absent":
            yield unmet(f"{'Room only' if name == 'breakfast' else f'No {name}'}, and you asked for {name}.")
        elif how == "charged":
            yield Caveat(kind=UNCONFIRMED, text=f"It charges for {name}, which may not be in this total.")
    if missing := [name for name, how in has.items() if how is None]:
        yield unconfirmed(words.listed(missing))


def _plain(name: str) -> str:
    return " ".join(word for word in words_of(name) if word not in FILLER)


def _same_hotel(a: Offer, b: Offer) -> bool:
    name_a, name_b = _plain(a.title), _plain(b.title)
    here, there = position_of(a.details), position_of(b.details)
    if here is None or there is None:
        return name_a == name_b
    if SISTER_BRANDS & (set(name_a.split()) ^ set(name_b.split())):
        return False
    return km_between(here, there) <= SAME_BUILDING_KM and fuzz.token_set_ratio(name_a, name_b) >= 90


def position_of(stay: Details | None) -> Point | None:
    if isinstance(stay, Stay) and stay.latitude is not None and stay.longitude is not None:
        return stay.latitude, stay.longitude
    return None
