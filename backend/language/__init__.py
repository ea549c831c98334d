"""Parses the user's words: sentences to requests, follow-ups to edits, phrases to dates. No I/O, no framework."""
