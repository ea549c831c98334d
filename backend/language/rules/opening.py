"""Settles what the places of a new trip are for, where the first reading took them for the ends of a journey."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from backend.domain.place import Place, is_wide, lies_in
from backend.language.claims import Claim, Proposal, Situation
from backend.language.dates.days import Day
from backend.language.rules.mentions import best
from backend.language.rules.plan_parts import place_at
from backend.language.rules.scan import Scan
from backend.language.sentence import tokens_of
from backend.language.values import Mention
from backend.language.vocabulary import words


def settled(proposal: Proposal, situation: Situation) -> Proposal:
    if proposal.category != "trip" or proposal.several or proposal.is_package:
        return proposal
    scan = Scan.of(proposal.sentence.text, situation)
    return _backpacking(scan, _with_its_towns(scan, _as_a_tour(scan, _already_there(scan, proposal))))


def _with_its_towns(scan: Scan, proposal: Proposal) -> Proposal:
    """Names left unread are stops, if they are towns of the area and their clause leaves nothing else unread."""
    area = _first(proposal, "destination")
    entries = area.value.candidates if area and area.value else ()
    areas = [place for entry in entries if is_wide(place := entry.place(""))]
    claims, unread = list(proposal.claims), proposal.unread
    for clause in scan.clauses if areas else ():
        towns = list[Mention]()
        for at in sorted(unread.intersection(clause)):
            town = None if at in tokens_of(*towns) else place_at(scan, at)
            found = (entry for entry in (town.candidates if town else ()) if entry.kind == "city")
            inside = tuple(e for e in found if any(lies_in(e.place(""), each) for each in areas))
            if town and inside and (scan.sentence.is_capitalised(at) or town.text not in words().everyday):
                towns.append(replace(town, candidates=inside))
        is_known = all(each.is_well_known or each.text.istitle() for each in towns)
        is_whole = unread.intersection(clause) <= tokens_of(*towns)
        if is_known and is_whole and not scan.says("<denial> | <marker> | <been_there> | from", clause):
            claims += (Claim("destination", "add", each, each.text, each.start, each.end) for each in towns)
            unread -= tokens_of(*towns)
    if unread == proposal.unread:
        return proposal
    claims.sort(key=lambda each: each.start + 1 if each.field == "destination" and each is not area else 0)
    return replace(proposal, claims=tuple(claims), unread=unread)


def _backpacking(scan: Scan, proposal: Proposal) -> Proposal:
    """It means cheap beds and meals, unless the request says otherwise."""
    end = len(scan.sentence)  # beside no town, so that it holds for every stop
    cheap = (
        Claim(name, "set", "cheap", cue.typed, end, end, note=f"cheap {what}, for backpacking")
        for cue in scan.find("backpacking | backpacker | backpackers | shoestring")[:1]
        for name, what in (("room_style", "beds"), ("meal_style", "meals"))
        if not (_first(proposal, name) or scan.before("<denial> | no", cue.start))
    )
    claims = list(cheap)
    beds = [
        replace(each, field="limit", value=("hostels_ok", True), note="")
        for each in claims
        if each.field == "room_style"
    ]
    return replace(proposal, claims=(*proposal.claims, *claims, *beds))


def _first(proposal: Proposal, field: str) -> Claim | None:
    return next((each for each in proposal.claims if (each.field, each.op) == (field, "set")), None)


def _already_there(scan: Scan, proposal: Proposal) -> Proposal:
    """ "I am in Singapore for a conference, with two days spare" asks for those days, and for no way there."""
    town = _first(proposal, "origin")
    if not (town and scan.word(town.start - 1) == "in" and scan.at("there_for", town.end)):
        return proposal
    if _first(proposal, "destination") or scan.says("getting_away"):
        return proposal
    claims = [replace(town, field="destination"), replace(town, field="has_tickets", value=True)]
    claims.append(replace(town, field="limit", value=("is_there", True)))
    end = _first(proposal, "end_date")
    busy = end if end and end.value.last and scan.before("ends | finishes | ending", end.start) else None
    day_one = _first(proposal, "dates") or _first(proposal, "start_date")
    if not busy and day_one and getattr(day_one.value, "grain", "") == "day" and scan.says("days after"):
        busy = day_one
    for claim in (each for each in proposal.claims if each is not town):
        if claim is busy and claim.value.last:  # the free days follow it
            day = claim.value.last + timedelta(1)
            phrase = replace(claim.value, first=day, last=day, day=Day(fixed=day))
            claims.insert(0, replace(claim, field="start_date", value=phrase))
        elif busy and claim.field in ("dates", "start_date"):
            claims.append(replace(claim, field="end_date"))
        else:
            claims.append(replace(claim, field="returns") if claim.field == "departs" else claim)
    read = tokens_of(*scan.find("<there_for> | <spare_days>" if busy else "there_for"))
    return replace(proposal, claims=tuple(claims), unread=proposal.unread - read)


def _as_a_tour(scan: Scan, proposal: Proposal) -> Proposal:
    """In "a road trip round Ireland, picking up a car in Dublin", Dublin is only where it begins."""
    cues = ((cue, place_at(scan, cue.end)) for cue in scan.find("touring"))
    cue, area = next(((c, m) for c, m in cues if m and is_wide(_place(scan, m))), (None, None))
    if cue is None or area is None:
        return proposal
    toured, read = _place(scan, area), tokens_of(cue, area)
    claims = [
        each
        for each in proposal.claims
        if (each.field, each.op, each.start) != ("destination", "add", area.start)
    ]
    for town in (place_at(scan, match.end) for match in scan.find("gateway")):
        if town and town.start in proposal.unread and lies_in(_place(scan, town), toured):
            claims.append(Claim("destination", "add", town, town.text, town.start, town.end))
            read |= tokens_of(town)
    return _through(scan, replace(proposal, claims=tuple(claims), unread=proposal.unread - read), area)


def _through(scan: Scan, proposal: Proposal, area: Mention) -> Proposal:
    """Makes that area the destination, and the towns in it stops."""
    toured, claims, read = _place(scan, area), list(proposal.claims), set[int]()
    for claim in (each for each in proposal.claims if each.field in ("origin", "destination") and each.value):
        if not claim.value.candidates or claim.op == "avoid" or is_wide(town := _place(scan, claim.value)):
            continue
        is_gateway = scan.before("gateway", claim.start, 7) is not None
        if lies_in(town, toured) and (is_gateway or claim.field == "destination"):
            claims[claims.index(claim)] = replace(claim, field="destination", op="add")
            claims += [replace(claim, field="limit", op="set", value=("first_stop", town.name))] * is_gateway
            if scan.before("last_town", claim.start):
                claims.append(replace(claim, field="limit", op="set", value=("last_stop", town.name)))
    if not any((each.field, each.op) == ("destination", "set") for each in claims):
        claims.insert(0, Claim("destination", "set", area, area.text, area.start, area.end))
    if all(each.field != "origin" for each in claims):
        homes = (place_at(scan, match.end) for match in scan.find("from"))
        if home := next((each for each in homes if each and each.start in proposal.unread), None):
            claims.append(Claim("origin", "set", home, home.text, home.start, home.end))
            read |= tokens_of(home)
    claims += _by_road(scan, claims, toured)
    return replace(proposal, claims=tuple(claims), unread=proposal.unread - read)


def _by_road(scan: Scan, claims: list[Claim], toured: Place) -> Iterator[Claim]:
    """From abroad, the car is taken to be hired."""
    if any(each.field in ("hire_car", "travel_by") for each in claims):
        return
    homes = [_place(scan, c.value) for c in claims if c.field == "origin" and c.value and c.value.candidates]
    end = len(scan.sentence)  # beside no town, so that it holds for every journey
    for cue in scan.find("road trip | driving | drive")[:1]:
        if any(home.country == toured.country for home in homes):
            yield Claim("travel_by", "set", "car", cue.typed, end, end, note="your own car")
        else:
            yield Claim("hire_car", "set", True, cue.typed, cue.start, cue.end, note="a hire car")


def _place(scan: Scan, mention: Mention) -> Place:
    return best(scan, mention).place(mention.text)
