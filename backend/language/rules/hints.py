"""Corrects the rules' findings where the tagger is confident: what a sum, a firm, a place or a date is there for."""

from dataclasses import replace

from backend.domain.matching.wanted import read_wanted
from backend.domain.request import JOURNEYS, Category
from backend.language.grammar import Match
from backend.language.learned.tags import Tag
from backend.language.rules.money import LEAST_BARE_BUDGET, explain_doubt, found_sum
from backend.language.rules.scan import Scan, overlap
from backend.language.rules.stance import FIRMS, is_past
from backend.language.vocabulary import grammar

LIKELY, SURE = 0.6, 0.9
_ENDS: dict[Tag, str] = {"from": "origin", "to": "destination"}
_SUMS: dict[Tag, str] = {"max": "budget", "seen": "seen_price"}


def weigh_sums(scan: Scan) -> None:
    """A sum is the budget, a price that was seen, or part of a story."""
    for tag, kind in _SUMS.items():
        for span in scan.tags.of(tag, LIKELY):
            match = grammar().at("<amount> <basis>", scan.sentence, span.start)
            is_other = (
                match is None
                or scan.sentence.tokens[span.start].glued
                or (scan.says("face_value") and scan.is_content(match.end))
            )
            if match and match.number and not is_other and ("currency" in match or _is_bare_sum(scan, match)):
                found_sum(scan, kind, match)
    for finding in scan.all("budget") + scan.all("seen_price") if scan.tags.by_token else ():
        odds = {kind: scan.tags.best(tag, finding) for tag, kind in _SUMS.items()}
        kind = max(odds, key=lambda kind: odds[kind])
        if finding.is_inverse or scan.says("limit_on_a_sum", range(finding.start, finding.end)):
            finding.is_confirmed = odds[finding.kind] >= SURE
        elif odds[kind] >= LIKELY:
            finding.kind, finding.note = kind, finding.note if kind == finding.kind else ""
            finding.is_confirmed = kind == "seen_price" or not is_past(scan, scan.clause_of(finding.start))
        elif sum(odds.values()) < 1 - SURE and scan.has_content(finding.start - 4, finding.end + 1):
            scan.give_up(finding)
    explain_doubt(scan)


def _is_bare_sum(scan: Scan, match: Match) -> bool:
    """The figure of "total 25000", and not that of "New Balance 990 womens" or "rated 4.5"."""
    is_led = scan.at("<price_lead> | total | only | now | around", match.start - 1) or "." in match.typed
    is_large = (match.number or 0) >= LEAST_BARE_BUDGET or scan.tags.odds("seen", match) >= SURE
    return (
        is_large
        and not scan.at("!(in #word) <measure>", match.end)
        and bool(is_led or scan.says("price_doubt"))
    )


def weigh_refusals(scan: Scan, category: Category | None) -> None:
    """A name that is ruled out in words that the rules do not know. Some other word must speak against it."""
    for span in scan.tags.of("not", 0.8):
        others = [
            at
            for at in range(len(scan.sentence))
            if scan.sentence.is_free(at) and not span.start <= at < span.end
        ]
        if not scan.says("<marker> | <complaint> | <past>", others) or not scan.unread:
            continue
        firms = [each for each in scan.findings if each.kind in FIRMS and overlap(each, span)]
        for finding in (each for each in firms if each.op == "set"):
            finding.op, finding.marker = "avoid", finding.start
        name = scan.sentence.typed(span.start, span.end)
        is_new = all(name.casefold() not in str(each.value).casefold() for each in scan.all("avoided"))
        is_a_name = name[0].isupper() or read_wanted(name).brand is not None
        if (
            category == "product"
            and is_new
            and is_a_name
            and all(map(scan.is_content, range(span.start, span.end)))
        ):
            scan.found("avoided", span, name, "add").is_confirmed = True


def weigh_places(scan: Scan, category: Category | None) -> None:
    """Where several places are named: which is left, which is gone to, and which is only spoken of."""
    places = [each for each in scan.places if each.op == "set" and each.cue != "landmark"]
    roles = {
        each: cue
        for each in places
        for tag, cue in _ENDS.items()
        if each.is_known
        and scan.tags.odds(tag, each) >= LIKELY
        and not is_past(scan, scan.clause_of(each.start))
    }
    is_a_route = category in (*JOURNEYS, "trip") and sorted(roles.values()) == ["destination", "origin"]
    for finding in places:
        is_sure = max(scan.tags.odds(tag, finding) for tag in _ENDS) >= SURE
        if finding in roles:
            may_change = finding.cue in ("", "inside", "for") or (is_sure and finding.cue in _ENDS.values())
            cue = roles[finding] if is_a_route and may_change else finding.cue
            is_clear = finding.is_clear or (is_sure and not finding.value.is_misspelt)
            finding.is_background, finding.value = False, replace(finding.value, cue=cue, is_clear=is_clear)
        elif roles and scan.tags.odds("none", finding) >= (LIKELY if finding.is_known else SURE):
            finding.is_background = True
            if not finding.is_known and not scan.sentence.is_capitalised(
                finding.start
            ):  # "taken into hospital"
                scan.findings.remove(finding)


def weigh_dates(scan: Scan) -> None:
    """A date in a story is the request's own if the tagger is sure of it and there is no other."""
    dates = scan.all("date")
    sure = [each for each in dates if scan.tags.best("day", each) >= SURE]
    is_undated = all(each.is_background for each in dates)
    for finding in dates if sure else ():
        if finding in sure and is_undated:
            finding.is_background = False
        elif scan.tags.best("day", finding) < 1 - SURE and len(scan.clauses) > 1:
            finding.is_background = True
