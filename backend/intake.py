"""Turns what a user asks into a job, or refuses it before anything has changed."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from backend.agents.state import SearchState
from backend.ask import Ask, Refused, Revision
from backend.clock import Clock
from backend.environment import Environment
from backend.jobs import SearchJob
from backend.lifecycle import new_id
from backend.market.codes import currency_of
from backend.market.request import Buyer
from backend.market.result import Result, Status, Usage
from backend.memory.runs import Saved, last_in_session
from backend.memory.store import Store
from backend.memory.trips import SavedPlan
from backend.reading.request import read_request
from backend.revisions import revised_state
from backend.runtime import Context


@dataclass(frozen=True)
class Intake:
    environment: Environment
    clock: Clock
    store: Store
    find: Callable[[str, str], Awaitable[Saved | SavedPlan]]
    """A run by its id and owner."""
    context: Callable[[SearchJob], Context]
    """What the job would run with."""

    async def search(self, ask: Ask, owner: str) -> SearchJob:
        ask, settings = ask.with_links_as_pages(), self.environment.settings()
        buyer = _as_asked(settings.buyer, ask)
        query = settings.redact(await self._whole_query(ask, buyer, owner))
        result = Result(
            run_id=new_id(),
            session_id=ask.session_id or new_id(),
            query=query,
            demo=ask.demo,
            injected=bool(ask.fault),
        )
        handed = {f"page_{number}": page for number, page in enumerate(ask.pages, 1)}
        state = SearchState(result, thorough=ask.thorough, refresh=ask.refresh)
        return SearchJob(owner=owner, state=state, buyer=buyer, handed=handed, fault=ask.fault)

    async def revise(self, run_id: str, revision: Revision, owner: str) -> SearchJob:
        earlier = await self.find(run_id, owner)
        if isinstance(earlier, SavedPlan):
            raise Refused("A plan is changed by another message in its conversation.")
        if earlier.result.status is Status.RUNNING or not earlier.evidence.reports:
            raise Refused("Only a finished search with offers or platforms can be revised.")
        result = earlier.result.but(run_id=new_id(), status=Status.RUNNING, usage=Usage())
        known = [standing.id for standing in result.platforms]
        if revision.platform not in (None, *known):
            raise Refused(f"{revision.platform} is not a platform of this search.")
        fresh_id = f"page_{sum(name.startswith('page_') for name in known) + 1}"
        handed = {revision.platform or fresh_id: revision.page} if revision.page else {}
        buyer = self.environment.settings().buyer
        job = SearchJob(owner=owner, state=SearchState(result), buyer=buyer, handed=handed)
        return job.but(state=revised_state(earlier, revision, self.context(job)))

    async def _whole_query(self, ask: Ask, buyer: Buyer, owner: str) -> str:
        """An answer to our question is joined to the sentence that raised it."""
        last = await last_in_session(self.store, owner, ask.session_id) if ask.session_id else None
        if last is None or last.question is None or last.request.category is None:
            return ask.query
        alone = read_request(ask.query, buyer, self.clock.now())
        joined = read_request(f"{last.query}, {ask.query}", buyer, self.clock.now())
        # Any word can be read as a product, so "Boston" alone is not taken for a new search.
        is_new = alone.question is None and (
            alone.request.category != "product" or joined.question == last.question
        )
        return ask.query if is_new else f"{last.query}, {ask.query}"


def _as_asked(buyer: Buyer, ask: Ask) -> Buyer:
    return buyer.but(
        country=ask.country or buyer.country,
        currency=ask.currency or (currency_of(ask.country) if ask.country else buyer.currency),
        timezone=ask.timezone or buyer.timezone,
    )
