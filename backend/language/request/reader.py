"""One sentence to a typed request: survey it, decide its category, then settle each part."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from backend.domain.flexible_dates import MOST_COMBINATIONS, around, fault_in
from backend.domain.request import (
    BOOKINGS,
    JOURNEYS,
    UNCHECKED,
    Buyer,
    CarRequest,
    Category,
    FlightRequest,
    Goal,
    HotelRequest,
    Request,
    RestaurantRequest,
    TrainRequest,
    TripRequest,
)
from backend.language.request.arrival import settle_arrival, take_arrival_day
from backend.language.request.budget import read_currency
from backend.language.request.category import Verdict, classify
from backend.language.request.details import Context, read_details
from backend.language.request.draft import Draft
from backend.language.request.findings import Findings, survey
from backend.language.request.flexible import NO_FLEXIBILITY, Flexibility, slack_of, take_flexibility
from backend.language.request.hints import apply_hints, copied
from backend.language.request.legs import join_alternatives, keep_one_journey
from backend.language.request.mentions import with_stations
from backend.language.request.party import settle_party
from backend.language.request.product import read_product
from backend.language.request.reading import Hints, Reading
from backend.language.request.refusals import avoiding, drop_refused, report_refusals
from backend.language.request.route import Route, settle_route
from backend.language.request.schedule import settle_schedule
from backend.language.request.stays import settle_stays
from backend.language.request.vocabulary import grammar

_MOST_UNCHECKED = 6
_WHAT = (
    "What are you looking for: a flight, hotel, train, bus, rental car, event, restaurant, trip or product?"
)


def read_request(text: str, buyer: Buyer, now: datetime, hints: Hints | None = None) -> Reading:
    """Reads `text` for that buyer at that instant. Hints count only where the rules alone were unsure."""
    today = now.astimezone(ZoneInfo(buyer.timezone)).date()
    by_rules = _read(text, buyer, today, Hints())
    if hints is None:
        return by_rules
    return _read(text, buyer, today, copied(hints, text, by_rules))


def _read(text: str, buyer: Buyer, today: date, hints: Hints) -> Reading:
    draft = Draft.of(text, buyer, today)
    if flexibility := take_flexibility(draft):
        # Where these words loosen no booking's dates, they mean something else: "a weekend in Rome".
        reading = _read_draft(text, draft, hints, flexibility)
        is_too_loose = reading.request.category in BOOKINGS and (
            flexibility.slack is not None or draft.faults
        )
        if reading.request.flexible or is_too_loose:
            return reading
        draft = Draft.of(text, buyer, today)
    return _read_draft(text, draft, hints, NO_FLEXIBILITY)


def _read_draft(text: str, draft: Draft, hints: Hints, flexibility: Flexibility) -> Reading:
    buyer, today = draft.buyer, draft.today
    found = survey(draft)
    verdict = Verdict(hints.category) if hints.category else classify(draft, found)
    request: Request | None = None
    if verdict.category == "product":
        # Goods are read afresh: their "May", "Boston" and "for 2" are part of the name.
        goods = Draft.of(text, buyer, today)
        product = read_product(goods, hints.product)
        if product.product:
            draft, request = goods, product
        else:
            verdict = Verdict(None, is_sure=False)
    if request is None:
        apply_hints(draft, found, hints)
        request = _read_travel(draft, found, verdict.category, flexibility)
    if verdict.also_named:
        draft.cannot_check(verdict.also_named)
    questions = [_WHAT] if verdict.category is None else draft.faults + draft.gaps
    return Reading(
        request=request.but(country=buyer.country, assumptions=tuple(dict.fromkeys(draft.assumptions))),
        question=next(iter(questions), None),
        unsure=tuple(dict.fromkeys(([] if verdict.is_sure else ["category"]) + draft.unsure)),
    )


def _read_travel(
    draft: Draft, found: Findings, category: Category | None, flexibility: Flexibility
) -> Request:
    if category == "train":
        found.mentions = with_stations(draft, found.mentions)
    avoided_places = drop_refused(draft, found, category)
    if category == "flight":
        found.mentions = join_alternatives(draft, found.mentions)
    if category == "trip":
        settle_stays(draft, found)
    if category in JOURNEYS:
        keep_one_journey(draft, found, category)
    arrival_day = take_arrival_day(draft, found) if category == "flight" else None
    party = settle_party(draft, found.party, category)
    currency = read_currency(draft, found.budget)
    way = draft.meaning("way") if category in JOURNEYS else None
    request = read_details(Context(draft, found, party), category)
    goal = _goal(draft, category)
    route = settle_route(draft, found.mentions, category)
    if goal is Goal.CHEAPEST and not flexibility:  # "cheapest flight next week" is on whichever day that is
        flexibility = Flexibility(kind="cheapest")
    schedule = settle_schedule(draft, found.dates, found.length, category, way, flexibility)
    adults = party.adults
    if not party.is_stated and category:
        adults = max(adults, request.rooms) if isinstance(request, HotelRequest) else adults
        draft.assume("1 adult" if adults == 1 else f"{adults} adults")
    if found.budget and category == "hotel" and found.budget.per == "day":
        found.budget = found.budget.but(per="night")
    request = _with_route(request, route).but(
        start_date=schedule.start,
        end_date=schedule.end,
        days=schedule.days,
        flexible=schedule.flexible,
        adults=adults,
        children=party.children,
        child_ages=party.child_ages,
        infants=party.infants,
        budget=found.budget,
        goal=goal,
        currency=currency,
    )
    if (
        category in BOOKINGS
        and not (request.flexible or draft.gaps)
        and (slack := slack_of(draft, flexibility))
    ):
        request = request.but(flexible=around(request, min(slack, MOST_COMBINATIONS), draft.today))
        if request.flexible and (fault := fault_in(request.flexible)):
            draft.faults.append(fault)
    if isinstance(request, TrainRequest):
        request = _with_local_class(draft, request)
    if isinstance(request, FlightRequest):
        request = settle_arrival(draft, found, avoiding(draft, request, avoided_places), arrival_day)
    if isinstance(request, HotelRequest):
        request = _with_known_centre(draft, request)
    if category:
        report_refusals(draft)
        _report_unused(draft, found, category)
        _note_budget_basis(draft, request)
        _report_unread(draft, request)
    return request


def _with_route(request: Request, route: Route) -> Request:
    request = request.but(origin=route.origin, destination=route.destination)
    if isinstance(request, CarRequest):
        return request.but(dropoff=route.dropoff)
    if isinstance(request, TripRequest):
        return request.but(also_visiting=tuple(route.others))
    if isinstance(request, HotelRequest | RestaurantRequest):
        return request.but(area=route.area or request.area)
    return request


def _with_local_class(draft: Draft, request: TrainRequest) -> TrainRequest:
    """ "Sleeper" is a class in India alone. Elsewhere it is a kind of train, which no source marks."""
    if request.travel_class == "SL" and request.origin and request.origin.country not in (None, "IN"):
        draft.cannot_check("sleeper")
        return request.but(travel_class=None)
    return request


def _with_known_centre(draft: Draft, request: HotelRequest) -> HotelRequest:
    """The middle of a region or of an airport is nobody's idea of the centre."""
    if request.max_km and request.destination and request.destination.kind != "city":
        draft.cannot_check(f"within {request.max_km:g} km of the centre")
        return request.but(max_km=None)
    return request


