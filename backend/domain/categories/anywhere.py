"""Comparison rules for fares to anywhere: those of any flight, and what the place at the other end is like."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from backend.domain.categories.base import Alike, Finding, alike_by, unmet
from backend.domain.categories.flight import FlightRules
from backend.domain.codes import country_name
from backend.domain.details import Destination, Flight
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.offer import Offer, unconfirmed
from backend.domain.request import AirRequest, AnywhereRequest, Setting

MOST_PLACES = 10
LEAST_HIGHS: dict[Setting, int] = {"warm": 20, "beach": 20, "hot": 27}
"""The mean daily high, in °C."""


def destination_of(offer: Offer) -> Destination | None:
    return offer.details.destination if isinstance(offer.details, Flight) else None


def _named(offer: Offer) -> str:
    place = destination_of(offer)
    return (
        ", ".join(filter(None, (place.name, place.country and country_name(place.country)))) if place else ""
    )


class AnywhereRules(FlightRules):
    label = "Anywhere"
    has_choices = False

    def inspect(self, request: AirRequest, offer: Offer, now: datetime) -> Iterator[Finding]:
        yield from super().inspect(request, offer, now)
        if isinstance(flight := offer.details, Flight) and isinstance(request, AnywhereRequest):
            lands, leaves = flight.outbound.last.destination, flight.inbound and flight.inbound.first.origin
            if leaves not in (None, lands):
                yield Exclusion(
                    reason=Reason.WRONG_ROUTE, detail=f"It lands at {lands}, and comes back from {leaves}."
                )
            country = flight.destination and flight.destination.country
            if country and country_name(country) in request.avoided_countries:
                yield unmet(f"You ruled out {country_name(country)}.")
            yield from _setting(request.setting, flight.destination or Destination(name=lands))

    def shortlist(self, ranked: Sequence[Offer]) -> Iterator[Offer]:
        places: set[str] = set()
        for offer in ranked:
            if (place := _named(offer) or offer.key) in places:
                yield offer.left_out(Exclusion(reason=Reason.OUTRANKED, detail="A better fare goes there."))
            elif len(places) == MOST_PLACES:
                yield offer.left_out(
                    Exclusion(reason=Reason.OUTRANKED, detail=f"Not among the best {MOST_PLACES} places.")
                )
            else:
                places.add(place)
                yield offer

    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        return alike_by(offers, lambda offer: offer.key, "The same fare.")

    def describe(self, request: AirRequest) -> list[str]:
        route, *rest = super().describe(request)
        wishes = (
            (*request.setting, *(f"not {name}" for name in request.avoided_countries))
            if isinstance(request, AnywhereRequest)
            else ()
        )
        return [route.replace("?", "anywhere") if request.origin else route, *wishes, *rest]

    def columns(self, offer: Offer) -> dict[str, str]:
        place = destination_of(offer) or Destination(name="")
        return {
            "To": _named(offer),
            "Weather": _highs(place),
            "Coast": "by the sea" if place.is_by_the_sea else "",
            **super().columns(offer),
        }

    def impossible_gap(self, request: AirRequest) -> None:
        """No limit, since a short hop may cost a twentieth of a long flight."""


def _highs(place: Destination) -> str:
    if place.usual_high is None or place.measured_in is None:
        return ""
    return f"highs of {place.usual_high:.0f} °C in {place.measured_in:%B %Y}"


def _setting(wanted: Sequence[Setting], place: Destination) -> Iterator[Finding]:
    if "beach" in wanted and place.is_by_the_sea is None:
        yield unconfirmed("that it is by the sea")
    elif "beach" in wanted and not place.is_by_the_sea:
        yield unmet(f"{place.name} is not by the sea.")
    if least := max((LEAST_HIGHS[each] for each in wanted), default=None):
        if place.usual_high is None:
            yield unconfirmed("how warm it is there")
        elif round(place.usual_high) < least:
            yield unmet(f"{place.name} had {_highs(place)}, below the {least} °C that we ask of it.")
