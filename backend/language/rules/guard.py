"""Keeps a message about a plan from changing what it does not name.

A claim holds only if its clause is read to the last word. Who goes, when, where and on which flights change only if the
clause is also plainly about that. Any other claim is given up, and its clause is reported as not done.
"""

from dataclasses import replace

from backend.domain.place import is_wide
from backend.domain.request import StopWishes
from backend.language.claims import Claim, Proposal
from backend.language.rules.plan_parts import clause_at, days_in, is_inside_the_area, stop_named, stops_in
from backend.language.rules.reconcile import reconcile
from backend.language.rules.scan import Finding, Scan, overlap
from backend.language.sentence import tokens_of

# Each guarded field, with the pattern of the words that show a clause to be about it.
_SUBJECTS = {
    **dict.fromkeys(("adults", "children", "child_ages", "infants", "travellers", "others"), "of_the_party"),
    **dict.fromkeys(("dates", "start_date", "end_date", "length", "flexibility"), "of_the_dates"),
    **dict.fromkeys(("departs", "arrives", "returns"), "of_the_flights"),
    **dict.fromkeys(("destination", "stops", "stay"), "of_the_route"),
    "origin": "of_the_origin",
}
# The wishes that a day, an hour or a person beside them may belong to: "the beach on Saturday".
_OUTINGS = (
    "interests",
    "sight",
    "appointment",
    "limit",
    "day_trip",
    "free_day",
    "diet",
    "step_free",
    "sets_off_for",
)
# What is true of the travellers whatever else its clause says, unless that is a denial.
_FACTS = ("diet", "step_free", "passport", "for_women")
# What may be said of one stop.
_AT_A_STOP = (
    *StopWishes.model_fields, "sight", "day_trip", "appointment", "sets_off_for", "stops", "has_tickets",
    "departs", "arrives", "returns",
)  # fmt: skip
# The parts of a plan that may be found fault with, and the fields that would mend each.
_REMEDIES = {
    "<a_stay> | <a_bed>": (*StopWishes.model_fields, "goal", "central_stay", "no_hostels", "room_count"),
    "flight | flights | <rail>": (
        "departs", "arrives", "returns", "sets_off_for", "fare_style", "nonstop", "carriers", "travel_by", "goal",
    ),
    "<meal> | dinners | restaurants": ("dinner", "lunch", "meal_times", "meal_style", "sight", "appointment", "diet"),
}  # fmt: skip
_FREES_TIME = {"free_day", "kept_free", "rest", "starts_on"}
_BOTH_WAYS = "I can set that only for both ways, so nothing has changed. For both, say just “{}”."
_NO_EXCEPTIONS = (
    "I cannot leave one stop out of a wish, so nothing has changed. Name the stops that it is for, as in "
    "“a cheaper hotel in” and a town."
)
_WHO_LEAVES = "I cannot tell who that leaves, so nothing has changed. Say who is going, as in “2 adults and 2 children”."


def guard(scan: Scan) -> None:
    """Giving up one claim leaves its clause unread, so the rest of that clause is looked at again."""
    scan.explain(*(harmless := scan.find("<harmless> | <purpose>", claimed=True)))
    scan.unused -= tokens_of(*harmless, *(claim for claim in scan.claims if claim.op == "avoid"))
    scan.unused = {at for at in scan.unused if not scan.sentence.is_break(at)}
    scan.claims = [_as_a_stop(scan, claim) for claim in scan.claims if not _is_aside(scan, claim)]
    scan.claims = [_with_a_parent_kept(scan, claim) for claim in scan.claims]
    _keep_towns(scan)
    if not any(
        _SUBJECTS.get(each.field) == "of_the_dates" or each.field in ("stay", "budget")
        for each in scan.claims
    ):
        scan.unused |= tokens_of(*scan.find("stretching", claimed=True))  # by how much is not said
    while doubtful := [claim for claim in scan.claims if _is_doubtful(scan, claim)]:
        for claim in doubtful:
            scan.claims.remove(claim)
            scan.give_up(claim)
    scan.unused -= tokens_of(*scan.find("whose_need", claimed=True))
    scan.claims = [_for_both_ways(scan, claim) for claim in scan.claims]
    reconcile(scan)
    for clause in scan.clauses:
        is_idle = not any(_touches(claim, clause) and _acts(claim) for claim in scan.claims)
        is_named = any(_touches(claim, clause) for claim in scan.claims)
        is_ordered = _is_an_order(scan, clause) and not scan.at(
            "{<opener>} keep <a_name> <clause_end>", clause.start
        )
        is_about_a_town = is_named and (is_ordered or not any(map(_acts, scan.claims)))
        if is_idle and (is_about_a_town or not scan.unread.isdisjoint(clause)):
            scan.unused.update(clause)  # it is quoted whole, and not in scraps
            scan.claims = [claim for claim in scan.claims if not _touches(claim, clause)]


