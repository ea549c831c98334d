"""Sets a request's fields directly, as a form or a program gives them."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from pydantic import ValidationError

from backend.domain import flexible_dates
from backend.domain.changes import editable
from backend.domain.codes import currency_code
from backend.domain.place import Place
from backend.domain.request import Flexible, ProductRequest, Request, SeveralRequest
from backend.language.apply import keep_legs_in_step, note_defaults, with_remarks
from backend.language.apply.checks import open_questions, place_fault
from backend.language.apply.dates import FURTHEST, apply_dates
from backend.language.apply.form import Form
from backend.language.apply.places import resolve
from backend.language.claims import Situation
from backend.language.goods import product_fields
from backend.language.values import Mention, airline_code
from backend.places import candidates

LONGEST_TEXT, LONGEST_LIST = 200, 20


class BadEdit(Exception):
    """The message names the field, and says why it cannot be so."""


def with_fields(fields: Mapping[str, Any], situation: Situation) -> Request:
    """A null puts a field back to its default."""
    old = situation.request
    assert old is not None
    form, values, today = Form(old, situation, stated=set(fields)), dict(old), situation.today
    for name, value in fields.items():
        if name not in editable(old):
            raise BadEdit(f"`{name[:60]}` is not a field of this search. It has {', '.join(editable(old))}.")
        try:
            if name != "flexible":
                values[name] = form.fields[name].default if value is None else _read(name, _tidy(value), form)
        except ValueError as error:
            raise BadEdit(f"{name}: {error}") from None
    if "children" in fields and "child_ages" not in fields and isinstance(values["children"], int):
        values["child_ages"] = old.child_ages[: max(0, values["children"])]
    if "near" in values and fields.keys() & {"area", "destination"}:
        values["near"] = None
    try:
        form.request = new = type(old).model_validate(values)
        if isinstance(new, ProductRequest):
            form.request = new.but(**product_fields(new.product))
        elif any(day and abs(day - today) > FURTHEST for day in (new.start_date, new.end_date)):
            raise BadEdit("That date is too far from today to search.")
        else:
            _loosen(form, fields, today)
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadEdit(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None
    if isinstance(whole := form.request, SeveralRequest):
        shared = fields.keys() & ({"goal", "budget"} if whole.category == "compare" else {"goal"})
        parts = (part.but(**{name: getattr(whole, name) for name in shared}) for part in whole.parts)
        form.request = whole.but(parts=tuple(parts)).aligned()
    keep_legs_in_step(form)
    for question in open_questions(form.request, today):
        raise BadEdit(question.text)
    note_defaults(form)
    return with_remarks(form.request, list(form.notes.values()), ())


def _tidy(value: object) -> object:
    if isinstance(value, list):
        if len(value) > LONGEST_LIST:
            raise ValueError(f"it has over {LONGEST_LIST} entries")
        return [*map(_tidy, value)]
    if isinstance(value, str):
        if len(value) > LONGEST_TEXT or not value.strip():
            raise ValueError(f"it must have from 1 to {LONGEST_TEXT} characters")
        return " ".join("".join(char if char.isprintable() else " " for char in value).split())
    return value


def _read(name: str, value: object, form: Form) -> object:
    request = form.request
    if Place in form.fields[name].types:
        return _place(name, value, form)
    if name == "currency":
        return currency_code(str(value))
    if name == "budget":
        kept = request.budget.model_dump() if request.budget else {"currency": request.currency}
        budget = kept | (value if isinstance(value, dict) else {"amount": value})
        return budget | {"currency": currency_code(str(budget["currency"]))}
    if request.category == "flight" and isinstance(value, list):
        if name in ("carriers", "avoided_carriers"):
            return [_airline(str(each), form) for each in value]
        if name == "avoided_airports":
            return [code for each in value for code in _place(name, each, form).codes]
    return value


def _place(name: str, value: object, form: Form) -> Place:
    if not isinstance(value, str):
        raise ValueError("give a place by its name or code")
    place = resolve(form, name, Mention(value, tuple(candidates(value))))
    problem = place_fault(place, form.request.category)
    if problem or form.questions:
        raise ValueError(problem or form.questions[0].text)
    return place


def _airline(name: str, form: Form) -> str:
    if code := airline_code(name, form.situation.shown.names.get("carriers", {})):
        return code
    if not re.fullmatch(r"[A-Za-z0-9]{2}", name):
        raise ValueError(f'I do not know an airline called "{name[:60]}". Give its two-character code.')
    return name.upper()


def _loosen(form: Form, fields: Mapping[str, Any], today: date) -> None:
    """Naming a first day ends a search over a period, but keeps a "give or take"."""
    new, asked = form.request, fields.get("flexible")
    is_period = new.flexible is not None and not new.flexible.give_or_take
    nights, most = new.nights if new.end_date else None, flexible_dates.MOST_DAYS_EITHER_WAY
    if "flexible" not in fields and new.flexible and not (is_period and "start_date" in fields):
        flexible = new.flexible.but(nights=nights)
    elif asked is None:
        form.request = new.but(flexible=None)
        return
    elif not isinstance(asked, dict):
        raise BadEdit("`flexible` takes `give_or_take`, or `earliest` and `latest`.")
    elif (days := asked.get("give_or_take")) is not None:
        if not isinstance(days, int) or not 0 <= days <= most:
            raise BadEdit(f"flexible.give_or_take must be from 0 to {most} days.")
        form.request = new.but(flexible=flexible_dates.around(new, days, today))
        return
    else:
        flexible = Flexible.model_validate({"nights": nights, **asked, "returns": ()})
        if flexible.latest > today + FURTHEST or not 0 <= (flexible.nights or 0) <= FURTHEST.days:
            raise BadEdit("`flexible` reaches too far, or its `nights` is below 0.")
    form.request, form.stated = new.but(flexible=flexible), form.stated - {"flexible", "start_date"}
    apply_dates(form, ())
