"""One turn of a conversation from start to end: runs the trip graph, then stores the plan and the notebook."""

import time
from contextlib import aclosing

from backend.domain.answer import Status
from backend.memory.runs import RunRecord, Snapshot
from backend.memory.store import Store
from backend.runs.lifecycle import GRACE_SECONDS, Graph, Lifecycle
from backend.trip.agents.state import TripContext, TripState
from backend.trip.itinerary.markup import text
from backend.trip.itinerary.notebook import Notebook
from backend.trip.itinerary.plan import CANCELLED_PLAN, Plan
from backend.trip.job import TripJob
from backend.trip.store import SavedPlan


class TripRun(Lifecycle[Plan]):
    workflow = "trip"

    def __init__(self, graph: Graph, job: TripJob, context: TripContext, store: Store) -> None:
        self.record = RunRecord(store, job.owner, started_at=context.researcher.clock.now().timestamp())
        self._plan, self._context = job.plan, context
        self._notebook: Notebook | None = None
        super().__init__(
            job.plan.run_id, job.owner, context.researcher.bus, context.researcher.settings, self._work(graph)
        )

    def saved(self) -> SavedPlan:
        return SavedPlan(self.result, messages=list(self.bus.messages))

    async def _work(self, graph: Graph) -> Plan:
        state = TripState(self._plan)
        async with self._context.researcher, aclosing(graph(state, context=self._context)) as steps:
            async for _, values in steps:
                state = TripState(**values)
        if not state.plan.injected:  # no later turn may build on the result of an injected fault
            self._notebook = state.notebook.but(notes=self._context.researcher.notes())
        return state.plan.but(usage=state.plan.usage.but(model_calls=self._context.models.calls))

    def _so_far(self) -> Plan:
        return self._plan

    def _exchange(self, answer: Plan) -> tuple[str, str]:
        return answer.message, answer.response

    def _cut_short(self, error: str | None) -> Plan:
        self.bus.say("planner", "you", "warning", error or CANCELLED_PLAN)
        return self._plan.but(status=Status.FAILED, response=text(error)) if error else self._plan.cancelled()

    async def _save(self, answer: Plan) -> None:
        due_at = time.time() + self._context.researcher.deadline.left() + GRACE_SECONDS
        await self.record.save(Snapshot(answer, self._notebook, list(self.bus.messages), due_at))
