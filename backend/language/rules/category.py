"""Decides a request's category, from its cue words and the words around them."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

from backend.domain.fields import declared_fields
from backend.domain.request import SHAPES, Category
from backend.language.dates.phrases import DatePhrase
from backend.language.goods import is_a_product
from backend.language.grammar import Match
from backend.language.rules.mentions import best
from backend.language.rules.names import name_before_town
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import is_past, markers_before, weight_of
from backend.language.sentence import tokens_of
from backend.language.values import Mention
from backend.language.vocabulary import grammar

# A plural describes no other noun, as the "train" of "train set" does.
_PLURAL_CUES = ("flights", "hotels", "restaurants", "trains", "buses", "concerts", "events")
_STRENGTHS = {"strong": 3, "weak": 2, "faint": 0}
_KNOWN_BY_FIELDS: tuple[Category | None, ...] = ("hotel", "car", "restaurant", "flight")
_SHARED_FIELDS = ("goal", "refundable", "min_rating", "area", "carriers")
_MODES = ("flight", "train", "bus", "ferry")
_ROUTED = (*_MODES, "journey", "car")
# With this many unread words and no sign of travel, a text describes goods whatever nouns it holds.
_DESCRIPTION_WORDS = 5


@dataclass(frozen=True)
class Verdict:
    category: Category | None
    cue: Match | None = None
    """The words that name it."""
    is_sure: bool = True


@dataclass(frozen=True)
class _Signs:
    """What the message shows besides its cue words."""

    mentions: list[Mention]
    has_place: bool
    """A place after "in", "to" or the like."""
    has_bare_place: bool
    has_route: bool
    has_date: bool
    is_booking: bool
    unread: int

    @property
    def is_situated(self) -> bool:
        return self.has_place or self.has_date or self.has_route

    @property
    def has_any_place(self) -> bool:
        return self.has_place or self.has_bare_place


def category_of(cue: Match) -> Category:
    return cast(Category, cue.meaning.split()[0])


def _strength(cue: Match) -> int:
    return _STRENGTHS[cue.meaning.split()[1]]


def classify(scan: Scan, cues: list[Match]) -> Verdict:
    """ "Product" only means that it is nothing else. The reader of goods may yet find no name."""
    signs = _signs(scan, cues)
    cues = [cue for cue in cues if cue.meaning != "none" and not markers_before(scan, cue.start)]
    if _is_titled_goods(scan, cues, signs) or (not signs.has_route and _wants_goods(scan, cues)):
        return Verdict("product")
    held = [cue for cue in cues if (_strong_holds if _strength(cue) == 3 else _weak_holds)(scan, cue, signs)]
    scores = {cue: _score(scan, cue) for cue in held}
    held = sorted((cue for cue in held if scores[cue] >= 0), key=lambda cue: -scores[cue])
    verdict = _by_wishes(scan, _from_cues(scan, held, scores, signs) or _without_cues(scan, signs), signs)
    heading = (each for each in scan.places if each.cue == "destination" and each.is_clear)
    are_stories = (len(scan.clauses) > 1 and weight_of(scan, scan.clause_of(m.start)) < 1 for m in heading)
    is_open = scan.says("anywhere") and all(are_stories)
    is_from_only = signs.has_place and all(m.cue == "origin" for m in signs.mentions if m.is_clear)
    is_open = is_open or (is_from_only and scan.says("where | places | destination | fly to from"))
    is_leaving = any(m.cue == "origin" or scan.word(m.end) == "to" for m in signs.mentions if m.candidates)
    is_unnamed = verdict.cue is None or not _strength(verdict.cue)
    if is_open and (verdict.category == "flight" or (is_leaving and is_unnamed)):
        scan.take("anywhere")
        return Verdict("anywhere", verdict.cue)
    return verdict


def claim_modes(scan: Scan, cues: list[Match]) -> None:
    """ "No buses" rules one out. "Train or bus" names all that will do, and "by train or whatever" does not."""
    named = [cue for cue in cues if category_of(cue) in _MODES and _strength(cue)]
    refused: list[Match] = []
    for cue in named:
        is_listed = (
            bool(refused)
            and scan.word(cue.start - 1) in ("or", "and", "nor", ",")
            and refused[-1].end == cue.start - 1
        )
        if (
            (markers := markers_before(scan, cue.start))
            or is_listed
            or scan.before("<drop_part> [the]", cue.start)
        ):
            lead = markers[-1] if markers else scan.before("<drop_part> [the]", cue.start) or cue
            scan.claim("modes", Finding("cue", lead.start, cue.end, category_of(cue), "avoid"))
            refused.append(cue)
    wanted = [cue for cue in named if cue not in refused]
    is_closed = len({*map(category_of, wanted)}) > 1 and not scan.says(
        "whatever | whichever | anything | any | etc | other"
    )
    for cue in wanted if scan.request or is_closed else ():
        scan.claim(
            "modes",
            Finding(
                "cue",
                cue.start,
                cue.end,
                category_of(cue),
                "allow" if scan.request and not is_closed else "set",
            ),
        )
    scan.take("more_modes")


def is_a_package(scan: Scan, cues: list[Match]) -> bool:
    """Whether it asks for a flight and a stay together, and for nothing else of a trip."""
    asked = [
        cue for cue in cues if not markers_before(scan, cue.start) and not scan.before("my | our", cue.start)
    ]
    pairs = (("flight", "and_a_stay"), ("hotel", "and_a_flight"))
    is_joined = any(
        cue.start < joint.start and not is_past(scan, scan.clause_of(joint.start))
        for category, pattern in pairs
        for cue in asked
        if (category_of(cue) == category and _strength(cue) > 1) or "package" in cue
        for joint in scan.find(pattern, claimed=True)
    )
    return is_joined and not scan.find("whole_trip", claimed=True)


def _by_wishes(scan: Scan, verdict: Verdict, signs: _Signs) -> Verdict:
    """Where no word names the category outright, its fields may: "4 stars with a gym" is a stay."""
    if (verdict.cue and _strength(verdict.cue) == 3) or not (signs.is_situated or signs.has_bare_place):
        return verdict
    if verdict.category in ("trip", "journey") or (verdict.category == "product" and verdict.is_sure):
        return verdict
    votes: Counter[Category | None] = Counter()
    for category in _KNOWN_BY_FIELDS:
        own = (each for name, each in declared_fields(SHAPES[category]).items() if name not in _SHARED_FIELDS)
        votes[category] = sum(len(scan.find(field.declared.words)) for field in own if field.declared.words)
    votes["hotel"] += any(each.value.in_nights for each in scan.all("length"))
    votes["hotel"] += scan.says("guest (score | rating)")
    votes["car"] += scan.says("drop [it] off | dropoff | pick [it] up | pickup")
    votes["restaurant"] += bool(scan.all("time") and scan.all("party")) and not signs.has_route
    head_start = 2 if verdict.category == "flight" and signs.has_route else 0
    needed = votes[verdict.category] + (verdict.cue is not None) + head_start
    votes["train"] = 3 if scan.says("train_sign") and signs.has_route else 0
    (category, most), (_, second) = votes.most_common(2)
    is_unplaced = not (signs.has_date or signs.has_place)
    is_goods = verdict.category == "product" and (is_unplaced or scan.says("shopping"))
    return Verdict(category, is_sure=False) if most > max(needed, second) and not is_goods else verdict


def _score(scan: Scan, cue: Match) -> int:
    """A cue counts for more where it is asked for, and for less in passing or where something is told of it."""
    is_passing = scan.before("in_passing", cue.start) is not None and cue.meaning != "event faint"
    is_told = len(scan.clauses) > 1 and scan.at("were | was | are all | is at", cue.end) is not None
    is_wanted = scan.before("wanting", cue.start, 6) is not None
    weight = weight_of(scan, scan.clause_of(cue.start)) + 2 * (is_wanted and _strength(cue) > 0)
    return _strength(cue) + weight - 2 * (is_passing and _strength(cue) > 0) - 3 * is_told


def _wants_goods(scan: Scan, cues: list[Match]) -> bool:
    """ "We fly on Friday and I need a stroller": travel is only the reason."""
    if any(_strength(cue) == 3 for cue in cues) or scan.says("booking"):
        return False
    starts = (match.end for match in scan.find("wanting") if not scan.at("travel_wish", match.end))
    things = (scan.sentence.typed(at, scan.run_from(at)) for at in starts if scan.is_content(at))
    return any(map(is_a_product, things))


def _from_cues(scan: Scan, cues: list[Match], scores: dict[Match, int], signs: _Signs) -> Verdict | None:
    named = {category_of(cue) for cue in cues if _strength(cue)}
    modes = named.intersection(_MODES)
    if len(modes) > 1 and (len(modes) > 2 or scan.says("either_mode") or "journey" in named):
        return Verdict("journey", cues[0])
    if trip := _whole_trip(scan, cues, signs):
        return Verdict("trip", trip)
    if scan.all("carriers") or scan.says("by_air") or modes:  # "how do I get there by train" names its mode
        cues = [cue for cue in cues if category_of(cue) != "journey"]
    if signs.has_route:
        modal = [cue for cue in cues if category_of(cue) in _ROUTED or _strength(cue) == 3]
        asked = [cue for cue in cues if _strength(cue) and scores[cue] > 3]
        cues = modal if modal or scan.all("carriers") else asked
    lead = cues[0] if cues else None
    is_chain = any(not markers_before(scan, each.start) for each in scan.all("name"))
    is_stay = signs.is_situated or signs.is_booking or signs.has_bare_place or scan.says("rooms")
    if is_chain and is_stay and not (lead and _strength(lead) == 3):
        return Verdict("hotel")
    if lead is None or not _strength(lead):
        if scan.all("carriers") and (signs.is_situated or lead or not signs.unread):
            return Verdict("flight")
        if signs.has_route and not (lead and category_of(lead) == "car"):
            return _bare_route(scan, signs, lead)
    if lead is None:
        return None
    roles = {m.cue for m in signs.mentions if m.is_clear}
    is_moving = "origin" in roles or ("destination" in roles and "inside" not in roles)
    if lead.meaning == "event faint" and is_moving:
        return Verdict("flight", is_sure=False)
    lasts = scan.all("length") or any(each.value.grain == "range" for each in scan.all("date"))
    if lead.meaning == "restaurant faint" and lasts:
        return Verdict("hotel", is_sure=False)
    is_alone = len({category_of(cue) for cue in cues if scores[cue] == scores[lead]}) == 1
    return Verdict(category_of(lead), lead, is_sure=is_alone and (_strength(lead) == 3 or not signs.unread))


def _bare_route(scan: Scan, signs: _Signs, cue: Match | None) -> Verdict:
    """ "A to B" with no word for the way there."""
    modes = (mode for mode in scan.find("other_mode") if not markers_before(scan, mode.start))
    if any(not is_past(scan, scan.clause_of(mode.start)) for mode in modes):
        return Verdict(None, is_sure=False)
    if cue is None and (_is_time_in_a_place(scan) or (scan.all("length") and scan.says("planning"))):
        return Verdict("trip")
    is_by_rail = all(any(e.naming == "station" for e in m.candidates) for m in signs.mentions)
    is_by_rail = is_by_rail or scan.says("station_name") or scan.says("train_brand")
    is_by_air = all(any(e.naming == "code" and e.fame for e in m.candidates) for m in signs.mentions)
    if is_by_rail and not is_by_air:
        scan.explain(*scan.find("train_brand"))
        return Verdict("train")
    ends = [best(scan, m) for m in signs.mentions if m.candidates and m.is_clear]
    is_flightless = len(ends) == 2 and (
        not all(end.codes for end in ends) or ends[0].codes[0] in ends[1].codes
    )
    if (is_flightless or scan.says("getting_there")) and not (cue or is_by_air or scan.says("by_air")):
        return Verdict("journey", is_sure=False)
    return Verdict("flight", is_sure=not signs.unread)


def _whole_trip(scan: Scan, cues: list[Match], signs: _Signs) -> Match | None:
    """The cue of a trip that is described as a whole, though it may go on to mention flights or hotels."""
    length = next(iter(scan.all("length")), None)
    has_days = length is not None and not length.value.in_nights
    # In "3 days in Rome, we love food" and "12 days in Peru, flying from Boston" the cue is only a detail.
    are_interests = all(category_of(cue) in ("restaurant", "event") for cue in cues)
    are_details = are_interests or all(cue.meaning == "flight weak" for cue in cues)
    are_details |= _is_time_in_a_place(scan) and all(scan.word(cue.start - 1) == "by" for cue in cues)
    is_first = cues and length and length.end < cues[0].start
    is_there = _is_time_in_a_place(scan) or not any(
        m.cue == "destination" or scan.word(m.end) == "to" for m in signs.mentions
    )
    if are_details and has_days and is_first and is_there and signs.has_any_place:
        return cues[0]
    if (
        cues
        and has_days
        and length
        and length.value.days > 1
        and all(cue.typed.endswith("to do") for cue in cues)
    ):
        return cues[0]
    # A guided tour that takes days, or takes in a country, is no outing.
    is_wide = all(best(scan, m).kind == "country" for m in signs.mentions if m.candidates)
    is_long = (length is not None and length.value.days > 1) or (is_wide and signs.has_any_place)
    trips = [cue for cue in cues if category_of(cue) == "trip" or (is_long and "sightseeing" in cue)]
    others = [cue for cue in cues if cue not in trips and _strength(cue) == 3]
    if not trips or not (signs.is_situated or signs.has_bare_place):
        return None
    if package := next((cue for cue in trips if "package" in cue or "sightseeing" in cue), None):
        return package
    trip = min(trips, key=lambda cue: cue.start)
    if others and others[0].start < trip.start:
        return None
    is_ordered, has_budget = scan.says("planning", range(trip.start + 1)), bool(scan.all("budget"))
    is_holiday = has_budget or scan.word(trip.start) not in ("trip", "journey", "visit", "plan", "break")
    is_plain = not others and not any(category_of(cue) in _MODES for cue in cues)
    is_whole = has_days and (is_ordered or has_budget) if others else has_days or is_ordered
    return trip if is_whole or (signs.has_route and is_holiday and is_plain) else None


def _is_titled_goods(scan: Scan, cues: list[Match], signs: _Signs) -> bool:
    """A record, a film or a toy may have any travel word in its name."""
    if signs.has_date or signs.is_booking or scan.says("tickets | tix", (cue.end - 1 for cue in cues)):
        return False
    is_in_town = any(m.cue in ("inside", "near") and m.is_clear for m in signs.mentions)
    formats = (each for each in scan.find("format", claimed=True) if not scan.before("beside", each.start))
    if not is_in_town and any(all(cue.start < each.end for cue in cues) for each in formats):
        return True
    brand = next(iter(scan.find("toy_brand", claimed=True)), None)
    if brand is None or any(cue.start < brand.start for cue in cues):
        return False
    is_vehicle = all(category_of(cue) in (*_MODES, "car") for cue in cues)
    return bool(scan.find("set_number")) or (is_vehicle and not signs.has_route)


def _signs(scan: Scan, cues: list[Match]) -> _Signs:
    named = [m for m in scan.mentions if m.cue != "made"]
    places, unread = [m for m in named if m.candidates], len(scan.unread)
    dates = (each.value for each in scan.all("date"))
    real = (each for each in dates if each.first or each.day is None or each.day.month)  # not "20/20"
    has_date = any(not _describes_goods(scan, phrase) for phrase in real)
    is_terse = unread <= 1 and bool(cues or has_date)
    led = (m for m in places if m.cue not in ("", "for"))
    has_place = any(_is_solid(scan, m) or (m.is_clear and is_terse) for m in led)
    others = scan.unread - tokens_of(*named)
    return _Signs(
        mentions=named,
        has_place=has_place or scan.says("nearby"),
        has_bare_place=any(m.is_clear or not others for m in places),
        has_route=any(_is_route(scan, a, b, others, has_date) for a, b in pairwise(named)),
        has_date=has_date or any("meridiem" in each.value for each in scan.all("time")),
        is_booking=scan.says("booking"),
        unread=unread,
    )


def _is_solid(scan: Scan, mention: Mention) -> bool:
    return mention.is_clear and (mention.is_well_known or scan.sentence.is_capitalised(mention.start))


def _is_route(scan: Scan, a: Mention, b: Mention, unread: frozenset[int], has_date: bool) -> bool:
    """The shakier the two names, the less else their clause may hold: "AUX to RCA cable" is no route."""
    is_directed = b.cue in ("destination", "origin")
    if not is_directed and (b.cue or b.start - a.end > (scan.word(a.end) == "and")):
        return False
    known, others = bool(a.candidates) + bool(b.candidates), len(unread.intersection(scan.clause_of(b.start)))
    if has_date:
        return known >= (1 if is_directed else 2)
    if _is_solid(scan, a) and _is_solid(scan, b):
        return others <= (2 if is_directed else 0)
    return known == 2 and is_directed and not others and any(e.fame for m in (a, b) for e in m.candidates)


def _describes_goods(scan: Scan, phrase: DatePhrase) -> bool:
    """ "Christmas tree", "a gift for Diwali", "3/4 hose": a date word that says what a thing is like."""
    sentence, start, end = scan.sentence, phrase.start, phrase.end
    if phrase.last and phrase.last < scan.situation.today and phrase.grain != "day":
        return True  # "it broke last winter"
    if sentence.word(start - 1) in ("on", "until", "till", "from", "returning", "leaving", "back"):
        return False
    has_thing_after = scan.is_content(end) and sentence.kind(end) == "word"
    if phrase.is_holiday or (phrase.grain == "period" and end - start == 1):
        return has_thing_after or (scan.has_content(start - 4, start) and scan.word(start - 1) == "for")
    if end - start == 1 and sentence.kind(start) != "word" and sentence.word(start).count("/") < 2:
        return has_thing_after or scan.is_content(start - 1)
    return has_thing_after and start == 0 and not scan.at("today | tomorrow | tomorrows | next | this", 0)


def _is_modifier(scan: Scan, cue: Match) -> bool:
    """Whether a noun follows that the cue only describes: "train set", "car charger"."""
    sentence = scan.sentence
    if not sentence.is_free(cue.end) or sentence.kind(cue.end) != "word":
        return False
    last = (each for each in scan.places if each.end == len(sentence) and each.is_known)
    is_town = any(each.start == cue.end for each in last)
    is_detail = grammar().at("<same_thing> | <goal> | <cabin> | <stops> | <refundable>", sentence, cue.end)
    is_plural = scan.word(cue.end - 1) in _PLURAL_CUES
    return not (is_town or is_detail or is_plural or scan.is_small(cue.end))


def _strong_holds(scan: Scan, cue: Match, signs: _Signs) -> bool:
    is_modifier = _is_modifier(scan, cue)
    if category_of(cue) == "journey":
        return signs.has_route or signs.has_any_place
    if signs.has_route or signs.is_booking or (signs.has_place and signs.has_date):
        return True
    if scan.before("toy", cue.start) or (is_modifier and scan.says("toy")):
        return False
    if signs.is_situated:
        return not (is_modifier and scan.says("shopping") and scan.is_content(cue.end))
    if is_modifier or ((use := scan.before("for_use_in", cue.start)) and scan.is_content(use.start - 1)):
        return False  # "slippers for a hotel"
    is_described = signs.unread >= _DESCRIPTION_WORDS and scan.has_content(cue.start - 6, cue.start)
    return signs.has_bare_place or cue.end - cue.start > 1 or not is_described


def _weak_holds(scan: Scan, cue: Match, signs: _Signs) -> bool:
    is_described = scan.is_content(cue.start - 1)
    if signs.has_route or (signs.has_any_place and signs.has_date):
        return True
    if cue.meaning == "event faint" and not _is_modifier(scan, cue):
        # Tickets are for something, if not for travel; but "Ticket to Ride" is a game.
        is_title = scan.sentence.typed(cue.start, cue.end + 1).lower() == "ticket to" and signs.unread > 0
        return signs.is_situated or not is_title
    if _is_modifier(scan, cue) and (scan.is_content(cue.end) or not signs.is_situated):
        return False
    if signs.is_situated or signs.is_booking:
        is_goods = scan.says("shopping") and is_described and not signs.has_date
        return not is_goods and (signs.unread < _DESCRIPTION_WORDS or signs.is_booking or not is_described)
    if is_described or signs.unread > 2:
        return False
    if signs.has_bare_place:
        return scan.word(cue.start) not in ("table", "game", "games", "suite") and signs.unread <= 1
    kinds = {each.value.meaning for each in scan.all("party")}
    is_counted = bool(kinds & {"total", "bare", "tickets", "adults", "alone"})
    return is_counted or (not signs.unread and category_of(cue) in ("hotel", "car", "flight", "trip"))


def _is_time_in_a_place(scan: Scan) -> bool:
    """ "5 days in Iceland from Boston" is more than its flight, and so is "a weekend in Prague from London"."""
    ends = {each.end for each in scan.all("length")}
    inside = (each for each in scan.places if each.cue == "inside")
    return any(each.start - 1 in ends or scan.word(each.start - 2) == "weekend" for each in inside)


def _without_cues(scan: Scan, signs: _Signs) -> Verdict:
    is_shopping = scan.says("<shopping> | <condition> | <from_shop>")
    is_somewhere = signs.has_place or (signs.has_bare_place and signs.unread <= 1)
    dates, length = [each.value for each in scan.all("date")], next(iter(scan.all("length")), None)
    if (
        scan.find("into", claimed=True)
        and scan.find("(home | back) from | out of", claimed=True)
        and signs.has_place
    ):
        return Verdict("flight")
    if scan.says("at_venue") and not scan.says("<from_shop> | <condition>"):
        return Verdict("event")
    is_stay = any(phrase.grain == "range" for phrase in dates) or bool(length and length.value.in_nights)
    if name_before_town(scan) and (is_stay or (scan.all("time") and scan.all("party"))):
        return Verdict("hotel" if is_stay else "restaurant", is_sure=False)
    if is_somewhere and not is_shopping and scan.says("<stars> | <amenity>"):
        return Verdict("hotel", is_sure=False)
    is_abroad = any(m.is_clear and m.is_well_known for m in signs.mentions) and signs.has_date
    if (
        length
        and not is_shopping
        and (is_somewhere or is_abroad or scan.says("planning") or (signs.has_date and not signs.unread))
    ):
        is_from = any(m.cue == "origin" and m.is_clear for m in signs.mentions)
        return Verdict("hotel" if length.value.in_nights and not is_from else "trip", is_sure=is_somewhere)
    is_loosely_dated = signs.has_date and any(phrase.grain in ("weekend", "period") for phrase in dates)
    if is_somewhere and is_loosely_dated and signs.unread < 2:
        return Verdict("trip", is_sure=not signs.unread)
    if not signs.unread and (signs.mentions or signs.has_date):
        return Verdict(None, is_sure=False)
    led = (m for m in signs.mentions if m.cue and m.is_clear and m.candidates)
    is_in_town = any(m.candidates[0].kind == "city" for m in led)
    totals = (each for each in scan.all("party") if each.value.meaning == "total")
    is_seated = scan.says("at") and any(scan.before("for", each.start) for each in totals)
    is_outing = is_in_town or is_seated or (signs.is_booking and (dates or scan.all("time")))
    is_later = signs.has_date and any(phrase.last != scan.situation.today for phrase in dates)
    is_dated = is_later and not scan.says("delivery")
    is_travel = (is_outing and not is_shopping) or is_dated or (signs.has_place and signs.unread < 2)
    return Verdict("product", is_sure=not is_travel)
