"""The form for a request's fields. Only those that the user changes are sent."""

from datetime import date, time
from typing import Any

import streamlit as st
from pydantic_core import to_jsonable_python

from app.page.widgets import View, notice
from backend.domain import words
from backend.domain.changes import editable, label_of
from backend.domain.fields import declared_fields
from backend.domain.flexible_dates import MOST_DAYS_EITHER_WAY
from backend.domain.place import Place
from backend.domain.request import BaseRequest, Window
from backend.runs.commands import Revision

COLUMNS = 4
ANY = "any"


def edit_button(view: View) -> None:
    if st.button("Edit", icon=":material/edit:", help="Change the request's fields."):
        _dialog(view)


@st.dialog("Edit the request", width="large")
def _dialog(view: View) -> None:
    request, problems = view.result.request, st.container()
    names = editable(request)
    with st.form("edit", border=False):
        pairs: dict[str, tuple[object, object]] = {}
        for start in range(0, len(names), COLUMNS):
            for column, name in zip(st.columns(COLUMNS), names[start : start + COLUMNS], strict=False):
                with column:
                    pairs[name] = _field(name, request)
        if not st.form_submit_button("Search with these", type="primary"):
            return
    if fields := {name: to_jsonable_python(new) for name, (old, new) in pairs.items() if new != old}:
        view.client.revise(view.result.run_id, Revision(request=fields))
    if "problem" in st.session_state:
        with problems:
            notice(st.session_state.pop("problem"))
    else:
        st.rerun()


def _field(name: str, request: BaseRequest) -> tuple[object, object]:
    """Draws one field, and returns its old and new value in the form that a Revision takes."""
    label, value = label_of(name, request).capitalize(), getattr(request, name)
    field = declared_fields(type(request))[name]
    kinds = field.types
    if name == "budget":
        return _budget(request)
    if name == "flexible":
        return _flexible(request)
    if Window in kinds:
        return value and dict(value), _window(label, value or Window())
    if Place in kinds:
        return value and value.text, st.text_input(label, value.text if value else "").strip() or None
    options: list[Any] = list(field.choices)
    if options:
        if isinstance(value, tuple):
            return list(value), st.multiselect(label, options, list(value), format_func=_spoken)
        options = [None, *options] if type(None) in kinds else options
        return value, st.selectbox(label, options, options.index(value), format_func=_spoken)
    if isinstance(value, tuple):
        old = [str(each) for each in value]
        typed = st.text_input(label, ", ".join(old), placeholder="with commas between")
        return old, [each.strip() for each in typed.split(",") if each.strip()]
    return value, _plain("Most stops" if name == "max_stops" else label, value, kinds)


def _plain(label: str, value: Any, kinds: frozenset[object]) -> object:
    if bool in kinds:
        options = [None, True, False] if type(None) in kinds else [False, True]
        return st.selectbox(label, options, options.index(value), format_func=_spoken)
    if date in kinds:
        return st.date_input(label, None, format="YYYY-MM-DD", key=_preset(label, value))
    if time in kinds:
        return st.time_input(label, None, key=_preset(label, value))
    if kinds & {int, float}:
        step: Any = 1 if int in kinds else 0.1
        return st.number_input(label, value=None, step=step, placeholder=ANY, key=_preset(label, value))
    return st.text_input(label, value or "").strip() or None


def _budget(request: BaseRequest) -> tuple[object, object]:
    budget = request.budget
    basis = words.basis(budget) if budget else ""
    old = f"{budget.amount:f}" if budget else None
    label = f"Budget ({budget.currency if budget else request.currency}{basis})"
    return old, st.text_input(label, old or "", placeholder=ANY).strip() or None


def _flexible(request: BaseRequest) -> tuple[object, object]:
    if (flexible := request.flexible) and not flexible.give_or_take:
        is_kept = st.selectbox("Any date in the period", [True, False], format_func=_spoken)
        return flexible, flexible if is_kept else None
    old = (flexible and flexible.give_or_take) or 0
    new = st.number_input("Give or take (days)", 0, MOST_DAYS_EITHER_WAY, old)
    return {"give_or_take": old}, {"give_or_take": new}


def _window(label: str, hours: Window) -> object:
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        after = st.time_input(f"{label} after", None, key=_preset(f"{label} after", hours.after))
        before = st.time_input("and before", None, key=_preset(f"{label} before", hours.before))
    return {"after": after, "before": before} if after or before else None


def _preset(name: str, value: object) -> str:
    """Presets a widget and returns its key. A widget can be emptied only if set this way, and not through its default."""
    st.session_state.setdefault(key := f"edit-{st.query_params.get('run')}-{name}", value)
    return key


def _spoken(option: object) -> str:
    if isinstance(option, bool):
        return "yes" if option else "no"
    return ANY if option is None else str(option).replace("_", " ")
