"""The rules that each category defines so that its offers can be compared like for like."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import ClassVar, Generic, NamedTuple, TypeVar

from backend.domain import words
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.fields import declared_fields
from backend.domain.offer import LOW_PRICE, Caveat, Offer, unconfirmed
from backend.domain.request import BaseRequest, Window
from backend.domain.totals import ceiling
from backend.domain.worth import Cost, Merit

R = TypeVar("R", bound=BaseRequest)
Finding = Exclusion | Caveat


class Alike(NamedTuple):
    """A group of offers, by index, that are the same thing."""

    members: tuple[int, ...]
    why: str


class Identity(NamedTuple):
    """A request's cache key. A cached answer needs the same `hard`; only `wording` may be matched by meaning."""

    hard: str
    wording: str = ""


class FallbackOrder(NamedTuple):
    """How to order offers that have no price, and that order's name for the user."""

    basis: str
    key: Callable[[Offer], tuple[float, ...]]


class Rules(ABC, Generic[R]):
    label: ClassVar[str]
    cache_lifetime: ClassVar[timedelta] = timedelta(minutes=20)
    caveat_points: ClassVar[Mapping[str, int]] = {LOW_PRICE: 0}
    """What a kind of caveat adds to the value score, where that is not the usual."""
    usual_caveat_points: ClassVar[int] = -10
    has_choices: ClassVar[bool] = True
    """False where the parts of the search are the choices."""
    needs_price: ClassVar[bool] = True
    """False where most sources have no prices, and offers are ranked on what they do have."""

    @abstractmethod
    def inspect(self, request: R, offer: Offer, now: datetime) -> Iterator[Finding]:
        """Checks an offer against the request. The first exclusion is the one that the user is told."""

    @abstractmethod
    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        """Gathers the same thing across sellers. Every offer is in exactly one group."""

    @abstractmethod
    def identity(self, request: R) -> Identity:
        """Everything about the request that changes what a source sends back."""

    @abstractmethod
    def describe(self, request: R) -> list[str]:
        """The request as it was understood, in short phrases."""

    @abstractmethod
    def columns(self, offer: Offer) -> Mapping[str, str]:
        """The facts to show beside an offer's price, by heading."""

    def costs(self, request: R, offer: Offer) -> Iterator[Cost]:
        """The time, trouble and likely fees of an offer that has a total."""
        yield from ()

    def merits(self, request: R, offer: Offer) -> Iterator[Merit]:
        """The evidence of its quality."""
        yield from ()

    def price_weight(self, request: R) -> int:
        """At 100, a price that is 1% higher costs a point."""
        return 100

    def cheap_enough(self, request: R) -> Decimal:
        """The total below which being cheaper is no merit."""
        return Decimal(0)

    def doubted(self, request: R, offers: list[Offer]) -> list[Offer]:
        """Adds the caveats that can only be told from the offers together, before they are ranked."""
        return offers

    def basis(self, request: R, pick: Offer) -> str:
        """What a best-value pick rests on, where the user might expect more."""
        return ""

    def clarified(self, request: R, offers: Sequence[Offer]) -> tuple[R, Caveat] | None:
        """The request with what the offers show that it must mean, and the words that tell the user so."""
        return None

    def minutes(self, offer: Offer) -> float | None:
        """How long it takes, where "fastest" has a meaning."""
        return None

    def leg_minutes(self, offer: Offer) -> tuple[int, ...]:
        """How long the way out takes, and then the way back, as far as they are known."""
        return ()

    def impossible_gap(self, request: R) -> int | None:
        """How many times cheaper than the rest a price must be before it cannot be real. None: no limit."""
        return 15

    def fallback_order(self, request: R, unpriced: Sequence[Offer]) -> FallbackOrder | None:
        """The order for offers that have no price, if not their score."""
        return None

    def shortlist(self, ranked: Sequence[Offer]) -> Iterator[Offer]:
        """The ranked offers, with any that are not worth listing left out."""
        yield from ranked

    def annotate(self, request: R, offers: list[Offer]) -> list[Offer]:
        """Adds what can only be told from the ranked offers together."""
        return offers


def unmet(detail: str) -> Exclusion:
    return Exclusion(reason=Reason.CONSTRAINT, detail=detail)


def uncheckable(detail: str) -> Exclusion:
    return Exclusion(reason=Reason.LEAD, detail=detail)


def required(wanted: bool, offered: bool | None, what: str) -> Iterator[Finding]:
    """Checks a requirement. If the source does not say, the offer stays, with a warning."""
    if wanted and offered is None:
        yield unconfirmed(what)
    elif wanted and not offered:
        yield unmet(f"Not {what}.")


def rated_at_least(least: float | None, offer: Offer) -> Iterator[Exclusion]:
    if least and (offer.rating or 0) < least:
        has = f"Rated {offer.rating:.1f}" if offer.rating else "Not rated"
        yield unmet(f"{has}, and you asked for {least:g} of 5.")


def alike_by(offers: Sequence[Offer], sameness: Callable[[Offer], Hashable], why: str) -> list[Alike]:
    members = defaultdict(list)
    for index, offer in enumerate(offers):
        members[sameness(offer)].append(index)
    return [Alike(tuple(indexes), why) for indexes in members.values()]


def leaves_as_asked(
    span: Window | None, day: date | None, leaves: datetime, what: str = "Leaves"
) -> Iterator[Exclusion]:
    """Saturday night runs into Sunday's small hours, and does not take in Saturday's."""
    is_night = span and span.after and span.before and span.after >= time(18) and span.before <= time(6)
    is_after_midnight = bool(is_night and span and span.before and leaves.time() <= span.before)
    if day and leaves.date() - timedelta(is_after_midnight) != day:
        when = (
            f"at {leaves:%H:%M} on {words.day(leaves)}, not on the night of"
            if is_after_midnight
            else f"on {words.day(leaves)}, not"
        )
        yield Exclusion(reason=Reason.WRONG_DATE, detail=f"{what} {when} {words.day(day)}.")
    yield from outside(span, leaves, what)


def outside(span: Window | None, moment: datetime, what: str) -> Iterator[Exclusion]:
    if span and not span.holds(moment.time()):
        yield unmet(f"{what} at {moment:%H:%M}, and you asked for {words.window(span)}.")


def half_the_budget(request: BaseRequest) -> Decimal:
    """A budget says what the buyer is ready to spend, so far less is no better than somewhat less."""
    limit = ceiling(request)
    return limit.amount / 2 if limit and limit.currency == request.currency else Decimal(0)


def rating_column(offer: Offer) -> str:
    if offer.rating is None:
        return ""
    return f"{offer.rating:.1f}/5" + (f" ({offer.reviews:,})" if offer.reviews else "")


def fields_of(request: BaseRequest, *, without: Sequence[str] = ()) -> str:
    """A request as text, less its wording. A field added later is in the cache key unless it is declared not to be."""
    unkeyed = (
        name for name, field in declared_fields(type(request)).items() if not field.declared.keys_cache
    )
    places = [
        (place.kind, place.name, place.region, place.country) if place else None
        for place in (request.origin, request.destination)
        if "places" not in without
    ]
    wording = ("origin", "destination", "assumptions", "language", "unread")
    return repr(places) + request.model_dump_json(exclude={*wording, *unkeyed, *without})
