"""Decides what the user means by each finding: they want it, refuse it, allow it or withdraw it, or it is only a story.

A marker such as "no" or "don't need" reaches the next finding across small words, and then along a list. Where a
negation, a condition or a past tense reaches nothing for certain, its clause is left unread.
"""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from backend.language.claims import Claim, Op
from backend.language.dates.phrases import in_month_of
from backend.language.grammar import Match
from backend.language.rules.scan import Finding, Scan, overlap
from backend.language.vocabulary import grammar, words

# What a request cannot do without. A story may supply these, and a stray "no" beside them seldom denies them.
CORE = ("place", "date", "length", "party", "flexibility", "way")
FIRMS = ("carriers", "name", "sellers")
_FURTHEST = 8
_BARRIERS = frozenset({"but", "only", "just", "so", "and", "then", "rather"})
_NO_JOINTS = ("the", "a", "an", "via", "from", "in", "on", "flights")
_LISTED = frozenset({"and", "or", "nor", "/", ","})


def markers_before(scan: Scan, at: int) -> list[Match]:
    """The markers that reach the words beginning there, nearest first."""
    sentence, found, edge = scan.sentence, list[Match](), at - _FURTHEST
    while at > max(edge, 0):
        marker = scan.before("marker", at, 6)
        if marker and all(sentence.claims[n] in (None, "marker") for n in range(marker.start, marker.end)):
            found.append(marker)
            at = marker.start
        elif (via := scan.before("changing_at", at)) and sentence.is_free(via.start):
            at = via.start
        elif sentence.is_free(at - 1) and sentence.word(at - 1) in words().filler - _BARRIERS:
            at -= 1
        else:
            break
    return found


def is_past(scan: Scan, clause: range) -> bool:
    return bool(scan.within("past", clause))


def weight_of(scan: Scan, clause: range) -> int:
    """How much a clause looks like the request itself, and not like the story around it."""
    stated = {each.kind for each in scan.findings if each.start in clause and each.kind in ("place", "date")}
    asks = scan.says("asking", clause)
    return min(2, 2 * asks + len(stated)) - 3 * is_past(scan, clause) - (_is_story(scan, clause) and not asks)


def _is_story(scan: Scan, clause: range) -> bool:
    """Whether a clause tells of something that we cannot read, as "the wedding is on 12 June" does."""
    unread = sum(map(scan.is_content, clause))
    return unread > 2 or (unread > 0 and scan.says("<subject> | is | are | has | my | our", clause))


def attach_markers(scan: Scan) -> None:
    _drop_corrected(scan)
    findings = sorted(scan.findings, key=lambda each: each.start)
    for earlier, finding in zip([None, *findings], findings, strict=False):
        if finding.op == "set":
            _weigh_one(scan, finding, earlier)


def weigh_clauses(scan: Scan, main: int | None) -> None:
    """`main` is a token of the clause that names the category, if one does."""
    routes = [c for c in scan.clauses if sum(each.start in c for each in scan.places) > 1]
    for earlier, clause in pairwise([range(0), *scan.clauses]):
        _heed_complaint(scan, earlier, clause)
    for clause in scan.clauses:
        is_main = len(scan.clauses) == 1 or clause in routes or (main is not None and main in clause)
        _weigh_clause(scan, clause, is_main)
    dates, asking = scan.all("date"), range(0) if main is None else scan.clause_of(main)
    if any(each.start in asking for each in dates):  # the request's own day beats one in the lead-up to it
        for finding in (
            each for each in dates if each.start < asking.start and each.value.grain in ("day", "range")
        ):
            finding.is_background |= scan.leg_before(finding.start) != "start"
    quoting = {at for price in scan.all("seen_price") for at in scan.clause_of(price.start)}
    for finding in scan.all("carriers") + scan.all("sellers"):
        if finding.op == "set" and finding.start in quoting:  # naming who quoted a price is no wish for them
            scan.findings.remove(finding)
    for finding in [each for each in scan.findings if each.is_inverse]:
        if finding.op == "avoid":
            finding.op = "set"
        else:
            scan.give_up(finding)


def _weigh_one(scan: Scan, finding: Finding, earlier: Finding | None) -> None:
    sentence, markers = scan.sentence, markers_before(scan, finding.start)
    swap = scan.before("swap_out", finding.start)
    if swap and sentence.word(finding.end) in ("for", "with", "to"):
        markers = [replace(swap, meaning="avoid")]
    after = grammar().at("marker_after", sentence, finding.end)
    if markers:
        for marker in markers:
            marker.claim("marker")
        finding.marker = markers[-1].start
        is_unasked = scan.at("removing", markers[0].start) and not _is_asked_for(scan, finding)
        finding.op = "avoid" if is_unasked else cast(Op, markers[0].meaning)
        if len(markers) > 1:  # "I don't want to skip Kyoto"
            finding.op = "allow"
            if finding.kind != "place":
                scan.give_up(finding)
    elif after:
        after.claim("marker")
        finding.op, finding.end = cast(Op, after.meaning), after.end
    elif earlier and earlier.marker is not None and _is_listed(scan, earlier, finding):
        finding.op, finding.marker = earlier.op, finding.start


