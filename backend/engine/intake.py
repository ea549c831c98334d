"""Turns what a user asks into a job, or refuses it before anything has changed."""

import json
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from zoneinfo import ZoneInfo

from backend.agents.context import Context
from backend.agents.follow_ups import FollowUp, understand
from backend.agents.revisions import revised_state
from backend.agents.state import SearchState
from backend.core.clock import Clock
from backend.core.environment import Environment
from backend.core.handed_page import HandedPage
from backend.core.threads import off_loop
from backend.domain.answer import Status, Usage
from backend.domain.categories import RULES
from backend.domain.codes import currency_of
from backend.domain.explanation import Pointer
from backend.domain.request import Buyer
from backend.domain.result import Result
from backend.engine.jobs import SearchJob
from backend.language.follow_up import Afresh, Edit, Unclear, needs_a_search, plainly_asked, with_fields
from backend.language.request import read_request
from backend.memory.runs import Saved, last_in_session
from backend.memory.store import Store
from backend.runs.commands import NotFound, Refused, Revision, SearchCommand
from backend.runs.lifecycle import new_id
from backend.trip.store import SavedPlan


@dataclass(frozen=True)
class Intake:
    environment: Environment
    clock: Clock
    store: Store
    find: Callable[[str, str], Awaitable[Saved | SavedPlan]]
    """A run by its id and owner."""
    context: Callable[[SearchJob], Context]
    """What the job would run with."""

    async def search(self, command: SearchCommand, owner: str) -> SearchJob:
        last = await last_in_session(self.store, owner, command.session_id) if command.session_id else None
        if last and isinstance(earlier := await self.find(last.run_id, owner), Saved):
            return await self._after(earlier, command, owner)
        buyer, now = self.environment.settings().buyer, self.clock.now()
        is_orphan = (
            await off_loop(lambda: needs_a_search(command.query, buyer, now)) if command.session_id else False
        )
        if is_orphan:
            raise NotFound("That reads as a follow-up, but there is no earlier search in that session.")
        return self._fresh(command, owner)

    async def revise(self, run_id: str, revision: Revision, owner: str) -> SearchJob:
        earlier = await self.find(run_id, owner)
        if isinstance(earlier, SavedPlan):
            raise Refused("A plan is changed by another message in its conversation.")
        if revision.say is not None:
            return await self._after(
                earlier, SearchCommand(query=revision.say, session_id=earlier.result.session_id), owner
            )
        if revision.request is not None:
            return await self._with_fields(earlier, revision, owner)
        if earlier.result.status is Status.RUNNING or not earlier.evidence.reports:
            raise Refused("Only a finished search with offers or platforms can be revised.")
        result = earlier.result.but(
            run_id=new_id(), status=Status.RUNNING, usage=Usage(), follow_up=None, changes=(), answer=None
        )
        if revision.open or revision.retry:  # what is fetched now is for the request as it stands
            result = result.but(fetched_for=None)
        known = [status.id for status in result.platforms]
        if revision.platform not in (None, *known):
            raise Refused(f"{revision.platform} is not a platform of this search.")
        fresh_id = f"page_{sum(name.startswith('page_') for name in known) + 1}"
        handed = {revision.platform or fresh_id: revision.page} if revision.page else {}
        buyer = self.environment.settings().buyer
        job = SearchJob(owner=owner, state=SearchState(result), buyer=buyer, handed=handed)
        return job.but(state=revised_state(earlier, revision, self.context(job)))

    def _fresh(self, command: SearchCommand, owner: str) -> SearchJob:
        command, settings = command.with_links_as_pages(), self.environment.settings()
        buyer = _as_asked(settings.buyer, command)
        result = Result(
            run_id=new_id(),
            session_id=command.session_id or new_id(),
            query=settings.redact(command.query),
            timezone=buyer.timezone,
            demo=command.demo,
            injected=bool(command.fault),
        )
        state = SearchState(result, thorough=command.thorough, refresh=command.refresh)
        return SearchJob(
            owner=owner, state=state, buyer=buyer, handed=_numbered(command.pages), fault=command.fault
        )

    async def _after(self, earlier: Saved, command: SearchCommand, owner: str) -> SearchJob:
        """What is said after a search: an answer to our question, a follow-up, or a new search."""
        job, now = self._fresh(_inheriting(command, earlier.result), owner), self.clock.now()
        text, last = job.state.result.query, earlier.result
        if last.request.category is None and last.question is None:  # it has not yet been read
            first = await off_loop(lambda: read_request(last.query, job.buyer, now))
            earlier = Saved(last.but(request=first.request, question=first.question), earlier.evidence)
        unread = earlier.evidence.unread_pages
        if earlier.result.request.category not in RULES:
            return self._fresh(command.but(pages=(*unread, *command.pages)), owner)
        if earlier.result.question:
            whole = await off_loop(lambda: _answered(earlier.result, text, job.buyer, self.clock))
            if whole is None:
                return self._fresh(command, owner)
            state = replace(job.state, result=job.state.result.but(query=whole))
            return job.but(state=state, handed=_numbered((*unread, *job.handed.values())))
        models = cache(lambda: self.context(job.but(first_reading=earlier.result.request)).models)
        reading = await understand(text, earlier.result, job.buyer, now, models)
        if isinstance(reading, Afresh):
            return self._fresh(command.but(query=reading.query, pages=(*job.handed.values(),)), owner)
        calls = models().calls if models.cache_info().currsize else 0
        seed = job.state.result.but(follow_up=text, usage=Usage(model_calls=calls))
        if isinstance(reading, Pointer):
            return job.but(state=FollowUp(earlier, seed, now).answering(reading), handed={}, fault=None)
        # A market or a currency that is given beside the follow-up is one more change.
        request = reading.request.but(country=job.buyer.country)
        if request.currency == earlier.result.request.currency:
            request = request.but(currency=job.buyer.currency)
        return await self._edited(FollowUp(earlier, seed, now), replace(reading, request=request), job)

    async def _with_fields(self, earlier: Saved, revision: Revision, owner: str) -> SearchJob:
        last, now, redact = earlier.result, self.clock.now(), self.environment.settings().redact
        fields = json.loads(redact(json.dumps(revision.request)))
        if last.request.category not in RULES:
            raise Refused("That search has no request to edit yet. Answer its question, or search again.")
        command = SearchCommand(query=last.query or "edit", session_id=last.session_id)
        job = self._fresh(_inheriting(command, last), owner)
        today = now.astimezone(ZoneInfo(job.buyer.timezone)).date()
        try:
            request = await off_loop(lambda: with_fields(last, fields, job.buyer, today))
        except Unclear as problem:
            raise Refused(str(problem)) from None
        return await self._edited(FollowUp(earlier, job.state.result, now), Edit(request), job)

    async def _edited(self, follow_up: FollowUp, edit: Edit, job: SearchJob) -> SearchJob:
        asked, own = job.state, self.environment.settings().buyer
        usual = own.currency if own.country == job.buyer.country else ""
        refresh = asked.refresh or edit.refresh
        afresh = refresh or asked.thorough or bool(job.handed)
        state, handed = await off_loop(lambda: follow_up.edited(edit, usual, afresh=afresh))
        first = len({*(report.status.id for report in state.pages_read), *handed}) + 1
        handed |= _numbered(job.handed.values(), first)
        return job.but(state=replace(state, thorough=asked.thorough, refresh=refresh), handed=handed)


