"""Reads the fields that belong to one category of travel. A new category is one function and one row."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import time
from typing import Any

from backend.domain.request import (
    BusRequest,
    CarRequest,
    Category,
    EventRequest,
    FlightRequest,
    HotelRequest,
    Request,
    RestaurantRequest,
    TrainRequest,
    TripRequest,
    UnknownRequest,
    Window,
)
from backend.language.grammar import Match
from backend.language.request.draft import Draft, quoted
from backend.language.request.findings import Findings
from backend.language.request.limits import most_km, most_minutes
from backend.language.request.names import (
    famous_venue,
    hotel_after_at,
    name_before_town,
    named_after_at,
    performer,
    proper_name,
)
from backend.language.request.party import MOST_ROOMS, Party
from backend.language.request.refusals import refused_names, report_refusals
from backend.language.request.times import RED_EYE, narrowed, settle_times
from backend.language.request.vocabulary import grammar, words

Fields = dict[str, Any]


@dataclass(frozen=True)
class Context:
    draft: Draft
    found: Findings
    party: Party


def read_details(context: Context, category: Category | None) -> Request:
    """A request of that category with only its own fields filled."""
    return _READERS[category](context)


def _flight(context: Context) -> Request:
    draft = context.draft
    codes = [replace(m, meaning=m.parts("code")[0].typed.upper()) for m in _airline_codes(draft)]
    carriers = context.found.airlines + draft.take("airline_short") + codes
    times = context.found.times
    red_eyes = [m for m in times if m.meaning == "avoided" and m.value("daypart") == RED_EYE]
    context.found.times = [match for match in times if match not in red_eyes]
    fields = {"no_red_eye": bool(red_eyes), **_journey(draft, context.found, carriers)}
    cabin = draft.meaning("cabin") or "economy"
    return FlightRequest.model_validate(
        {**fields, "cabin": cabin, "checked_bags": _bags(draft, context.party)}
    )


def _airline_codes(draft: Draft) -> list[Match]:
    """ "Carrier X1" names an airline that the grammar does not know."""
    found = [m for m in grammar().find("airline_code", draft.sentence) if len(m.parts("code")[0].typed) == 2]
    codes = [match for match in found if match.parts("code")[0].typed.isupper()]
    for match in codes:
        match.claim("airline")
    return codes


def _train(context: Context) -> Request:
    draft = context.draft
    travel_class = draft.meaning("train_class")
    return TrainRequest(**_journey(draft, context.found, draft.take("operator")), travel_class=travel_class)


def _bus(context: Context) -> Request:
    draft = context.draft
    berth, cooling = draft.meaning("berth"), draft.meaning("cooling")
    return BusRequest(
        **_journey(draft, context.found, draft.take("operator")),
        sleeper=berth == "sleeper" if berth else None,
        air_conditioned=cooling == "yes" if cooling else None,
    )


def _journey(draft: Draft, found: Findings, carriers: list[Match]) -> Fields:
    max_minutes = most_minutes(draft)
    windows: dict[str, Window] = {}
    for phrase in settle_times(draft, found.times):
        name = {"arrive": "arrives", "end": "returns"}.get(phrase.leg, "departs")
        windows[name] = narrowed(windows.get(name), phrase.window)
        if phrase.moment:
            draft.assume(f"within an hour of {phrase.moment:%H:%M}")
    wanted, avoided = draft.sift(carriers, lists_by_comma=True)
    stops = draft.take_last("stops")
    return {
        **windows,
        "max_minutes": max_minutes,
        "max_stops": int(stops.number or 0) if stops else None,
        "carriers": tuple(sorted({carrier.meaning for carrier in wanted})),
        "avoided_carriers": tuple(sorted({carrier.meaning for carrier, _ in avoided})),
        "refundable": _is_refundable(draft),
    }


def _bags(draft: Draft, party: Party) -> int:
    bags, seats = draft.take_last("bags"), party.adults + party.children
    if bags is None or bags.meaning == "none":
        return 0
    if bags.meaning == "some":
        draft.assume("1 checked bag each" if seats > 1 else "1 checked bag")
        return seats
    return bags.whole("heads", 1) * (seats if "each" in bags else 1)


def _is_refundable(draft: Draft) -> bool:
    draft.take("not_refundable")
    return bool(draft.take_wanted("refundable"))


def _rating(draft: Draft) -> float | None:
    """Out of 5; a figure above that is out of 10."""
    match = draft.take_last("rating")
    figure = float(match.number or 0) if match else 0
    if 0 < figure <= 10:
        return figure if figure <= 5 else figure / 2
    if match:
        draft.cannot_check(match.typed)
    return None


def _hotel(context: Context) -> Request:
    draft, found = context.draft, context.found
    stated_rooms, rating, stars = draft.take_last("rooms"), _rating(draft), draft.take_last("stars")
    rooms = stated_rooms.whole("heads", 1) if stated_rooms else 1
    while not 0 < rooms <= MOST_ROOMS and (answer := draft.take_lone_number("rooms")) is not None:
        rooms = answer
    if not 0 < rooms <= MOST_ROOMS:
        draft.faults.append(f"I can search for 1 to {MOST_ROOMS} rooms, not {rooms}. How many rooms?")
    chains, avoided_chains = draft.sift(found.chains, lists_by_comma=True)
    avoided_names = [chain.typed.title() for chain, _ in avoided_chains] + refused_names(draft)
    name = proper_name(draft, "lodging_noun") or (chains[0].typed.title() if chains else None)
    for other in chains[1:]:
        if name and other.typed.lower() not in name.lower():
            draft.cannot_check(other.typed)
    if name is None and (
        span := hotel_after_at(draft, found) or (None if found.cues else name_before_town(draft, found))
    ):
        draft.sentence.claim(*span, "name")
        name = quoted(draft.sentence.typed(*span))
        draft.assume(f"{name} is a hotel")
    lodgings, avoided_lodgings = draft.sift(draft.take("lodging"), lists_by_comma=True)
    for other in lodgings[:-1]:
        if other.meaning != lodgings[-1].meaning:
            draft.cannot_check(other.typed)
    amenities = {match.meaning for match in draft.take_wanted("amenity")}
    max_km = most_km(draft)
    for match in found.times:
        if match.meaning != "part":
            draft.cannot_check(match.typed)
    return HotelRequest.model_validate(
        {
            "rooms": rooms,
            "min_stars": int(stars.number or 0) if stars else None,
            "min_rating": rating,
            "refundable": _is_refundable(draft),
            "lodging": lodgings[-1].meaning if lodgings else None,
            "avoided_lodging": sorted({match.meaning for match, _ in avoided_lodgings}),
            "avoided_names": avoided_names,
            "max_km": max_km,
            "name": name,
            "area": "city centre" if draft.take_wanted("central") else None,
            "amenities": sorted(amenities),
        }
    )


def _restaurant(context: Context) -> Request:
    draft = context.draft
    times = settle_times(draft, context.found.times, is_meal=not draft.says("morning_meal"))
    cuisines, rating = draft.take_wanted("cuisine"), _rating(draft)
    report_refusals(draft)
    for other in cuisines[1:]:
        draft.cannot_check(other.typed)
    for phrase in times:
        if phrase.moment is None and words().spellings.get(said := phrase.text.lower(), said) != "tonight":
            draft.cannot_check(phrase.text)
    return RestaurantRequest(
        cuisine=cuisines[0].typed.lower() if cuisines else None,
        name=proper_name(draft, "eating_noun") or named_after_at(draft),
        area="city centre" if draft.take_wanted("central") else None,
        at=next((phrase.moment for phrase in times if phrase.moment), None),
        min_rating=rating,
    )


def _event(context: Context) -> Request:
    draft = context.draft
    for match in context.found.times:
        draft.cannot_check(match.typed)
    report_refusals(draft)
    venue = famous_venue(draft, context.found) or named_after_at(draft)
    keyword = proper_name(draft, None) or performer(draft, context.found)
    sport, genre, kind = draft.take_last("sport"), draft.take_last("genre"), draft.meaning("event_kind")
    style = sport or genre
    return EventRequest.model_validate(
        {
            "keyword": keyword or (style.typed.lower() if style else None),
            "kind": "sports" if sport else kind or ("music" if genre else None),
            "venue": venue,
        }
    )


def _car(context: Context) -> Request:
    draft, found = context.draft, context.found
    moments: dict[str, time | None] = {}
    for phrase in settle_times(draft, found.times):
        is_dropoff = phrase.leg == "end" or (not phrase.leg and phrase.moment and moments.get("pickup_time"))
        if phrase.moment:
            moments["dropoff_time" if is_dropoff else "pickup_time"] = phrase.moment
        else:
            draft.cannot_check(phrase.text)
    return CarRequest.model_validate(
        {
            **moments,
            "car_class": draft.meaning("car_class"),
            "transmission": draft.meaning("transmission"),
            "driver_age": int(found.driver_ages[-1].number or 0) if found.driver_ages else None,
            "refundable": _is_refundable(draft),
        }
    )


def _trip(context: Context) -> Request:
    draft = context.draft
    interests = {match.meaning for match in draft.take_wanted("interest")}
    # The planner hears of wishes that only a search for flights or rooms could enforce.
    for cue in context.found.cues:
        negation = draft.before("negation", cue.start)
        if negation or cue.meaning.split()[0] in ("train", "bus", "car") or "cuisine" in cue:
            draft.cannot_check(draft.sentence.typed(negation.start if negation else cue.start, cue.end))
    cities = draft.take_last("city_count")
    return TripRequest(
        interests=tuple(sorted(interests)), city_count=int(cities.number or 0) if cities else None
    )


_READERS: dict[Category | None, Callable[[Context], Request]] = {
    "flight": _flight,
    "train": _train,
    "bus": _bus,
    "hotel": _hotel,
    "restaurant": _restaurant,
    "event": _event,
    "car": _car,
    "trip": _trip,
    None: lambda _: UnknownRequest(),
}
