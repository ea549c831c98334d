"""Reads a question about the offers or the plan: what it asks, and which offer it points at."""

from decimal import Decimal
from typing import cast

from backend.domain.inquiry import Inquiry, Pointer, Topic
from backend.domain.request import Goal
from backend.language.rules.mentions import find_mentions
from backend.language.rules.route import best
from backend.language.rules.scan import Scan
from backend.language.values import hours_in, sum_in
from backend.language.vocabulary import grammar


def is_a_question(scan: Scan, *, is_read: bool, is_idle: bool) -> bool:
    """ "Does it include bags?" is. "Can you make it nonstop?" and "anything earlier?" ask for a change.

    As a change, the message `is_read` to its last word, or `is_idle` if it would change nothing.
    """
    is_marked, is_led = "?" in scan.sentence.text, scan.says("lead")
    for clause in scan.clauses:
        opening = scan.at("{<aside> | and | but | so | also | ok | okay}", clause.start)
        start = opening.end if opening else clause.start
        if scan.at("question", start) and not scan.at("polite_request", start):
            return True
        is_marked = is_marked or scan.at("(can | could) (i | we) | (is | are) there", start) is not None
    is_about_offers = scan.says("pointing | the #word [#word] one | fee | fees") or is_idle
    return scan.says("question_anywhere") or (
        is_marked
        and not is_read
        and not is_led
        and is_about_offers
        and scan.says("<topic> | <pointing> | is | are")
    )


def inquiry_in(scan: Scan) -> Inquiry:
    topics = list(grammar().find("topic", scan.sentence))
    topic = min(
        topics,
        key=lambda match: (match.meaning != "why", match.meaning in ("hotel", "cost", "times")),
        default=None,
    )
    amenity = topic.value("amenity") if topic else ""
    for match in topics:
        if not scan.sentence.is_capitalised(match.start):  # "Shop D"
            match.claim("topic")
    scan.take("about_offers")
    places: tuple[object, ...] = ()
    day = 0
    if scan.situation.only == "trip":
        day = next((int(match.number or 0) for match in scan.take("day #1-99 | #ordinal day")), 0)
        find_mentions(scan)
        places = tuple(
            best(scan, m).place(m.text) for m in (each.value for each in scan.all("place")) if m.candidates
        )
    asked = cast(Topic, topic.meaning) if topic else "other"
    return Inquiry.model_validate(
        {"topic": asked, "amenity": amenity, "places": places, "day": day, "pointer": pointer_in(scan)}
    )


def pointer_in(scan: Scan) -> Pointer:
    """People repeat a name, a time or a price as their page showed it."""
    sentence, pointer, names = scan.sentence, Pointer(), list[str]()
    for match in scan.take("rank"):
        return pointer.but(place={"last": -1, "second": 2}.get(match.meaning) or int(match.number or 1))
    for match in scan.find("goal"):
        match.claim("goal")
        if match.meaning != "best" and not scan.says(
            "this | it | that"
        ):  # "why is this the cheapest?" is of the pick
            pointer = pointer.but(goal=Goal(match.meaning))
    for match in scan.find("&(#clock | #number <meridiem>) <window>"):
        if (hours := hours_in(match.parts("window")[0], is_late=False)[0]) and hours.moment:
            match.claim("time")
            names += (
                (f"{hours.moment:%H}", f"{hours.moment:%M}")
                if "meridiem" in match
                else match.typed.zfill(5).split(":")
            )
    for match in scan.find("<amount>"):
        is_alone = scan.before("the", match.start) and (
            sentence.word(match.end) == "one" or sentence.is_break(match.end)
        )
        if "currency" in match or (is_alone and (match.number or 0) >= Decimal(100)):
            match.claim("amount")
            pointer = pointer.but(amount=sum_in(match, scan.situation.buyer.currency)[0].amount)
    for at, token in enumerate(sentence.tokens):
        typed = sentence.typed(at, at + 1)
        if sentence.is_free(at) and token.glued and token.kind != "mark" and names:
            names[-1] += typed
        elif scan.is_content(at) or (
            len(typed) == 1 and typed.isupper() and typed != "I" and names
        ):  # "Shop A"
            names.append("nonstop" if token.word == "direct" else typed)
    return pointer.but(names=tuple(names))
