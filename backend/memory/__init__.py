"""Persistence: runs, the cache, price history and platforms' track records."""