def _goal(draft: Draft, category: Category | None) -> Goal:
    meanings = [match.meaning for match in draft.take_wanted("goal")]
    if asked := [meaning for meaning in meanings if meaning != "best"]:
        return Goal(asked[0])
    return Goal.BEST_RATED if meanings and category in ("hotel", "restaurant") else Goal.BEST_VALUE


def _note_budget_basis(draft: Draft, request: Request) -> None:
    if request.budget is None or request.budget.per != "total" or request.budget.per_person:
        return
    if request.category in ("hotel", "car") and request.nights > 1:
        draft.assume(
            f"budget is for all {request.nights} {'nights' if request.category == 'hotel' else 'days'}"
        )
    elif request.category != "hotel" and request.travellers > 1:
        draft.assume("budget is for everyone together")


def _report_unused(draft: Draft, found: Findings, category: Category) -> None:
    """Words that were understood, but for which this category has no field: a hotel's "airport shuttle"."""
    unused = [wish for wish in grammar().find("wish", draft.sentence) if category in wish.meaning.split()]
    unused += found.airlines if category != "flight" else []
    unused += found.chains if category != "hotel" else []
    unused += found.driver_ages if category != "car" else []
    if category == "trip":
        unused += (
            draft.take("lodging") + draft.take("sport") + [m for m in found.times if m.meaning != "part"]
        )
    if category in ("event", "restaurant") and found.length:
        draft.cannot_check(found.length.text)
    for match in draft.wanted(unused):
        match.claim("wish")
        draft.cannot_check(match.typed)
    for cue in found.cues:
        is_foreign = cue.meaning.endswith("weak") and not cue.meaning.startswith(category)
        if is_foreign and category != "trip" and cue.typed.lower() != "coach":  # also the usual cabin
            draft.explained -= set(range(cue.start, cue.end))


def _report_unread(draft: Draft, request: Request) -> None:
    """Words that nothing explained may be a wish that we cannot check, or the very thing that is missing."""
    unread = [draft.sentence.typed(*run) for run in draft.unread()]
    for typed in unread[:_MOST_UNCHECKED]:
        draft.cannot_check(typed)
    if len(unread) > _MOST_UNCHECKED:
        draft.assume(f"{UNCHECKED}{len(unread) - _MOST_UNCHECKED} more phrases")
    if unread:
        missing = {
            "origin": request.category in JOURNEYS and request.origin is None,
            "destination": request.destination is None,
            "dates": request.start_date is None and request.category in BOOKINGS,
        }
        draft.unsure += [name for name, is_missing in missing.items() if is_missing]
