"""What a conversation remembers beside its request, so that an answer, a "yes" or an "undo" can be read."""

from backend.domain.request import Request
from backend.domain.value import Value

MOST_UNDOS = 10


class Question(Value):
    field: str
    """The field that the answer will fill."""
    text: str
    about: str = ""
    """The name of a place that is in doubt, as it was typed."""
    is_fault: bool = False
    """What was said cannot be so. Otherwise something is missing."""
    lasts: bool = False
    """The request does not show what is wrong, so the question stays open until its field is stated."""


class Dialogue(Value):
    questions: tuple[Question, ...] = ()
    """All that are open. The first is the one that was asked."""
    offered: Request | None = None
    """What a "yes" would ask for."""
    read_from: str = ""
    """The message that `offered` is our reading of, if what it would lose has not been worked out and told."""
    earlier: tuple[Request, ...] = ()
    """The request before each change, the latest last."""

    def offering(self, request: Request | None, read_from: str = "") -> "Dialogue":
        return self.but(offered=request, read_from=read_from)

    def after(self, request: Request) -> "Dialogue":
        """Once that request has been changed."""
        return Dialogue(earlier=(*self.earlier, request)[-MOST_UNDOS:])