def _is_asked_for(scan: Scan, finding: Finding) -> bool:
    """ "Get rid of the hostels" withdraws a wish for one, and otherwise rules them out."""
    if finding.kind == "time":
        return not finding.value.value("daypart") or getattr(scan.request, "departs", None) is not None
    return finding.kind not in (*FIRMS, "lodging") or bool(getattr(scan.request, finding.kind, None))


def _is_listed(scan: Scan, earlier: Finding, finding: Finding) -> bool:
    """ "No Spirit, Frontier" goes on refusing, while "not Friday, Saturday" and "no stops and Delta" do not."""
    between = range(earlier.end, finding.start)
    joints = [scan.word(at) for at in between if scan.word(at) not in _NO_JOINTS]
    if not joints or not _LISTED.issuperset(joints) or scan.at("only | please | instead", finding.end):
        return False
    if joints[-1] in ("or", "nor", "/"):
        return True
    is_alike = earlier.kind == finding.kind and earlier.kind != "date"
    if joints[-1] == "and":
        is_excluding = scan.word(earlier.marker or 0).startswith(("avoid", "exc"))
        return is_alike or is_excluding or earlier.op != "avoid"
    goes_on = scan.says("or | nor | and", range(finding.end, finding.end + 3))
    return is_alike and (goes_on or finding.kind in ("carriers", "name", "lodging", "sellers"))


def _drop_corrected(scan: Scan) -> None:
    """In "to Chicago, no wait, Detroit" the second takes the place of the first."""
    for kind in {each.kind for each in scan.findings} - {"party"}:
        for first, second in pairwise(scan.all(kind)):
            correction = grammar().at("correction", scan.sentence, first.end)
            if correction is None or second.start - correction.end > 1:
                continue
            if kind == "place" and second.cue not in ("", first.cue):
                continue
            scan.sentence.claim(first.start, correction.end, "correction")
            scan.findings.remove(first)
            if kind == "place" and not second.cue:
                second.value = replace(second.value, cue=first.cue, is_clear=first.is_clear)
            if kind == "date":
                second.value = in_month_of(first.value, second.value, scan.situation.today)
                second.start = first.start  # so that the first one's verb applies


def _heed_complaint(scan: Scan, earlier: range, clause: range) -> None:
    """ "Never again" refuses the firm that its own clause names, or else the one before."""
    complaints = [match for at in clause if scan.sentence.is_free(at) and (match := scan.at("complaint", at))]
    firms = [each for each in scan.findings if each.kind in FIRMS]
    own = [each for each in firms if each.start in clause]
    named = own or [each for each in firms if each.start in earlier]
    is_an_aside = named and is_past(scan, clause) and not any(each.start in clause for each in scan.places)
    for finding in (each for each in scan.all("date") if complaints and is_an_aside and each.start in clause):
        scan.give_up(finding)
    for finding in named if complaints else ():
        finding.op, finding.marker = "avoid", finding.start
        for complaint in complaints:
            complaint.claim("marker")
            scan.findings = [each for each in scan.findings if not overlap(each, complaint)]


def _weigh_clause(scan: Scan, clause: range, is_main: bool) -> None:
    inside = [each for each in scan.findings if each.start in clause]
    strays = [marker for marker in scan.within("marker", clause) if marker.meaning == "avoid"]
    conditions, is_story = scan.within("condition_word", clause), _is_story(scan, clause)
    doubts = [each for each in scan.within("past", clause) if each.start not in scan.explained] + conditions
    is_asking = scan.says("<asking> | only | prefer | must | budget", clause)
    is_unclear = scan.has_content(clause.start, clause.stop) and not is_asking
    is_about_kin = is_story and scan.at("(my | our) #word !(and | is coming | #number | aged)", clause.start)
    for finding in (each for each in inside if not each.is_confirmed):
        if is_main:
            is_reached = any(_may_reach(scan, word, finding) for word in strays + doubts)
            is_doubted = is_reached and finding.kind not in CORE
        else:  # a firm or a bare sum in a story is seldom a wish: "the mechanic wants $1800"
            is_passing = finding.kind in (*FIRMS, "lodging") or (finding.kind == "budget" and finding.note)
            is_denied = any(word.start < finding.start or _may_reach(scan, word, finding) for word in strays)
            is_relative = is_about_kin and finding.kind == "party" and finding.start == clause.start
            is_told = doubts or is_denied or is_relative or (is_passing and (strays or is_unclear))
            is_doubted = bool(is_told) and finding.marker is None
        if is_doubted and (finding.kind not in ("place", "date", "length") or strays or conditions):
            scan.give_up(finding)
        finding.is_background = not is_main and (is_doubted or is_story)
    told: list[Finding | Claim] = [*scan.findings, *scan.claims]
    for word in strays + doubts:
        end = word.end
        while end < clause.stop and scan.sentence.is_free(end):
            end += 1
        is_whole = not is_main and not any(each.start in clause for each in told)
        scan.unused.update(clause if is_whole else range(word.start, end))


def _may_reach(scan: Scan, word: Match, finding: Finding) -> bool:
    """ "No awful Ryanair flights" may refuse the airline, while "no smoking with a pool" does not refuse the pool."""
    sentence = scan.sentence
    if finding.end <= word.start:
        is_joined = all(scan.at("is | are | was | flights", at) for at in range(finding.end, word.start))
        return is_joined and (finding.end < word.start or not scan.is_content(word.end))
    between = range(word.end, finding.start)
    return all(sentence.is_free(at) and sentence.word(at) not in ("with", "and") for at in between)
