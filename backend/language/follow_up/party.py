"""Edits who is going: "make it 3 adults", "add a child", "just me"."""

from backend.language.follow_up.edit import Editor, Unclear, grammar
from backend.language.grammar import Match
from backend.language.request.party import INFANT_BELOW, settle_party, years_of

_WHOLE_PARTY = frozenset({"total", "tickets", "bare"})


def take_recounts(editor: Editor) -> None:
    for match in editor.find("recount"):
        name = match.value("countable") or "adults"
        if not editor.has(name):
            continue
        is_bare = "how_many" in match and not any(
            part in match for part in ("countable", "coming", "not_coming")
        )
        if is_bare and editor.request.category in ("hotel", "car", "trip"):
            raise Unclear(f"“{match.typed}” of what? Say, for example, “one more night” or “one more adult”.")
        match.claim("edit")
        step, count = 1 if match.meaning == "up" else -1, _heads(match)
        if name == "children":
            _recount_children(editor, step * count, [years_of(age) for age in match.parts("age")])
        else:
            editor.put(**{name: editor.get(name) + step * count})
        if name == "rooms":
            editor.put(adults=max(editor.request.adults, editor.get("rooms")))
    if editor.take("no_children"):
        editor.put(children=0, child_ages=(), infants=0)


def _heads(match: Match) -> int:
    return len(match.parts("companion")) + 2 * len(match.parts("parents")) or match.whole("count", 1)


def _recount_children(editor: Editor, more: int, ages: list[int]) -> None:
    """Those young enough count as infants."""
    request, older = editor.request, [age for age in ages if age >= INFANT_BELOW]
    babies = len(ages) - len(older)
    children = request.children + (max(more, len(ages)) if ages else more) - babies
    kept = (*request.child_ages, *older)[: max(0, children)]
    editor.put(children=children, child_ages=tuple(sorted(kept)), infants=request.infants + babies)


def settle_party_edit(editor: Editor, matches: list[Match]) -> None:
    """Only the kinds of people that were spoken of change."""
    kinds = {match.meaning for match in matches}
    if kinds == {"uncounted"}:
        raise Unclear('Say how many are going, as in "2 adults and a child aged 5".')
    faults = list(editor.draft.faults)
    party = settle_party(editor.draft, matches, editor.request.category)
    editor.draft.faults = faults  # the party is checked once it is whole
    has_young = bool(kinds & {"children", "by_age", "infants"})
    is_everyone = party.is_stated and any(grammar().find("whole_party", editor.draft.sentence, claimed=True))
    if kinds & {"none", "alone", "pair"} or is_everyone or (kinds & _WHOLE_PARTY and has_young):
        editor.put(children=0, child_ages=(), infants=0)
    if party.children:
        editor.put(children=party.children, child_ages=party.child_ages)
    if party.infants:
        editor.put(infants=party.infants)
    if kinds & _WHOLE_PARTY and "adults" not in kinds and not has_young:
        set_total(editor, party.adults)
    elif party.is_stated:
        editor.put(adults=party.adults)


def set_total(editor: Editor, people: int) -> None:
    """The children stay in the party if that leaves room for an adult."""
    young = editor.request.children + editor.request.infants
    if people > young:
        editor.put(adults=people - young)
    else:
        editor.put(adults=people, children=0, child_ages=(), infants=0)
