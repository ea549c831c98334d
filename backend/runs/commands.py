"""The commands that an interface may send to the engine."""

import datetime as dt
import re
from typing import Annotated

from pydantic import AfterValidator, Field, JsonValue, model_validator

from backend.core.faults import Faults
from backend.core.handed_page import HandedPage
from backend.domain.answer import Kind
from backend.domain.codes import country_code, currency_code, timezone_name
from backend.domain.value import Value
from backend.pages.decoding import NotAPage, decode_page

LONGEST_TEXT = 4000
LINK = re.compile(r"https?://\S*[^\s.,;]", re.IGNORECASE)
OPERATOR = "operator"
"""The one user where there is no sign-in. The command line and the token act as this user too."""


def sentence(text: str) -> str:
    if not text.strip():
        raise ValueError('it is blank; say what to look for, such as "iPhone 15 under ₹70k"')
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"it is over {LONGEST_TEXT:,} characters")
    # A terminal in the wrong encoding, or a JSON escape, can give half a character, which cannot be stored.
    return text.strip().encode(errors="replace").decode().replace("\0", " ")


def place_name(text: str) -> str:
    if not text.strip():
        raise ValueError('it is blank; name a place, such as "Lisbon"')
    return sentence(text)


Sentence = Annotated[str, AfterValidator(sentence)]
SessionId = Annotated[str, Field(pattern=r"^[\w.:-]+$", max_length=128)]
PlaceName = Annotated[str, Field(max_length=200), AfterValidator(place_name)]


def saved_page(data: bytes, name: str) -> HandedPage:
    try:
        page = decode_page(data)
    except NotAPage as error:
        raise Refused(f"{name}: {error}") from None
    return HandedPage(html=page.html, url=page.url, name=name[:255])


class SearchCommand(Value):
    query: Sentence
    session_id: SessionId | None = None
    """With it, `query` may be a follow-up to that session's last search, or the answer to its question."""
    country: Annotated[str, AfterValidator(country_code)] | None = None
    currency: Annotated[str, AfterValidator(currency_code)] | None = None
    timezone: Annotated[str, AfterValidator(timezone_name)] | None = None
    thorough: bool = False
    refresh: bool = False
    """Go past the cache."""
    demo: bool = False
    pages: Annotated[tuple[HandedPage, ...], Field(max_length=20)] = ()
    """Each joins in as one more platform."""
    fault: Faults | None = None

    def with_links_as_pages(self) -> "SearchCommand":
        """Moves any address in the sentence to `pages`, so that it is read and not searched for."""
        if not (links := LINK.findall(self.query)):
            return self
        if not (words := " ".join(LINK.sub(" ", self.query).split())):
            raise Refused('Say what to look for beside the address, as in "Pixel 9 128GB https://…".')
        try:
            pages = (*self.pages, *({"url": url} for url in links))
            return SearchCommand.model_validate({**dict(self), "query": words, "pages": pages})
        except ValueError:
            raise Refused("The sentence has an address that cannot be used, or over 20 of them.") from None


class Revision(Value):
    """A change to a finished search. Its offers are kept, and only what is new is fetched."""

    say: Sentence | None = None
    """A follow-up to this very run, which need not be its session's last."""
    request: Annotated[dict[str, JsonValue], Field(min_length=1, max_length=60)] | None = None
    """Fields of the request to set. Places are given by name, and a null puts a field back to its default."""
    open: str | None = None
    """The id of an offer whose return flights or sellers to fetch."""
    overrule: str | None = None
    """The id of an offer that was left out, to rank all the same."""
    retry: str | None = None
    """The id of a platform to ask again."""
    hint: Annotated[str, Field(max_length=500)] | None = None
    """With `retry`, advice for the browser agent."""
    page: HandedPage | None = None
    """A page whose offers are to join the comparison."""
    platform: str | None = None
    """With `page`, the id of the platform that it is from. Without, the page is a platform of its own."""

    @model_validator(mode="after")
    def _edits_alone(self) -> "Revision":
        given = [name for name, value in self if value is not None]
        if len(given) > 1 and {"say", "request"} & set(given):
            raise ValueError("`say` and `request` each go alone")
        return self


class TripMessage(Value):
    """One message to the trip planner."""

    message: Sentence
    session_id: SessionId | None = None
    """The conversation to go on with. Without one, or with one not seen before, a new one begins.

    A change to a trip that is not there is refused.
    """
    demo: bool = False
    """A conversation that has been in the demo market stays there."""
    fault: Faults | None = None


class UserMessage(Value):
    """Words that may be for a search or for the planner. The engine chooses."""

    text: Sentence
    search_session: SessionId | None = None
    trip_session: SessionId | None = None
    last: Kind | None = None
    """Which of the two sessions the user spoke in last."""
    demo: bool = False
    thorough: bool = False


class BriefCommand(Value):
    destination: PlaceName
    origin: PlaceName | None = None
    """By default, VOUCH_HOME."""
    date: dt.date | None = None
    """By default, today for the weather and two weeks ahead for fares."""
    demo: bool = False
    fault: Faults | None = None


class Refused(Exception):
    """The engine will not do what was asked. Nothing has changed."""


class NotFound(Refused):
    pass


class Forbidden(Refused):
    pass


class TooBusy(Refused):
    pass
