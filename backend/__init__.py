"""Vouch's engine: the graph, its agents, and the rules that they apply."""

__version__ = "0.1.0"
