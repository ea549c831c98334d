"""One sentence to a typed request, by rules and a gazetteer. docs/requests.md says what can be said."""

from backend.language.request.reader import read_request
from backend.language.request.reading import Hints, Reading

__all__ = ["Hints", "Reading", "read_request"]
