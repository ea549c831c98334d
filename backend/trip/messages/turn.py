"""Turns the reader's account of a message into a turn of a trip: a new trip, a refinement, an answer or a question."""

from dataclasses import dataclass, field, replace
from typing import Literal

from backend.domain import words
from backend.domain.dialogue import Dialogue
from backend.domain.inquiry import Inquiry
from backend.domain.request import TripRequest
from backend.language.claims import PREVIOUS, Reading, Situation
from backend.language.plans.hints import advice_for
from backend.language.reader import STAYS, read
from backend.trip.itinerary.notebook import Notebook
from backend.trip.itinerary.plan import Plan
from backend.trip.itinerary.versions import Version, version_of
from backend.trip.itinerary.wishes import Wishes, dated
from backend.trip.messages.answers import NOT_SAID, answer
from backend.trip.messages.asked import changes_asked
from backend.trip.messages.hostels import mentions_hostels, why_no_hostel, with_dorms

Kind = Literal["new", "refinement", "answer"]
BEYOND_US = "I could not act on {}, so nothing has changed."
ANY_CHANGE = "Try “make it 6 days”, “cheaper hotel” or a question. For another trip, begin with “new trip”."
THE_REST = "Say “yes” to do only the rest: {}."
ONLY_THE_REST = "Do only the rest"
DID_YOU_MEAN = "Do you mean this: {}? Say “yes”, or put it another way. Nothing has changed yet."
THAT = "Yes, do that"
NOT_DONE = "not done: {}. {}"
REPLACED = "This is a new trip. “{}” is kept: say “undo” to go back to it."
ALREADY_SO = "The plan was already made with {} in mind, so nothing has changed."
MAY_BE_SO = (
    "As I read that, the plan has it already, so nothing has changed. If it does not, put it another way."
)
ASKED_BEFORE = "no change for {}, which was among your wishes already"
# A change to one of these is not made while another part of its message is not understood.
_WEIGHTY = ("skipped", "stops", "destination", "start_date", "end_date", "room_count", "shares")
# Beside a change, one of these that changes nothing is not passed over in silence.
_WISHES = (
    "interests",
    "sight",
    "room_style",
    "fare_style",
    "meal_style",
    "pace",
    "goal",
    "limit",
    "day_trip",
)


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
    replaced: str = ""
    numbered: tuple[tuple[str, str], ...] = ()
    offer: str | None = None
    is_trial: bool = False
    """The change is only to be priced."""
    inquiry: Inquiry | None = None
    """To be answered once the change is made."""


def versions_in(notebook: Notebook, last: Plan | None) -> tuple[Version, ...]:
    """A trip stored by version 0.1 has only its plan."""
    if notebook.versions or not (notebook.wishes and last and last.trip):
        return notebook.versions
    return (version_of(notebook.wishes.request, notebook.towns, (), last.trip),)


def restoring(reading: Reading, version: Notebook, situation: Situation) -> Reading:
    """The reading of "go back to version 2", given that version's notebook. It can itself be undone."""
    if version.wishes is None:
        missing = f"This trip has no version {reading.version}."
        return replace(
            reading, refusal="There is nothing to redo." if reading.version == PREVIOUS else missing
        )
    return replace(
        reading, request=version.wishes.request, dialogue=situation.dialogue.after(reading.request)
    )


def turn_of(reading: Reading, situation: Situation, notebook: Notebook, last: Plan | None) -> TurnReading:
    """A question that comes with a change is answered from the changed plan, or from this one if none is made."""
    if reading.act == "question" or not (reading.inquiry and last):
        return _turn(reading, situation, notebook, last)
    turn = _turn(replace(reading, inquiry=None), situation, notebook, last)
    if turn.question:
        return replace(turn, question=f"{answer(last, notebook, reading.inquiry)[0]}\n{turn.question}")
    return replace(turn, inquiry=reading.inquiry)


