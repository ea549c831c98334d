"""Writes a proposal's claims into a request. It is the same for a first request, an answer, a follow-up and a trip."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from backend.domain import words
from backend.domain.dialogue import Question
from backend.domain.fields import declared_fields
from backend.domain.request import (
    BOOKINGS,
    JOURNEYS,
    SHAPES,
    UNCHECKED,
    Category,
    Condition,
    Goal,
    Request,
    RouteLeg,
    SeveralRequest,
)
from backend.language.apply import dates, party, places, stops
from backend.language.apply.checks import open_questions
from backend.language.apply.fields import apply_field
from backend.language.apply.form import Form
from backend.language.claims import Claim, Proposal, Situation

_COMMON = (
    "destination",
    "start_date",
    "end_date",
    "days",
    "adults",
    "children",
    "child_ages",
    "infants",
    "unread",
)
_MOST_LISTED = 6


def filled(proposal: Proposal, situation: Situation) -> Form:
    """The form's `questions` are all that are open, and its `notes` all that this message had assumed."""
    if proposal.several:
        return _several(proposal, situation)
    old, buyer = situation.request, situation.buyer
    request = (
        as_a(proposal.category, old) if old else _blank(proposal.category, buyer.country, buyer.currency)
    )
    form = Form(request.but(language=proposal.language), situation)
    if old and old.category != proposal.category:
        form.stated.add("category")
    _apply(form, [claim for claim in proposal.claims if claim.part < 2])
    _add_legs(form, proposal)
    _assume(form)
    lasting = [each for each in situation.dialogue.questions if each.lasts and not _is_settled(each, form)]
    found = [*lasting, *form.questions, *open_questions(form.request, situation.today)]
    first = {question.field: question for question in reversed(found)}
    order = ["category", "origin", "destination"]
    form.questions = sorted(
        (each for each in found if first[each.field] is each),
        key=lambda each: (
            each.field != "category",
            not each.is_fault,
            each.field not in order,
            each.field == "end_date",
        ),
    )
    return form


def _blank(category: Category | None, country: str, currency: str) -> Request:
    goal = Goal.CHEAPEST if category == "product" else Goal.BEST_VALUE
    return SHAPES[category](country=country, currency=currency, goal=goal)


def as_a(category: Category | None, old: Request) -> Request:
    """ "What about the train?" keeps what the two have in common. A budget for one thing is none for another."""
    if category == old.category:
        return old
    new = _blank(category, old.country, old.currency)
    names = {*_COMMON, *(("origin", "goal") if category in (*JOURNEYS, "trip") else ())}
    if old.category in (None, "journey", "anywhere"):
        names |= declared_fields(type(old)).keys() & declared_fields(type(new)).keys() - {"origin"}
    new = new.but(**{name: getattr(old, name) for name in names if category != "product" or name == "budget"})
    if category in ("hotel", "car") and old.start_date and not old.nights:
        new = new.but(end_date=old.start_date + timedelta(1) if old.end_date else None)
    return new.but(flexible=old.flexible if category in (*BOOKINGS, "trip") else None)


def _apply(form: Form, claims: Sequence[Claim]) -> None:
    is_trip, is_goods = form.request.category == "trip", form.request.category == "product"
    groups = {
        "party": party.FIELDS,
        "stops": stops.FIELDS * is_trip,
        "places": places.FIELDS,
        "dates": dates.FIELDS,
    }
    by_group: dict[str, list[Claim]] = {name: [] for name in (*groups, "")}
    for claim in claims:
        group = next((name for name, fields in groups.items() if claim.field in fields), "")
        (form.unused if group and is_goods else by_group[group]).append(claim)
    party.apply_party(form, by_group["party"])
    places.apply_places(form, by_group["places"])
    if is_trip:
        stops.apply_stops(form, by_group["stops"])
    for claim in sorted(
        by_group[""],
        key=lambda claim: (claim.field != "product", claim.op == "avoid", claim.field in ("goal", "size")),
    ):
        if claim.field == "doubt":
            form.refuse("doubt", claim.value)
        elif claim.field == "unread":
            form.put(unread=tuple(said for said in form.request.unread if said != claim.value))
        else:
            apply_field(form, claim)
    if not is_goods:
        dates.apply_dates(form, by_group["dates"])
    for claim in claims:
        form.note(claim.field, claim.note if claim not in form.unused else "")


def _is_settled(question: Question, form: Form) -> bool:
    is_dated = question.field == "length" and form.request.end_date is not None
    return question.field in form.stated or is_dated


