"""Edits a request's budget and currency."""

from decimal import Decimal

from backend.domain.request import Budget
from backend.language.follow_up.edit import Editor, Unclear
from backend.language.follow_up.party import set_total
from backend.language.request.budget import LEAST_BARE_BUDGET, budget_in, read_currency
from backend.language.request.party import MOST_OTHERWISE

_TIMES = {"double": Decimal(2), "half": Decimal("0.5")}
_NEAR_HOURS = 2


def take_budget_changes(editor: Editor) -> None:
    """What is said relative to the budget in hand. It comes first, or "$100 more" would be a budget of $100."""
    editor.take("other_basis")
    for match in editor.take("rebudget"):
        if (old := editor.request.budget) is None:
            raise Unclear('There is no budget to change. Give one, as in "under 500".')
        if match.meaning in _TIMES:
            editor.put(budget=old.but(amount=old.amount * _TIMES[match.meaning]))
            continue
        if "percent" in match.meaning:
            share = (match.number or Decimal(0)) / (100 if match.meaning == "percent_up" else -100)
            editor.put(budget=old.but(amount=round(old.amount * (1 + share), 0)))
            continue
        step = budget_in(editor.draft, match)
        is_other_basis = "per" in match and (step.per, step.per_person) != (old.per, old.per_person)
        amount = old.amount + step.amount * (1 if match.meaning == "up" else -1)
        if is_other_basis or amount <= 0 or ("currency" in match and step.currency != old.currency):
            raise Unclear('Say what the budget is to be, as in "under 500".')
        editor.put(budget=old.but(amount=amount))
    has_figure = any(token.number for token in editor.draft.sentence.tokens)
    if (old := editor.request.budget) and not has_figure:
        for basis in (match.value("per") for match in editor.take("same_basis")):
            if basis == "total":
                editor.put(budget=old.but(per="total", per_person=False))
            elif basis in ("night", "day"):
                editor.put(budget=old.but(per="night" if editor.request.category == "hotel" else "day"))
            else:
                editor.put(budget=old.but(per_person=True))


def settle_money(editor: Editor, budget: Budget | None) -> None:
    draft, old = editor.draft, editor.request.budget
    budget = budget or _bare_number(editor)
    if budget and old and not draft.says("per"):  # "under 120" after "under 150 a night"
        budget = budget.but(per=old.per, per_person=old.per_person)
    if budget and budget.per == "day" and editor.request.category == "hotel":
        budget = budget.but(per="night")
    if budget or editor.find("pay_in"):
        editor.put(budget=budget or old, currency=read_currency(draft, budget))


def _bare_number(editor: Editor) -> Budget | None:
    """ "Make it 3" counts people, and "make it 600" moves a budget."""
    draft, old = editor.draft, editor.request.budget
    left = [at for at in range(len(draft.sentence)) if draft.is_content(at)]
    token = draft.sentence.tokens[left[0]] if len(left) == 1 else None
    if token is None or token.kind != "number" or not token.number or editor.request.category == "product":
        return None
    is_budget = old is not None and token.number >= LEAST_BARE_BUDGET
    is_party = token.number <= MOST_OTHERWISE and token.number % 1 == 0 and len(draft.sentence) > 1
    if editor.stated or not (is_budget or is_party):
        return None
    draft.sentence.claim(left[0], left[0] + 1, "edit")
    if old and is_budget:
        return old.but(amount=token.number)
    if (
        editor.has("at")
        and editor.get("at")
        and 0 < abs(token.number - editor.get("at").hour % 12) <= _NEAR_HOURS
    ):
        raise Unclear(f'Is that the time or the party? Say "at {token.number}" or "for {token.number}".')
    set_total(editor, int(token.number))
    return None