def _turn(reading: Reading, situation: Situation, notebook: Notebook, last: Plan | None) -> TurnReading:
    before, is_planned = notebook.wishes or Wishes(), bool(last and last.trip)
    is_new = reading.act == "request" or notebook.wishes is None
    kind: Kind = "new" if is_new else "refinement" if is_planned else "answer"
    pending = notebook.pending if situation.asked else None
    unchanged = TurnReading(kind, before, situation.dialogue, pending=pending)
    if (
        kind == "refinement"
        and reading.refusal
        and reading.unread
        and not (reading.stated or situation.asked)
    ):
        return replace(unchanged, question=_declined(reading) if reading.is_misread else reading.refusal)
    if reading.act == "chat" and (reading.refusal or "").startswith(STAYS):
        return replace(unchanged, dialogue=situation.dialogue.offering(None), answer=reading.refusal)
    if reading.refusal or not isinstance(request := reading.request, TripRequest):
        return replace(unchanged, question=reading.refusal or reading.question)
    if reading.inquiry and reading.inquiry.supposed:
        trial = turn_of(
            replace(read(reading.inquiry.supposed, situation), is_guess=False), situation, notebook, last
        )
        if trial.changes:
            return replace(trial, is_trial=True)
        return replace(unchanged, answer=trial.question or NOT_SAID)
    if reading.inquiry and last:
        said, numbered = answer(last, notebook, reading.inquiry)
        return replace(unchanged, answer=said, numbered=numbered or notebook.numbered)
    earlier = {} if is_new or reading.act == "undo" else before.assumed
    assumed = {name: note for name, note in earlier.items() if name not in reading.stated}
    if is_new:  # where someone lives, and their passport, are no part of the old trip
        origin = request.origin if "origin" in reading.stated else before.request.origin or request.origin
        request = request.but(origin=origin, passport=request.passport or before.request.passport)
    elif last and last.trip and reading.act != "undo":
        request = with_dorms(_each_town_once(request), reading, last.trip.stops)
    wishes = Wishes(request=request).assuming(**{**assumed, **reading.notes})
    if reading.question and kind == "refinement":
        return replace(unchanged, dialogue=reading.dialogue, question=reading.question, pending=wishes)
    # Until a new trip is planned, the last version is that of the trip which it replaces.
    old = [version.request for version in versions_in(notebook, last)[-1:]]
    dialogue = reading.dialogue if kind == "refinement" else reading.dialogue.but(earlier=tuple(old))
    if reading.question or not wishes.places:
        return TurnReading(kind, wishes, dialogue, reading.question)
    wishes = dated(wishes, situation.today)
    if kind != "refinement":
        replaced = REPLACED.format(Wishes(request=old[0]).title) if old and old[0] != request else ""
        return TurnReading(kind, wishes, dialogue, replaced=replaced)
    changes = tuple(changes_asked(before, wishes, notebook.towns))
    changes = changes or (("undone",) if reading.act == "undo" else ())
    if not changes and reading.is_guess and not reading.unread:
        return replace(unchanged, question=MAY_BE_SO)
    if not changes and reading.act != "refresh":
        return replace(
            unchanged,
            question=_declined(reading) if reading.unread else _as_it_stands(reading, last, notebook),
        )
    was, now = before.request, wishes.request
    if (
        reading.unread
        and reading.act != "undo"
        and (
            reading.is_limited
            or now.travellers < was.travellers
            or any(getattr(was, n) != getattr(now, n) for n in _WEIGHTY)
        )
    ):
        question = f"{_declined(reading)} {THE_REST.format('; '.join(changes))}"
        return replace(
            unchanged,
            question=question,
            offer=ONLY_THE_REST,
            dialogue=situation.dialogue.offering(now, reading.text),
        )
    if reading.is_guess:
        left = f" I could not act on {_quoted(reading)}." * bool(reading.unread)
        question = DID_YOU_MEAN.format("; ".join(changes)) + left
        return replace(
            unchanged, question=question, offer=THAT, dialogue=situation.dialogue.offering(now, reading.text)
        )
    undone = (
        [NOT_DONE.format(_quoted(reading), advice_for(reading.unread)).rstrip(". ")] if reading.unread else []
    )
    if idle := [claim for claim in reading.idle if claim.field in _WISHES]:
        undone.append(ASKED_BEFORE.format(words.listed(f"“{claim.quote}”" for claim in idle)))
    return TurnReading(kind, wishes, reading.dialogue, changes=(*changes, *undone))


def _each_town_once(request: TripRequest) -> TripRequest:
    """A name that turns out to mean one of the stops adds no stop, and so has no nights of its own."""
    stops = {place.name: place for place in request.stops}
    if len(stops) == len(request.stops):
        return request
    places = {place.name: place for place in Wishes(request=request).places}
    return request.but(
        stops=tuple(stops.values()),
        also_visiting=tuple(places.values())[1:],
        nights_at={name: n for name, n in request.nights_at.items() if name in stops or name in places},
    )


def _quoted(reading: Reading) -> str:
    return words.listed(f"“{said}”" for said in reading.unread)


def _declined(reading: Reading) -> str:
    return f"{BEYOND_US.format(_quoted(reading))} {advice_for(reading.unread) or ANY_CHANGE}"


def _as_it_stands(reading: Reading, last: Plan | None, notebook: Notebook) -> str:
    """What was asked for before may not have been met."""
    cautions = notebook.cautions if reading.stated & {"sight", "amenities"} else ()
    unconfirmed = (each for each in cautions if each.startswith("No source"))
    quotes = (f"“{claim.quote}”" for claim in reading.idle if claim.field != "free_day")
    understood = words.listed(dict.fromkeys(quotes)) or "that"
    trip = last.trip if last else None
    if trip and mentions_hostels(reading) and (why := " ".join(why_no_hostel(trip, notebook))):
        return f"{why} Nothing has changed."
    return " ".join((ALREADY_SO.format(understood), *(trip.unmet if trip else ()), *unconfirmed))
