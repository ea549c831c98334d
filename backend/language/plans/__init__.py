"""Reads a message about a plan: the learned models say what each part asks, and code works out its values."""