def excuse_remarks(scan: Scan) -> bool:
    """Beside a change, a reason or a pleasantry is not reported as undone. Returns whether there was one."""
    remarks = [
        each
        for each in scan.clauses
        if scan.claims and scan.unused.issuperset(each) and _is_a_remark(scan, each)
    ]
    for clause in remarks:
        scan.unused.difference_update(clause)
        scan.explained.update(clause)
    return bool(remarks)


def _is_a_remark(scan: Scan, clause: range) -> bool:
    if _repeats_a_claim(scan, clause):
        return True
    if _is_a_complaint(scan, clause):
        return False
    if scan.says("must_fit", clause) or "?" in scan.sentence.typed(clause.start, clause.stop):
        return False
    if scan.at("reason_opening", clause.start) or scan.at("so", clause.stop):
        return True
    if scan.at("but | except | only | unless", clause.start) or (
        scan.says("our_own | not", clause) and scan.says("weekday", clause)
    ):
        return False  # it may limit what was asked
    is_stated = scan.says("statement", clause) or scan.at("{<opener>} <a_subject>", clause.start)
    return bool(is_stated) and not _is_an_order(scan, clause)


def _is_a_complaint(scan: Scan, clause: range) -> bool:
    """ "The hotel could be nicer" is a wish, unless the message does something about the hotel."""
    fields = {each.value[0] if each.field == "limit" else each.field for each in scan.claims}
    fields |= {"room_limit" for each in scan.claims if getattr(each.value, "per", "") == "night"}
    parts = (remedies for part, remedies in _REMEDIES.items() if scan.says(part, clause))
    return scan.says("finding_fault", clause) and any(fields.isdisjoint(remedies) for remedies in parts)


def _repeats_a_claim(scan: Scan, clause: range) -> bool:
    """ "Dave is out, so there are three of us" asks once. So does "we must do the baths, put them on Saturday"."""
    given = {each.field for each in scan.claims if each.op == "set"}
    if given & {"adults", "travellers"} and scan.at(
        "{<opener>} <a_name> (<joins> | <leaves_us>) <clause_end>", clause.start
    ):
        return True
    if "step_free" in given and scan.says("about_steps", clause):
        return True
    limits = {each.value[0] for each in scan.claims if each.field == "limit"}
    if (given | limits) & _FREES_TIME and _is_an_errand(scan, clause) and not scan.says("must_fit", clause):
        return True
    if "passport" in given and scan.says("visa | visas", clause):
        return True
    pinned = [each.value for each in scan.claims if (each.field, each.op) == ("sight", "set")]
    nouns = {entry.meant[0].name.lower().split()[-1] for entry in pinned if len(entry.meant) == 1}
    last = clause.stop - 1 - scan.sentence.is_break(clause.stop - 1)
    return scan.word(last) in nouns and not scan.says("<denial> | <marker> | and | or", clause)


def _is_an_errand(scan: Scan, clause: range) -> bool:
    """ "I need to do laundry" is what the free time is for."""
    return scan.says("an_errand", clause) and not scan.says("<a_stay> | <fare_word>", clause)


