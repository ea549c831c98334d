"""Comparison rules for rental cars, on the total for the whole rental."""

from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime
from typing import ClassVar

from backend.domain import words
from backend.domain.categories.base import (
    Alike,
    Finding,
    Identity,
    Rules,
    alike_by,
    fields_of,
    required,
    uncheckable,
    unmet,
)
from backend.domain.categories.names import words_of
from backend.domain.categories.whereabouts import is_in, on_outskirts
from backend.domain.details import Rental, Stop
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.offer import LOW_PRICE, Caveat, Offer, unconfirmed
from backend.domain.place import Place
from backend.domain.request import CarRequest
from backend.domain.worth import Merit

USUAL_SEATS = 5
ROOMY_FOR = {"mini": 3, "economy": 4}
NO_SURCHARGE_AGES = range(25, 70)


def _rental(offer: Offer) -> Rental:
    return offer.details if isinstance(offer.details, Rental) else Rental()


def _is_unlimited(offer: Offer) -> bool | None:
    mileage = _rental(offer).mileage
    return "unlimited" in mileage.lower() if mileage else None


class CarRules(Rules[CarRequest]):
    label = "Car"
    caveat_points: ClassVar = {LOW_PRICE: 0, "mileage": -15, "small": -70}

    def inspect(self, request: CarRequest, offer: Offer, now: datetime) -> Iterator[Finding]:
        rental = _rental(offer)
        yield from _dates(request, rental)
        if rental.pickup is None:
            yield uncheckable("It names no pick-up place, so it cannot be held to your request.")
        yield from _desk(rental.pickup, request.destination, "Picked up")
        if request.dropoff and rental.dropoff is None:
            yield unconfirmed(f"that the price covers leaving it in {request.dropoff.name}")
        if request.dropoff or rental.dropoff != rental.pickup:
            yield from _desk(rental.dropoff, request.dropoff or request.destination, "Left")
        yield from _vehicle(request, rental)
        yield from required(request.refundable, rental.refundable, "refundable")
        if (age := request.driver_age) and age not in NO_SURCHARGE_AGES and rental.driver_age != age:
            yield Caveat(
                kind="driver_age", text=f"Not priced for a driver of {age}, who may pay a surcharge."
            )
        if _is_unlimited(offer) is False:
            yield Caveat(kind="mileage", text=f"Mileage is capped ({rental.mileage}).")

    def merits(self, request: CarRequest, offer: Offer) -> Iterator[Merit]:
        if _rental(offer).refundable:
            yield Merit("free cancellation", 8)
        if _is_unlimited(offer) is None:
            yield Merit("mileage", -5, "not stated")

    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        return alike_by(offers, _car_taken, "The same model and gearbox, from the same firm.")

    def identity(self, request: CarRequest) -> Identity:
        desks = [
            (place.codes, at_airport(place)) for place in (request.destination, request.dropoff) if place
        ]
        return Identity(repr(desks) + fields_of(request, without=("days", "goal", "budget")))

    def describe(self, request: CarRequest) -> list[str]:
        times = (("from", request.pickup_time), ("until", request.dropoff_time))
        return [
            " → ".join(desk_name(place) for place in (request.destination, request.dropoff) if place),
            words.dates(request),
            " ".join(f"{label} {moment:%H:%M}" for label, moment in times if moment),
            words.party(request) if request.travellers > 1 else "",
            _class_name(request.car_class),
            request.transmission or "",
            f"driver aged {request.driver_age}" if request.driver_age else "",
            "refundable" if request.refundable else "",
        ]

    def columns(self, offer: Offer) -> dict[str, str]:
        rental = _rental(offer)
        mileage = "unlimited mileage" if _is_unlimited(offer) else rental.mileage
        terms = (mileage, rental.fuel_policy, "free cancellation" if rental.refundable else None)
        return {
            "Class": _class_name(rental.car_class),
            "Gearbox": rental.transmission or "",
            "Seats": words.count(rental.seats, "seat") if rental.seats else "",
            "Pick-up": rental.pickup.name if rental.pickup else "",
            "Deposit": f"deposit {rental.deposit.written()}" if rental.deposit else "deposit not stated",
            "Excess": f"excess {rental.excess.written()}" if rental.excess else "",
            "Terms": ", ".join(filter(None, terms)),
        }


def at_airport(place: Place) -> bool:
    typed = place.text.upper()
    return bool(place.codes) and (place.kind == "airport" or "AIRPORT" in typed or typed in place.codes)


def desk_name(place: Place) -> str:
    return f"{place.name} Airport ({place.codes[0]})" if at_airport(place) else place.name


def _dates(request: CarRequest, rental: Rental) -> Iterator[Finding]:
    if rental.pickup_date is None or rental.dropoff_date is None:
        yield uncheckable("It gives no dates, so it cannot be held to your request.")
    elif (rental.pickup_date, rental.dropoff_date) != (request.start_date, request.end_date):
        detail = f"Priced for {words.day(rental.pickup_date)} to {words.day(rental.dropoff_date)}."
        yield Exclusion(reason=Reason.WRONG_DATE, detail=detail)
    # A car that comes back later in the day than it left is charged one day more.
    if rental.days and rental.days not in (request.nights, request.nights + 1):
        detail = f"Priced for {words.count(rental.days, 'day')}, not {request.nights}."
        yield Exclusion(reason=Reason.WRONG_DATE, detail=detail)


def _desk(desk: Stop | None, place: Place | None, what: str) -> Iterator[Finding]:
    if desk is None or place is None:
        return
    if (inside := is_in(desk, place)) is None:
        yield unconfirmed(f"that {desk.name} is in {place.name}")
    elif not inside or (at_airport(place) and desk.code and desk.code not in place.codes):
        yield Exclusion(reason=Reason.WRONG_PLACE, detail=f"{what} at {desk.name}, not {desk_name(place)}.")
    elif not at_airport(place):
        yield from on_outskirts(desk, place)


def _vehicle(request: CarRequest, rental: Rental) -> Iterator[Finding]:
    for wanted, offered, what in (
        (_class_name(request.car_class), _class_name(rental.car_class), "class"),
        (request.transmission, rental.transmission, "gearbox"),
    ):
        if wanted and not offered:
            yield uncheckable(f"Its {what} is not given, and you asked for {wanted}.")
        elif wanted and offered != wanted:
            yield unmet(f"Its {what} is {offered}, and you asked for {wanted}.")
    if rental.seats and rental.seats < request.travellers:
        yield unmet(f"{words.count(rental.seats, 'seat')}, and you are {request.travellers}.")
    elif request.travellers > ROOMY_FOR.get(rental.car_class or "", 9):
        yield Caveat(kind="small", text=f"A small car for {request.travellers} people and their luggage.")
    elif rental.seats is None and request.travellers > USUAL_SEATS:
        yield unconfirmed(f"that it seats {request.travellers}")


def _class_name(car_class: str | None) -> str:
    return "SUV" if car_class == "suv" else car_class or ""


def _car_taken(offer: Offer) -> Hashable:
    model = (word for word in words_of(offer.title) if word not in ("or", "similar"))
    return (*model, offer.seller.casefold(), _rental(offer).transmission)
