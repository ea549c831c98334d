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
from backend.domain.request import Buyer, Flexible, ProductRequest, Request
from backend.domain.result import Result
from backend.language.follow_up.dates import refitted, spanning
from backend.language.follow_up.edit import FURTHEST, Unclear, checked, grammar
from backend.language.follow_up.goods import named
from backend.language.follow_up.travel import carriers_in
from backend.language.request.draft import Draft, quoted
from backend.language.request.mentions import Mention
from backend.language.request.resolver import Resolver
from backend.language.sentence import Sentence
from backend.places import candidates

LONGEST_TEXT, LONGEST_LIST = 200, 20
_PLACES = ("origin", "destination", "dropoff")


def with_fields(earlier: Result, fields: Mapping[str, Any], buyer: Buyer, today: date) -> Request:
    """A null puts a field back to its default. Raises Unclear, naming the field, for a value that cannot be."""
    old = earlier.request
    draft, shape = Draft.of("", buyer.but(country=old.country), today), type(old)
    values = dict(old)
    for name, value in fields.items():
        if name not in editable(old):
            raise Unclear(
                f"`{quoted(name)}` is not a field of this search. It has {', '.join(editable(old))}."
            )
        try:
            if name != "flexible":
                default = shape.model_fields[name].default
                values[name] = default if value is None else _read(name, _tidy(value), earlier, draft)
        except ValueError as error:
            raise Unclear(f"{name}: {error}") from None
    if "children" in fields and "child_ages" not in fields and isinstance(values["children"], int):
        values["child_ages"] = old.child_ages[: max(0, values["children"])]
    try:
        new = shape.model_validate(values)
        if isinstance(new, ProductRequest):
            return checked(old, named(new, new.product), draft)
        if any(day and abs(day - today) > FURTHEST for day in (new.start_date, new.end_date)):
            raise Unclear("That date is too far from today to search.")
        return checked(old, _loosened(old, new, fields, today), draft)
    except ValidationError as error:
        problem = error.errors()[0]
        raise Unclear(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None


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


def _read(name: str, value: object, earlier: Result, draft: Draft) -> object:
    request = earlier.request
    if name in _PLACES:
        return _place(value, request, draft)
    if name == "currency":
        return currency_code(str(value))
    if name == "budget":
        kept = request.budget.model_dump() if request.budget else {"currency": request.currency}
        budget = kept | (value if isinstance(value, dict) else {"amount": value})
        return budget | {"currency": currency_code(str(budget["currency"]))}
    if request.category == "flight" and isinstance(value, list):
        if name in ("carriers", "avoided_carriers"):
            return [_airline(str(each), earlier) for each in value]
        if name == "avoided_airports":
            return [code for each in value for code in _place(each, request, draft).codes]
    return value


def _place(value: object, request: Request, draft: Draft) -> Place:
    if not isinstance(value, str):
        raise ValueError("give a place by its name or code")
    names = Resolver(draft, request.category)
    mention = names.by_mode(Mention(0, 0, value, "inside", tuple(candidates(value))))
    if problem := names.problem(mention):
        raise ValueError(problem)
    return names.resolve(mention, "destination", None)


def _airline(name: str, earlier: Result) -> str:
    shown = {known.casefold(): code for known, code in carriers_in(earlier).items()}
    match = grammar().at("airline", Sentence(name), 0) or grammar().at("airline_short", Sentence(name), 0)
    if code := shown.get(name.casefold()) or (match and match.meaning):
        return code
    if not re.fullmatch(r"[A-Za-z0-9]{2}", name):
        raise ValueError(f'I do not know an airline called "{quoted(name)}". Give its two-character code.')
    return name.upper()


def _loosened(old: Request, new: Request, fields: Mapping[str, Any], today: date) -> Request:
    """Naming a first day ends a search over a period, but keeps a "give or take"."""
    if "flexible" not in fields:
        is_period = old.flexible is not None and not old.flexible.give_or_take
        return new.but(flexible=None) if is_period and "start_date" in fields else refitted(new, today)
    if (asked := fields["flexible"]) is None:
        return new.but(flexible=None)
    if isinstance(asked, dict) and (days := asked.get("give_or_take")) is not None:
        if not isinstance(days, int) or not 0 <= days <= flexible_dates.MOST_DAYS_EITHER_WAY:
            raise Unclear(
                f"flexible.give_or_take must be from 0 to {flexible_dates.MOST_DAYS_EITHER_WAY} days."
            )
        return new.but(flexible=flexible_dates.around(new, days, today))
    if not isinstance(asked, dict):
        raise Unclear("`flexible` takes `give_or_take`, or `earliest` and `latest`.")
    period = Flexible.model_validate({"nights": new.nights if new.end_date else None, **asked, "returns": ()})
    if period.latest > today + FURTHEST or not 0 <= (period.nights or 0) <= FURTHEST.days:
        raise Unclear("`flexible` reaches too far, or its `nights` is below 0.")
    return spanning(new, period.but(earliest=max(period.earliest, today)))