def _is_an_order(scan: Scan, clause: range) -> bool:
    opening = scan.at("{and | but | also | then | just | so} (<edit_verb> | <an_imperative>)", clause.start)
    return bool(opening) or scan.says("requesting", clause)


def _acts(claim: Claim) -> bool:
    """A stop that is only named is "allowed"."""
    return (claim.field, claim.op) != ("stops", "allow")


def _with_a_parent_kept(scan: Scan, claim: Claim) -> Claim:
    """In a family, a friend or a grandmother who drops out may never have been counted."""
    request, earlier = scan.request, scan.situation.dialogue.earlier
    if (claim.field, claim.op) != ("adults", "less") or not request:
        return claim
    if request.travellers == request.adults:
        return (
            claim
            if claim.value < request.adults
            else replace(claim, field="doubt", op="set", value=_WHO_LEAVES)
        )
    was_added = request.adults > 2 or any(each.adults < request.adults for each in earlier)
    is_meant = was_added or scan.says("<a_spouse> | <adult_noun>", range(claim.start, claim.end))
    return claim if is_meant else replace(claim, field="doubt", op="set", value=_WHO_LEAVES)


def _for_both_ways(scan: Scan, claim: Claim) -> Claim:
    """ "A direct flight home" must not change the flight out."""
    if claim.field not in ("nonstop", "fare_style", "carriers") or claim.op == "drop":
        return claim
    clause = scan.clause_of(claim.start)
    if scan.says("one_way_only", clause) and not scan.says("both | each way | and (back | home)", clause):
        return replace(claim, field="doubt", op="set", value=_BOTH_WAYS.format(claim.quote))
    return claim


def _is_half_an_exchange(scan: Scan, claim: Claim) -> bool:
    """ "X in place of Y" must not drop Y alone."""
    if claim.op != "avoid" or claim.field not in ("stops", "sight"):
        return False
    takers = ("stops", "day_trip", "destination") if claim.field == "stops" else _OUTINGS
    others = (each for each in scan.claims if each.op in ("set", "add") and each.field in takers)
    return scan.says("exchange", scan.clause_of(claim.end - 1)) and not any(others)


def _is_of_an_amount(scan: Scan, clause: range) -> bool:
    """ "Not less Seoul" and "no more time in Seoul" are about how long it gets, and do not remove it."""
    return scan.says("<denial> | no", clause) and scan.says(
        "less | fewer | shorter | longer | (more | extra | much) (time | <stay_unit>) | (from | off | of) <a_name>",
        clause,
    )


def _is_for_some(scan: Scan, clause: range) -> bool:
    """ "Two of us arrive on Saturday" neither counts the party nor moves the trip, which is one for all."""
    counts = (match.number or 1 for at in clause if (match := scan.at("some_of_us", at)))
    return any(scan.request and count < scan.request.travellers for count in counts)


def _is_unsure_wish(scan: Scan, claim: Claim, clause: range) -> bool:
    """Whether a sight, town or interest that reads as wanted may be refused, or only spoken of."""
    if claim.op not in ("set", "add") or claim.field not in ("interests", "sight", "stops", "room_style"):
        return False
    if any(scan.sentence.is_free(at) and scan.at("<stray_particle> | <denial>", at) for at in clause):
        return True
    if claim.field == "room_style":
        return scan.says("meal", clause) and not scan.says("a_stay")
    return claim.field == "interests" and not (scan.says("liking", clause) or _says_no_more(scan, clause))


def _names_a_stop(scan: Scan, clause: range) -> bool:
    return len(scan.situation.shown.towns) > 1 and any(
        _touches(each, clause) and not _acts(each) for each in scan.claims
    )


def _is_from_the_start(scan: Scan, clause: range) -> bool:
    """A hire car is for the whole route, so it can be newly had only from the first stop."""
    named = {town.name for _, town in stops_in(Scan.of(scan.sentence.text, scan.situation), clause)}
    return not getattr(scan.request, "hire_car", False) and named <= {*list(scan.situation.shown.nights)[:1]}


