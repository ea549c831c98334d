"""When a day's meals are, and which of a town's restaurants suit the travellers' diet and purse."""

import datetime as dt
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal

from backend.domain.categories.names import mentions
from backend.domain.money import Money
from backend.domain.place import km_between
from backend.trip.itinerary import tastes
from backend.trip.itinerary.allowances import allowance
from backend.trip.itinerary.choosing import Chooser
from backend.trip.itinerary.clocks import clock
from backend.trip.itinerary.fixtures import minute_at
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.timetable import Frame, Slot, inserted, lay_out, within
from backend.trip.itinerary.wishes import Wishes

LUNCH, FAMILY_LUNCH, LATE_LUNCH = (
    (clock(12), clock(15)),
    (clock(12), clock(14, 15)),
    (clock(13), clock(15, 45)),
)
DINNER, FAMILY_DINNER = (clock(19), clock(22, 30)), (clock(18), clock(20, 30))
BEFORE_A_SHOW = clock(17, 30)
MEAL_MINUTES = 60
LATEST_DINNER_MINUTES = 60
"""How far dinner may be from the hour that was asked for."""
FURTHEST_KM = 3
SHARES = {"Lunch": Decimal("0.3"), "Dinner": Decimal("0.5")}
"""Of a day's allowance for food. The rest is for breakfast and snacks."""
MOST_OVER = Decimal("1.5")
"""How many times its share a meal may cost."""
LEVELS = ("cheap", "value", "comfort")
FEEDS = re.compile(r"\b(?:with|includes|including) lunch\b|\blunch (?:is )?included\b", re.IGNORECASE)
NOT_FOR_DINNER = re.compile(r"\b(bakery|caf[eé]|breakfast|brunch|pastr\w+|lunch(?:time)?)\b", re.IGNORECASE)


def meal_at(start: dt.datetime) -> str:
    return "Lunch" if start.hour < 17 else "Dinner"


def meal_slot(meal: str, frame: Frame, wishes: Wishes, *, before_a_show: bool = False) -> Slot:
    """With a quarter of an hour to find somewhere."""
    if meal == "Lunch":
        hours = LATE_LUNCH if frame.opens > clock(13) else FAMILY_LUNCH if wishes.has_children else LUNCH
    else:
        hours = FAMILY_DINNER if wishes.has_children else DINNER
    request, length = wishes.request, MEAL_MINUTES + 15
    if exact := request.meal_time(meal, frame.day):
        return Slot(MEAL_MINUTES, ((minute_at(exact), minute_at(exact) + MEAL_MINUTES),), meal=meal)
    if meal == "Lunch" and request.lunch and request.lunch.after:
        hours, length = (minute_at(request.lunch.after), minute_at(request.lunch.after) + 90), MEAL_MINUTES
    elif meal == "Lunch" and request.rest and request.rest.after and request.rest.after.hour < 14:
        rests = minute_at(request.rest.after)  # lunch comes first, unless that would be before eleven
        hours = (
            max(clock(11), rests - length - 15),
            rests if rests >= clock(12, 15) and frame.opens < clock(11) else clock(16),
        )
    elif meal == "Dinner" and (asked := request.dinner):
        first = minute_at(asked.after) if asked.after else clock(17)
        last = minute_at(asked.before) if asked.before else first + LATEST_DINNER_MINUTES
        return Slot(length, ((max(first, last - LATEST_DINNER_MINUTES), last + length),), meal=meal)
    return Slot(length, ((BEFORE_A_SHOW if before_a_show else hours[0], hours[1]),), meal=meal)


def with_meals(slots: list[Slot], frame: Frame, wishes: Wishes) -> list[Slot]:
    shows = (
        s for s in slots if (s.sight and s.sight.kind == "event") or (s.fixture and not s.fixture.is_rest)
    )
    has_show = any(slot.hours[0][0] >= clock(18) for slot in shows)
    # A meal that only just fits before leaving would pin the whole day to the hotel's door.
    with_slack = replace(frame, closes=frame.closes - 45)
    for meal in SHARES:
        if all(slot.meal != meal for slot in slots):
            slot = meal_slot(meal, frame, wishes, before_a_show=has_show and meal == "Dinner")
            room = frame if slots and (slots[-1].is_visit or slots[-1].fixture) else with_slack
            slots = inserted(slots, slot, room) or inserted(slots, _eased(slot, frame, wishes), room) or slots
    feeds = any(slot.is_visit and slot.sight and FEEDS.search(slot.sight.summary) for slot in slots)
    return [slot for slot in slots if not (feeds and slot.meal == "Lunch" and slot.is_open_meal)]


