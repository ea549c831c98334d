"""Merges a claim into a declared field, by its operation and the field's own rule."""

from dataclasses import replace
from datetime import time
from typing import Any, get_args

from backend.domain.categories.names import mentions
from backend.domain.fields import FieldInfo
from backend.domain.matching.spec import describe
from backend.domain.money import Money
from backend.domain.request import Budget, CarClass, Condition, Goal, Spec, Window
from backend.language.apply.form import Form
from backend.language.claims import Claim
from backend.language.goods import product_fields, renamed, usual_goal
from backend.language.values import DAY_MINUTES, Each, Hours, Sum, clock

_CAR_SIZES = tuple(size for size in get_args(CarClass) if size != "luxury")
_WHICH_SIZE = {
    "car": 'Which kind of car? Say "compact", "midsize", "fullsize", "an SUV" or "a van".',
    "hotel": 'How much room do you need? Say "2 rooms", "an apartment" or how many are staying.',
    "product": 'Which size? Give it, as in "the 256GB" or "65 inch".',
}
# How far from the pick "a bit earlier" and a plain "earlier" reach.
_A_LITTLE_MINUTES, _SOME_MINUTES = 180, 360
_STYLES = ("room_style", "fare_style", "meal_style")
# A new value of the first makes the others stale: "comedy instead" is not comedy by the same band.
_REPLACES = {"kind": ("keyword",), "keyword": ("kind",), "cuisine": ("name",)}
_NO_FILTERS = ("checked_bags", "condition", "cuisine", "keyword", "kind", "venue", "flexible", "end_date")


def apply_field(form: Form, claim: Claim) -> None:
    field = form.fields.get(claim.field)
    if claim.field == "filters":
        for each in form.fields.values():
            if each.declared.topic and each.name not in _NO_FILTERS:
                _reset(form, each)
    elif claim.field == "size":
        _resize(form, claim)
    elif field is None:
        form.unused.append(claim)
    elif claim.op == "drop" and (claim.value is None or not field.is_list):
        is_another = (
            field.choices and claim.value and form.get(field.name) not in (claim.value, field.default)
        )
        form.stated.add(field.name) if is_another else _reset(form, field)  # "midsize, we don't need an SUV"
    elif isinstance(claim.value, Sum):
        _money(form, claim, claim.value)
    elif field.types & {Window, time}:
        _hours(form, claim, field)
    elif field.name == "product":
        _product(form, claim)
    elif field.is_list:
        _list(form, replace(claim, op="avoid") if claim.op == "less" else claim, field)
    else:
        _single(form, claim, field)


def _reset(form: Form, field: FieldInfo) -> None:
    form.write(field.name, Condition.ANY if field.name == "condition" else field.default)
    if field.declared.opposite:
        form.write(field.declared.opposite, ())
    if field.name == "budget" and form.request.category == "trip":
        form.put(room_limit=None)


def _without(values: tuple[Any, ...], value: object) -> tuple[Any, ...]:
    return tuple(each for each in values if str(each).casefold() != str(value).casefold())


def _oppose(form: Form, field: FieldInfo, claim: Claim) -> bool:
    """Keeps the field of ruled-out values in step. Returns whether the value was in it."""
    if (name := field.declared.opposite) is None:
        return False
    old = form.get(name)
    others = _without(old, claim.value)
    form.write(name, tuple(sorted((*others, claim.value))) if claim.op == "avoid" else others)
    return len(others) < len(old)


def _list(form: Form, claim: Claim, field: FieldInfo) -> None:
    old, is_first = form.get(field.name), field.name not in form.stated
    others, was_ruled_out = _without(old, claim.value), _oppose(form, field, claim)
    if field.name == "avoided" and mentions(form.get("product"), claim.value):
        form.unused.append(claim)  # no listing could both have and lack it
    elif claim.op in ("avoid", "drop"):
        if claim.op == "avoid" and others == old and not field.declared.opposite:
            form.unused.append(claim)
        form.write(field.name, others)
    elif claim.op == "allow" and field.declared.merge == "replace" and (was_ruled_out or not old):
        form.stated.add(field.name)
    else:
        is_replaced = claim.op == "set" and field.declared.merge == "replace" and is_first
        merged = (claim.value,) if is_replaced else (*others, claim.value)
        form.write(field.name, merged if field.name in ("avoided", "sellers") else tuple(sorted(merged)))
    if field.name == "sellers" and claim.op == "avoid" and not describe(form.get("product")).is_specific:
        # "Not from Acme" does not say whether Acme sells or makes it.
        is_maker = claim.value not in form.situation.shown.names.get("sellers", {}) and claim.note
        form.put(avoided=(*form.get("avoided"), claim.value) if is_maker else form.get("avoided"))


