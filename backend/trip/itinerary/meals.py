"""When a day's meals are, and which of a town's restaurants suit the travellers' diet and purse."""

import datetime as dt
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain

from backend.domain.categories.names import mentions
from backend.domain.money import Money
from backend.domain.place import km_between
from backend.trip.itinerary import diets, tastes
from backend.trip.itinerary.allowances import allowance
from backend.trip.itinerary.choosing import Chooser
from backend.trip.itinerary.clocks import clock
from backend.trip.itinerary.fixtures import REST, minute_at, with_a_later_rest
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.timetable import Frame, Slot, inserted, lay_out, loosened, within
from backend.trip.itinerary.wishes import Wishes

LUNCH, FAMILY_LUNCH, LATE_LUNCH = (
    (clock(12), clock(15)),
    (clock(12), clock(14, 15)),
    (clock(13), clock(15, 45)),
)
DINNER, FAMILY_DINNER = (clock(19), clock(22, 30)), (clock(18), clock(20, 30))
BEFORE_A_SHOW = clock(17, 30)
USUAL = {"Lunch": clock(12, 30), "Dinner": clock(19)}
ANY_HOUR = {"Lunch": (clock(11), clock(16, 15)), "Dinner": (clock(17), clock(23))}
"""For a meal that cannot be at its usual hours."""
HALF_A_DAY_MINUTES = 240
MEAL_MINUTES, QUICK_MINUTES = 60, 45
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
            max(clock(11), rests - length - 45),
            rests if rests >= clock(12, 15) and frame.opens < clock(11) else clock(16),
        )
    elif meal == "Dinner" and (asked := request.dinner):
        first = minute_at(asked.after) if asked.after else clock(17)
        last = minute_at(asked.before) if asked.before else first + LATEST_DINNER_MINUTES
        return Slot(length, ((max(first, last - LATEST_DINNER_MINUTES), last + length),), meal=meal)
    return Slot(length, ((BEFORE_A_SHOW if before_a_show else hours[0], hours[1]),), meal=meal)


def with_meals(slots: list[Slot], frame: Frame, wishes: Wishes) -> list[Slot]:
    for meal in SHARES:
        if all(slot.meal != meal for slot in slots):
            slots = with_meal(slots, meal, frame, wishes) or slots
    return [
        slot
        for slot in slots
        if not (_has_a_visit_with_lunch(slots) and slot.meal == "Lunch" and slot.is_open_meal)
    ]


def with_meal(slots: list[Slot], meal: str, frame: Frame, wishes: Wishes) -> list[Slot] | None:
    """At its usual hours, or else earlier, later or shorter. The others keep their times if they can."""
    shows = (
        s for s in slots if (s.sight and s.sight.kind == "event") or (s.fixture and not s.fixture.is_rest)
    )
    has_show = meal == "Dinner" and any(slot.hours[0][0] >= clock(18) for slot in shows)
    usual = meal_slot(meal, frame, wishes, before_a_show=has_show)
    room = frame if slots and (slots[-1].is_visit or slots[-1].fixture) else _with_slack(frame)
    if fed := inserted(slots, usual, room) or inserted(slots, _eased(usual, frame, wishes), room):
        return fed
    if not lacks(slots, meal, frame, wishes):
        return None
    tries = [usual, *(Slot(length, (ANY_HOUR[meal],), meal=meal) for length in (MEAL_MINUTES, QUICK_MINUTES))]
    if meal == "Lunch" and not wishes.has_children:  # a late one leaves the morning whole
        tries.insert(1, Slot(MEAL_MINUTES, (LATE_LUNCH,), meal=meal))
    fitted = (inserted(rest, slot, frame) for slot in tries for rest in (slots, loosened(slots)))
    put_off = (inserted(with_a_later_rest(loosened(slots)), slot, frame) for slot in tries)
    return next(filter(None, chain(fitted, put_off)), None)


def lacks(slots: Sequence[Slot], meal: str, frame: Frame, wishes: Wishes) -> bool:
    """Whether the day's hours call for that meal, and nothing in it provides for one."""
    if any(slot.meal == meal for slot in slots) or (meal == "Lunch" and _has_a_visit_with_lunch(slots)):
        return False
    own = (slot.hours[0] for slot in slots if slot.fixture and slot.fixture.title != REST)
    if any(has_time_for(meal, *hours) for hours in own):
        return False
    return lay_out([meal_slot(meal, frame, wishes)], _with_slack(frame)) is not None


def has_time_for(meal: str, start: int, end: int) -> bool:
    """Whether time of the travellers' own, such as a wedding or a free afternoon, is where they would eat it."""
    return end - start >= HALF_A_DAY_MINUTES and start <= USUAL[meal] < end


def _has_a_visit_with_lunch(slots: Sequence[Slot]) -> bool:
    return any(slot.is_visit and slot.sight and FEEDS.search(slot.sight.summary) for slot in slots)


def _with_slack(frame: Frame) -> Frame:
    """A meal that only just fits before leaving would pin the whole day to the hotel's door."""
    return replace(frame, closes=frame.closes - 45)


def _eased(slot: Slot, frame: Frame, wishes: Wishes) -> Slot:
    """A dinner that cannot be at the usual hour to the minute may be a little later."""
    asked, (start, end) = wishes.request.dinner, slot.hours[0]
    is_exact = slot.meal == "Dinner" and asked and asked.after == asked.before
    if not is_exact or wishes.request.meal_time(slot.meal, frame.day):
        return slot
    return replace(slot, hours=((start, end + LATEST_DINNER_MINUTES),))


def at_eatery(slot: Slot, eatery: Sight, day: dt.date) -> Slot:
    hours, length = tastes.open_hours(eatery.hours, day), min(slot.minutes, MEAL_MINUTES)
    when = slot.hours if hours is None else within(hours, (slot.hours[0][0], slot.hours[-1][1]), length)
    return replace(slot, minutes=length, hours=when, sight=eatery)


def with_eatery(slots: list[Slot], index: int, eatery: Sight, frame: Frame) -> list[Slot] | None:
    """With that meal eaten there, if it is open and the rest of the day can stay as it is."""
    trial = [
        *slots[:index],
        at_eatery(replace(slots[index], start=None), eatery, frame.day),
        *slots[index + 1 :],
    ]
    return trial if lay_out(trial, frame) else None


def confirms_the_diet(eatery: Sight, wishes: Wishes) -> bool:
    return bool(wishes.request.diet) and not diets.unconfirmed(eatery, wishes.request.diet)


def suits(eatery: Sight, meal: str, chooser: Chooser) -> bool:
    """Its listing must not be against the diet, and its price, or else its heading, must fit the allowance."""
    wishes, themes = chooser.wishes, tastes.themes(eatery)
    request, style = wishes.request, wishes.request.meal_style
    if style == "cheap" and confirms_the_diet(eatery, wishes):  # few places do, so they stay
        style = "value"
    if eatery.name in chooser.pins:
        return True
    if not chooser.is_allowed(eatery) or diets.is_against(eatery, request.diet) or "snacks" in themes:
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
    """Those within reach of that meal, the best first, and any that confirm the diet before the rest."""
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
            score = chooser.appeal(sight) - 0.25 * km + 0.3 * is_in_style
            scored.append(((confirms_the_diet(sight, chooser.wishes), score), sight))
    return (sight for _, sight in sorted(scored, key=lambda pair: pair[0], reverse=True))
