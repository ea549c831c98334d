"""Reads a request of several parts, and what follows one, by reading the words once for each part."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from backend.domain.categories.combined import label_of
from backend.domain.categories.names import mentions, words_of
from backend.domain.dialogue import Dialogue, Question
from backend.domain.request import (
    BaseRequest,
    ProductRequest,
    Request,
    SeveralRequest,
    SingleRequest,
    TripRequest,
)
from backend.domain.several.package import package_for
from backend.domain.words import listed
from backend.language.apply import with_remarks
from backend.language.apply.checks import open_questions
from backend.language.claims import Reading, Situation
from backend.language.goods import product_fields, usual_goal
from backend.language.rules.items import fitted
from backend.language.sentence import Sentence
from backend.language.vocabulary import grammar, words

Read = Callable[[str, Situation], Reading]
_TRAVEL = (
    "destination",
    "start_date",
    "end_date",
    "days",
    "flexible",
    "adults",
    "children",
    "child_ages",
    "infants",
)
_OF_THE_WHOLE = ("category", "budget", "assumptions", "unread")
_KINDS = {"flight": "flight flights fare fares", "hotel": "hotel hotels stay room rooms accommodation"}


def package(text: str, situation: Situation, read: Read) -> Reading:
    """A flight and a stay. The flight's reading says where and when."""
    flight, stay = (read(text, replace(situation.afresh, only=only)) for only in ("flight", "hotel"))
    is_open_ended = not (flight.request.end_date or flight.request.flexible) and "end_date" in stay.stated
    lead = flight.request.but(end_date=stay.request.end_date) if is_open_ended else flight.request
    whole = SeveralRequest(category="basket", parts=_in_step([_single(lead), _single(stay.request)], lead))
    notes = {name: note for name, note in flight.notes.items() if name != "way"}
    reading = replace(flight, notes=notes)
    return _rejoined(
        whole, whole.parts, [reading, replace(stay, notes={}, dialogue=Dialogue())], situation.afresh
    )


def followed(text: str, whole: SeveralRequest, situation: Situation, read: Read) -> Reading:
    """A message that names one part is about that one, and any other about all that it can be about."""
    if any(isinstance(part, TripRequest) for part in whole.parts):
        return _for_trips(text, whole, situation, read)
    named, sentence = _named(text, whole.parts), Sentence(text)
    is_goods = whole.category == "basket" and not whole.is_package
    if is_goods and any(grammar().find("one_shop", sentence)):
        request = whole.but(one_shop=not any(grammar().find("<drop_part> | need not | doesnt", sentence)))
        return _reading(request, situation, Reading("change", request))
    if edited := _dropped(text, whole, named, situation) or _added(text, whole, situation, read):
        return edited
    targets = named if len(named) == 1 and not situation.asked else range(len(whole.parts))
    readings = {
        at: read(_without_name(text, whole, named), replace(situation, request=whole.parts[at]))
        for at in targets
    }
    is_package = whole.is_package
    changed = {
        at: each
        for at, each in readings.items()
        if each.act == "change"
        and not each.refusal
        and not (is_package and each.request.category != whole.parts[at].category)
    }
    at, first = next(iter(readings.items()))
    if first.act == "request" and not (changed and is_package):
        return first
    if not changed or first.act in ("undo", "refresh"):
        is_same = first.request is whole.parts[at] or first.act == "change"
        return replace(first, request=whole if is_same else first.request)
    if situation.dialogue.offered and isinstance(first.request, SeveralRequest):
        return replace(first, dialogue=situation.dialogue.after(whole))
    parts = [_single(changed[at].request) if at in changed else part for at, part in enumerate(whole.parts)]
    is_of_one = any(each.stated & {"product", "quantity"} for each in changed.values())
    if (
        is_goods
        and is_of_one
        and len(targets) > 1
        and not any(grammar().find("each | both | all | everything", sentence))
    ):
        return Reading("change", whole, situation.dialogue, refusal=_which(whole))
    if is_package:
        parts = [*_in_step(parts, next(iter(changed.values())).request)]
    return _rejoined(whole, parts, [*changed.values()], situation, is_for_one=len(targets) == 1)