def _numbered(pages: Iterable[HandedPage], first: int = 1) -> dict[str, HandedPage]:
    return {f"page_{number}": page for number, page in enumerate(pages, first)}


def _answered(last: Result, text: str, buyer: Buyer, clock: Clock) -> str | None:
    """An answer to our question is joined to the sentence that raised it. None if it is a new search."""
    alone = read_request(text, buyer, clock.now())
    joined = read_request(f"{last.query}, {text}", buyer, clock.now())
    # Any word can be read as a product, so "Boston" alone is not taken for a new search.
    is_new = alone.question is None and (
        alone.request.category != "product"
        or (joined.question == last.question and plainly_asked(text, buyer, clock.now(), is_whole=True))
    )
    if is_new:
        return None
    is_same = joined.request.but(assumptions=()) == last.request.but(assumptions=())
    if is_same and joined.question == last.question:
        raise Refused(f"I could not read that as an answer. {last.question}")
    return f"{last.query}, {text}"


def _inheriting(command: SearchCommand, last: Result) -> SearchCommand:
    is_read = last.request.category is not None
    is_same_market = is_read and command.country in (None, last.request.country)
    return command.but(
        demo=command.demo or last.demo,
        country=command.country or (last.request.country if is_read else None),
        currency=command.currency or (last.request.currency if is_same_market else None),
        timezone=command.timezone or last.timezone,
    )


def _as_asked(buyer: Buyer, command: SearchCommand) -> Buyer:
    return buyer.but(
        country=command.country or buyer.country,
        currency=command.currency or (currency_of(command.country) if command.country else buyer.currency),
        timezone=command.timezone or buyer.timezone,
    )
