"""The trip graph's wiring."""

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from backend.core.tracing import traced
from backend.trip.agents.compose import build, repair, verify, write
from backend.trip.agents.explore import explore
from backend.trip.agents.quotes import quotes
from backend.trip.agents.research import advice, delegated, events, figures, media, tips, weather
from backend.trip.agents.state import TripContext, TripState
from backend.trip.agents.understand import classify, route, suggest

TripGraph = CompiledStateGraph[TripState, TripContext, TripState, TripState]
RESEARCH = ["weather", "events", "advice", "tips", "media", "figures", "quotes"]


def build_trip_graph() -> TripGraph:
    graph = StateGraph(TripState, context_schema=TripContext)
    for agent in (classify, suggest, route, explore, build, write):
        graph.add_node(traced(agent))
    for researcher in (weather, events, advice, tips, media, figures, quotes):
        graph.add_node(delegated(researcher))
    graph.add_node(traced(verify))  # goes on to repair, or to write
    graph.add_node(traced(repair))  # goes back to verify, or on to write

    graph.add_edge(START, "classify")
    graph.add_conditional_edges("classify", _after_classify, ["route", "suggest", END])
    graph.add_conditional_edges("route", _after_route, [*RESEARCH, END])
    graph.add_edge(RESEARCH, "explore")
    graph.add_edge("explore", "build")
    graph.add_edge("build", "verify")
    graph.add_edge("suggest", END)
    graph.add_edge("write", END)
    return graph.compile()


async def _after_classify(state: TripState) -> str:
    if state.plan.question or state.plan.answer:
        return END
    return "route" if state.wishes.places else "suggest"


async def _after_route(state: TripState) -> list[str] | str:
    return END if state.plan.question else RESEARCH
