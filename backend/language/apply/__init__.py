"""Writes a proposal's claims into a request. It is the same for a first request, an answer, a follow-up and a trip."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from backend.domain import words
from backend.domain.dialogue import Question
from backend.domain.request import (
    JOURNEYS,
    UNCHECKED,
    Condition,
    FlightRequest,
    Request,
    RouteLeg,
    SeveralRequest,
)
from backend.language.apply import dates, fitting, party, places, plan, stops
from backend.language.apply.checks import open_questions
from backend.language.apply.fields import apply_field
from backend.language.apply.form import Form, as_a, blank
from backend.language.apply.profile import drop_usual_party, use_profile
from backend.language.claims import Claim, Proposal, Situation
from backend.language.vocabulary import grammar

_MOST_LISTED = 6
_WHAT_A_PRICE_IS_FOR = frozenset(
    {"product", "condition", "origin", "destination", "start_date", "end_date", "adults"}
)


def filled(proposal: Proposal, situation: Situation) -> Form:
    """The form's `questions` are all that are open, and its `notes` all that this message had assumed."""
    if proposal.several:
        return _several(proposal, situation)
    old, buyer = situation.request, situation.buyer
    request = as_a(proposal.category, old) if old else blank(proposal.category, buyer)
    form = Form(request.but(language=proposal.language), situation)
    if old and old.category != proposal.category:
        form.stated.add("category")
    legs = form.get("legs") or ()
    if legs and all(leg.date for leg in legs):  # so that "come home two days later" has a day to move
        form.imply(end_date=legs[-1].date)
    _apply(form, [claim for claim in proposal.claims if claim.part < 2])
    _add_legs(form, proposal)
    if old and "seen_price" not in form.stated and form.stated & _WHAT_A_PRICE_IS_FOR:
        form.imply(seen_price=None)
    _assume(form)
    keep_legs_in_step(form)
    settled = form.stated | {"length"} if form.request.end_date else form.stated
    if form.get("legs"):  # a leg with no day is asked about by name
        settled, form.questions = (
            settled | {"end_date"},
            [each for each in form.questions if each.field != "end_date"],
        )
    lasting = [each for each in situation.dialogue.questions if each.lasts and each.field not in settled]
    found = [*lasting, *form.questions, *open_questions(form.request, situation.today)]
    first = {question.field: question for question in reversed(found)}
    form.questions = sorted((each for each in found if first[each.field] is each), key=_turn)
    return form


def _turn(question: Question) -> tuple[bool, ...]:
    """The category is asked about first, then faults, then places, and the last day last."""
    name = question.field
    is_place = name in ("origin", "destination")
    return name != "category", not question.is_fault, not is_place, name == "end_date"


def _apply(form: Form, claims: Sequence[Claim]) -> None:
    is_trip, is_goods = form.request.category == "trip", form.request.category == "product"
    groups = (
        party.FIELDS,
        stops.FIELDS if is_trip else (),
        places.FIELDS,
        dates.FIELDS,
        plan.FIELDS if is_trip else (),
    )
    of_party, of_stops, of_places, of_dates, of_plan, rest = by_group = [
        list[Claim]() for _ in range(len(groups) + 1)
    ]
    for claim in claims:
        group = next((n for n, fields in enumerate(groups) if claim.field in fields), None)
        (rest if group is None else form.unused if is_goods else by_group[group]).append(claim)
    drop_usual_party(form, of_party)
    party.apply_party(form, of_party)
    places.apply_places(form, of_places)
    if is_trip:
        stops.apply_stops(form, of_stops)
        plan.apply_plan(form, of_plan)
    rest.sort(key=lambda each: (each.field != "product", each.op == "avoid", each.field in ("goal", "size")))
    for claim in rest:
        if claim.field == "doubt":
            form.refuse("doubt", claim.value)
        elif claim.field == "unread":
            form.put(unread=tuple(said for said in form.request.unread if said != claim.value))
        elif is_trip and plan.is_for_a_stop(claim):
            plan.apply_at_stops(form, claim, of_stops)
        elif not (is_trip and claim.field in fitting.FIELDS):
            apply_field(form, claim)
    if not is_goods:
        dates.apply_dates(form, of_dates)
    if is_trip:
        fitting.apply_fitting(form, claims)
    for claim in claims:
        form.note(claim.field, claim.note if claim not in form.unused else "")


def _add_legs(form: Form, proposal: Proposal) -> None:
    """The request's own places and day are its first leg."""
    later = [claim for claim in proposal.claims if claim.part > 1]
    if form.request.category != "flight":
        form.unused += later
    elif later:
        legs: list[Request] = [form.request]
        for part in sorted({claim.part for claim in later}):
            leg = Form(blank("flight", form.request), form.situation.afresh)
            leg.request = leg.request.but(origin=legs[-1].destination, start_date=legs[-1].start_date)
            _apply(leg, [claim for claim in later if claim.part == part])
            legs.append(leg.request if "start_date" in leg.stated else leg.request.but(start_date=None))
        route = (RouteLeg(origin=r.origin, destination=r.destination, date=r.start_date) for r in legs)
        form.put(legs=tuple(route))
        if (stay := form.request.nights) and any(
            token.word in ("each", "apiece") for token in proposal.sentence.tokens
        ):
            days = (
                form.request.start_date + timedelta(stay * n)
                for n in range(len(legs))
                if form.request.start_date
            )
            form.imply(
                legs=tuple(
                    leg.but(date=leg.date or day) for leg, day in zip(form.get("legs"), days, strict=True)
                ),
                end_date=None,
            )
    elif form.stated & {"destination", "way"} and not form.situation.asked:
        form.put(legs=())


