"""Says what a message means by rules alone: its act, its category and its claims."""

from dataclasses import replace
from typing import cast

from backend.domain.inquiry import Inquiry
from backend.domain.request import JOURNEYS, Request
from backend.language.claims import Act, Claim, Proposal, Situation
from backend.language.goods import is_a_product
from backend.language.grammar import Match
from backend.language.plans.proposer import propose_for_plan
from backend.language.rules import plan
from backend.language.rules.category import Verdict, category_of, classify
from backend.language.rules.changes import claim_changes, claim_leftovers
from backend.language.rules.follow_up import (
    LONGEST_PLAIN,
    framed,
    give_up_facts,
    is_told,
    parts_in,
    unread_change,
)
from backend.language.rules.goods import claim_goods
from backend.language.rules.opening import settled
from backend.language.rules.plan_parts import place_at, stop_named
from backend.language.rules.questions import inquiry_in, is_a_question
from backend.language.rules.request import claim_travel, proposal_of, propose_request
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import markers_before
from backend.language.rules.survey import survey
from backend.language.values import Mention, Step
from backend.places import candidates

# On a plan, the words for these cannot be about anything else, as a day, an hour or a person can.
_PLAIN_FIELDS = (
    "amenities", "carriers", "currency", "diet", "fare_style", "filters", "for_women", "hire_car", "meal_style",
    "nonstop", "pace", "passport", "room_style", "step_free", "unread",
)  # fmt: skip


def propose(text: str, situation: Situation) -> Proposal:
    request, scan = situation.request, Scan.of(text, situation)
    if request is None or scan.says("anew"):
        first = settled(propose_request(text, situation.afresh), situation.afresh)
        step = scan.at("<shift> | <stretch>", 0)
        if first.category == "product" and step and step.end == len(scan.sentence):
            first = Proposal(scan.sentence, "request", unread=scan.unread, is_sure=False)
        return replace(first, stands_alone=_stands_alone(scan, first))
    if (command := scan.at("command", 0)) and command.end == len(scan.sentence):
        if command.meaning == "chat" and not situation.dialogue.questions:
            return Proposal(scan.sentence, "question", inquiry=Inquiry(topic="link"))
        return Proposal(scan.sentence, cast(Act, command.meaning))
    if (
        situation.shown.towns
        and not (scan.at("question", 0) or scan.says("plan_topic"))
        and (version := next(iter(scan.find("version")), None))
    ):
        number = Claim("version", "set", int(version.number or 1), version.typed)
        return Proposal(scan.sentence, "undo", claims=(number,))
    alone = propose(text, replace(situation.afresh, only=None))
    if alone.language != "en":
        return replace(alone, act="change")
    if situation.shown.towns and not situation.asked:
        return _about_a_plan(scan)
    change = _change(Scan.of(text, situation))
    is_whole = bool(change.claims) and not change.unread
    if is_whole and all(claim.field in ("wants_advice", "seen_price") for claim in change.claims):
        return change
    parts = () if situation.asked else parts_in(scan, change)
    is_new = any(part.intent == "new_search" for part in parts) and alone.category is not None
    if is_new and (change.category == request.category or _is_another_request(scan, alone, request)):
        return alone
    if parts:
        return framed(scan, parts, _change)
    is_asking = not situation.asked and is_a_question(scan, is_read=is_whole, is_idle=not change.claims)
    is_goods = alone.category == "product" != request.category
    is_about_offers = is_asking and (
        scan.says("pointing | (do | will) i need") or (is_goods and not scan.says("buying"))
    )
    is_wordy = alone.unread and len(alone.unread) > 2 * len(alone.claims) - 2
    is_chat = is_wordy and not scan.says("wanting") and not (alone.is_sure and alone.stands_alone)
    fields = {claim.field for claim in change.claims}
    is_an_edit = not fields.isdisjoint(plan.FIELDS) and fields.isdisjoint({"destination", "length"})
    is_follow_up = (
        is_about_offers
        or is_chat
        or (is_whole and is_goods)
        or is_an_edit
        or is_told(scan, len(scan.sentence) - 1)
    )
    if not is_follow_up and _is_another_request(scan, alone, request):
        return alone if situation.only in (None, alone.category) else propose(text, situation.afresh)
    if is_asking:
        inquiry = inquiry_in(scan)
        return Proposal(scan.sentence, "question", inquiry=inquiry, is_sure=inquiry.topic != "other")
    if scan.says("going_back") and all(claim.field in ("departs", "goal") for claim in change.claims):
        return Proposal(scan.sentence, "undo", is_sure=False)
    # "Pixel 9 under $600" is no budget for a trip.
    if situation.only and is_goods and alone.stands_alone and change.unread:
        return replace(change, claims=(), unread=frozenset(range(len(scan.sentence))))
    return change


