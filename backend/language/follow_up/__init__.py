"""What is said after a search: an edit to its request, a question about it, or a new search."""

from backend.language.follow_up.edit import Edit, NotUnderstood, Unclear
from backend.language.follow_up.fields import with_fields
from backend.language.follow_up.phrasing import sentence_for
from backend.language.follow_up.reader import (
    Afresh,
    begins_a_trip,
    needs_a_search,
    plainly_asked,
    read_follow_up,
)

__all__ = [
    "Afresh",
    "Edit",
    "NotUnderstood",
    "Unclear",
    "begins_a_trip",
    "needs_a_search",
    "plainly_asked",
    "read_follow_up",
    "sentence_for",
    "with_fields",
]