def keep_legs_in_step(form: Form) -> None:
    """A new first day moves every leg, and a last day is that of the first leg that has none, or else of the last."""
    request = form.request
    if not (isinstance(request, FlightRequest) and request.legs):
        return
    first, *later = request.legs
    if request.start_date and first.date and form.situation.asked != "start_date":
        later = [leg.but(date=leg.date and leg.date + (request.start_date - first.date)) for leg in later]
    if request.end_date:
        at = next((n for n, leg in enumerate(later) if leg.date is None), -1)
        later[at] = later[at].but(date=request.end_date)
    if (home := later[-1].destination) is None or (first.origin and home.name == first.origin.name):
        later[-1] = later[-1].but(destination=request.origin)
    first = RouteLeg(origin=request.origin, destination=request.destination, date=request.start_date)
    form.imply(legs=(first, *later), end_date=None, days=None)
    _skip_stops(form)


def _skip_stops(form: Form) -> None:
    """ "Skip Chicago", of a stop between two legs, joins them. The one that is left flies on the later day."""
    legs, avoided = [*form.get("legs")], {*form.get("avoided_airports")}
    for at in reversed(range(1, len(legs) - 1)):
        if (stop := legs[at].destination) and stop.codes and avoided >= {*stop.codes}:
            legs[at : at + 2] = [legs[at + 1].but(origin=legs[at].origin)]
            avoided -= {*stop.codes}
    if len(legs) == 2 < len(form.get("legs")) and (legs[0].origin, legs[0].destination) == (
        legs[1].destination,
        legs[1].origin,
    ):
        form.imply(end_date=legs[1].date)  # what is left is a plain return
        legs = []
    form.imply(
        legs=tuple(legs),
        avoided_airports=tuple(code for code in form.get("avoided_airports") if code in avoided),
    )


def _several(proposal: Proposal, situation: Situation) -> Form:
    """Each part is read with what was said of all. A basket's budget is for the whole, and two bare places are trips."""

    def read(*claims: Claim) -> Form:
        return filled(Proposal(proposal.sentence, "request", proposal.category or "trip", claims), situation)

    shared, parts = [claim for claim in proposal.claims if not claim.part], []
    whole = read(*shared)
    shared = [claim for claim in shared if proposal.several == "compare" or claim.field != "budget"]
    for number in sorted({claim.part for claim in proposal.claims} - {0}):
        own = [replace(claim, part=0) for claim in proposal.claims if claim.part == number]
        parts.append(read(*own, *shared))
    values = {name: whole.get(name) for name in SeveralRequest.model_fields}
    values["one_shop"] = any(grammar().find("one_shop", proposal.sentence, claimed=True))
    values.update(category=proposal.several, language=proposal.language, parts=[p.request for p in parts])
    whole.request = SeveralRequest.model_validate(values).aligned()
    whole.unused = [claim for part in parts for claim in part.unused]
    asked = [question for part in parts for question in part.questions if question.lasts]
    whole.questions = sorted([*asked, *open_questions(whole.request, situation.today)], key=_turn)
    for part in parts:
        for name, note in part.notes.items():
            whole.note(name, note)
    return whole


def _assume(form: Form) -> None:
    """Fills what a request takes for granted."""
    category, is_new = form.request.category, not form.is_change or "category" in form.stated
    if category in (*JOURNEYS, "trip") and "origin" not in form.stated and is_new:
        places.use_home(form, "origin")
    elif category in ("event", "restaurant"):
        places.use_home(form, "destination")
    use_profile(form)
    if form.stated & {"rooms", "adults"} == {"rooms"} and form.request.adults < form.get("rooms") <= 10:
        form.put(adults=form.get("rooms"))
        form.note("adults", words.count(form.request.adults, "adult"))
    origin = form.request.origin
    if form.get("travel_class") == "SL" and origin and origin.country not in (None, "IN"):  # India's class
        form.imply(travel_class=None, unread=(*form.request.unread, "sleeper"))
    note_defaults(form)


def note_defaults(form: Form) -> None:
    request, category, earlier = form.request, form.request.category, form.request.assumptions
    is_unsaid = not form.is_change or "category" in form.stated or bool(form.situation.dialogue.questions)
    is_one_way = category in JOURNEYS and request.end_date is None and not form.get("legs")
    standing = {
        "way": ("one way", is_one_way and request.start_date is not None),
        "adults": ("1 adult", request.travellers == 1 and category not in (None, "product")),
        "condition": ("new", form.get("condition") is Condition.NEW),
    }
    for name, (text, holds) in standing.items():
        form.note(name, text if holds and name not in form.stated and (is_unsaid or text in earlier) else "")
    budget = request.budget if "budget" in form.stated else None
    if budget and budget.per == "total" and not budget.per_person:
        if category in ("hotel", "car") and request.nights > 1:
            unit = "nights" if category == "hotel" else "days"
            form.note("budget", f"budget is for all {request.nights} {unit}")
        elif category != "hotel" and request.travellers > 1:
            form.note("budget", "budget is for everyone together")
    if budget and (quantity := form.get("quantity") or 1) > 1 and not budget.per_person:
        form.note("budget", f"budget is for all {quantity}")


def with_remarks(request: Request, notes: Sequence[str], unread: Sequence[str]) -> Request:
    """The request with its `assumptions` written out, and with those words added to its `unread`."""
    unread = list(dict.fromkeys((*request.unread, *unread)))
    listed = unread[:_MOST_LISTED]
    if len(unread) > _MOST_LISTED:
        listed.append(f"{len(unread) - _MOST_LISTED} more phrases")
    assumed = dict.fromkeys(each for note in notes for each in note.split("; "))
    return request.but(unread=tuple(unread), assumptions=(*assumed, *(UNCHECKED + said for said in listed)))