def _for_trips(text: str, whole: SeveralRequest, situation: Situation, read: Read) -> Reading:
    """Trips are compared by their flights and stays, so the words are read as being about the flights."""
    flights = whole.but(
        parts=tuple(
            package_for(part).parts[0].but(budget=part.budget) if isinstance(part, TripRequest) else part
            for part in whole.parts
        )
    )
    reading = followed(text, flights, situation, read)
    if reading.request is flights:
        return replace(reading, request=whole)
    if reading.act != "change":
        return reading

    def as_a_trip(part: Request) -> TripRequest:
        shared = {name: getattr(part, name) for name in BaseRequest.model_fields if name != "category"}
        return TripRequest(**shared, nonstop=getattr(part, "max_stops", None) == 0)

    if isinstance(new := reading.request, SeveralRequest) and new.parts[0].category == "flight":
        return _reading(new.but(parts=tuple(map(as_a_trip, new.parts))), situation, reading)
    return _reading(package_for(as_a_trip(new)), situation, reading) if new.category == "flight" else reading


def _rejoined(
    whole: SeveralRequest,
    parts: Sequence[SingleRequest],
    readings: Sequence[Reading],
    situation: Situation,
    *,
    is_for_one: bool = False,
) -> Reading:
    """A basket's budget is for the whole, unless it is by the night or was said of one part."""
    first, budget = readings[0], whole.budget
    if any("budget" in each.stated for each in readings) and not is_for_one:
        budget = next(each.request.budget for each in readings if "budget" in each.stated)
        if whole.category == "basket" and budget and budget.per != "total":
            parts, budget = (
                [part.but(budget=budget if part.category == "hotel" else None) for part in parts],
                whole.budget,
            )
        elif whole.category == "basket":
            parts = [part.but(budget=None) for part in parts]
    lead = parts[0]
    shared = {
        name: getattr(lead, name)
        for name in BaseRequest.model_fields
        if name not in _OF_THE_WHOLE
        and (whole.is_package or all(getattr(part, name) == getattr(lead, name) for part in parts))
    }
    shared |= {
        name: getattr(first.request, name)
        for name in first.stated & {"currency", "goal", "wants_advice"}
        if not is_for_one
    }
    shared["currency"] = (
        budget.currency if budget and budget != whole.budget else shared.get("currency", whole.currency)
    )
    # Words are unread only if no part read them.
    unread = tuple(
        said for said in first.unread if all(any(said in other for other in each.unread) for each in readings)
    )
    bare = tuple(part.but(assumptions=(), unread=()) for part in parts)
    request = with_remarks(
        whole.but(parts=bare, budget=budget, **shared).aligned(),
        [
            note
            for each in readings
            for name, note in each.notes.items()
            if name != "budget" or each.request.category != "product"
        ],
        unread,
    )
    lasting = [question for each in readings for question in each.dialogue.questions if question.lasts]
    return _reading(request, situation, replace(first, unread=unread, is_whole=not unread), lasting)


def _reading(
    request: Request, situation: Situation, like: Reading, lasting: Sequence[Question] = ()
) -> Reading:
    old, dialogue = situation.request, situation.dialogue
    after = dialogue.after(old) if old and not dialogue.questions else Dialogue(earlier=dialogue.earlier)
    questions = (*lasting, *open_questions(request, situation.today))
    return replace(like, request=request, dialogue=after.but(questions=questions))


def _in_step(parts: Sequence[SingleRequest], lead: Request) -> tuple[SingleRequest, ...]:
    return tuple(part.but(**{name: getattr(lead, name) for name in _TRAVEL}) for part in parts)


def _single(request: Request) -> SingleRequest:
    return request.parts[0] if isinstance(request, SeveralRequest) else request


def _own_words(part: SingleRequest, parts: Sequence[SingleRequest]) -> list[str]:
    """Those that name it, and no other part."""

    def of(each: SingleRequest) -> list[str]:
        is_by_kind = len({other.category for other in parts}) > 1
        return _KINDS.get(each.category or "", "").split() if is_by_kind else words_of(label_of(each))

    others = {word for other in parts if other is not part for word in of(other)}
    own = [word for word in of(part) if word not in others and not word.isdigit()]
    return own or [word for word in of(part) if not word.isdigit()][:1]


def _named(text: str, parts: Sequence[SingleRequest]) -> list[int]:
    named = [
        at for at, part in enumerate(parts) if any(mentions(text, word) for word in _own_words(part, parts))
    ]
    if not named and mentions(text, "game"):  # a title, which was given its console's name
        named = [at for at, part in enumerate(parts) if _ends_with_a_console(label_of(part))]
    if not named and mentions(text, "console"):
        named = [
            at
            for at, part in enumerate(parts)
            if grammar().at("<console> !#word", Sentence(label_of(part)), 0)
        ]
    # "The PS5 controller" is not the PS5.
    fuller = [
        at
        for at in named
        if not any(other != at and mentions(label_of(parts[other]), label_of(parts[at])) for other in named)
    ]
    return fuller or named


