"""From A to B by any mode: which modes are worth asking about, and each one's time from centre to centre."""

from collections.abc import Iterator, Sequence
from typing import get_args

from backend.domain import land, words
from backend.domain.categories import rules_for
from backend.domain.categories.whereabouts import km_to
from backend.domain.compare import Ranking
from backend.domain.details import Flight, Ride, Stop
from backend.domain.offer import Insight, Offer, Transfer
from backend.domain.place import Place, km_between, point_of
from backend.domain.request import SHAPES, AnyModeRequest, Mode
from backend.domain.several.parts import PARTS, Method, Part, Searched, best_of

SHORTEST_FLIGHT_KM, NARROW_SEA_KM = 120, 100
LONGEST_KM: dict[Mode, int] = {"train": 2500, "bus": 2000, "ferry": 900}
# Estimates, in minutes.
WAITS: dict[Mode, int] = {"flight": 90, "train": 15, "bus": 15, "ferry": 45}
LEAVING_AN_AIRPORT, BORDER_CHECKS = 25, 30
UNKNOWN_AIRPORT, UNKNOWN_STOP, SETTING_OFF, MINUTES_A_KM = 45, 15, 10, 1.2


def modes_for(request: AnyModeRequest) -> dict[Mode, str]:
    """Each mode with why it is not asked about, or "" if it is."""
    start, end = request.origin, request.destination
    reasons = dict.fromkeys(get_args(Mode), "")
    if start and end and start.latitude is not None and end.latitude is not None:
        km = km_between(point_of(start), point_of(end))
        reasons |= {mode: "it is too far" for mode, most in LONGEST_KM.items() if km > most}
        if land.has_water_between(start, end):
            reasons["train"] = reasons["bus"] = "there is water between"
        elif km < SHORTEST_FLIGHT_KM:
            reasons["flight"] = "it is too near"
        is_strait = start.country != end.country and km < NARROW_SEA_KM
        if land.is_joined(start, end) and not is_strait:
            reasons["ferry"] = "there is a way by land"
    if request.modes:
        reasons = {mode: "" if mode in request.modes else "you named others" for mode in reasons}
    if start and end and not (start.codes and end.codes and start.codes[0] != end.codes[0]):
        reasons["flight"] = "they have no airports of their own"
    return reasons | dict.fromkeys(request.avoided_modes, "you ruled it out")


class Journey(Method[AnyModeRequest]):
    def plan(self, request: AnyModeRequest, found: Sequence[Searched]) -> list[Part]:
        shared = {name: getattr(request, name) for name in AnyModeRequest.model_fields}
        shared |= {"budget": None, "seen_price": None, "wants_advice": False, "assumptions": (), "unread": ()}
        parts = []
        for mode in (mode for mode, obstacle in modes_for(request).items() if not obstacle):
            own = {
                name: shared[name] for name in shared.keys() & SHAPES[mode].model_fields.keys() - {"category"}
            }
            parts.append(Part(key=mode, label=mode.capitalize(), request=SHAPES[mode](**own), role="option"))
        return parts

    def combine(self, request: AnyModeRequest, found: Sequence[Searched]) -> list[Offer]:
        return [_timed(offer, each.part, request) for each in found for offer in each.ranking.offers]

    def headline(self, request: AnyModeRequest, ranking: Ranking, found: Sequence[Searched]) -> str:
        if not found:
            return "No way of travelling is left to ask about."
        if (pick := ranking.pick) is None:
            return ""
        label = {"cheapest": "Cheapest", "fastest": "Fastest"}.get(request.goal, "Best value")
        if pick.total is None and request.goal != "fastest":
            label = "No source quoted a fare, so this is only the first by its timetable"
        return f"{label}: {_summed_up(pick, request)}, with {pick.title} from {pick.seller}."

    def insights(
        self, request: AnyModeRequest, ranking: Ranking, found: Sequence[Searched]
    ) -> Iterator[Insight]:
        if (pick := ranking.pick) is None:
            return
        bests = {each.part.label: best_of(each.part, ranking) for each in found if each.headline}
        if others := [offer for offer in bests.values() if offer and offer.part != pick.part]:
            text = f"Otherwise {'; '.join(_summed_up(offer, request) for offer in others)}."
            yield Insight(kind=PARTS, text=text, offers=tuple(offer.id for offer in others))
        if lacking := [label.lower() for label, offer in bests.items() if offer is None]:
            yield Insight(
                kind=PARTS, text=f"No {words.listed(lacking, 'or')} that meets your request was found."
            )
        text = "Times from centre to centre include estimated transfers and waits, whose fares are not in the totals."
        yield Insight(kind=PARTS, text=text)
        if unasked := [f"{mode} ({why})" for mode, why in modes_for(request).items() if why]:
            yield Insight(kind="unasked", text=f"Not asked: {words.listed(unasked)}.")


def _summed_up(offer: Offer, request: AnyModeRequest) -> str:
    price = offer.total.written(request.country) if offer.total else "no fare found"
    each_way = " each way" if request.end_date else ""
    time = f", about {words.duration(offer.overall_minutes)}{each_way}" if offer.overall_minutes else ""
    return f"by {(offer.part or '').lower()}, {price}{time}"


def _timed(offer: Offer, part: Part, request: AnyModeRequest) -> Offer:
    """The way back is taken to need the same transfers as the way out."""
    transfers = tuple(each for each in _transfers(offer, part, request) if each.minutes)
    moving = rules_for(part.request).minutes(offer)
    overall = moving and 5 * round((moving + sum(each.minutes for each in transfers)) / 5)
    return offer.but(transfers=transfers, overall_minutes=overall or None)


def _transfers(offer: Offer, part: Part, request: AnyModeRequest) -> Iterator[Transfer]:
    start, end, mode = request.origin, request.destination, part.key
    countries = {place.country for place in (start, end) if place}
    wait = next(minutes for each, minutes in WAITS.items() if each == mode)
    if isinstance(flight := offer.details, Flight):
        codes = flight.outbound.first.origin, flight.outbound.last.destination
        first, last = flight.airports or (Stop(name=codes[0]), Stop(name=codes[1]))
        yield Transfer(what=f"to {codes[0]}", minutes=_reach(first, start, UNKNOWN_AIRPORT))
        yield Transfer(what="at the airport", minutes=wait + BORDER_CHECKS * (len(countries) > 1))
        yield Transfer(
            what=f"from {codes[1]}", minutes=LEAVING_AN_AIRPORT + _reach(last, end, UNKNOWN_AIRPORT)
        )
    elif isinstance(ride := offer.details, Ride) and ride.origin and ride.destination:
        # Passports are checked before boarding a train under the Channel.
        is_checked = mode == "train" and "GB" in countries and not countries <= {"GB", "IE"}
        yield Transfer(what=f"to {ride.origin.name}", minutes=_reach(ride.origin, start, UNKNOWN_STOP))
        yield Transfer(what="before it leaves", minutes=wait + 2 * BORDER_CHECKS * is_checked)
        yield Transfer(
            what=f"from {ride.destination.name}", minutes=_reach(ride.destination, end, UNKNOWN_STOP)
        )


def _reach(stop: Stop, place: Place | None, usual: int) -> int:
    """Between a place's centre and where the vehicle stops."""
    if (km := km_to(stop, place) if place else None) is None:
        return usual
    return 0 if km < 1 else 5 * round((SETTING_OFF + MINUTES_A_KM * km) / 5)
