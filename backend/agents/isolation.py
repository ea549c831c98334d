"""Keeps one platform's invalid figures from failing the whole search."""

import functools
from typing import Protocol, cast

from langgraph.runtime import Runtime

from backend.agents import monitor
from backend.agents.context import Context
from backend.agents.state import SearchState, Update
from backend.domain.compare import compare, grouped
from backend.domain.decision import decide, gathered, searched_parts
from backend.domain.insights import insights
from backend.domain.listing import Outcome, Report

BROKEN_RULES = (ArithmeticError, ValueError, TypeError)


class Node(Protocol):
    __name__: str

    async def __call__(self, state: SearchState, runtime: Runtime[Context]) -> Update: ...


def isolating(node: Node) -> Node:
    """If a step of the decision fails, the reports that break it become errors, and the rest are decided on."""

    @functools.wraps(node)
    async def step(state: SearchState, runtime: Runtime[Context]) -> Update:
        try:
            return await node(state, runtime)
        except BROKEN_RULES:
            context, request = runtime.context, state.result.request
            checked = {name: _checked(report, state, context) for name, report in state.reports.items()}
            reports = list(checked.values())
            parts = searched_parts(request, reports, context.clock.now(), state.overruled)
            offers = gathered(request, reports, parts)
            ranking = grouped(request, compare(request, offers, context.clock.now(), state.overruled))
            found = insights(request, ranking, reports)
            return {
                "reports": checked,
                "parts": parts,
                "offers": tuple(offers),
                "ranking": ranking,
                "insights": found,
            }

    return cast(Node, step)


def _checked(report: Report, state: SearchState, context: Context) -> Report:
    try:
        decide(state.result, [report], context.clock.now())
    except BROKEN_RULES as error:
        detail = f"Its offers could not be compared ({type(error).__name__})."
        return Report(
            status=monitor.diagnosed(report.status.but(outcome=Outcome.ERROR, detail=detail), context)
        )
    return report
