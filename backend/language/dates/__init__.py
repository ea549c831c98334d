"""Phrases to dates. The ways to say one are in dates.toml."""
