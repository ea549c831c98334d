"""The base of every typed value that is stored or sent."""

import threading
from typing import Any, Self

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
            return super().model_rebuild(**options)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields replaced."""
        return self.model_copy(update=changes)
