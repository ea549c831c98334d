"""The base of every typed value that is stored or sent."""

import threading
from collections.abc import Iterator
from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict

_BUILDING = threading.RLock()


class Value(BaseModel):
    """Immutable, so that parallel agents can share one without copying it."""

    # Validators are built on first use: a command pays only for the types that it touches.
    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def model_rebuild(cls, **options: Any) -> bool | None:
        # Pydantic's own is not safe when two threads first use a type at once: one may get its parent's validator.
        with _BUILDING:
            # A part that is built is reused. One that is not is worked out again for each type that holds it.
            for part in _unbuilt_parts(cls, {cls}):
                super(Value, part).model_rebuild(raise_errors=False)
            return super().model_rebuild(**options)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields replaced."""
        # As `model_copy` does, in a third of the time: a ranking copies each offer several times.
        copy = object.__new__(type(self))
        object.__setattr__(copy, "__dict__", self.__dict__ | changes)
        object.__setattr__(copy, "__pydantic_fields_set__", self.__pydantic_fields_set__.union(changes))
        object.__setattr__(copy, "__pydantic_extra__", self.__pydantic_extra__)
        object.__setattr__(copy, "__pydantic_private__", self.__pydantic_private__)
        return copy


def _unbuilt_parts(whole: type[Value], seen: set[type[Value]]) -> Iterator[type[Value]]:
    """The innermost first."""
    annotations: list[object] = [field.annotation for field in whole.model_fields.values()]
    while annotations:
        part = annotations.pop()
        annotations += get_args(part)
        if (
            isinstance(part, type)
            and issubclass(part, Value)
            and not (part in seen or part.__pydantic_complete__)
        ):
            seen.add(part)
            yield from _unbuilt_parts(part, seen)
            yield part
