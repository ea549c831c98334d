"""Phrases to dates, and the tokeniser and pattern language that the request reader shares with them."""

from backend.reading.dates.phrases import DatePhrase, find_dates, read_dates

__all__ = ["DatePhrase", "find_dates", "read_dates"]
