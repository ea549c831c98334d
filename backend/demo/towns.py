"""Resolves place names for the demo market."""

from backend.demo.wire import Call
from backend.domain.place import Place
from backend.places import find_place


def town(name: str, call: Call) -> Place:
    """A name that is on no map is put at 0, 0."""
    parts = name.split(", ")
    found = find_place(name, call.country) or find_place(parts[0], call.country)
    return found or Place(text=name, name=parts[0], latitude=0, longitude=0, timezone="UTC")
