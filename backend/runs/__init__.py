"""A run's life: the command that starts it, and its saving before and after the work."""