def begins_a_trip(scan: Scan, alone: Proposal) -> bool:
    """ "A wedding in Florence on Friday" has a place and a day, but is no new trip, and nor is "2 days in Nara" in Japan."""
    places = [claim.value for claim in alone.claims if claim.field == "destination" and claim.value]
    is_named = any(place.is_well_known or place.text[:1].isupper() for place in places)
    is_a_stop = any(is_inside_the_area(scan, place) for place in places)
    lasts = (
        is_named
        and not is_a_stop
        and any(
            claim.field == "length" or (claim.field == "dates" and getattr(claim.value, "grain", "") != "day")
            for claim in alone.claims
        )
    )
    return scan.says("plan | trip | holiday | vacation | itinerary") or (
        lasts and not scan.says("<outing_word> | <in_addition>")
    )


def _keep_towns(scan: Scan) -> None:
    """A wish for one stop's hotel or journey must not spread to all, for want of a word beside the town's name."""
    fresh = Scan.of(scan.sentence.text, scan.situation)
    for claim in [each for each in scan.claims if each.field in StopWishes.model_fields]:
        is_there = scan.word(claim.end) == "there"
        for mention, _ in stops_in(fresh, scan.clause_of(claim.start)):
            if is_there or mention.start in scan.unused:
                scan.unused -= tokens_of(mention)
                scan.claim("stops", Finding("place", mention.start, mention.end, mention, "allow"))


def _touches(claim: Claim, clause: range) -> bool:
    return claim.start < clause.stop and claim.end > clause.start


def _is_aside(scan: Scan, claim: Claim) -> bool:
    """Words that repeat what the plan has, give the reason for a change, or belong to another claim."""
    request, subject = scan.request, _SUBJECTS.get(claim.field)
    assert request
    if subject == "of_the_party" and claim.op == "set":
        others = (each for each in scan.claims if _SUBJECTS.get(each.field) != subject)
        return (claim.field == "others" and request.travellers > 1) or any(
            overlap(claim, each) for each in others
        )
    clause = scan.clause_of(claim.start)
    if claim.field == "destination" and scan.before(
        "this is | its | it is | we are in | were in", claim.start
    ):
        return len(scan.claims) > 1  # "late dinners, this is Spain"
    is_reason = scan.at("so | because | since | as", clause.start) and subject in (
        "of_the_dates",
        "of_the_flights",
    )
    return bool(is_reason) and any(
        other.start < clause.start and _SUBJECTS.get(other.field) == "of_the_flights" for other in scan.claims
    )


def _as_a_stop(scan: Scan, claim: Claim) -> Claim:
    """On a tour of Italy, "we have to see Venice" adds it. Only "Venice instead" or "just Venice" ends the tour."""
    request = scan.request
    if (claim.field, claim.op) == ("stops", "avoid") and scan.says(
        "all_the_time", scan.clause_of(claim.start)
    ):
        return replace(claim, op="allow")  # "not Dublin all week" keeps some of it
    if (claim.field, claim.op) == ("stops", "avoid") and scan.says("excepting") and len(scan.claims) > 1:
        return replace(claim, field="doubt", op="set", value=_NO_EXCEPTIONS)
    if claim.field != "destination" or not (request and request.destination and claim.value):
        return claim
    places = [entry.place(claim.value.text) for entry in claim.value.candidates]
    is_inside = is_inside_the_area(scan, claim.value)
    is_wanted = scan.says("<must> | see | visit | stop | too", scan.clause_of(claim.start))
    if (is_inside or is_wanted) and not any(map(is_wide, places[:1])) and not scan.says("elsewhere"):
        return replace(claim, field="stops", op="add")
    return claim