def _single(form: Form, claim: Claim, field: FieldInfo) -> None:
    name, old, value = field.name, form.get(field.name), claim.value
    if isinstance(value, Each):
        seats = form.request.heads
        if "each" not in claim.quote and seats > 1:
            form.note(name, f"{value.count} {field.declared.label.removesuffix('s')} each")
        value = value.count * seats
    was_ruled_out = _oppose(form, field, claim)
    others = [choice for choice in field.choices if choice != value]
    if claim.op in ("more", "less") and isinstance(old, int) and isinstance(value, int):
        value = old + value * claim.sign
    elif name == "condition" and claim.op == "avoid":
        value = Condition.USED if value == Condition.NEW else Condition.NEW
    elif name == "condition" and claim.op != "set":
        value = value if value == Condition.NEW else Condition.ANY
    elif claim.op == "avoid":
        if field.declared.opposite or name in form.stated or old == value != field.default:
            value = field.default if old == value else old
        elif isinstance(value, bool) or len(others) == 1:
            value = others[0] if others else not value
        else:
            form.unused.append(claim)
            return
    elif claim.op == "allow" and field.default is None and field.choices and old != value:
        value = old if was_ruled_out else None  # "manual is fine" allows both
    elif claim.op == "allow" and field.declared.opposite:
        value = old
    elif name == "room_style" and (old, value) == ("comfort", "cheap"):
        value = "value"
    if form.is_change and value != old:
        form.imply(**{stale: None for stale in _REPLACES.get(name, ()) if stale not in form.stated})
    form.write(name, value)
    if name == "goal" and form.request.category == "trip" and value in (Goal.CHEAPEST, Goal.BEST_RATED):
        style = "cheap" if value is Goal.CHEAPEST else "comfort"
        form.put(**{each: style for each in _STYLES if each not in form.stated})


def _may_be_a_size(said: Sum, spec: Spec, form: Form) -> bool:
    """ "Up to 65", after a television of 55 inches."""
    return (
        form.is_change
        and not said.currency
        and spec.unit == "inch"
        and spec.value / 2 < said.amount < spec.value * 2
    )


def _money(form: Form, claim: Claim, said: Sum) -> None:
    request, old = form.request, form.request.budget
    currency = said.currency or (old.currency if old else request.currency)
    if claim.field == "seen_price":
        basis = "night" if said.per == "day" and request.category == "hotel" else said.per or "total"
        is_each = said.per_person or request.category == "product"
        form.put(seen_price=Budget(amount=said.amount, currency=currency, per=basis, per_person=is_each))
        form.note("seen_price", "the price that you saw is no limit")
    elif claim.op == "avoid":
        form.unused.append(claim)
    elif sizes := [spec for spec in form.get("specs") or () if _may_be_a_size(said, spec, form)]:
        form.refuse(
            "budget",
            f"Is {said.amount:f} a price or a size? Say “{said.amount:f} {sizes[0].unit}”, or give a currency.",
        )
    elif claim.op in ("more", "less"):
        if old is None:
            form.refuse("budget", 'There is no budget to change. Give one, as in "under 500".')
            return
        step = round(old.amount * said.amount, 0) if said.is_share else said.amount
        amount = old.amount + step * claim.sign
        is_other_basis = said.per is not None and (said.per, said.per_person) != (old.per, old.per_person)
        if is_other_basis or amount <= 0 or currency != old.currency:
            form.refuse("budget", 'Say what the budget is to be, as in "under 500".')
            return
        form.put(budget=old.but(amount=amount))
    else:
        if said.per is None and old:  # "under 120" after "under 150 a night"
            said = replace(said, per=old.per, per_person=old.per_person)
        per = "night" if said.per == "day" and request.category == "hotel" else said.per or "total"
        if per == "night" and request.category == "trip":
            heads = request.heads if said.per_person else 1
            form.put(room_limit=Money(amount=said.amount * heads, currency=currency))
        else:
            is_each = bool(said.per_person)
            form.put(budget=Budget(amount=said.amount, currency=currency, per=per, per_person=is_each))
    if said.currency and "currency" not in form.stated:
        form.imply(currency=said.currency)


