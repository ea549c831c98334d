"""Turns the reader's account of a message into a turn of a trip: a new trip, a refinement, an answer or a question."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import combinations
from typing import Literal

from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.dialogue import Dialogue
from backend.domain.money import Money
from backend.domain.request import UNCHECKED, Buyer, TripRequest
from backend.language.claims import Reading, Shown, Situation
from backend.language.reader import read
from backend.trip.itinerary.notebook import Notebook
from backend.trip.itinerary.plan import Plan
from backend.trip.itinerary.wishes import Wishes, dated
from backend.trip.messages.answers import answer
from backend.trip.messages.names import place_in

Kind = Literal["new", "refinement", "answer"]
BEYOND_US = "I could not act on {}, so nothing has changed. What else should be different?"
ALREADY_SO = "The plan already has that, so nothing has changed. What should be different?"


@dataclass(frozen=True)
class TurnReading:
    kind: Kind
    wishes: Wishes
    """With a destination, and no question or answer, they have their dates and can be planned."""
    dialogue: Dialogue = field(default_factory=Dialogue)
    question: str | None = None
    answer: str | None = None
    changes: tuple[str, ...] = ()
    pending: Wishes | None = None


def situation_for(text: str, notebook: Notebook, last: Plan | None, buyer: Buyer, today: date) -> Situation:
    if (wishes := notebook.wishes) is None:
        return Situation(buyer, today, only="trip")
    trip, options = (last.trip, last.options) if last else (None, ())
    items = (item for day in (trip.days if trip else ()) for item in day.items)
    sights = _by_parts({*(item.title for item in items if item.url), *wishes.request.skipped})
    suggested = tuple(filter(None, (place_in(option.name, option.country) for option in options)))
    shown = Shown({"skipped": sights}, towns=notebook.towns if trip else (), options=suggested)
    situation = Situation(buyer, today, wishes.request, notebook.dialogue, shown, only="trip")
    if notebook.pending is None:
        return situation
    # A change that we asked about is dropped unless this message answers.
    asked = replace(situation, request=notebook.pending.request)
    answered = read(text, asked)
    if not answered.refusal and asked.asked in answered.stated:
        return asked
    return replace(situation, dialogue=notebook.dialogue.but(questions=()))


def _by_parts(names: Collection[str]) -> dict[str, str]:
    """Each name by itself, and by any run of two or more of its capitalised words that no other name has."""
    owners: dict[str, set[str]] = defaultdict(set)
    for name in names:
        said = name.split()
        for first, last in combinations((at for at, word in enumerate(said) if word[0].isupper()), 2):
            owners[" ".join(said[first : last + 1])].add(name)
    return {part: min(named) for part, named in owners.items() if len(named) == 1} | {
        name: name for name in names
    }


def turn_of(reading: Reading, situation: Situation, notebook: Notebook, last: Plan | None) -> TurnReading:
    before, is_planned = notebook.wishes or Wishes(), bool(last and last.trip)
    is_new = reading.act == "request" or notebook.wishes is None
    kind: Kind = "new" if is_new else "refinement" if is_planned else "answer"
    pending = notebook.pending if situation.asked else None
    unchanged = TurnReading(kind, before, situation.dialogue, pending=pending)
    if reading.refusal or not isinstance(request := reading.request, TripRequest):
        return replace(unchanged, question=reading.refusal or reading.question)
    if reading.inquiry and last:
        return replace(unchanged, answer=answer(last, before, reading.inquiry))
    earlier = {} if is_new or reading.act == "undo" else before.assumed
    assumed = {name: note for name, note in earlier.items() if name not in reading.stated}
    if is_new:  # where someone lives, and their passport, are no part of the old trip
        origin = request.origin if "origin" in reading.stated else before.request.origin or request.origin
        request = request.but(origin=origin, passport=request.passport or before.request.passport)
    wishes = Wishes(request=request).assuming(**{**assumed, **reading.notes})
    if reading.question and kind == "refinement":
        return replace(unchanged, dialogue=reading.dialogue, question=reading.question, pending=wishes)
    if reading.question or not wishes.places:
        return TurnReading(kind, wishes, reading.dialogue, reading.question)
    wishes = dated(wishes, situation.today)
    if kind != "refinement":
        return TurnReading(kind, wishes, reading.dialogue.but(earlier=()))
    changes = tuple(_changes(before, wishes, notebook))
    if not changes and reading.act != "refresh":
        beyond = words.listed(f"“{said}”" for said in reading.unread)
        return replace(unchanged, question=BEYOND_US.format(beyond) if beyond else ALREADY_SO)
    unchecked = (UNCHECKED + said for said in reading.unread)
    return TurnReading(kind, wishes, reading.dialogue, changes=(*changes, *unchecked))


def _changes(before: Wishes, after: Wishes, notebook: Notebook) -> Iterator[str]:
    was, now = _described(before), _described(after)
    if after.request.stops == notebook.towns:
        was["places"] = now["places"]
    for topic, said in now.items():
        if said != was[topic] and (said or topic != "stops"):
            yield said or f"no longer {was[topic]}"
    withdrawn = (said for said in before.request.unread if said not in after.request.unread)
    yield from (f"“{said}” is withdrawn" for said in withdrawn)


def _described(wishes: Wishes) -> dict[str, str]:
    request, styles = wishes.request, {"cheap": "cheaper", "value": "good-value", "comfort": "better"}

    def written(money: Money | None) -> str:
        return money.written(request.country) if money else "no limit"

    left_out = (*request.dislikes, *request.skipped)
    stays = [
        f"{'more' if n > 0 else 'less'} time in {name}" + (f" ({n:+d} nights)" if abs(n) > 1 else "")
        for name, n in request.extra_nights.items()
        if n
    ]
    stays += (f"{words.count(n, 'night')} in {name}" for name, n in request.nights_at.items())
    return {
        "places": words.listed(place.name for place in request.stops or wishes.places),
        "dates": f"{words.count(wishes.days, 'day')}, {words.dates(request)}",
        "origin": f"from {request.origin.name}" if request.origin else "no travel there and back",
        "party": words.party(request),
        "budget": f"budget: {written(wishes.limit)}",
        "nightly": f"rooms: {written(request.room_limit)} a night",
        "currency": f"prices in {request.currency}",
        "interests": f"interests: {words.listed(request.interests) or 'none'}",
        "dislikes": f"leaving out {words.listed(left_out)}" if left_out else "",
        "nights": words.listed(stays),
        "stops": f"{request.city_count} stops" if request.city_count else "",
        "rooms": f"{styles[request.room_style]} rooms",
        "rooms at": words.listed(
            f"in {town}, {styles[style]} rooms" for town, style in request.room_style_at.items()
        ),
        "fares": f"{styles[request.fare_style]} fares",
        "meals": f"{styles[request.meal_style]} meals",
        "pace": f"a {request.pace} pace",
        "women": "advice for a woman alone" if request.for_women else "",
        "passport": f"passport: {country_name(request.passport)}" if request.passport else "",
    }