def _is_doubtful(scan: Scan, claim: Claim) -> bool:
    clause, subject = scan.clause_of(claim.end - 1), _SUBJECTS.get(claim.field)
    if claim.field == "doubt" or not _acts(claim):
        return False
    if claim.field in _FACTS:
        return any(at in scan.unread and scan.at("denial", at) for at in range(clause.start, claim.start))
    if (
        not scan.unread.isdisjoint(clause)
        or _is_for_some(scan, clause)
        or _is_unsure_wish(scan, claim, clause)
        or _is_half_an_exchange(scan, claim)
    ):
        return True
    is_new_car = claim.field == "hire_car" and _is_from_the_start(scan, clause)
    if claim.field not in (*_AT_A_STOP, "budget") and not is_new_car and _names_a_stop(scan, clause):
        return True  # "no museums in Rome" is not about the whole trip
    if claim.field in ("limit", "day_starts", "pace") and scan.says("some_days", clause):
        return True
    if (claim.field, claim.op) == ("stops", "avoid") and _is_of_an_amount(scan, clause):
        return True
    if claim.field == "sight" and scan.says("not sure | unsure", clause):
        return True
    if (claim.field, claim.op) == ("length", "set") and scan.before(
        "first | last | final | add", claim.start
    ):
        return True  # "the last two nights" is no length of the trip
    if claim.field == "goal":  # it is for the whole trip
        return scan.says("keep !it") or scan.says("<a_stay> | <fare_word> | <meal> | food", clause)
    if claim.field == "budget":
        return scan.says("<judging> | food | meals | <fare_word> | activities", clause) and not scan.says(
            "including"
        )
    if claim.field == "sight" and claim.op == "avoid":  # "not the tower, the zoo" corrects us
        return bool(scan.at("not the", clause.start)) and len(scan.clauses) > 1
    if subject is None:
        return False
    if scan.says("hedge", clause):
        return True
    if subject == "of_the_dates" and claim.field != "length" and _is_of_the_mornings(scan, clause):
        return True  # "no early start the day after" does not move the trip
    if claim.op == "set" and subject != "of_the_flights" and scan.says("judging", clause):
        return True  # "three nights is too many" does not ask for three
    if (
        claim.field == "stops" and claim.op == "avoid"
    ):  # "cut Milan to two nights", "fly from Rome, not Milan"
        return scan.says(
            "<of_the_flights> &(from | to | into | back | out of) | <how_long>", clause
        ) and not any(each.op == "add" or each.field == "stay" for each in scan.claims)
    if claim.field == "travellers" and not scan.says(f"<{subject}> | <people_noun> | for", clause):
        return len(scan.clauses) > 1
    if subject == "of_the_party" and _is_only_mentioned(scan, claim):
        return True
    if claim.field == "origin":
        if claim.op == "drop" and scan.says("window", clause):
            return True  # "no flights at night" still has flights
        is_a_transfer = scan.says("to | between | <going_by>", clause) and len(scan.situation.shown.towns) > 1
        return is_a_transfer if claim.op == "drop" else _is_of_an_outing(scan, clause)
    if subject == "of_the_route":
        return claim.field == "destination" and not _is_a_move(scan, claim, clause)
    if subject == "of_the_dates" and _is_a_day_of_the_plan(scan, claim, clause):
        return True
    is_plain = scan.says(subject, clause) or (claim.op in ("more", "less") and subject == "of_the_party")
    if _is_of_an_outing(scan, clause):
        return not is_plain or (
            subject != "of_the_party" and _has_an_outing(scan, clause_at(scan, claim.start))
        )
    if subject == "of_the_flights" and _is_between_stops(scan, clause):
        return True
    # A bare day or hour takes its subject from the rest of the message.
    if claim.field == "length" and claim.op == "set":
        return not (is_plain or (claim.value.days > 1 and _says_no_more(scan, clause)))
    is_bare = subject == "of_the_flights" or getattr(claim.value, "grain", "") == "day"
    whole = range(len(scan.sentence))
    is_of_the_trip = is_plain and (
        subject == "of_the_flights" or scan.says("trip | dates | start | <leaving> | fly", clause)
    )
    if (
        is_bare
        and not is_of_the_trip
        and any(_touches(each, clause) and each.field not in _SUBJECTS for each in scan.claims)
    ):
        return True
    return (
        is_bare
        and not is_plain
        and (bool(scan.unread) or _is_of_an_outing(scan, whole) or not _says_no_more(scan, whole))
    )