def _product(form: Form, claim: Claim) -> None:
    old = form.get("product")
    if name := renamed(old, claim.value) if claim.op == "add" and old else claim.value:
        if not old or form.request.goal is usual_goal(old):
            form.request = form.request.but(goal=usual_goal(name))
        form.put(**product_fields(name))
    else:
        form.unused.append(claim)


def _resize(form: Form, claim: Claim) -> None:
    """A car goes one class from the one that was asked for, or else from the pick's. Other sizes have no order."""
    if form.stated & {"car_class", "product"}:  # "too small, we need an SUV" says which
        return
    now = form.get("car_class") or form.situation.shown.car_class
    if now in _CAR_SIZES:
        if 0 <= (at := _CAR_SIZES.index(now) + claim.sign) < len(_CAR_SIZES):
            form.put(car_class=_CAR_SIZES[at])
        else:
            way = "bigger" if claim.op == "more" else "smaller"
            form.refuse("car_class", f"No class of car is {way} than a {now}.")
    elif question := _WHICH_SIZE.get(form.request.category or ""):
        form.refuse("size", question)
    else:
        form.unused.append(claim)


def _hours(form: Form, claim: Claim, field: FieldInfo) -> None:
    old, said = form.get(field.name), claim.value
    if not isinstance(said, Hours):
        _shift_hours(form, claim, old)
    elif Window not in field.types:
        deadline = said.window.before if field.name == "dropoff_time" and not said.window.after else None
        if (moment := said.moment or deadline) and claim.op != "avoid":
            form.write(field.name, moment)
        else:
            form.unused.append(claim)
    elif claim.op == "avoid":
        # Ruling out the morning rules out the small hours too, and the evening the night.
        after, before = said.window.after, said.window.before
        is_morning = before is not None and before <= time(12) and (after or time.min) <= time(5)
        resumes = time(12) if before == time(11, 59) else before
        rest = Window(after=resumes, before=None if is_morning else after)
        form.write(field.name, _narrowed(old, rest))
    elif claim.op == "allow":
        form.write(field.name, old and _widened(old, said.window))
    else:
        form.note(field.name, f"within an hour of {said.moment:%H:%M}" if said.moment else "")
        form.write(field.name, _narrowed(old, said.window))


def _narrowed(old: Window | None, new: Window) -> Window:
    """ "Before 10 pm" keeps an earlier "after 6 pm", and "before 9 am" replaces it."""
    both = Window(after=new.after or (old and old.after), before=new.before or (old and old.before))
    return both if both.after and both.before and both.after < both.before else new


def _widened(old: Window, new: Window) -> Window | None:
    """Takes in both, which may leave no limit."""
    after = min(old.after, new.after) if old.after and new.after else None
    before = max(old.before, new.before) if old.before and new.before else None
    return Window(after=after, before=before) if after or before else None


def _shift_hours(form: Form, claim: Claim, old: Window | time | None) -> None:
    """ "An hour later" moves the time asked for. With none, and for a bare "later", it counts from when the pick leaves."""
    sign, leaves = claim.sign, form.situation.shown.times.get(claim.field)
    is_counted = isinstance(claim.value, int)
    step = sign * (claim.value if is_counted else 60 if isinstance(old, time) else _A_LITTLE_MINUTES)

    def moved(moment: time | None, minutes: int) -> time | None:
        return moment and clock(min(max(moment.hour * 60 + moment.minute + minutes, 0), DAY_MINUTES - 1))

    moments = filter(None, (old.after, old.before) if isinstance(old, Window) else (old,))
    if leaves and not (is_counted and old):
        reach = _A_LITTLE_MINUTES if claim.value else _SOME_MINUTES
        near, far = (step, sign * (abs(step) + reach)) if is_counted else (sign, sign * reach)
        first, last = sorted((near, far))
        form.write(claim.field, Window(after=moved(leaves, first), before=moved(leaves, last)))
    elif old is None:
        form.refuse(claim.field, 'This search has no time to move. Give one, as in "at 8 pm".')
    elif any(not 0 <= moment.hour * 60 + moment.minute + step < DAY_MINUTES for moment in moments):
        form.refuse(claim.field, 'That runs into another day. Give the day and time, as in "Friday at 8 pm".')
    elif isinstance(old, Window):
        form.write(claim.field, Window(after=moved(old.after, step), before=moved(old.before, step)))
    else:
        form.write(claim.field, moved(old, step))
