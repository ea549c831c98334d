"""Reads changes among a plan's stops: their order, nights that move between them, and when to leave for one."""

from datetime import time

from backend.domain.request import Window
from backend.language.rules.plan_parts import clause_at, is_inside_the_area, place_at, stop_named, stops_in
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import markers_before
from backend.language.sentence import Span
from backend.language.values import DAY_MINUTES, Stay, clock, hours_in

_LEAST_SHIFT_MINUTES = 60
_NO_LOOP = (
    "A route stays in each town once, so it cannot come back to its first, and nothing has changed. "
    "Say “start in” one town or “finish in” another."
)


def claim_stops(scan: Scan) -> None:
    if scan.situation.shown.towns:
        _claim_order(scan)
        _claim_musts(scan)
        _claim_new_stay(scan)
        _claim_added_stay(scan)
        _claim_moved_nights(scan)
        _claim_transfer(scan)
        _claim_leaving(scan)


def _claim_order(scan: Scan) -> None:
    for match in scan.find("a_loop")[:1] if len(scan.situation.shown.towns) > 1 else ():
        scan.claim("doubt", Finding("plan", match.start, match.end, _NO_LOOP))
    for match in scan.find("route_end"):
        places = (place_at(scan, at) for at in range(max(0, match.start - 3), match.start))
        before = next((each for each in places if each and each.end == match.start), None)
        place = place_at(scan, match.end) if "in_town" in match else before
        if place and (stop_named(scan, place) or place.is_well_known):
            start, end = min(match.start, place.start), max(match.end, place.end)
            if not markers_before(scan, start):
                scan.claim(match.meaning, Finding("plan", start, end, place))


def _claim_musts(scan: Scan) -> None:
    """ "We can't miss Kyoto" adds it to a tour."""
    for match in scan.find("must"):
        place = place_at(scan, match.end)
        is_a_town = place and place.is_well_known and not scan.is_content(place.end)
        if place and is_a_town and not markers_before(scan, match.start):
            scan.claim("stops", Finding("plan", match.start, place.end, place, "add"))


def _claim_new_stay(scan: Scan) -> None:
    """On a tour of Japan, "2 days in Nara" is a stop, and not the length of the trip."""
    for match in (each for each in scan.find("time_at_stop") if each.meaning == "set"):
        place = place_at(scan, match.end)
        is_new = place and is_inside_the_area(scan, place) and not stop_named(scan, place)
        is_added = scan.says("<adding> | <elsewhere> | <marker> | plan | trip", clause_at(scan, match.start))
        if place and is_new and not is_added and "week" not in match.typed:
            scan.claim("stay", Finding("plan", match.start, place.end, Stay(place, match.whole("count", 1))))


def _claim_added_stay(scan: Scan) -> None:
    """ "Add Warsaw for two nights"."""
    for match in scan.find("add"):
        place = place_at(scan, match.end)
        length = place and scan.at("for <count> (<nights> | days)", place.end)
        if place and length and not markers_before(scan, match.start):
            stay = Stay(place, length.whole("count", 1), is_added=True)
            scan.claim("stay", Finding("plan", match.start, length.end, stay, "more"))


def _claim_moved_nights(scan: Scan) -> None:
    """ "Two more nights in Tokyo, and take them from Osaka", or "move a night from Osaka to Tokyo"."""
    ends = {}
    for match in scan.find("moved_nights"):
        if stop_named(scan, place := place_at(scan, match.end)) and place:
            ends[match.meaning] = match, place
    if "rest" in ends:
        match, taker = ends["rest"]
        scan.claim("stay", Finding("plan", match.start, taker.end, Stay(taker, 0), "more"))
    if "less" not in ends:
        return
    less, giver = ends["less"]
    to = place_at(scan, giver.end + 1) if scan.word(giver.end) == "to" else None
    more, gainer = ends.get("more", (less, to))
    if gainer is None or not stop_named(scan, gainer):
        if "less" in less:  # "two fewer nights in Osaka" leaves it to the planner who gains them
            scan.claim(
                "stay", Finding("plan", less.start, giver.end, Stay(giver, less.whole("count", 1)), "less")
            )
        return
    gained = more.whole("count") or less.whole("count", 1)
    scan.claim("stay", Finding("plan", more.start, gainer.end, Stay(gainer, gained), "more"))
    scan.claim(
        "stay", Finding("plan", less.start, giver.end, Stay(giver, less.whole("count", gained)), "less")
    )


