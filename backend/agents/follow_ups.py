"""Reads a message that follows a search: an answer, a change, a question or a new search."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from backend.agents import prompts
from backend.agents.carry_over import FollowUp
from backend.agents.context import Context
from backend.agents.state import EarlierSearch, SearchState, numbered
from backend.core.handed_page import HandedPage
from backend.core.threads import off_loop
from backend.domain.answer import Usage
from backend.domain.categories import RULES, understood
from backend.domain.explanation import Pointer
from backend.domain.request import UNCHECKED, Buyer, Request
from backend.domain.result import Result
from backend.language.follow_up.edit import Edit, NotUnderstood, Unclear
from backend.language.follow_up.fields import with_fields
from backend.language.follow_up.proposals import Rewording, borne_out
from backend.language.follow_up.reader import Afresh, plainly_asked, read_follow_up
from backend.language.request.reader import read_request
from backend.language.sentence import Sentence
from backend.llm import Models, Task, Turn
from backend.memory.runs import Saved
from backend.runs.commands import Refused

MODEL_SECONDS = 4


async def read_after(earlier: EarlierSearch, state: SearchState, context: Context) -> SearchState:
    """Returns the state to continue from. Raises Refused if the message is not understood."""
    state, now = replace(state, earlier=None), context.clock.now()
    try:
        if earlier.edits is None:
            return await _after_words(earlier, state, context.models, now)
        today = now.astimezone(ZoneInfo(state.buyer.timezone)).date()
        request = await off_loop(partial(with_fields, earlier.result, earlier.edits, state.buyer, today))
    except Unclear as problem:
        raise Refused(str(problem)) from None
    follow_up = FollowUp(Saved(earlier.result, earlier.evidence), state, now)
    return await off_loop(lambda: follow_up.edited(Edit(request), earlier.usual_currency))


async def _after_words(
    earlier: EarlierSearch, state: SearchState, models: Models, now: datetime
) -> SearchState:
    text, last, buyer = state.result.query, earlier.result, state.buyer

    def new_search(query: str, pages: Iterable[HandedPage] = state.handed.values()) -> SearchState:
        result = state.result.but(query=query, demo=earlier.own_demo, timezone=earlier.own_buyer.timezone)
        return replace(state, result=result, buyer=earlier.own_buyer, handed=numbered(pages))

    if last.request.category is None and last.question is None:  # it has not yet been read
        first = await off_loop(partial(read_request, last.query, buyer, now))
        last = last.but(request=first.request, question=first.question)
    all_pages = (*earlier.evidence.unread_pages, *state.handed.values())
    if last.request.category not in RULES:
        return new_search(text, all_pages)
    if last.question:
        if (whole := await off_loop(lambda: _answered(last, text, buyer, now))) is None:
            return new_search(text)
        return replace(state, result=state.result.but(query=whole), handed=numbered(all_pages))
    reading = await _understood(text, last, buyer, now, models)
    if isinstance(reading, Afresh):
        return new_search(reading.query)
    seed = replace(state, result=state.result.but(follow_up=text, usage=Usage(model_calls=models.calls)))
    follow_up = FollowUp(Saved(last, earlier.evidence), seed, now)
    if isinstance(reading, Pointer):
        return follow_up.answering(reading)
    # A market or a currency that is given beside the follow-up is one more change.
    request = reading.request.but(country=buyer.country)
    if request.currency == last.request.currency:
        request = request.but(currency=buyer.currency)
    edit = replace(reading, request=request)
    return await off_loop(lambda: follow_up.edited(edit, earlier.usual_currency))


def _answered(last: Result, text: str, buyer: Buyer, now: datetime) -> str | None:
    """An answer to our question is joined to the sentence that raised it. None if it is a new search."""
    alone = read_request(text, buyer, now)
    joined = read_request(f"{last.query}, {text}", buyer, now)
    # Any word can be read as a product, so "Boston" alone is not taken for a new search.
    is_new = alone.question is None and (
        alone.request.category != "product"
        or (joined.question == last.question and plainly_asked(text, buyer, now, is_whole=True))
    )
    if is_new:
        return None
    is_same = joined.request.but(assumptions=()) == last.request.but(assumptions=())
    if is_same and joined.question == last.question:
        raise Refused(f"I could not read that as an answer. {last.question}")
    return f"{last.query}, {text}"


async def _understood(
    text: str, earlier: Result, buyer: Buyer, now: datetime, models: Models
) -> Edit | Pointer | Afresh:
    """Reads a follow-up by rules first. A model is asked only about words that the rules could not read."""
    read = partial(read_follow_up, earlier=earlier, buyer=buyer, now=now)
    try:
        reading = await off_loop(lambda: read(text))
    except NotUnderstood:
        if edit := await _reworded(text, Edit(earlier.request), earlier.request, read, models):
            return edit
        raise
    if isinstance(reading, Edit) and reading.unread:
        return await _reworded(text, reading, earlier.request, read, models) or reading
    return reading


async def _reworded(
    text: str, by_rules: Edit, old: Request, read: Callable[[str], object], models: Models
) -> Edit | None:
    turns = [Turn("system", prompts.FOLLOW_UP.format(search=understood(old))), Turn("user", text)]
    proposal = await models.ask("intent", Task.INTENT, turns, Rewording, MODEL_SECONDS)
    phrases, evidence = borne_out(proposal, text) if proposal else ([], set())
    edit = None
    with suppress(Unclear):
        edit = await off_loop(lambda: read(", ".join(phrases))) if phrases else None
    if not isinstance(edit, Edit) or edit.unread or edit.request.category != old.category:
        return None
    sure = {name: value for name, value in by_rules.request if value != getattr(old, name, value)}
    if any(getattr(edit.request, name) != value for name, value in sure.items() if name != "assumptions"):
        return None
    unread = [wish for wish in by_rules.unread if evidence.isdisjoint(t.word for t in Sentence(wish).tokens)]
    notes = (f"a model read that as “{', '.join(phrases)}”", *(f"{UNCHECKED}{wish}" for wish in unread))
    return Edit(edit.request.but(assumptions=(*edit.request.assumptions, *notes)), tuple(unread))