def _add_legs(form: Form, proposal: Proposal) -> None:
    """The request's own places and day are its first leg."""
    later = [claim for claim in proposal.claims if claim.part > 1]
    if form.request.category != "flight":
        form.unused += later
    elif later:
        legs: list[Request] = [form.request]
        for part in sorted({claim.part for claim in later}):
            leg = Form(_blank("flight", form.request.country, form.request.currency), form.situation.afresh)
            leg.request = leg.request.but(origin=legs[-1].destination, start_date=legs[-1].start_date)
            _apply(leg, [claim for claim in later if claim.part == part])
            legs.append(leg.request if "start_date" in leg.stated else leg.request.but(start_date=None))
        form.put(
            legs=tuple(
                RouteLeg(origin=each.origin, destination=each.destination, date=each.start_date)
                for each in legs
            )
        )
    elif form.stated & {"origin", "destination", "way"}:
        form.put(legs=())


def _several(proposal: Proposal, situation: Situation) -> Form:
    """Each part is read with what was said of all. A basket's budget is for the whole."""
    assert proposal.several
    shared, parts = [claim for claim in proposal.claims if not claim.part], []
    whole = filled(Proposal(proposal.sentence, "request", proposal.category, tuple(shared)), situation)
    shared = [claim for claim in shared if proposal.several == "compare" or claim.field != "budget"]
    for number in sorted({claim.part for claim in proposal.claims} - {0}):
        own = [replace(claim, part=0) for claim in proposal.claims if claim.part == number]
        parts.append(
            filled(Proposal(proposal.sentence, "request", proposal.category, (*own, *shared)), situation)
        )
    common = {
        name: getattr(whole.request, name)
        for name in SeveralRequest.model_fields
        if name not in ("category", "parts")
    }
    requests = [part.request for part in parts]
    whole.request = SeveralRequest.model_validate(
        {**common, "category": proposal.several, "parts": requests, "language": proposal.language}
    )
    whole.questions, whole.unused = [], [claim for part in parts for claim in part.unused]
    return whole


def _assume(form: Form) -> None:
    """Fills what a request takes for granted."""
    category, is_first = form.request.category, not form.is_change
    if (
        category in (*JOURNEYS, "trip")
        and "origin" not in form.stated
        and (is_first or "category" in form.stated)
    ):
        places.use_home(form, "origin")
    elif category in ("event", "restaurant") or "here" in form.stated:
        places.use_home(form, "destination")
    if (
        "rooms" in form.stated
        and "adults" not in form.stated
        and form.request.adults < form.get("rooms") <= 10
    ):
        form.put(adults=form.get("rooms"))
        form.note("adults", words.count(form.request.adults, "adult"))
    if (
        category == "train"
        and form.get("travel_class") == "SL"
        and (origin := form.request.origin)
        and origin.country not in (None, "IN")
    ):
        form.request = form.request.but(
            travel_class=None, unread=(*form.request.unread, "sleeper")
        )  # a class in India alone
    note_defaults(form)


def note_defaults(form: Form) -> None:
    request, category, earlier = form.request, form.request.category, form.request.assumptions
    is_unsaid = not form.is_change or "category" in form.stated or bool(form.situation.dialogue.questions)
    standing = {
        "way": (
            "one way",
            category in JOURNEYS
            and request.end_date is None
            and not form.get("legs")
            and bool(request.start_date),
        ),
        "adults": ("1 adult", request.travellers == 1 and category not in (None, "product")),
        "condition": ("new", form.get("condition") is Condition.NEW),
    }
    for name, (text, holds) in standing.items():
        form.note(name, text if holds and name not in form.stated and (is_unsaid or text in earlier) else "")
    if (
        request.budget
        and "budget" in form.stated
        and request.budget.per == "total"
        and not request.budget.per_person
    ):
        if category in ("hotel", "car") and request.nights > 1:
            form.note(
                "budget", f"budget is for all {request.nights} {'nights' if category == 'hotel' else 'days'}"
            )
        elif category != "hotel" and request.travellers > 1:
            form.note("budget", "budget is for everyone together")
    if (quantity := form.get("quantity") or 1) > 1:
        form.note(
            "quantity", f"{'prices and budget' if request.budget else 'prices'} are for one, not {quantity}"
        )


def with_remarks(request: Request, notes: Sequence[str], unread: Sequence[str]) -> Request:
    """The request with its `assumptions` written out, and with those words added to its `unread`."""
    unread = list(dict.fromkeys((*request.unread, *unread)))
    listed = [
        *unread[:_MOST_LISTED],
        *([f"{len(unread) - _MOST_LISTED} more phrases"] * (len(unread) > _MOST_LISTED)),
    ]
    assumed = (each for note in notes for each in note.split("; "))
    return request.but(
        unread=tuple(unread), assumptions=(*dict.fromkeys(assumed), *(UNCHECKED + said for said in listed))
    )
