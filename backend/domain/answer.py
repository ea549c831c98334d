"""What a search's result and a trip's plan have in common. The store and a run's lifecycle know only this."""

from abc import abstractmethod
from enum import StrEnum
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from backend.domain.request import BaseRequest
from backend.domain.value import Value

Kind = Literal["search", "trip"]


class Status(StrEnum):
    RUNNING = "running"
    COMPLETE = "complete"
    PARTIAL = "partial"
    EMPTY = "empty"
    FAILED = "failed"
    NEEDS_INPUT = "needs_input"
    CANCELLED = "cancelled"


class Usage(Value):
    model_calls: int = 0
    rounds: int = 0


class Answer(Value):
    kind: ClassVar[Kind]
    demo_label: ClassVar[str]

    run_id: str
    session_id: str | None = None
    status: Status = Status.RUNNING
    demo: bool = False
    injected: bool = False
    """Faults were injected into this run on purpose."""
    trace_id: str | None = None
    usage: Usage = Usage()
    if TYPE_CHECKING:
        # Each kind declares it after the user's words, which History looks for at the start of the stored JSON.
        request: BaseRequest

    @abstractmethod
    def cancelled(self) -> Self: ...

    @abstractmethod
    def interrupted(self) -> Self:
        """This answer, marked as interrupted because its process died before it ended."""

    @abstractmethod
    def warned(self, warning: str) -> Self:
        """This answer, with a warning added where the user will read it."""
