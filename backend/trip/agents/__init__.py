"""The trip planner's agents."""
