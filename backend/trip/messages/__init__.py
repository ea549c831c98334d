"""What a message to the trip planner asks for, given the conversation so far. docs/trips.md says what can be said."""
