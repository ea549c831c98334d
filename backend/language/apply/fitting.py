"""Writes what a trip must fit around: appointments, daily limits and the order of its stops.

These come last, since they rest on the trip's dates, party and route as the message leaves them.
"""

from collections.abc import Iterable, Sequence
from datetime import date, time, timedelta

from backend.domain import words
from backend.domain.request import Appointment
from backend.domain.request.trip import MealTime
from backend.language.apply.form import Form
from backend.language.apply.plan import with_meal_time
from backend.language.apply.stops import apply_stops, place_near, share_nights
from backend.language.claims import Claim
from backend.language.dates.days import Day
from backend.language.sentence import Sentence
from backend.language.values import Booking
from backend.language.vocabulary import grammar

FIELDS = ("appointment", "limit", "restored", "first_stop", "last_stop", "sets_off_for")
_NO_LOOP = "A route stays in each town once, so it cannot both start and finish in {}. Nothing has changed."
MEAL_MINUTES, OTHER_MINUTES = 90, 120


def apply_fitting(form: Form, claims: Sequence[Claim]) -> None:
    """`claims` are all of the message's."""
    for claim in claims:
        match claim.field:
            case "appointment":
                _appointment(form, claim, claim.value)
            case "limit":
                _limit(form, *claim.value)
            case "restored":
                form.write(*claim.value)
            case "first_stop" | "last_stop":
                _route_end(form, claim)
            case "sets_off_for":
                form.put(sets_off_for={**form.get("sets_off_for"), claim.value[0]: claim.value[1]})
    share_nights(form, [claim for claim in claims if claim.field == "stay"])
    _thin_out(form, [claim for claim in claims if claim.field == "interests"])
    _note_kinds(form, claims)
    _give_back_rooms(form)
    _keep_their_dates(form)
    if not form.is_change:
        _assume_parents(form, claims)


def _appointment(form: Form, claim: Claim, said: Booking) -> None:
    old = next((each for each in form.get("appointments") if each.name == said.name), None)
    others = [each for each in form.get("appointments") if each is not old]
    if claim.op == "avoid":
        form.put(appointments=tuple(others))
        return
    days, at = (
        _dates_of(form, said.day) if said.day else [old.date] if old else [],
        said.at or (old and old.at),
    )
    if len(days) == 1 and at:
        minutes = said.minutes or (old.minutes if old else MEAL_MINUTES if said.is_meal else OTHER_MINUTES)
        new = Appointment(name=said.name, date=days[0], at=at, minutes=minutes, is_meal=said.is_meal)
        form.put(appointments=tuple(sorted((*others, new), key=lambda each: (each.date, each.at))))
    elif not form.situation.shown.towns:
        form.unused.append(claim)
    elif days:
        which = words.listed(map(words.day, days), "or")
        form.refuse("appointment", f"Is {said.name} on {which}? Say it again with its date.")
    else:
        trip = words.dates(form.request)
        form.refuse("appointment", f"That day is not in this trip, which is {trip}, so nothing has changed.")


def _dates_of(form: Form, day: Day) -> list[date]:
    """The days of the trip that it may be. Before the trip has any, only a whole date will do."""
    start, end = form.request.start_date, form.request.end_date
    if start is None:
        first = day.first_from(form.situation.today) if day.fixed or day.month else None
        return [first] if first else []
    length = (end - start).days + 1 if end else form.request.days or 7
    return [each for n in range(length) if day.first_from(each := start + timedelta(n)) == each]


def _limit(form: Form, field: str, value: object) -> None:
    adults, towns = form.request.adults, form.situation.shown.towns
    if field in ("only_one", "unwanted", "not_eaten", "kept_free"):
        value = tuple(dict.fromkeys((*form.get(field), value)))
    elif isinstance(value, MealTime):
        value = with_meal_time(form.get(field), value)
    elif isinstance(value, dict):
        if field == "starts_on":  # it takes the place of a lie-in
            lie_ins = [k for k in form.get("kept_free") if k.day in value and k.hours.after < time(9)]
            form.imply(kept_free=tuple(each for each in form.get("kept_free") if each not in lie_ins))
        value = {**form.get(field), **value}
    elif field in ("lunch", "dinner"):  # an hour for every day takes the place of those for one
        form.imply(meal_times=tuple(m for m in form.get("meal_times") if m.meal.lower() != field))
    elif field == "room_count":
        rooms = getattr(form.situation.request, "rooms_needed", 1)
        value = adults if value == "each" else rooms + 1 if value == "more" else value
        if isinstance(value, int) and value > adults and towns:
            who = words.count(adults, "adult")
            form.refuse(field, f"Each room needs an adult, and this plan has {who}. Say first who is going.")
    elif field == "hostels_ok":
        form.put(room_style="cheap")
    elif field == "city_count" and towns and isinstance(value, int):
        if value < len(towns):
            form.put(stops=towns[:value])
        return
    form.write(field, value)


