"""Edits a request's budget and currency."""

from backend.market.request import Budget
from backend.reading.follow_up.edit import Editor
from backend.reading.follow_up.party import set_total
from backend.reading.request.budget import LEAST_BARE_BUDGET, read_currency
from backend.reading.request.party import MOST_OTHERWISE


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
    set_total(editor, int(token.number))
    return None
