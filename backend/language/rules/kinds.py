"""Reads wishes for a kind of place, by what the listings mention: "no jazz", "add a castle", "we don't eat fish"."""

from collections.abc import Iterator
from dataclasses import replace

from backend.domain.categories.names import mentions
from backend.language.claims import Listed
from backend.language.rules.plan_parts import clause_at, days_in, stops_in, with_when
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import markers_before
from backend.language.sentence import Span
from backend.language.values import PlanEntry

_NONE_LISTED = (
    "I found nothing more for “{}” in the sources, so nothing has changed. Ask “what else is there to see?”, or "
    "if you arrange one, say “we have booked” with its name, day and time."
)
_HAS_ALREADY = "The plan already has {}. The sources list no other like it, so nothing has changed."
_NOT_IN_PLAN = "The plan has no {}, and its sources list none, so nothing has changed."
_ALSO_CALLED = {"kid": "children", "child": "children", "toddler": "children", "gig": "concert"}


def claim_kinds(scan: Scan) -> None:
    for match in scan.find("never eating !(<meal> | breakfast | out | early | late | much)"):
        clause = clause_at(scan, match.start)
        for start, end in _runs(scan, range(match.end, clause.stop)):
            match.claim("plan")
            food = scan.sentence.typed(start, end).lower()
            scan.claim("limit", Finding("plan", start, end, ("not_eaten", food)))
    for match in scan.find("skip | no | avoid"):
        if (
            not markers_before(scan, match.start)
            and not _claim_some(scan, match)
            and (kind := kind_at(scan, match.end))
        ):
            planned = [each for each in _of_the_kind(scan, kind.value) if each.day]
            if (
                scan.word(match.start) == "skip"
                and len(planned) == 1
                and not scan.word(kind.end - 1).endswith("s")
            ):
                entry = PlanEntry(planned[0].name, (planned[0],))
                scan.claim("sight", Finding("plan", match.start, kind.end, entry, "avoid"))
            else:
                scan.claim("limit", Finding("plan", match.start, kind.end, ("unwanted", kind.value)))
    for match in (
        scan.find("(put | move) the <kind_of_sight> &(on | to)") if scan.situation.shown.towns else ()
    ):
        if not _of_the_kind(scan, noun := scan.word(match.end - 1)):
            scan.claim("doubt", Finding("plan", match.start, match.end, None), _NOT_IN_PLAN.format(noun))
    for match in scan.find("more <narrow_kind>"):
        if _is_liked_already(scan, match.start + 1):
            _claim_one_of_a_kind(scan, match.start, match.start + 1)
    for match in scan.find("add {a | an | some | another | something | somewhere | anything | for | the}"):
        if match.end > match.start + 1 and scan.word(match.start + 1) != "the":
            _claim_one_of_a_kind(scan, match.start, match.end)


def _is_liked_already(scan: Scan, at: int) -> bool:
    """Then "more castles" can only mean another in the plan."""
    interest = scan.at("interest", at)
    return bool(interest and interest.meaning in getattr(scan.request, "interests", ()))


def _runs(scan: Scan, among: range) -> Iterator[tuple[int, int]]:
    for at in (
        at for at in among if scan.is_content(at) and not (at > among.start and scan.is_content(at - 1))
    ):
        yield (
            at,
            next(end for end in range(at, among.stop + 1) if end == among.stop or not scan.is_content(end)),
        )


def _kind(scan: Scan, start: int, end: int) -> str:
    *first, last = map(scan.word, range(start, end))
    return " ".join((*first, also_called(last)))


def also_called(noun: str) -> str:
    """In the singular, and as a listing would say it."""
    noun = noun.removesuffix("es") if noun.endswith("ches") else noun
    noun = noun if noun.endswith("ss") else noun.removesuffix("s")
    return _ALSO_CALLED.get(noun, noun)


def _of_the_kind(scan: Scan, kind: str) -> list[Listed]:
    listed = scan.situation.shown.listed
    return [each for each in listed if each.kind == "sight" and mentions(f"{each.name} {each.summary}", kind)]


