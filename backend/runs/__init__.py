"""The commands that start a run, and its lifecycle: saved before and after the work."""
