"""Reads a message as a request by itself."""

from dataclasses import replace

from backend.domain.folding import fold
from backend.domain.request import IN_ONE_TOWN, JOURNEYS, Category
from backend.language.claims import Act, Proposal, Several, Situation
from backend.language.goods import is_a_product
from backend.language.grammar import Match
from backend.language.learned.models import tags_of
from backend.language.rules import plan
from backend.language.rules.category import Verdict, category_of, claim_modes, classify
from backend.language.rules.goods import claim_goods
from backend.language.rules.hints import weigh_dates, weigh_places, weigh_refusals, weigh_sums
from backend.language.rules.kind import is_for_the_models, kind_of, kind_of_goods, recast
from backend.language.rules.languages import language_of
from backend.language.rules.mentions import find_stations
from backend.language.rules.money import find_currency
from backend.language.rules.names import find_names
from backend.language.rules.party import claim_party
from backend.language.rules.route import claim_route, join_choices
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import attach_markers, markers_before, weigh_clauses
from backend.language.rules.survey import survey
from backend.language.rules.town import claim_town, find_landmarks
from backend.language.rules.when import claim_dates, claim_times
from backend.language.rules.wishes import claim_wishes, find_wishes
from backend.language.vocabulary import words

_SHORT_NAME_WORDS = 5


def propose_request(text: str, situation: Situation) -> Proposal:
    scan = Scan.of(text, situation)
    scan.take("anew")
    cues = survey(scan)
    if (language := language_of(scan)) != "en":
        unread = frozenset(range(len(scan.sentence)))
        return Proposal(scan.sentence, "request", unread=unread, language=language, is_sure=False)
    verdict = Verdict(situation.only) if situation.only else classify(scan, cues)
    kind = situation.only or kind_of(scan, cues, verdict)
    is_more_to_book = (
        kind in ("car", "event", "restaurant") and verdict.cue is not None and verdict.category == kind
    )
    if not (situation.only or is_more_to_book) and scan.places and plan.is_arranged(Scan.of(text, situation)):
        kind = "trip"
    if kind == "product" and (goods := _goods(scan, cues, verdict)):
        return goods
    if kind != verdict.category or kind == "product":
        verdict = recast(scan, cues, "flight" if kind == "package" else None if kind == "product" else kind)
    if verdict.category and is_for_the_models(scan, verdict):
        scan.tags = tags_of(scan, cues, kind or "")
    if kind == "package":
        return replace(
            proposal_of(scan, "request", verdict, claim_travel(scan, verdict, cues)), is_package=True
        )
    if verdict.category == "trip":
        planned = Scan.of(text, situation)
        planned.take("anew")
        plan.claim_plan(planned)
        scan, cues = (planned, survey(planned)) if any(planned.sentence.claims) else (scan, cues)
    return proposal_of(scan, "request", verdict, claim_travel(scan, verdict, cues))


def _goods(surveyed: Scan, cues: list[Match], by_rules: Verdict) -> Proposal | None:
    """Goods are read afresh: their "May", "Boston" and "for 2" are part of the name. None if no goods are asked for."""
    scan = Scan.of(surveyed.sentence.text, surveyed.situation)
    kind = kind_of_goods(scan)
    scan.tags = tags_of(surveyed, cues, kind)
    scan.take("anew")
    several = claim_goods(scan, kind)
    names = [claim.value for claim in scan.claims if claim.field == "product"]
    if not (names or scan.all("budget") or scan.says("<shopping> | shop | order | gift | present")):
        return None
    is_read = all(is_a_product(name) or (_is_short(name) and not several) for name in names)
    is_sure = by_rules == Verdict("product") and is_read and all(map(_is_english, names))
    return proposal_of(scan, "request", Verdict("product", is_sure=is_sure), several)


def _is_short(name: str) -> bool:
    """A name that we do not know counts as read only if it is too short to hide a sentence."""
    said = fold(name).split()
    return len(said) <= _SHORT_NAME_WORDS and all(
        common.isdisjoint(said) for common in words().foreign.values()
    )


def _is_english(name: str) -> bool:
    return all(letter.isascii() for letter in name if letter.isalpha())


def proposal_of(scan: Scan, act: Act, verdict: Verdict, several: Several | None) -> Proposal:
    claims = tuple(sorted(scan.claims, key=lambda claim: claim.start))
    category, is_sure = verdict.category, verdict.is_sure
    return Proposal(scan.sentence, act, category, claims, scan.unread, several, is_sure=is_sure)


def claim_travel(scan: Scan, verdict: Verdict, cues: list[Match]) -> Several | None:
    category = verdict.category
    if category == "train":
        find_stations(scan)
    weigh_sums(scan)
    find_currency(scan)
    find_wishes(scan, category)
    if category in IN_ONE_TOWN and category != "car":
        find_landmarks(scan)
    find_names(scan, category, is_cued=verdict.cue is not None)
    for wish in scan.find("wish"):
        if category in wish.meaning.split():
            scan.give_up(wish)
    attach_markers(scan)
    weigh_refusals(scan, category)
    if category == "journey":
        claim_modes(scan, cues)
    _explain_cues(scan, category, cues)
    weigh_clauses(scan, verdict.cue.start if verdict.cue else None)
    weigh_places(scan, category)
    weigh_dates(scan)
    several = join_choices(scan, category) if scan.request is None and category != "anywhere" else None
    if category in IN_ONE_TOWN:
        claim_town(scan, category)
    else:
        claim_route(scan, category)
    claim_dates(scan, category)
    claim_times(scan, category)
    claim_party(scan)
    claim_wishes(scan)
    if category == "trip" and scan.request is None:
        _explain_repeats(scan)
    return several


def _explain_repeats(scan: Scan) -> None:
    """ "A family weekend" adds nothing once the children and the dates are given."""
    stated = {claim.field for claim in scan.claims}
    for match in (each for each in scan.find("repeating", claimed=True) if each.meaning in stated):
        scan.unused.difference_update(range(match.start, match.end))
        scan.explain(match)


def _explain_cues(scan: Scan, category: Category | None, cues: list[Match]) -> None:
    """A word for another category is a wish that is not met, unless it is refused or part of this one."""
    wholes = {"trip": ("trip", "flight", "hotel"), "journey": JOURNEYS, "anywhere": ("flight", "trip")}
    # A flight with a stay is read once as each.
    parts = wholes.get("trip" if scan.situation.only else category or "", (category,))
    for cue in (each for each in cues if each.meaning != "none" and scan.sentence.is_free(each.start)):
        markers = markers_before(scan, cue.start)
        is_idle = "faint" in cue.meaning or scan.at("also_filler", cue.start)
        is_by_land = any(claim.field == "travel_by" for claim in scan.claims)
        if (
            markers
            and category == "trip"
            and category_of(cue) == "flight"
            and scan.request
            and not is_by_land
        ):
            scan.claim("origin", Finding("cue", markers[-1].start, cue.end, None, "drop"))
        elif markers and (category not in ("trip", "journey", category_of(cue)) or scan.all("lodging")):
            scan.sentence.claim(markers[-1].start, cue.end, "marker")
        elif category and category_of(cue) not in parts and not is_idle:
            scan.unused.update(range(cue.start, cue.end))
