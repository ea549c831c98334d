"""The search graph's wiring."""

from functools import partial
from itertools import pairwise
from typing import cast

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from backend.agents.aggregate import aggregate
from backend.agents.compare import compare
from backend.agents.context import Context
from backend.agents.coordinator import coordinator
from backend.agents.group import group
from backend.agents.insights import insights
from backend.agents.intent import intent
from backend.agents.isolation import isolating
from backend.agents.parts import Subgraph, search_parts
from backend.agents.platform import platform
from backend.agents.recommend import explain, recommend
from backend.agents.remediate import remediate
from backend.agents.state import PlatformTask, SearchState, Update
from backend.agents.validate import validate
from backend.core.tracing import traced

SearchGraph = CompiledStateGraph[SearchState, Context, SearchState, SearchState]


def build_graph() -> SearchGraph:
    async def parts(state: SearchState, runtime: Runtime[Context]) -> Update:
        itself = partial(compiled.astream, stream_mode=["values", "custom"])
        return await search_parts(state, runtime, cast(Subgraph, itself))

    graph = StateGraph(SearchState, context_schema=Context)
    graph.add_node(traced(intent))  # goes on to coordinator, or ends with a question
    graph.add_node(traced(coordinator))  # sends each platform its task, or goes on to aggregate
    graph.add_node(traced(platform), input_schema=PlatformTask)
    graph.add_node(traced(parts))  # runs this same graph for each search that the request is made of
    for agent in (aggregate, compare, group, insights):
        graph.add_node(traced(isolating(agent)))
    graph.add_node(traced(recommend))
    graph.add_node(traced(validate))  # goes on to remediate, or to explain
    graph.add_node(traced(remediate))  # goes back to coordinator, or on to explain
    graph.add_node(traced(explain))

    graph.add_edge(START, "intent")
    for step, following in pairwise(
        ("platform", "aggregate", "compare", "group", "insights", "recommend", "validate")
    ):
        graph.add_edge(step, following)
    graph.add_edge("parts", "aggregate")
    graph.add_edge("explain", END)
    # With None, a search inside a queued plan would share the plan's checkpoints.
    compiled = graph.compile(checkpointer=False)
    return compiled
