"""Classifies a message as a new trip, a refinement or an answer, and gives the wishes that follow from it."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.money import Money
from backend.domain.request import Buyer, TripRequest
from backend.places import candidates, find_place
from backend.places.entry import key_of
from backend.trip.itinerary.notebook import Doubt, Notebook
from backend.trip.itinerary.plan import Option, Plan, Trip
from backend.trip.itinerary.wishes import LONGEST_DAYS, MOST_STOPS, Wishes, dated
from backend.trip.messages.edits import Editor
from backend.trip.messages.names import Unclear, check_together, place_in
from backend.trip.messages.statement import Statement

FURTHEST_AHEAD = dt.timedelta(730)
WHERE = 'Where would you like to go? Name a city, region or country, or say when ("a week in May") for three ideas.'
NOT_UNDERSTOOD = (
    'I did not understand that, so nothing has changed. You can say, for example, "make it 6 days", "cheaper hotel", '
    '"swap one town for another", or give other dates, travellers, a budget or interests.'
)
NOT_A_CHANGE = "I can only make and change plans, so nothing has changed. What should be different?"
ALREADY_SO = "The plan already has that, so nothing has changed. What should be different?"
PARDON = "I did not understand that. "
WHICH = "Which would you like? Give its number or name, or any other place."
COUNTED = {"How many days": "days", "How many adults": "adults", "How many are going": "people"}
ORDINALS = ("1|one|first|1st", "2|two|second|2nd|middle", "3|three|third|3rd|last")
AFRESH = re.compile(
    r"\b(?:start (?:over|again|afresh)|(?:new|another|different) (?:trip|plan))\b", re.IGNORECASE
)
AGAIN = re.compile(r"\W*(?:please )?(?:try again|retry|again|redo|replan)\W*(?:please\W*)?", re.IGNORECASE)
OTHERS = re.compile(
    r"\b(?:(?:other|more|different) (?:ideas|options|places|suggestions)|(?:something|somewhere) else|none of)\b",
    re.IGNORECASE,
)
KEEPS_THE_REST = re.compile(
    r"\b(?:instead|(?:what|how) about|make it|change|switch|same|actually|rather)\b", re.IGNORECASE
)
ITS_COST = re.compile(
    r"\s*(?:how much|what)(?:['’]s|\s+(?:is|does|will|would|it|this|that|all|in|the|trip|be|cost|total|come|to))+\W*",
    re.IGNORECASE,
)
A_QUESTION = re.compile(
    r"\s*(?:is|are|why|does|do|will|when|which|where|who|how(?! about)|what(?! about| if))\b.*\?\s*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TurnReading:
    kind: Literal["new", "refinement", "answer"]
    wishes: Wishes
    """With a destination and no question, they have their dates and can be planned."""
    question: str | None = None
    doubt: Doubt | None = None
    changes: tuple[str, ...] = ()


def read_turn(text: str, notebook: Notebook, last: Plan | None, buyer: Buyer, today: dt.date) -> TurnReading:
    text = _with_doubt_settled(" ".join(text.split()), notebook.doubt)
    if last and last.question and (number := re.fullmatch(r"\W*(\d+|[a-z]{3,8})\W*", text, re.IGNORECASE)):
        text = next(
            (f"{number[1]} {unit}" for asked, unit in COUNTED.items() if asked in last.question), text
        )
    before = None if AFRESH.search(text) else notebook.wishes
    try:
        reading = _read(AFRESH.sub("trip", text), before, notebook, last, buyer, today)
    except Unclear as unclear:
        doubt = Doubt(message=text, name=unclear.name) if unclear.name else None
        kind: Literal["new", "refinement"] = "refinement" if notebook.wishes else "new"
        return TurnReading(kind, notebook.wishes or _blank(buyer), unclear.question, doubt)
    if reading.kind == "refinement" and before:
        if reading.question:
            return replace(reading, wishes=before, question=f"{reading.question} Nothing has changed.")
        return replace(reading, changes=tuple(_changes(before, reading.wishes)))
    return reading


def _read(
    text: str, before: Wishes | None, notebook: Notebook, last: Plan | None, buyer: Buyer, today: dt.date
) -> TurnReading:
    if before is None:
        return _new_trip(text, _blank(buyer), buyer, today)
    trip, options = (last.trip, last.options) if last else (None, ())
    if trip and (A_QUESTION.fullmatch(text) or _asks_the_cost(text)):
        raise Unclear(_cost(trip, before) if _asks_the_cost(text) else NOT_A_CHANGE)
    rest, chosen = _choice(text, options)
    titles = [item.title for day in trip.days for item in day.items if item.url] if trip else []
    editor = Editor(rest, before, notebook.towns if trip else (), titles)
    if editor.towns:
        editor.read_changes(buyer.country)
        editor.read_amounts(buyer.but(currency=before.request.currency), today)
    editor.read_style()
    asker = buyer.but(home=None, currency=before.request.currency)
    said = Statement(
        OTHERS.sub("", editor.text), asker, today, bool(before.places or chosen), before.request.start_date
    )
    said.check_places()
    here = {place.name for place in (*before.places, *editor.towns)}
    places = said.places if any(place.name not in here for place in said.places) else []
    if chosen and (place := place_in(chosen.name, chosen.country)):
        places = [place]
    is_whole_request = said.has_time or re.search(r"\b(?:plan|trip|holiday|vacation)\b", text, re.IGNORECASE)
    if trip and places and is_whole_request and not KEEPS_THE_REST.search(text):
        # Where someone lives, and their passport, are no part of the old trip.
        return _new_trip(
            text,
            _blank(buyer).but(passport=before.passport).asking(origin=before.request.origin),
            buyer,
            today,
        )
    if trip and said.places and not places and re.search(r"\b(?:only|just)\b", text, re.IGNORECASE):
        places = said.places
    wishes = said.applied(editor.wishes, places)
    # "A phone under $600" holds a sum, but is not about this trip.
    is_stray = (
        said.unread and said.budget and not re.search(r"budget|spend|afford|total|night", text, re.IGNORECASE)
    )
    is_same = wishes.but(assumed=before.assumed).asking(assumptions=before.request.assumptions) == before
    if (is_stray and not places) or (
        is_same and not (said.fault or AGAIN.fullmatch(text) or (options and OTHERS.search(text)))
    ):
        if not trip:
            still_open = WHICH if options else (before.places and last and last.question) or WHERE
            raise Unclear(f"{PARDON}{still_open.removeprefix(PARDON)}")
        raise Unclear(
            ALREADY_SO if (editor.has_edited or said.has_time) and not said.unread else NOT_UNDERSTOOD
        )
    return _settled("refinement" if trip else "answer", wishes, said, today)


def _asks_the_cost(text: str) -> bool:
    return bool(ITS_COST.fullmatch(text) and re.search("how much|cost|total", text, re.IGNORECASE))


def _cost(trip: Trip, wishes: Wishes) -> str:
    costs, request = trip.budget, wishes.request
    total = Money(amount=costs.total, currency=costs.currency).written(request.country)
    unknown = f" Not in that: {'; '.join(costs.unknown)}." if costs.unknown else ""
    return f"It comes to {total} for {words.party(request)}.{unknown} Should anything be different?"


def _blank(buyer: Buyer) -> Wishes:
    home = find_place(buyer.home, buyer.country) if buyer.home else None
    return Wishes(request=TripRequest(country=buyer.country, currency=buyer.currency, origin=home))


def _new_trip(text: str, wishes: Wishes, buyer: Buyer, today: dt.date) -> TurnReading:
    editor = Editor(text, wishes)
    editor.read_style()
    said = Statement(editor.text, buyer.but(home=None), today, is_strict=False)
    said.check_places()
    return _settled("new", said.applied(editor.wishes, said.places), said, today)


def _settled(
    kind: Literal["new", "refinement", "answer"], wishes: Wishes, said: Statement, today: dt.date
) -> TurnReading:
    check_together(wishes.places)
    unread = words.listed(f'"{typed}"' for typed in said.unread)
    wishes = wishes.assuming("unread", unread and f"nothing was done about {unread}")
    if question := said.fault:
        return TurnReading(kind, wishes, question)
    request = wishes.request
    if request.days is not None and not 1 <= request.days <= LONGEST_DAYS:
        question = f"I can plan from 1 to {LONGEST_DAYS} days at a time, not {request.days}. How many days shall I plan?"
        return TurnReading(kind, wishes.asking(days=None), question)
    start = request.start_date or (wishes.window and max(wishes.window[0], min(today, wishes.window[1])))
    if start and not today <= start <= today + FURTHEST_AHEAD:
        why = "is in the past" if start < today else "is over two years away"
        question = f"{words.day(start)} {start.year} {why}. When should the trip start?"
        return TurnReading(kind, wishes.but(window=None).asking(start_date=None), question)
    if max(len(wishes.places), request.city_count or 0) > MOST_STOPS:
        question = f"A route has at most {MOST_STOPS} stops. Which places matter most?"
        return TurnReading(kind, wishes.asking(destination=None, also_visiting=(), city_count=None), question)
    if not wishes.places:
        return TurnReading(kind, wishes, None if start or request.days else WHERE)
    return TurnReading(kind, dated(wishes, today))


def _with_doubt_settled(answer: str, doubt: Doubt | None) -> str:
    """The message that raised the doubt, with the place that the answer gives. Any other answer stands alone."""
    if doubt is None:
        return answer
    bare = re.sub(
        r"^(?:(?:the|one|in|i|mean|meant|it['’]?s|it is|near|sorry|oh)\b\W*)+|\W+$",
        "",
        answer,
        flags=re.IGNORECASE,
    )
    if kind := re.fullmatch(r"(?:us |u\.s\. )?(country|state)", bare, re.IGNORECASE):
        return doubt.message.replace(doubt.name, f"{doubt.name} the {kind[1]}", 1)
    qualified = f"{doubt.name}, {bare}"
    narrows = any(entry.key == key_of(doubt.name) for entry in candidates(qualified))
    if bare and (narrows or candidates(bare)):
        return doubt.message.replace(doubt.name, qualified if narrows else bare, 1)
    return answer


def _choice(text: str, options: Sequence[Option]) -> tuple[str, Option | None]:
    """The option that the message picks, and the rest of the message."""
    for option, ordinals in zip(options, ORDINALS, strict=False):
        picks = (
            rf"(?<!from )\b{re.escape(option.name)}\b",
            rf"\b(?:option|number|idea|no\.?) ?(?:{ordinals})\b",
            rf"\bthe (?:{ordinals})(?: (?:one|option|idea)\b|(?=\s*(?:$|[,.!]|please)))",
            rf"^#?(?:{ordinals})(?: (?:one|option))?(?=\s*(?:$|[,.!)]|please))",
            r"\bthe domestic(?: one| option)?" if option.domestic else r"(?!)",
        )
        if found := re.search("|".join(picks), text, re.IGNORECASE):
            return f"{text[: found.start()]};{text[found.end() :]}", option
    return text, None


def _changes(before: Wishes, after: Wishes) -> Iterator[str]:
    was, now = _described(before), _described(after)
    return (said for topic, said in now.items() if said and said != was[topic])


def _described(wishes: Wishes) -> dict[str, str]:
    request, styles = wishes.request, {"cheap": "cheaper", "value": "good-value", "comfort": "better"}

    def written(money: Money | None) -> str:
        return money.written(request.country) if money else "no limit"

    return {
        "places": words.listed(place.name for place in wishes.stops or wishes.places),
        "dates": f"{words.count(wishes.days, 'day')}, {words.dates(request)}",
        "origin": f"from {request.origin.name}" if request.origin else "no travel there and back",
        "party": words.party(request),
        "budget": f"budget: {written(wishes.limit)}",
        "nightly": f"rooms: {written(wishes.room_limit)} a night",
        "currency": f"prices in {request.currency}",
        "interests": f"interests: {words.listed(request.interests) or 'none'}",
        "dislikes": f"leaving out {words.listed((*wishes.dislikes, *wishes.skipped)) or 'nothing'}",
        "nights": words.listed(
            f"{'more' if n > 0 else 'less'} time in {name}" for name, n in wishes.extra_nights.items() if n
        ),
        "stops": f"{request.city_count} stops" if request.city_count else "",
        "rooms": f"{styles[wishes.rooms]} rooms",
        "fares": f"{styles[wishes.fares]} fares",
        "meals": f"{styles[wishes.meals]} meals",
        "pace": f"a {wishes.pace} pace",
        "women": "advice for a woman alone" if wishes.for_women else "no longer alone",
        "passport": f"passport: {country_name(wishes.passport)}" if wishes.passport else "",
    }