def _route_end(form: Form, claim: Claim) -> None:
    """A town that is not yet a stop becomes one."""
    towns = form.situation.shown.towns
    name = place_near(form, claim.value, "stops", towns[0]).name
    if all(town.name != name for town in towns):
        apply_stops(form, [Claim("stops", "add", claim.value, claim.quote)])
    if form.stated & {"first_stop", "last_stop"} and name in (form.get("first_stop"), form.get("last_stop")):
        form.refuse("stops", _NO_LOOP.format(name))
    other = "last_stop" if claim.field == "first_stop" else "first_stop"
    form.put(**{claim.field: name, other: None if form.get(other) == name else form.get(other)})


def _thin_out(form: Form, claims: Sequence[Claim]) -> None:
    """ "Fewer temples" keeps some, and "no temples" none."""
    thinned = {
        claim.value for claim in claims if claim.op == "less" or claim.quote.lower().startswith("fewer")
    }
    kept = set(form.get("fewer")) - {claim.value for claim in claims}
    form.imply(fewer=tuple(sorted((thinned | kept) & set(form.get("dislikes")))))


def _note_kinds(form: Form, claims: Sequence[Claim]) -> None:
    liked = (c for c in claims if c.field == "interests" and c.op in ("set", "add"))
    sentences = (Sentence(claim.quote, {}) for claim in liked)
    kinds = (match.typed.lower() for each in sentences for match in grammar().find("narrow_kind", each))
    form.imply(liked_kinds=tuple(dict.fromkeys((*form.get("liked_kinds"), *kinds))))


def _keep_their_dates(form: Form) -> None:
    """Wishes are kept by a day's number. If only the first day moves, each keeps its date and so changes its number."""
    old, new = form.situation.request, form.request
    if not (
        form.situation.shown.towns
        and old
        and old.start_date
        and new.start_date
        and old.end_date == new.end_date
    ):
        return
    move = (old.start_date - new.start_date).days

    def moved(days: Iterable[int]) -> tuple[int, ...]:
        return tuple(day + move for day in days if day + move > 0)

    form.imply(free_days=moved(form.get("free_days")))
    for name in ("starts_on", "most_on_day"):
        form.imply(**{name: {day + move: value for day, value in form.get(name).items() if day + move > 0}})
    for name in ("kept_free", "meal_times"):
        form.imply(
            **{name: tuple(each.but(day=each.day + move) for each in form.get(name) if each.day + move > 0)}
        )
    for name in ("pinned", "day_trips"):
        form.imply(**{name: tuple(each.but(days=moved(each.days)) for each in form.get(name))})


def _give_back_rooms(form: Form) -> None:
    """Someone who drops out takes away the room that was added for them."""
    old, adults = form.situation.request, form.request.adults
    if old and adults < old.adults and "room_count" not in form.stated:
        earlier = [each for each in form.situation.dialogue.earlier if each.adults == adults]
        if earlier:
            form.imply(room_count=getattr(earlier[-1], "room_count", None))


def _assume_parents(form: Form, claims: Sequence[Claim]) -> None:
    """Where only the children are counted, "our" kids have two adults with them, and the plan says so."""
    young = [claim for claim in claims if claim.field in ("children", "child_ages", "infants")]
    if young and not any(claim.field in ("adults", "travellers") for claim in claims):
        adults = 2 if any("our" in claim.quote.lower().split() for claim in young) else 1
        form.imply(adults=max(adults, form.request.adults))
        form.note("adults", words.count(form.request.adults, "adult"))
