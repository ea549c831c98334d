"""The search graph's wiring."""

from itertools import pairwise

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from backend.agents.aggregate import aggregate
from backend.agents.compare import compare
from backend.agents.context import Context
from backend.agents.coordinator import coordinator
from backend.agents.group import group
from backend.agents.insights import insights
from backend.agents.intent import intent
from backend.agents.isolation import isolating
from backend.agents.platform import platform
from backend.agents.recommend import explain, recommend
from backend.agents.remediate import remediate
from backend.agents.state import PlatformTask, SearchState
from backend.agents.validate import validate
from backend.core.tracing import traced

SearchGraph = CompiledStateGraph[SearchState, Context, SearchState, SearchState]


def build_graph() -> SearchGraph:
    graph = StateGraph(SearchState, context_schema=Context)
    graph.add_node(traced(intent))  # goes on to coordinator, or ends with a question
    graph.add_node(traced(coordinator))  # sends each platform its task, or goes on to aggregate
    graph.add_node(traced(platform), input_schema=PlatformTask)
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
    graph.add_edge("explain", END)
    # With None, a search inside a queued plan would share the plan's checkpoints.
    return graph.compile(checkpointer=False)