def _eased(slot: Slot, frame: Frame, wishes: Wishes) -> Slot:
    """A dinner that cannot be at the usual hour to the minute may be a little later."""
    asked, (start, end) = wishes.request.dinner, slot.hours[0]
    is_exact = slot.meal == "Dinner" and asked and asked.after == asked.before
    if not is_exact or wishes.request.meal_time(slot.meal, frame.day):
        return slot
    return replace(slot, hours=((start, end + LATEST_DINNER_MINUTES),))


def at_eatery(slot: Slot, eatery: Sight, day: dt.date) -> Slot:
    hours = tastes.open_hours(eatery.hours, day)
    when = slot.hours if hours is None else within(hours, (slot.hours[0][0], slot.hours[-1][1]), MEAL_MINUTES)
    return replace(slot, minutes=MEAL_MINUTES, hours=when, sight=eatery)


def with_eatery(slots: list[Slot], index: int, eatery: Sight, frame: Frame) -> list[Slot] | None:
    """With that meal eaten there, if it is open and the rest of the day can stay as it is."""
    trial = [
        *slots[:index],
        at_eatery(replace(slots[index], start=None), eatery, frame.day),
        *slots[index + 1 :],
    ]
    return trial if lay_out(trial, frame) else None


def suits(eatery: Sight, meal: str, chooser: Chooser) -> bool:
    """Its listing must name the diet, and its price, or else its heading, must fit the allowance."""
    wishes, themes = chooser.wishes, tastes.themes(eatery)
    request, style = wishes.request, wishes.request.meal_style
    style = "value" if request.diet and style == "cheap" else style  # few places suit a diet, so they stay
    if eatery.name in chooser.pins:
        return True
    if not (chooser.is_allowed(eatery) and themes.issuperset(request.diet)) or "snacks" in themes:
        return False
    if any(mentions(f"{eatery.name} {eatery.summary}", food) for food in request.not_eaten):
        return False
    if meal == "Dinner" and NOT_FOR_DINNER.search(f"{eatery.name} {eatery.summary}"):
        return False
    level = eatery.price_level or ("comfort" if "fine dining" in themes else "cheap")
    if level == "comfort" and (style != "comfort" or wishes.has_children):
        return False
    share = Money(amount=allowance(chooser.place.country).food[style] * SHARES[meal], currency="USD")
    price, most = (
        each and chooser.findings.converted(each, request.currency) for each in (eatery.price, share)
    )
    return (
        price.amount <= most.amount * MOST_OVER
        if price and most
        else LEVELS.index(level) <= LEVELS.index(style)
    )


def eateries_for(
    slots: list[Slot], index: int, frame: Frame, chooser: Chooser, used: Collection[str]
) -> Iterator[Sight]:
    """Those within reach of that meal, the best first."""
    meal, style, scored = slots[index].meal, chooser.wishes.request.meal_style, []
    around = [*reversed(slots[:index]), *slots[index + 1 : index + 2]]
    here = next((other.point for other in around if other.point), frame.base)
    for sight in chooser.listed:
        if sight.kind != "eat" or sight.name.casefold() in used or not (point := tastes.spot(sight)):
            continue
        km = min(km_between(point, other) for other in ([here, frame.base] if meal == "Dinner" else [here]))
        if (
            km <= FURTHEST_KM
            and sight.name.casefold() not in chooser.elsewhere
            and suits(sight, meal, chooser)
        ):
            is_in_style = meal == "Dinner" and sight.price_level == style
            scored.append((chooser.appeal(sight) - 0.25 * km + 0.3 * is_in_style, sight))
    return (sight for _, sight in sorted(scored, key=lambda pair: -pair[0]))
