"""Reads who is going: adults, children with their ages, and infants."""

from dataclasses import replace

from backend.domain.request import ADULT_FROM
from backend.language.grammar import Match
from backend.language.rules.scan import Finding, Scan
from backend.language.vocabulary import grammar


def find_party(scan: Scan) -> None:
    matches = [match for match in scan.find("party") if match.meaning != "other"]
    # Beside another count, "7p" is the time.
    matches = [match for match in matches if match.meaning != "lettered"] or matches[:1]
    for match in matches:
        # The words between "two" and "tickets" belong to other fields.
        span = match.parts("heads")[0] if match.meaning == "tickets" else match
        scan.found("party", span, match)
    for finding in scan.all("party"):
        finding.value = _grown_up(scan, _recounted(finding.value), is_alone=len(matches) == 1)


def _recounted(match: Match) -> Match:
    """ "For 2, no, make it 3", unless another number comes between, which may be the one corrected."""
    sentence = match.sentence
    if "heads" not in match or "age" in match or "stated_age" in match:
        return match
    for at in range(match.end, len(sentence)):
        if sentence.word(at)[:1].isdigit() or sentence.tokens[at].number is not None:
            break
        if recount := grammar().at("new_count", sentence, at):
            recount.claim("party")
            others = tuple(capture for capture in match.captures if capture.name != "heads")
            return replace(match, captures=recount.captures + others)
    return match


def _grown_up(scan: Scan, match: Match, *, is_alone: bool) -> Match:
    """ "8 girls" are adults when nobody brings them, or on a hen weekend."""
    sentence = scan.sentence
    is_bare = match.end - match.start == 2 and sentence.tokens[match.start].number is not None
    if match.meaning != "children" or not is_bare or sentence.word(match.end - 1) not in ("girls", "boys"):
        return match
    if sentence.word(match.start - 1) in ("with", "and", "+", "plus"):
        return replace(match, meaning="peers") if scan.says("grown_up_outing") else match
    return replace(match, meaning="total") if is_alone else match


def claim_party(scan: Scan) -> None:
    findings = scan.all("party")
    for finding in findings:
        if finding.op == "avoid" and finding.value.meaning not in ("children", "infants", "uncounted"):
            scan.give_up(finding)
        elif finding.op in ("avoid", "drop") or finding.value.meaning == "none":
            scan.claim("infants" if "infant_noun" in finding.value else "children", finding, op="drop")
    findings = [each for each in scan.all("party") if each.op in ("set", "allow")]
    kinds = {each.value.meaning for each in findings}
    is_counted, companions = kinds & {"adults", "total", "tickets", "bare", "couples"}, 0
    for finding in findings:
        finding.op, match = "set", finding.value
        if match.meaning in ("company", "pair", "alone", "peers"):
            joining = match.whole("heads") if match.meaning == "peers" else _companions(match)
            companions = 1 if match.meaning == "pair" else companions + joining
            if not is_counted:
                scan.claim("adults", finding, 1 + companions, is_sure=not scan.unread)
        else:
            _claim_count(scan, finding, match)
    if scan.request and scan.says("whole_party") and findings:
        scan.claim("children", findings[0], op="drop")
    young = [each for each in scan.claims if each.field in ("children", "child_ages", "infants")]
    for match in scan.find("own_seat") if young or (scan.request and scan.request.infants) else ():
        scan.claim("seated_infants", scan.found("party", match, match.whole("heads") or None))
    for match in scan.find("their_ages") if young or scan.request else ():
        scan.claim("child_ages", scan.found("party", match, ages_in(match)))


def _claim_count(scan: Scan, finding: Finding, match: Match) -> None:
    heads, ages = match.whole("heads", 2 if "twins" in match else 1), ages_in(match)
    match match.meaning:
        case "adults":
            rooms = [each.value for each in scan.all("rooms")] if "per_room" in match else []
            scan.claim("adults", finding, heads * (rooms[-1] if rooms else 1) + _companions(match))
        case "family":
            scan.claim("adults", finding, heads)
            scan.claim("children", finding, match.whole("young"))
        case "couples":
            scan.claim("adults", finding, 2 * heads)
        case "infants":
            scan.claim("infants", finding, heads)
        case "by_age" if ages[0] >= ADULT_FROM:
            scan.give_up(finding)
        case "children" | "by_age":
            if match.meaning == "children":
                scan.claim("children", finding, max(heads, len(ages)))
            if len(ages) == 1 and (match.meaning == "by_age" or "twins" in match or "both" in match.typed):
                scan.claim("child_ages", finding, ages * min(heads, ADULT_FROM))
            elif ages:
                scan.claim("child_ages", finding, ages)
        case "total" | "tickets" | "bare" | "lettered":
            finding.note = f"{match.typed} read as a party of {heads}" if match.meaning == "lettered" else ""
            # "For 2 and a baby" adds the baby; "a family of 4 with 2 kids" does not add the kids.
            is_whole = match.meaning == "tickets" or "of" in match.typed.split()
            is_added_to = scan.at("and | + | plus" if is_whole else "and | + | plus | with", match.end)
            later = (each.value for each in scan.all("party") if each.start > finding.start)
            has_young = any(each.meaning != "adults" for each in later)
            scan.claim("adults" if is_added_to and has_young else "travellers", finding, heads)
        case "uncounted":
            scan.claim("others", finding, match.typed, is_sure=False)


def _companions(match: Match) -> int:
    return sum(2 if "parents" in part else part.whole("heads", 1) for part in match.parts("company"))


def ages_in(match: Match) -> tuple[int, ...]:
    ages = match.parts("age") or match.parts("stated_age")
    return tuple(int(age.number or 0) // (12 if "months" in age else 1) for age in ages)
