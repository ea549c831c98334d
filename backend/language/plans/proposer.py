"""Says what a message about a plan means. Each part is acted on whole, or is reported as not done."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from backend.domain.inquiry import Inquiry
from backend.language.apply import filled
from backend.language.claims import PREVIOUS, Act, Claim, Proposal, Situation
from backend.language.learned.parts import LIKELY_ODDS, OFFERED_ODDS, SURE_ODDS
from backend.language.learned.tags import Tagged
from backend.language.plans import bookings, days, journeys, restoring, route, sights, stays, travellers
from backend.language.plans.parts import by_clause, wishes_in
from backend.language.plans.questions import inquiry_of
from backend.language.plans.together import together
from backend.language.plans.wish import COMMANDS, Declined, Unread, Wish
from backend.language.rules.follow_up import only_remarks
from backend.language.rules.listed import find_listed
from backend.language.rules.plan_parts import place_at, stop_named
from backend.language.rules.scan import Scan, overlap
from backend.language.sentence import tokens_of

_SUBJECTS = (bookings, days, journeys, restoring, route, sights, stays, travellers)
HANDLERS = {name: handler for subject in _SUBJECTS for name, handler in subject.HANDLERS.items()}
_ONE_AT_A_TIME = (
    "“Undo” goes back one change each time, so nothing has changed. Or say “go back to version 2”."
)
_DAILY = ("start", "finish", "lunch", "dinner", "slower", "most_sights")


def propose_for_plan(by_rules: Proposal, situation: Situation) -> Proposal:
    """A whole new trip has the act `request`, and is left to be read as one."""
    scan = Scan.of(text := by_rules.sentence.text, situation)
    if completed := _completing(scan):
        return completed
    wishes = [each for wish in wishes_in(scan) for each in _readable(_seconded(wish, by_rules))]
    asking = [each for each in wishes if each.intent.startswith("?")]
    commands = {each.intent for each in wishes} & {*COMMANDS}
    commands |= {"undo"} if scan.says("undo_order") and not commands and not asking else set()
    orders = [
        (each, _claims_of(each)) for each in wishes if each not in asking and each.intent not in commands
    ]
    orders += filter(None, map(_passport_in, asking))
    acted = [each for each, found in orders if found]
    # "Could we go in May, would it be cheaper?"
    if acted and any(each.intent == "?if" and not each.part.slots for each in asking):
        supposed = scan.sentence.typed(acted[0].part.start, acted[-1].part.end)
        return Proposal(scan.sentence, "question", inquiry=Inquiry(topic="what_if", supposed=supposed))
    orders = [(each, found) for each, found in orders if found or not _only_leads_to(each, acted)]
    claims = together(scan, [claim for _, found in orders for claim in found])
    if "new_trip" in commands:
        is_sure = all(each.part.odds >= LIKELY_ODDS for each in wishes if each.intent == "new_trip")
        return Proposal(scan.sentence, "request", is_sure=is_sure)
    if "undo" in commands and scan.says("(last | previous) #2-20 | #2-20 (changes | steps | edits)"):
        doubt = Claim("doubt", "set", _ONE_AT_A_TIME, text, 0, len(scan.sentence))
        return Proposal(scan.sentence, "change", "trip", (doubt,))
    if "undo" in commands or "redo" in commands:
        return replace(
            _going_back(scan, commands), unread=frozenset(tokens_of(*(each.span for each, _ in orders)))
        )
    asked = [*map(inquiry_of, asking)]
    inquiry = asked[0].but(others=tuple(asked[1:])) if asked else None
    if inquiry and not orders:
        return Proposal(scan.sentence, "question", inquiry=inquiry, is_sure=inquiry.topic != "unknown")
    if not (orders or commands) and situation.dialogue.offered and scan.at("agreeing", 0):
        return Proposal(scan.sentence, "yes")
    if not orders and len(commands) == 1:
        return Proposal(scan.sentence, cast(Act, commands.pop()))
    if not orders:
        return only_remarks(scan)
    unread_tokens = frozenset(tokens_of(*(each.span for each, found in orders if not found)))
    return Proposal(
        scan.sentence,
        "change",
        "trip",
        claims,
        unread_tokens,
        inquiry=inquiry,
        is_sure=all(each.is_sure for each in claims),
    )


def _passport_in(question: Wish) -> tuple[Wish, list[Claim]] | None:
    """ "Do Indians need a visa?" also says whose passport it is."""
    slots = question.part.slots[:1]
    if question.intent != "?entry" or not (slots and travellers.nationality_in(question, slots[0])):
        return None
    wish = Wish(replace(question.part, intent="passport", slots=slots), question.scan)
    return (wish, claims) if (claims := _claims_of(wish)) else None


def _seconded(wish: Wish, by_rules: Proposal) -> Wish:
    """If the rules make the same request of the same words, a likely wish is sure and a guess is worth offering."""
    theirs = [claim for claim in by_rules.claims if overlap(claim, wish.part)]
    if wish.part.odds >= SURE_ODDS or not theirs:
        return wish
    sure = Wish(replace(wish.part, odds=1), wish.scan)
    unchanged, ours, rules = (
        filled(replace(by_rules, claims=tuple(claims)), wish.situation).request
        for claims in ((), _claims_of(sure), theirs)
    )
    odds = 1 if wish.part.odds >= LIKELY_ODDS else max(wish.part.odds, OFFERED_ODDS)
    return Wish(replace(wish.part, odds=odds), wish.scan) if ours == rules != unchanged else wish


def _readable(wish: Wish) -> list[Wish]:
    """The wish, or else its clauses, if each of those can be read and it cannot."""
    if wish.intent not in (*HANDLERS, "other") or _claims_of(wish) or wish.says("proviso"):
        return [wish]
    clauses = by_clause(wish)
    if len(clauses) < 2 or not all(_claims_of(each) for each in clauses):
        return [wish]
    return clauses


def _only_leads_to(wish: Wish, acted: Sequence[Wish]) -> bool:
    """Whether it is a reason for another wish, or brings up its subject: "now the flight home: land by 6"."""
    if not acted or wish.part.slots:
        return False
    if wish.says("no | nah | nope") and sum(wish.scan.sentence.kind(at) != "mark" for at in wish.tokens) == 1:
        return True
    is_a_reason = (
        wish.scan.at("<reason_opening> | so <subject>", wish.part.start) and wish.part.odds < SURE_ODDS
    )
    subjects = (each.HANDLERS for each in _SUBJECTS if wish.part.intent in each.HANDLERS)
    return bool(is_a_reason) or any(each.intent in handlers for handlers in subjects for each in acted)


def _going_back(scan: Scan, commands: set[str]) -> Proposal:
    if "redo" in commands or scan.says("undo_regretted"):
        return Proposal(
            scan.sentence, "undo", claims=(Claim("version", "set", PREVIOUS, scan.sentence.text),)
        )
    is_undone = scan.situation.shown.is_unchanged and scan.says("undoing_that")  # "that" was never done
    return Proposal(scan.sentence, "no" if is_undone else "undo")


def _completing(scan: Scan) -> Proposal | None:
    """A bare day, hour or stop, after a wish that was declined for want of one, fills that slot of the wish."""
    situation = scan.situation
    found = _bare_values(Scan.of(scan.sentence.text, situation)) if situation.shown.is_unchanged else []
    if not found:
        return None
    last = situation.shown.last_message
    both = Scan.of(f"{last}\n{scan.sentence.text}", situation)
    start = len(both.sentence) - len(scan.sentence)
    for wish in [each for each in wishes_in(Scan.of(last, situation)) if each.intent in HANDLERS][-1:]:
        is_full = wish.intent == "add" and not wish.take("what")  # we asked which stop should go
        given = [
            Tagged(
                "old" if is_full and each.tag == "town" else each.tag, start + each.start, start + each.end
            )
            for each in found
        ]
        tags = {slot.tag for slot in given}
        kept = (slot for slot in wish.part.slots if slot.tag not in tags)
        completed = Wish(replace(wish.part, slots=(*kept, *given)), both)
        if (claims := _claims_of(completed, is_whole=True)) and claims != _claims_of(wish):
            return Proposal(both.sentence, "change", "trip", tuple(claims))
    return None


def _bare_values(answer: Scan) -> list[Tagged]:
    """Its days, hours and stops, if it says nothing else."""
    found = [
        Tagged(tag, each.start, each.end) for tag in ("day", "time") for each in answer.take(f"bare_{tag}")
    ]
    for place in filter(None, (place_at(answer, at) for at in range(len(answer.sentence)))):
        if stop_named(answer, place):
            answer.sentence.claim(place.start, place.end, "place")
            found.append(Tagged("town", place.start, place.end))
    answer.take("around_an_answer")
    return [] if answer.find("#word | #number") else found


def _claims_of(wish: Wish, *, is_whole: bool = False) -> list[Claim]:
    """None unless all of it is understood, which one that `is_whole` is taken to be."""
    if (handler := HANDLERS.get(wish.intent)) is None or wish.is_belied or wish.says("proviso"):
        return []
    wish = Wish(wish.part, wish.scan)  # with no slot taken yet
    try:
        claims = list(handler(wish))
    except Unread:
        return []
    except Declined as reason:
        return [wish.claim("doubt", str(reason))]
    if (
        wish.intent in _DAILY
        and not wish.days
        and not wish.says("<daily> | days")
        and wish.scan.says("!wed <weekday>")
    ):
        claims = [
            replace(claim, is_sure=False) for claim in claims
        ]  # it may be only for the day that is named
    return [] if _has_spare_values(wish) and not is_whole else claims


def _has_spare_values(wish: Wish) -> bool:
    """Whether it names something that its intent has no use for, or a day, hour or sight that is in no slot."""
    if any(slot.tag != "old" and slot not in wish.taken for slot in wish.part.slots):
        return True
    scan = wish.only(wish.part)
    for slot in wish.part.slots:
        scan.sentence.claim(slot.start, slot.end, "slot")
    days = (
        each
        for each in scan.find("<weekday> | #clock | day #number")
        if each.typed.isalnum() or " " in each.typed or ":" in each.typed
    )
    sights = (
        each for each in find_listed(scan) if each.value[0].kind != "hotel" and wish.typed(each).istitle()
    )
    return any(days) or any(sights)
