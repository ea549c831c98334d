"""A checkpoint's values as JSON. LangGraph's own format gives tuples back as lists, and some types as dicts."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from langgraph.types import Send
from pydantic import TypeAdapter

from backend.agents.state import PlatformTask, SearchState
from backend.trip.agents.state import TripState

STATES = (SearchState, PlatformTask, TripState)
"""The graphs' state types. A checkpoint may hold these, and the types of their fields."""
COLLECTIONS: Mapping[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}


class UnreadableCheckpoint(Exception):
    pass


class JsonSerializer:
    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return "json", json.dumps(_encode(obj)).encode()

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        try:
            return _decode(json.loads(data[1]))
        except (ValueError, LookupError, TypeError) as error:
            raise UnreadableCheckpoint from error


def _encode(value: Any) -> Any:
    """A scalar as it is, and anything else as the name of its type and its content."""
    kind = type(value)
    if value is None or kind in (bool, int, float, str):
        return value
    if isinstance(value, BaseException):
        return kind.__name__
    if kind in COLLECTIONS.values():
        return [kind.__name__, [*map(_encode, value)]]
    if kind is dict:
        return ["dict", [[_encode(key), _encode(item)] for key, item in value.items()]]
    if kind is Send:
        return ["Send", [value.node, _encode(value.arg)]]
    return [_name(kind), _adapter(_name(kind)).dump_python(value, mode="json", round_trip=True)]


def _decode(written: Any) -> Any:
    if not isinstance(written, list):
        return written
    name, content = written
    if name in COLLECTIONS:
        return COLLECTIONS[name](map(_decode, content))
    if name == "dict":
        return {_decode(key): _decode(item) for key, item in content}
    if name == "Send":
        return Send(content[0], _decode(content[1]))
    return _adapter(name).validate_json(json.dumps(content))


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    """The adapter for a type's name. Only the states' types are looked up, so a database row cannot name code to run."""
    fields = (hint for state in STATES for hint in get_type_hints(state).values())
    return TypeAdapter({_name(kind): kind for kind in _types_in([*STATES, *fields])}[name])


def _types_in(hints: Iterable[Any]) -> Iterator[type]:
    for hint in hints:
        if get_origin(hint):
            yield from _types_in(get_args(hint))
        elif isinstance(hint, type):
            yield hint


def _name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"