def _about_a_plan(scan: Scan) -> Proposal:
    """The rules' reading stands where it is plain, and is short or the only one."""
    text, situation = scan.sentence.text, scan.situation
    by_rules = _change(Scan.of(text, situation))
    is_plain = _is_plain(scan, by_rules)
    if is_plain and len(scan.sentence) <= LONGEST_PLAIN:
        return by_rules
    learned = propose_for_plan(by_rules, situation)
    if learned.act != "request":
        return by_rules if is_plain and learned.act == "change" and not learned.claims else learned
    whole = propose(text, situation.afresh)
    said = {each.field for each in whole.claims}
    if scan.says("plan | trip | holiday | vacation"):
        return whole
    if not (learned.is_sure and said & {"destination", "length"}):
        return unread_change(scan)
    # "What about Portugal?" keeps the rest of the trip.
    return replace(whole, act="change") if said == {"destination"} else whole


def _is_plain(scan: Scan, change: Proposal) -> bool:
    """Whether every word is read, as a wish for the whole trip that could not be about anything else."""
    if change.unread or not change.claims or "?" in scan.sentence.text or scan.at("question", 0):
        return False
    is_local = any(stop_named(scan, place_at(scan, at)) for at in range(len(scan.sentence)))
    is_local |= scan.says("travel_day") or (scan.says("one_way_only") and scan.says("nonstop"))
    is_ordered = scan.at("pin | skip | add | put back", 0)
    return not is_local and all(
        is_ordered and each.value.meant
        if each.field == "sight"
        else each.field in _PLAIN_FIELDS or isinstance(each.value, Step)
        for each in change.claims
    )


def _stands_alone(scan: Scan, first: Proposal) -> bool | None:
    """ "5 days in Lisbon" does, "5 nights in May" may, and "what about Tuesday?" does not."""
    stated = {claim.field: claim.value for claim in first.claims}
    is_placed = bool((place := stated.get("destination")) and place.candidates)
    is_cued = any(cue.meaning == f"{first.category} strong" for cue in scan.find("cue"))
    is_goods = first.category == "product"
    is_named = is_a_product(stated.get("product", "")) if is_goods else is_placed or is_cued
    if first.category and is_named and not scan.says("lead"):
        return True
    is_narrowing = "only" in (scan.word(0), scan.word(len(scan.sentence) - 1))
    is_relative = is_narrowing or scan.says("<lead> | <drop> | <shift> | <stretch>") or scan.at("why", 0)
    return False if is_relative and not (is_placed and is_cued) else None


def _change(scan: Scan) -> Proposal:
    situation, request = scan.situation, cast(Request, scan.request)
    verdict = Verdict(request.category)
    if situation.dialogue.offered and (yes := scan.at("agreeing", 0)):
        yes.claim("command")
    _claim_option(scan)
    if request.category == "trip":
        plan.claim_plan(scan)
    claim_changes(scan, request.category)
    scan.take("lead")
    if request.category == "product":
        claim_goods(scan)
    else:
        scan.explain(*scan.find("aside"))
        cues = survey(scan)
        named = [cue for cue in cues if _names_a_category(scan, cue)]
        if request.category is None:
            verdict = classify(scan, cues)
            verdict = Verdict(None) if verdict.category == "product" else verdict
        elif (
            request.category == "anywhere"
            and any(e.is_clear and e.cue != "origin" and e.is_known for e in scan.places)
            and not situation.asked
            and not scan.says("<drop_part>")
        ):
            verdict = Verdict("flight")
        elif (request.category == "anywhere" and all(category_of(cue) == "flight" for cue in named)) or (
            request.category == "journey"
            and (scan.says("<more_modes>") or any(markers_before(scan, cue.start) for cue in cues))
            and not scan.says("instead")
        ):
            pass
        elif request.category in JOURNEYS[:4] and any(cue.meaning == "journey strong" for cue in cues):
            verdict = Verdict("journey")
        elif named and not situation.only and all(category_of(cue) != request.category for cue in named):
            verdict = Verdict(category_of(named[0]), named[0])
        claim_travel(scan, verdict, cues)
    claim_leftovers(scan, verdict.category)
    _claim_withdrawn(scan, request)
    if request.category not in (None, "trip") and not situation.asked:
        give_up_facts(scan)
    return proposal_of(scan, "change", verdict, None)


