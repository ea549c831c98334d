"""What a conversation remembers between messages: the wishes, the open question, and research that still holds."""

import datetime as dt
from collections.abc import Mapping

from pydantic import Field, JsonValue

from backend.domain.dialogue import Dialogue
from backend.domain.money import Rate
from backend.domain.offer import Offer
from backend.domain.place import Place
from backend.domain.value import Value
from backend.trip.itinerary.research import Sight, TownGuide
from backend.trip.itinerary.versions import Version
from backend.trip.itinerary.wishes import Wishes

Span = tuple[dt.date, dt.date]


class Note(Value):
    """One checked answer from a tool or a search."""

    topic: str
    subject: str
    span: Span | None
    """The dates that it covers, if it depends on any."""
    expires: dt.datetime
    answer: JsonValue

    def holds_for(self, span: Span | None, now: dt.datetime) -> bool:
        covers = span is None or (
            self.span is not None and self.span[0] <= span[0] <= span[1] <= self.span[1]
        )
        return covers and now < self.expires


class Alternatives(Value):
    """What else a town has, which a later message may ask about or name."""

    sights: tuple[Sight, ...] = ()
    """The best first."""
    stays: tuple[Offer, ...] = ()
    guide: TownGuide = TownGuide()


class Notebook(Value):
    wishes: Wishes | None = None
    towns: tuple[Place, ...] = ()
    """The stops of the last plan, the most important first."""
    versions: tuple[Version, ...] = ()
    """The conversation's latest plans, the oldest first."""
    alternatives: Mapping[str, Alternatives] = Field(default_factory=dict)
    numbered: tuple[tuple[str, str], ...] = ()
    """The hotels that the last answer listed, by town and name."""
    cautions: tuple[str, ...] = ()
    """Those that the last plan gave, which a reply need not repeat."""
    entry: tuple[str, ...] = ()
    """The last plan's entry rules."""
    advice: tuple[str, ...] = ()
    """Its official advice on safety."""
    packing: str = ""
    rates: tuple[Rate, ...] = ()
    """These two are the last plan's too."""
    dialogue: Dialogue = Dialogue()
    pending: Wishes | None = None
    """A change to the plan that waits for the answer to our question."""
    suggested: tuple[str, ...] = ()
    """Destinations that were offered already."""
    favourites: tuple[str, ...] = ()
    chosen_for: str | None = None
    """The sights that a model chose, and for which traveller and towns."""
    notes: tuple[Note, ...] = ()
