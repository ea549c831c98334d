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
    is_counted = any(
        each.value.meaning in ("adults", "total", "tickets", "bare", "couples") for each in findings
    )
    companions = 0
    for finding in findings:
        finding.op, match = "set", finding.value
        if match.meaning in ("company", "peers", "pair", "alone"):
            companions += {"pair": 1 - companions, "peers": match.whole("heads")}.get(
                match.meaning, _companions(match)
            )
            if not is_counted:
                scan.claim("adults", finding, 1 + companions, is_sure=not scan.unread)
        else:
            _claim_count(scan, finding, match)
    if scan.situation.request and scan.says("whole_party") and findings:
        scan.claim("children", findings[0], op="drop")
    young = [each for each in scan.claims if each.field in ("children", "child_ages", "infants")]
    for match in (
        scan.find("own_seat") if young or (scan.situation.request and scan.situation.request.infants) else ()
    ):
        scan.claim("seated_infants", scan.found("party", match, match.whole("heads") or None))
    for match in scan.find("their_ages") if young or scan.situation.request else ():
        scan.claim("child_ages", scan.found("party", match, ages_in(match)))


def _claim_count(scan: Scan, finding: Finding, match: Match) -> None:
    heads, sentence = match.whole("heads", 2 if "twins" in match else 1), scan.sentence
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
        case "children" | "by_age":
            ages = ages_in(match)
            if match.meaning == "by_age" and ages[0] >= ADULT_FROM:
                return scan.give_up(finding)
            if match.meaning == "children":
                scan.claim("children", finding, max(heads, len(ages)))
            if ages:
                is_shared = len(ages) == 1 and (
                    match.meaning == "by_age" or "twins" in match or "both" in match.typed
                )
                scan.claim("child_ages", finding, ages * min(heads, ADULT_FROM) if is_shared else ages)
        case "total" | "tickets" | "bare" | "lettered":
            finding.note = f"{match.typed} read as a party of {heads}" if match.meaning == "lettered" else ""
            # "For 2 and a baby" adds the baby; "a family of 4 with 2 kids" does not add the kids.
            joint = sentence.word(match.end)
            is_added_to = joint in ("and", "+", "plus") or (
                joint == "with" and match.meaning != "tickets" and "of" not in match.typed.split()
            )
            has_young = any(
                each.start > finding.start and each.value.meaning != "adults" for each in scan.all("party")
            )
            scan.claim("adults" if is_added_to and has_young else "travellers", finding, heads)
        case "uncounted":
            scan.claim("others", finding, match.typed, is_sure=False)
    return None


def _companions(match: Match) -> int:
    return sum(2 if "parents" in part else part.whole("heads", 1) for part in match.parts("company"))


def ages_in(match: Match) -> tuple[int, ...]:
    ages = match.parts("age") or match.parts("stated_age")
    return tuple(int(age.number or 0) // (12 if "months" in age else 1) for age in ages)