def _is_a_day_of_the_plan(scan: Scan, claim: Claim, clause: range) -> bool:
    """A weekday that the plan has is that day. It is a new first or last day only beside a word that says so."""
    if claim.op != "set" or claim.field not in ("dates", "start_date", "end_date"):
        return False
    quoted = range(claim.start, claim.end)
    if scan.says("<month> | next | following", quoted) or not scan.says("weekday", quoted):
        return False
    fresh = Scan.of(scan.sentence.text, scan.situation)
    if scan.says("instead | trip | dates | <lead>", clause) or [
        day.value[:1] for day in days_in(fresh, clause)
    ] == [(1,)]:
        return False
    return getattr(claim.value, "grain", "") != "day" or not scan.says("<leg> | fly | go", clause)


def _is_only_mentioned(scan: Scan, claim: Claim) -> bool:
    """ "Our daughter" is one of the children, and does not count them."""
    if (
        claim.op != "set"
        or claim.field not in ("adults", "children")
        or scan.says("<whole_party> | just | only")
    ):
        return False
    is_counted = any(token.number for token in scan.sentence.tokens[claim.start : claim.end])
    is_a_reason = len(scan.clauses) > 1 and not scan.says("of_the_party", scan.clause_of(claim.start))
    if is_a_reason and not is_counted and any(each.field not in _SUBJECTS for each in scan.claims):
        return True
    is_known = claim.value <= getattr(scan.request, claim.field)
    return bool(scan.at("my | our | with", claim.start)) and is_known and not is_counted


def _says_no_more(scan: Scan, clause: range) -> bool:
    """Words such as "party" and "drive" are passed over in a search, but may be what a day or a place is for."""
    said = tokens_of(*scan.claims, *scan.find("<plain_asking> | <lead> | <aside> | <harmless>", claimed=True))
    return all(at in said or scan.is_small(at) or scan.sentence.kind(at) == "mark" for at in clause)


def _is_a_move(scan: Scan, claim: Claim, clause: range) -> bool:
    """ "Lisbon", "go to Lisbon" and "Lisbon instead" move the trip. "I love Lisbon" and "Lisbon on Friday" do not."""
    if _is_of_an_outing(scan, clause) or scan.says("<elsewhere> | <moving_to>", clause):
        return not _is_of_an_outing(scan, clause) or scan.says("instead", clause)
    beside = [each for each in scan.claims if _touches(each, clause)]
    is_dated = any(getattr(each.value, "grain", "") == "day" for each in beside)
    return not is_dated and _says_no_more(scan, clause)


def _is_of_the_mornings(scan: Scan, clause: range) -> bool:
    if scan.says("nothing | (dont | do not | never) (start | begin | plan)", clause):
        return True
    return any(each.field == "day_starts" and _touches(each, clause) for each in scan.claims)


def _has_an_outing(scan: Scan, clause: range) -> bool:
    """Whether it names one. Beside an interest, "make it 8 days" is still about the trip."""
    return scan.says("outing_word", clause) and not scan.says("trip | holiday | flight | fly | land", clause)


def _is_of_an_outing(scan: Scan, clause: range) -> bool:
    is_wished = any(claim.field in _OUTINGS and _touches(claim, clause) for claim in scan.claims)
    return is_wished or scan.says("outing_word", clause)


def _is_between_stops(scan: Scan, clause: range) -> bool:
    """On a tour, a train's hour or that of "leaving Kyoto" is not the flight's."""
    if len(scan.situation.shown.towns) < 2 or scan.says("home | out | outbound | back | land", clause):
        return False
    stops = (each for each in scan.places if each.start in clause and stop_named(scan, each.value))
    return any(stops) or scan.says("<rail> | bus | ferry", clause)
