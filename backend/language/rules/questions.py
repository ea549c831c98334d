"""Reads a question about the offers or the plan: what it asks, and which offer it points at."""

from backend.domain.inquiry import Inquiry, Pointer
from backend.domain.request import Goal
from backend.language.rules.listed import find_listed
from backend.language.rules.mentions import best, find_mentions
from backend.language.rules.plan_parts import days_in
from backend.language.rules.scan import Scan
from backend.language.sentence import tokens_of
from backend.language.values import hours_in, sum_in

_BROAD_TOPICS = ("hotel", "cost", "times")
_PLACES = {"first": 1, "second": 2, "last": -1}
_PARTS = (
    "topic", "plan_topic", "plan_question", "ride_mode", "facility", "spending", "share_of_cost", "part_asked", "a_stay",
    "of_money", "leg", "currency", "question", "plain_question", "diet",
)  # fmt: skip


def is_a_question(scan: Scan, *, is_read: bool, is_idle: bool) -> bool:
    """ "Does it include bags?" is. "Can you make it nonstop?" and "anything earlier?" ask for a change.

    As a change, the message `is_read` to its last word, or `is_idle` if it would change nothing.
    """
    if scan.situation.only and scan.says("plan_topic") and not scan.says("another_room"):
        return True
    is_marked, is_led = "?" in scan.sentence.text, scan.says("lead")
    for clause in scan.clauses:
        opening = scan.at("{<aside> | and | but | so | also | ok | okay}", clause.start)
        start = opening.end if opening else clause.start
        if scan.at("question", start) and not scan.at("polite_request", start):
            return True
        is_marked = is_marked or scan.at("(can | could) (i | we) | (is | are) there", start) is not None
    is_about_offers = scan.says("pointing | the #word [#word] one | fee | fees") or is_idle
    is_open = is_marked and not is_read and not is_led and scan.says("<topic> | <pointing> | is | are")
    return scan.says("question_anywhere") or (is_open and is_about_offers)


def inquiry_in(scan: Scan, *, is_of_a_place: bool = False) -> Inquiry:
    topics, inquiry = scan.find("topic"), Inquiry(topic="other")
    if topics:
        topic = min(topics, key=lambda each: (each.meaning != "why", each.meaning in _BROAD_TOPICS))
        inquiry = inquiry.but(topic=topic.meaning, amenity=topic.value("amenity"))
    listed = find_listed(scan, is_led=is_of_a_place)
    goals = tokens_of(*scan.find("goal"))  # "the best reviews" points at an offer
    for match in topics:
        if not scan.sentence.is_capitalised(match.start) and match.start not in goals:  # "Shop D"
            match.claim("topic")
    scan.take("about_offers")
    if scan.situation.only == "trip":
        inquiry = _about_a_plan(scan, inquiry).but(
            listed=tuple(each.name for found in listed for each in found.value)
        )
        inquiry = inquiry.but(unread=_left_over(scan))
    return inquiry.but(pointer=pointer_in(scan))


def _left_over(scan: Scan) -> tuple[str, ...]:
    """The words that no topic or part of one accounts for."""
    known = tokens_of(*(match for name in _PARTS for match in scan.find(name, claimed=True)))
    towns = {town.name.lower() for town in scan.situation.shown.towns}
    named = [each for each in scan.mentions if each.is_well_known or each.text.lower() in towns]
    known |= tokens_of(*named, *(each for each in scan.mentions if each.text.istitle()))
    unsure = tokens_of(*scan.mentions)
    left = (
        at for at in range(len(scan.sentence)) if (scan.is_content(at) or at in unsure) and at not in known
    )
    return tuple(scan.sentence.typed(at, at + 1) for at in left)


def _about_a_plan(scan: Scan, inquiry: Inquiry) -> Inquiry:
    topics = (match for name in ("plan_topic", "plan_question") for match in scan.find(name, claimed=True))
    topic = next((match.meaning for match in topics), inquiry.topic)
    mode = next((match.meaning for match in scan.find("ride_mode", claimed=True)), "")
    version = next((int(match.number or 1) for match in scan.find("version", claimed=True)), 0)
    amenity = next((match.meaning for match in scan.find("facility", claimed=True)), inquiry.amenity)
    days = [number for day in days_in(scan, range(len(scan.sentence))) for number in day.value or (-1,)]
    if topic in ("other", "why", "amenity") and scan.says("of_money"):
        topic = "cost"
    elif topic == "other" and scan.says("(is | are) there (a | an | any | anything)"):
        topic = "kind"
    legs = {match.meaning for match in scan.find("leg", claimed=True) if match.typed.lower() != "from"}
    leg = (
        "end"
        if "end" in legs or scan.says("home | for the airport")
        else "arrive"
        if "arrive" in legs
        else "start"
        if scan.says("out | outbound | leave | depart")
        else ""
    )
    find_mentions(scan)
    places = tuple(best(scan, each).place(each.text) for each in scan.mentions if each.candidates)
    return inquiry.but(
        topic=topic,
        days=tuple(days),
        places=places,
        is_about_the_stay=scan.says("a_stay"),
        leg=leg,
        mode=mode,
        version=version,
        amenity=amenity,
        spending=next((match.meaning for match in scan.find("spending", claimed=True)), ""),
        per=next((match.meaning for match in scan.find("share_of_cost", claimed=True)), ""),
        currency=next((match.meaning for match in scan.find("currency", claimed=True)), ""),
        part=next((match.meaning for match in scan.find("part_asked", claimed=True)), ""),
    )


def pointer_in(scan: Scan) -> Pointer:
    """People repeat a name, a time or a price as their page showed it."""
    sentence, pointer, names = scan.sentence, Pointer(), list[str]()
    if places := [_PLACES.get(match.meaning) or int(match.number or 1) for match in scan.take("rank")]:
        return pointer.but(
            place=next((place for place in places if place != 1), 1)
        )  # "why" sets it against the pick
    for match in scan.take("goal"):  # but "why is this the cheapest?" points at the pick
        if match.meaning != "best" and not scan.says("this | it | that"):
            pointer = pointer.but(goal=Goal(match.meaning))
    for match in scan.find("&(#clock | #number <meridiem>) <window>"):
        if (hours := hours_in(match.parts("window")[0], is_late=False)[0]) and hours.moment:
            match.claim("time")
            names += (f"{hours.moment:%H:%M}" if "meridiem" in match else match.typed.zfill(5)).split(":")
    for match in scan.find("<amount>"):
        is_last = scan.word(match.end) == "one" or sentence.is_break(match.end)
        is_alone = is_last and scan.before("the", match.start)
        if "currency" in match or (is_alone and (match.number or 0) >= 100):
            match.claim("amount")
            pointer = pointer.but(amount=sum_in(match, scan.situation.buyer.currency)[0].amount)
    for at, token in enumerate(sentence.tokens):
        typed = sentence.typed(at, at + 1)
        is_letter = len(typed) == 1 and typed.isupper() and typed != "I"  # "Shop A"
        if sentence.is_free(at) and token.glued and token.kind != "mark" and names:
            names[-1] += typed
        elif scan.is_content(at) or (is_letter and names):
            names.append("nonstop" if token.word == "direct" else typed)
    return pointer.but(names=tuple(names))
