"""Settles what kind of request a message is, between the rules' verdict and the classifier's."""

from typing import cast

from backend.domain.request import JOURNEYS, Category
from backend.language.goods import is_a_product
from backend.language.grammar import Match
from backend.language.learned.models import goods_odds, kind_odds
from backend.language.rules.category import Verdict, category_of, is_a_package
from backend.language.rules.hints import SURE
from backend.language.rules.scan import Scan

# How much likelier the classifier must find its own kind than the rules', when they have and have not read every word.
_MARGINS = {True: 0.6, False: 0.3}
_MOST_TOKENS = 200
_LEAST_ODDS = 0.5
# Under a half, since the tagger must still find two things.
_LEAST_FOR_SEVERAL = 0.4


def is_for_the_models(scan: Scan, verdict: Verdict) -> bool:
    """They add nothing to a request for travel that the rules have wholly read, and never saw one of pages."""
    is_plain = (
        verdict.is_sure and verdict.cue is not None and not scan.unread and not scan.says("open_destination")
    )
    return len(scan.sentence) <= _MOST_TOKENS and not (is_plain and len(scan.places) < 3)


def kind_of(scan: Scan, cues: list[Match], verdict: Verdict) -> str | None:
    """A category, `package` or None."""
    is_a_guess = verdict.category == "product" and not verdict.is_sure
    names_goods = any(is_a_product(scan.sentence.typed(*run)) for run in scan.runs()) if is_a_guess else False
    ours = None if is_a_guess and not names_goods else verdict.category
    if ours in ("flight", "hotel", "trip") and is_a_package(scan, cues):
        return "package"
    if not is_for_the_models(scan, verdict):
        return None if ours == "product" else ours
    odds = kind_odds(scan, cues, verdict)
    theirs = max(odds, key=lambda kind: odds[kind])
    is_whole = verdict.is_sure and not scan.unread
    is_likelier = odds[theirs] >= _LEAST_ODDS and odds[theirs] - odds[ours or "none"] >= _MARGINS[is_whole]
    kind = theirs if is_likelier and _may_be(scan, cues, verdict, theirs) else ours
    return None if kind == "none" else kind


def kind_of_goods(scan: Scan) -> str:
    """`product`, `compare` or `basket`."""
    odds = goods_odds(scan)
    kind = max(("compare", "basket"), key=lambda kind: odds[kind])
    is_joined = scan.says("<list_joint> | <deciding> | <together> | .") or odds[kind] >= SURE
    return kind if is_joined and odds[kind] >= _LEAST_FOR_SEVERAL else "product"


def _may_be(scan: Scan, cues: list[Match], verdict: Verdict, kind: str) -> bool:
    """Whether the words leave room for that kind. The classifier always has a favourite, even with nothing to go on."""
    named = {category_of(cue) for cue in cues if cue.meaning != "none"}
    is_named = verdict.cue is not None and verdict.cue.meaning.endswith("strong")
    if kind == "anywhere":  # a destination that is merely not given yet is asked for
        return scan.says("open_destination")
    if verdict.category is None and not scan.unread:  # "Rome on Friday"
        return bool(scan.explained) or scan.says("stay | staying | sleep")
    if verdict == Verdict("product") and len(scan.sentence) < 5 and is_a_product(scan.sentence.text):
        return False
    match kind:
        case "none":
            return verdict.category == "product" and len(scan.sentence) > 2
        case "product":
            towns = [each for each in scan.places if each.is_clear and each.is_known]
            is_routed = len(towns) > 1 and bool(scan.all("date")) and verdict.category in JOURNEYS
            is_travel = is_routed or (
                is_named and (any(each.cue for each in towns) or scan.at("about_a_thing", 0))
            )
            return bool(scan.unread) and not is_travel
        case "trip" if is_named:
            return bool(scan.all("length") or scan.all("date")) and "trip" in named
        case "package":
            return verdict.category != "trip"
        case "journey" if verdict.category == "flight":
            is_by_air = scan.all("carriers") or scan.says("(<by_air> | <cue_flight>) !or")
            return not is_by_air and scan.says("any_way")
        case "train" | "bus" | "ferry" if verdict.category == "flight" and not is_named:
            return bool(scan.unread) and not scan.says("airport | layover | business | <airline_short>")
        case "event" if verdict.category == "trip":
            return not scan.all("length") and verdict.cue is None
    return not is_named or kind in named or (kind == "journey" and len(named) > 1)


def recast(scan: Scan, cues: list[Match], kind: str | None) -> Verdict:
    """The verdict for a kind that the rules did not arrive at. A model may overrule it."""
    if kind == "anywhere":
        scan.take("anywhere")
    cue = next((cue for cue in cues if cue.meaning != "none" and category_of(cue) == kind), None)
    return Verdict(cast(Category | None, kind), cue, is_sure=False)
