"""What every request has, whatever its category."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import computed_field

from backend.domain.fields import Declared
from backend.domain.place import Place
from backend.domain.request.terms import MOST_PEOPLE, Budget, Category, Dates, Flexible, Goal
from backend.domain.value import Value


class BaseRequest(Value):
    category: Category | None
    origin: Annotated[Place | None, Declared("from")] = None
    destination: Annotated[
        Place | None, Declared("where", hint="also a hotel's, car's, event's or table's city")
    ] = None
    start_date: Annotated[date | None, Declared("first day")] = None
    end_date: Annotated[
        date | None, Declared("last day", topic="(return | way back) [flight | trip | leg]")
    ] = None
    """The return, check-out, drop-off or last day."""
    days: int | None = None
    flexible: Annotated[Flexible | None, Declared("flexible dates", topic="flexibility | flexible dates")] = (
        None
    )
    """With it, `start_date` and `end_date` are only one of the combinations: those named, or else the first."""
    adults: Annotated[int, Declared("adults", bounds=(1, MOST_PEOPLE))] = 1
    children: Annotated[int, Declared("children", bounds=(0, MOST_PEOPLE))] = 0
    child_ages: Annotated[tuple[int, ...], Declared("children's ages")] = ()
    """The ages that the user gave, for some or all of `children`."""
    infants: Annotated[int, Declared("infants", bounds=(0, MOST_PEOPLE), hint="under two")] = 0
    """Under two, and not counted in `children`."""
    budget: Annotated[
        Budget | None, Declared("budget", topic="budget | price | cost | money | limit | cap")
    ] = None
    seen_price: Annotated[
        Budget | None,
        Declared("price seen", keys_cache=False, hint="one that they ask about; no budget", in_form=False),
    ] = None
    wants_advice: Annotated[
        bool, Declared("asks whether to book now", "<book_or_wait>", keys_cache=False, in_form=False)
    ] = False
    goal: Annotated[Goal, Declared("pick", "<goal>", hint="only if they ask for it")] = Goal.BEST_VALUE
    country: str = "US"
    """The buyer's market, not the destination."""
    currency: Annotated[str, Declared("currency", hint="ISO code, if they ask to see prices in one")] = "USD"
    """Totals are compared in this."""
    assumptions: tuple[str, ...] = ()
    language: str = "en"
    unread: tuple[str, ...] = ()
    """The user's own words that nothing holds offers to."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def travellers(self) -> int:
        return self.heads + self.infants

    @property
    def heads(self) -> int:
        """Those who need a seat, a bed or a ticket: everyone but the infants."""
        return self.adults + self.children

    @property
    def nights(self) -> int:
        return (self.end_date - self.start_date).days if self.start_date and self.end_date else 0

    @property
    def dates(self) -> Dates | None:
        return Dates(start_date=self.start_date, end_date=self.end_date) if self.start_date else None

    @property
    def is_swept(self) -> bool:
        """Whether each of its flexible dates is searched apart."""
        return self.flexible is not None and self.category not in ("anywhere", "compare", "basket")

    def on(self, dates: Dates | None) -> Self:
        """The same request for exactly those dates. With none, it is left as it is."""
        if dates is None:
            return self
        return self.but(start_date=dates.start_date, end_date=dates.end_date, flexible=None)


class UnknownRequest(BaseRequest):
    """Dates and places were read, but not what the user wants there."""

    category: Literal[None] = None  # the discriminator needs a Literal