def _ends_with_a_console(name: str) -> bool:
    sentence = Sentence(name)
    consoles = (grammar().at("console", sentence, at) for at in range(1, len(sentence)))
    return any(console and console.end == len(sentence) for console in consoles)


def _without_name(text: str, whole: SeveralRequest, named: Sequence[int]) -> str:
    """ "2 controllers" and "the Pixel in 256GB" change a thing, and are no search for another."""
    if len(named) != 1 or not isinstance(part := whole.parts[named[0]], ProductRequest):
        return text
    sentence = Sentence(text)
    if grammar().at("why | !((what | how) about) <question>", sentence, 0):
        return text
    rest = [
        sentence.typed(at, at + 1)
        for at in range(len(sentence))
        if not mentions(f"{part.product} game console", sentence.word(at) or "?")
    ]
    counts = [word for word in rest if word.lower() not in words().filler]
    return (
        f"qty {counts[0]}"
        if len(counts) == 1 and (counts[0].isdigit() or grammar().at("#1-99", Sentence(counts[0]), 0))
        else " ".join(rest) or text
    )


def _which(whole: SeveralRequest) -> str:
    known = listed(label_of(part) for part in whole.parts)
    return f"I cannot tell which you mean, so nothing has changed. Name one of {known}."


def _dropped(text: str, whole: SeveralRequest, named: Sequence[int], situation: Situation) -> Reading | None:
    sentence = Sentence(text)
    leads = (grammar().at("<drop_part> | only | just", sentence, at) for at in range(len(sentence)))
    lead = next(filter(None, leads), None)
    if grammar().at("why", sentence, 0) or not (lead or situation.asked == "parts"):
        return None
    if not named:
        is_for_goods = whole.parts[0].category == "product" and grammar().at(
            "(drop | remove | skip) the", sentence, 0
        )
        return (
            Reading("change", whole, situation.dialogue, refusal=_which(whole))
            if is_for_goods and not grammar().at("#word the (budget | limit | price)", sentence, 0)
            else None
        )
    names = " ".join(
        (
            *(word for at in named for word in _own_words(whole.parts[at], whole.parts)),
            *map(label_of, whole.parts),
            "game console one",
        )
    )
    rest = (
        sentence.word(at)
        for at in range(len(sentence))
        if not (lead and lead.start <= at < lead.end) and sentence.kind(at) != "mark"
    )
    if not all(word in words().filler or word in words().function or mentions(names, word) for word in rest):
        return None
    is_kept = lead is not None and lead.typed.lower() in ("only", "just")
    parts = tuple(part for at, part in enumerate(whole.parts) if (at in named) == is_kept)
    if not parts:
        return Reading("change", whole, situation.dialogue, refusal="That would leave nothing to search for.")
    if len(parts) > 1:
        request: Request = whole.but(parts=parts, assumptions=())
    else:
        request = parts[0].but(budget=parts[0].budget or whole.budget, unread=whole.unread)
    return _reading(request, situation, Reading("change", request))


def _added(text: str, whole: SeveralRequest, situation: Situation, read: Read) -> Reading | None:
    sentence, first = Sentence(text), whole.parts[0]
    lead = grammar().at(
        "<add_part> | (what | how) about" if whole.category == "compare" else "add_part", sentence, 0
    )
    if lead is None or whole.is_package or lead.end == len(sentence):
        return None
    rest = sentence.typed(lead.end, len(sentence))
    if isinstance(first, ProductRequest):
        if (
            not read(text, replace(situation, request=first)).refusal
            and not read(rest, situation.afresh).stands_alone
        ):
            return None
        if (
            not isinstance(asked := read(f"buy {rest}", situation.afresh).request, ProductRequest)
            or not asked.product
        ):
            return None
        name = fitted(asked.product, first.product) if whole.category == "basket" else asked.product
        part: SingleRequest = first.but(
            **product_fields(name), quantity=asked.quantity, goal=usual_goal(name)
        )
    else:
        place = read(f"to {rest}", replace(situation.afresh, only="flight")).request.destination
        if place is None or place.kind == "unknown":
            return None
        part = first.but(destination=place)
    request = whole.but(parts=(*whole.parts, part), assumptions=())
    return _reading(request, situation, Reading("change", request))
