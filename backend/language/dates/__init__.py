"""Phrases to dates. The ways to say one are in dates.toml."""

from backend.language.dates.phrases import DatePhrase, find_dates, read_dates

__all__ = ["DatePhrase", "find_dates", "read_dates"]
