"""What a face may ask of the engine."""

from typing import Annotated

from pydantic import AfterValidator, Field

from backend.market.codes import country_code, currency_code, timezone_name
from backend.market.value import Value

LONGEST_TEXT = 4000
OPERATOR = "operator"
"""The owner of every run, until there is sign-in."""


def sentence(text: str) -> str:
    if not text.strip():
        raise ValueError('it is blank; say what to look for, such as "iPhone 15 under ₹70k"')
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"it is over {LONGEST_TEXT:,} characters")
    # A terminal in the wrong encoding, or a JSON escape, can give half a character, which cannot be stored.
    return text.strip().encode(errors="replace").decode().replace("\0", " ")


class Ask(Value):
    query: Annotated[str, AfterValidator(sentence)]
    session_id: Annotated[str, Field(pattern=r"^[\w.:-]{1,128}$")] | None = None
    """If that session's last run asked a question, `query` may be the answer."""
    country: Annotated[str, AfterValidator(country_code)] | None = None
    currency: Annotated[str, AfterValidator(currency_code)] | None = None
    timezone: Annotated[str, AfterValidator(timezone_name)] | None = None
    thorough: bool = False
    refresh: bool = False
    """Go past the cache."""
    demo: bool = False


class Revision(Value):
    """A change to a finished search. Its offers are kept, and only what is new is fetched."""

    open: str | None = None
    """The id of an offer whose return flights or sellers to fetch."""
    overrule: str | None = None
    """The id of an offer that was left out, to rank all the same."""
    retry: str | None = None
    """The id of a platform to ask again."""
    hint: Annotated[str, Field(max_length=500)] | None = None
    """With `retry`, advice for the browser agent."""


class Refused(Exception):
    """The engine will not do what was asked. Nothing has changed."""


class NotFound(Refused):
    pass


class TooBusy(Refused):
    pass