def _names_a_category(scan: Scan, cue: Match) -> bool:
    """Whether it is named outright, and not as a refusal, a landmark or an amenity."""
    is_asked = cue.meaning in ("car weak", "flight weak", "bus weak") and scan.says(
        "<lead> | <wanting> | be (cheaper | <comparative>)"
    )
    beside = scan.before("<in_passing> | <beside>", cue.start)
    is_aside = markers_before(scan, cue.start) or (beside and not (beside.start == 0 and scan.at("and", 0)))
    is_aside = is_aside or is_told(scan, cue.start)
    is_swapped = is_asked and not scan.says("(fly | flying) (from | to | into | out | on | back | home)")
    return (cue.meaning.endswith("strong") or is_swapped) and not is_aside and category_of(cue) != "trip"


def _is_another_request(scan: Scan, alone: Proposal, old: Request) -> bool:
    """Whether the words begin a new search. "What about the train?" and "from Boston instead" do not."""
    category, is_led, towns = alone.category, scan.says("lead"), scan.situation.shown.towns
    values = {claim.field: claim.value for claim in alone.claims if claim.op == "set"}
    entries = values["destination"].candidates if "destination" in values else ()
    is_placed, is_dated = bool(entries), bool(values.keys() & {"dates", "start_date", "length"})
    is_cued = any(cue.meaning == f"{category} strong" for cue in scan.find("cue"))
    if category == "product":
        name = values.get("product", "")
        if not name or scan.situation.only or (is_led and old.category == "product"):
            return False
        is_for_travel = old.category != "product" and scan.says("travel_wish")
        is_wish = is_for_travel or scan.at("<wish_opening> | <goods_negation>", 0) or scan.says("pointing")
        is_bought = scan.at("shopping_for", 0) is not None or old.category is None
        return (is_a_product(name) and not is_wish) or (is_bought and not is_led)
    if category is None or old.category is None:
        return category is not None and is_placed
    if scan.situation.only:  # a trip gives way only to a whole trip somewhere else
        ours = {place.name for place in (*towns, old.destination) if place}
        is_elsewhere = is_placed and ours.isdisjoint(entry.name for entry in entries)
        is_whole = is_dated or is_cued or scan.says("plan | trip | holiday | vacation")
        return is_elsewhere and is_whole and bool(towns) and not is_led and not scan.says("adding")
    if old.category == "product":
        return is_placed or (is_cued and not is_led)
    has_ends = is_placed and (category not in JOURNEYS or "origin" in values)
    is_whole = has_ends and (is_dated or category in ("event", "restaurant"))
    if category == old.category:
        return is_whole and not is_led and (is_cued or "origin" in values)
    if category == "trip" and not is_cued:
        return is_placed and not is_led and old.category not in ("hotel", "car") and "origin" not in values
    if is_cued:
        return (is_placed or category == "trip") and (is_whole or not is_led)
    if category == "flight" and "origin" in values:
        return old.category not in JOURNEYS
    return is_whole and not is_led


def _claim_option(scan: Scan) -> None:
    """ "The second one", of the destinations that were suggested."""
    options = scan.situation.shown.options
    for match in scan.find("option") if options else ():
        number = len(options) if match.meaning == "last" else int(match.number or 0)
        markers = markers_before(scan, match.start)
        if 0 < number <= len(options):
            place = options[number - 1]
            entries = tuple(entry for entry in candidates(place.name) if entry.country == place.country)
            start = markers[-1].start if markers else match.start
            finding = Finding("option", start, match.end, Mention(place.name, entries, is_qualified=True))
            scan.claim("stops" if markers else "destination", finding, op="avoid" if markers else "set")
    for match in scan.find("other_options") if options else ():
        scan.claim("ideas", Finding("option", match.start, match.end, True))


def _claim_withdrawn(scan: Scan, request: Request) -> None:
    """ "Forget the window seat" takes back words that were never checked."""
    for said in request.unread if scan.says("<drop> | <no_matter>") else ():
        theirs = {token.word for token in Scan.of(said, scan.situation).sentence.tokens}
        if named := [at for at in sorted(scan.unread) if scan.word(at) in theirs]:
            clause = scan.clause_of(named[0])
            scan.unused.difference_update(clause)
            scan.explained.update(clause)
            scan.claims.append(Claim("unread", "drop", said, scan.sentence.typed(clause.start, clause.stop)))