def _claim_transfer(scan: Scan) -> None:
    """ "The 7:15 train is too early", or "a later train to Kyoto". The ways out and home are read elsewhere."""
    shown = scan.situation.shown
    for ride in scan.find("a_ride")[:1]:
        clause = clause_at(scan, ride.start)
        if scan.says("<not_by> | <by_night>", clause):
            continue
        named = hours_in(ride.parts("window")[0], is_late=False)[0] if "window" in ride else None
        towns = [
            (mention, town)
            for mention, town in stops_in(scan, clause)
            if scan.word(mention.start - 1) == "to"
        ]
        leaves = _nearest_departure(scan, named.moment) if named and named.moment else None
        meant = [
            each
            for each in shown.transfers
            if (leaves or towns)
            and (leaves is None or _is_alike(each.departs, leaves))
            and all(town.name == each.town for _, town in towns)
        ]
        shifts = scan.find("time_shift")
        with scan.sentence.holding([ride]):
            asked = next(iter(scan.find("window")), None)
        if named and not (meant or shifts or asked):
            meant = [each for each in shown.transfers if any(town.name == each.town for _, town in towns)]
        hours = hours_in(asked, is_late=False)[0] if asked else None if shifts else named
        ends = [field for field, departs in shown.times.items() if leaves and _is_alike(departs, leaves)]
        finding = Finding("plan", ride.start, ride.end, None)
        if len(meant) == 1 and (hours or shifts):
            window = hours.window if hours else _shifted(meant[0].departs, shifts[0].meaning == "more")
            scan.claim("sets_off_for", finding, (meant[0].town, window))
        elif meant and shifts:
            scan.claim(
                "doubt", finding, f"Which journey? Say, for example, “a later train to {meant[0].town}”."
            )
        elif ends and shifts and not hours:
            scan.claim(ends[0], finding, "", op="more" if shifts[0].meaning == "more" else "less")
        elif leaves and shifts and not ends:
            scan.claim(
                "doubt", finding, f"No journey of this plan leaves at {leaves:%H:%M}. Which do you mean?"
            )
        else:
            continue
        spans: list[Span] = [*shifts, *filter(None, [asked]), *(each for each, _ in stops_in(scan, clause))]
        for span in spans:
            scan.sentence.claim(span.start, span.end, "plan")


def _claim_leaving(scan: Scan) -> None:
    """ "Leave Rome in the afternoon" is about the journey to the next stop."""
    for match in scan.find("leave | leaving"):
        town = stop_named(scan, place := place_at(scan, match.end))
        if not (place and town and (when := scan.at("<window> | <time_shift>", place.end))) or markers_before(
            scan, match.start
        ):
            continue
        rides = scan.situation.shown.transfers
        ride = next((each for each in rides if each.origin == town.name), None)
        hours = hours_in(when.parts("window")[0], is_late=False)[0] if "window" in when else None
        if ride and (hours or "time_shift" in when):
            window = hours.window if hours else _shifted(ride.departs, when.value("time_shift") == "more")
            scan.claim("sets_off_for", Finding("plan", match.start, when.end, (ride.town, window)))


def _nearest_departure(scan: Scan, said: time) -> time:
    """ "The 7am train" may leave at 07:05."""
    shown = scan.situation.shown
    departures = [*(each.departs for each in shown.transfers), *shown.times.values()]
    near = [each for each in departures if not said.minute and each.hour == said.hour]
    return near[0] if len(near) == 1 else said


def _is_alike(a: time, b: time) -> bool:
    """ "The 7:15" may be in the evening."""
    return (a.hour % 12, a.minute) == (b.hour % 12, b.minute)


def _shifted(departs: time, is_later: bool) -> Window:
    minute = 60 * departs.hour + departs.minute
    if is_later:
        return Window(after=clock(min(minute + _LEAST_SHIFT_MINUTES, DAY_MINUTES - 1)))
    return Window(before=clock(max(minute - _LEAST_SHIFT_MINUTES, 1)))