def kind_at(scan: Scan, at: int) -> Finding | None:
    """Claims the words there, if some listing mentions them. An interest is left to its own rule."""
    start = at + (scan.word(at) in ("the", "any", "all"))
    end = next(n for n in range(start, len(scan.sentence) + 1) if not scan.is_content(n))
    is_other = scan.at(
        "!<narrow_kind> <not_a_sight> | #number | <daypart> | <meal> | <daily> | early | late", start
    ) or stops_in(scan, range(start, end))
    if end == start or is_other or not _of_the_kind(scan, kind := _kind(scan, start, end)):
        return None
    scan.sentence.claim(start, end, "plan")
    return Finding("plan", at, end, kind)


def _claim_some(scan: Scan, verb: Span) -> bool:
    """ "Skip the museums in Rome", or "on Friday", drops those that are planned there or then."""
    if not (match := scan.at("[the] <a_word> (in <stop> | on <a_day>) <ending>", verb.end)):
        return False
    noun, among = match.parts("a_word")[0], range(match.start, match.end)
    if not scan.sentence.is_free(noun.start):
        return False
    fresh = Scan.of(scan.sentence.text, scan.situation)
    towns, days = (
        {town.name for _, town in stops_in(fresh, among)},
        {n for day in days_in(fresh, among) for n in day.value},
    )
    kind = _kind(scan, noun.start, noun.end)
    meant = [
        each for each in _of_the_kind(scan, kind) if each.day and (each.town in towns or each.day in days)
    ]
    for each in meant:
        scan.claim("sight", Finding("plan", verb.start, match.end, PlanEntry(each.name, (each,)), "avoid"))
    return bool(meant)


def _claim_one_of_a_kind(scan: Scan, start: int, at: int) -> None:
    """The best that is not yet planned. It takes the day of a sight that the message drops."""
    clause = clause_at(scan, start)
    if markers_before(scan, start) or scan.says(
        "<countable> !<ending> | <stay_unit> !<a_part> | <hire_car>", [at]
    ):
        return
    end = at
    while (scan.is_content(end) or scan.at("class | show", end)) and not scan.at("<a_day> | one", end):
        end += 1
    is_a_person = scan.at("<countable> | <companion>", at) and scan.word(at - 1) != "for"
    if end == at or is_a_person or scan.at("<a_stay> | <fare_word> | stop | <resting> | <more> | free", at):
        return
    typed, towns = scan.sentence.typed(at, end), stops_in(scan, clause)
    entry = with_when(scan, Finding("plan", at, end, None), list(days_in(scan, clause)), PlanEntry(typed))
    dropped = [
        each
        for claim in scan.claims
        if (claim.field, claim.op) == ("sight", "avoid")
        for each in claim.value.meant
    ]
    old = next((each for each in dropped if each.day), None)
    names = [town.name for _, town in towns] or ([old.town] if old else [])
    fitting = [
        each
        for each in _of_the_kind(scan, _kind(scan, at, end))
        if not each.day
        and each.name not in getattr(scan.request, "skipped", ())
        and each.town in (names or [each.town])
        and any(day in each.days_there for day in entry.days or each.days_there)
    ]
    alike = _of_the_kind(scan, _kind(scan, at, end)) or (
        _of_the_kind(scan, "boat") if scan.word(end - 1) == "cruise" else []
    )
    planned = [each for each in alike if each.day and each.town in (names or [each.town])]
    for mention, _ in towns:
        scan.sentence.claim(mention.start, mention.end, "plan")
    finding = Finding("plan", start, end, None)
    if fitting:
        best = max(fitting, key=lambda each: mentions(each.name, _kind(scan, at, end)))
        scan.claim(
            "sight", finding, replace(entry, meant=(best,), days=entry.days or ((old.day,) if old else ()))
        )
    elif planned and not old:
        had = "; ".join(f"{each.name}, on day {each.day}" for each in planned[:3])
        scan.claim("doubt", finding, _HAS_ALREADY.format(had))
    elif old or scan.word(start) == "more" or not scan.at("<interest> <ending>", at):
        scan.claim("doubt", finding, _NONE_LISTED.format(scan.sentence.typed(start + 1, end)))
