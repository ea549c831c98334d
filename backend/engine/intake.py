"""Turns what a user asks into a job, or refuses it before anything has changed."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from pydantic import JsonValue

from backend.agents.context import Context
from backend.agents.revisions import revised_state
from backend.agents.state import EarlierSearch, SearchState, numbered
from backend.core.clock import Clock
from backend.core.environment import Environment
from backend.core.threads import off_loop
from backend.domain.answer import Status, Usage
from backend.domain.categories import RULES
from backend.domain.codes import currency_of
from backend.domain.request import Buyer
from backend.domain.result import Result
from backend.engine.jobs import SearchJob
from backend.language.reader import read_request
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
    """The context that the job would run with."""

    async def search(self, command: SearchCommand, owner: str, buyer: Buyer) -> SearchJob:
        last = await last_in_session(self.store, owner, command.session_id) if command.session_id else None
        if last and isinstance(earlier := await self.find(last.run_id, owner), Saved):
            return self._after(earlier, command, owner, buyer)
        alone = partial(read_request, command.query, buyer, self.clock.now())
        if command.session_id and (await off_loop(alone)).stands_alone is False:
            raise NotFound("That reads as a follow-up, but there is no earlier search in that session.")
        return self._fresh(command, owner, buyer)

    async def revise(self, run_id: str, revision: Revision, owner: str, buyer: Buyer) -> SearchJob:
        earlier = await self.find(run_id, owner)
        if isinstance(earlier, SavedPlan):
            raise Refused("A plan is changed by another message in its conversation.")
        if revision.say is not None:
            last = earlier.result
            command = SearchCommand(query=revision.say, session_id=last.session_id, demo=last.demo)
            return self._after(earlier, command, owner, buyer)
        if revision.request is not None:
            return self._with_edits(earlier, revision, owner, buyer)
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
        state = SearchState(result, buyer, dialogue=earlier.evidence.dialogue, handed=handed)
        job = SearchJob(owner=owner, state=state)
        return job.but(state=revised_state(job.state, earlier, revision, self.context(job)))

    def _fresh(self, command: SearchCommand, owner: str, own: Buyer) -> SearchJob:
        command, settings = command.with_links_as_pages(), self.environment.settings()
        buyer = _as_asked(own, command)
        result = Result(
            run_id=new_id(),
            session_id=command.session_id or new_id(),
            query=settings.redact(command.query),
            timezone=buyer.timezone,
            demo=command.demo,
            injected=bool(command.fault),
        )
        handed = numbered(command.pages)
        state = SearchState(
            result,
            buyer,
            handed=handed,
            thorough=command.thorough,
            refresh=command.refresh,
            tries_singles=True,
        )
        return SearchJob(owner=owner, state=state, fault=command.fault)

    def _after(
        self,
        saved: Saved,
        command: SearchCommand,
        owner: str,
        own: Buyer,
        edits: dict[str, JsonValue] | None = None,
    ) -> SearchJob:
        """The job for a follow-up, which the intent agent will read against the earlier search."""
        job = self._fresh(_inheriting(command, saved.result), owner, own)
        earlier = EarlierSearch(
            result=saved.result,
            evidence=saved.evidence,
            edits=edits,
            own_buyer=_as_asked(own, command),
            own_demo=command.demo,
            usual_currency=own.currency if own.country == job.state.buyer.country else "",
        )
        return job.but(state=replace(job.state, earlier=earlier))

    def _with_edits(self, earlier: Saved, revision: Revision, owner: str, buyer: Buyer) -> SearchJob:
        last = earlier.result
        if last.request.category not in RULES:
            raise Refused("That search has no request to edit yet. Answer its question, or search again.")
        edits = json.loads(self.environment.settings().redact(json.dumps(revision.request)))
        command = SearchCommand(query=last.query or "edit", session_id=last.session_id)
        return self._after(earlier, command, owner, buyer, edits)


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
    usual = buyer.profile.currency or (currency_of(command.country) if command.country else buyer.currency)
    return buyer.but(
        country=command.country or buyer.country,
        currency=command.currency or usual,
        timezone=command.timezone or buyer.timezone,
    )
