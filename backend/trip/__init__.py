"""The trip planner: its graph, agents, tools, guides, itinerary rules and write-up."""
