"""The request reader's input and output types."""

from pydantic import Field

from backend.domain.request import Category, Request
from backend.domain.value import Value


class Hints(Value):
    """A model's proposal. Apart from the category, each is words copied from the user's text."""

    category: Category | None = None
    origin: str | None = Field(None, description="The words that name where the journey starts")
    destination: str | None = Field(None, description="The words that name where it goes, or the city")
    dates: str | None = Field(None, description="The words that say when")
    product: str | None = Field(None, description="The words that name the thing to buy")


class Reading(Value):
    request: Request
    """All that was read, even when there is a question."""
    question: str | None = None
    """What must be answered before searching. Read the answer as "<original text>, <answer>"."""
    unsure: tuple[str, ...] = ()
    """The fields of `Hints` that the rules could only guess."""
