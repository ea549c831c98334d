"""The rules that each category defines so that its offers can be compared like for like."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import ClassVar, Generic, NamedTuple, TypeVar

from backend.domain.exclusion import Exclusion, Reason
from backend.domain.fields import declared_fields
from backend.domain.offer import UNCONFIRMED, Caveat, Offer
from backend.domain.request import BaseRequest

R = TypeVar("R", bound=BaseRequest)
Finding = Exclusion | Caveat
Measure = Callable[[Offer], float | None]


class Alike(NamedTuple):
    """A group of offers, by index, that are the same thing."""

    members: tuple[int, ...]
    why: str


class Identity(NamedTuple):
    """A request's cache key. A cached answer needs the same `hard`; only `wording` may be matched by meaning."""

    hard: str
    wording: str = ""


class Merit(NamedTuple):
    """One part of the best-value score. Price takes the points that the others leave."""

    name: str
    out_of: int
    measure: Measure
    lower_is_better: bool = False
    """If so it is scored against the best on offer; if not, `measure` runs from 0 to 1."""


class FallbackOrder(NamedTuple):
    """How to order offers that have no price, and that order's name for the user."""

    basis: str
    key: Callable[[Offer], tuple[float, ...]]


class Rules(ABC, Generic[R]):
    label: ClassVar[str]
    cache_lifetime: ClassVar[timedelta] = timedelta(minutes=20)
    merits: ClassVar[tuple[Merit, ...]] = ()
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

    def annotate(self, request: R, offers: list[Offer]) -> list[Offer]:
        """Adds what can only be told from the ranked offers together."""
        return offers


def unmet(detail: str) -> Exclusion:
    return Exclusion(reason=Reason.CONSTRAINT, detail=detail)


def uncheckable(detail: str) -> Exclusion:
    return Exclusion(reason=Reason.LEAD, detail=detail)


def unconfirmed(what: str) -> Caveat:
    return Caveat(kind=UNCONFIRMED, text=f"Not confirmed: {what}.")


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


def trusted_rating(offer: Offer) -> float | None:
    """The rating, drawn towards an ordinary one when few gave it: 5.0 from three guests is not the best."""
    if offer.rating is None:
        return None
    reviews, ordinary, weight = offer.reviews or 10, 3.8, 20
    return (offer.rating * reviews + ordinary * weight) / (reviews + weight)


def rating_merit(out_of: int) -> Merit:
    def measure(offer: Offer) -> float | None:
        rating = trusted_rating(offer)
        return None if rating is None else max(0, (rating - 2.5) / 2.5)  # nobody books below 2.5

    return Merit("rating", out_of, measure)


def certainty_merit(out_of: int) -> Merit:
    """A score part that puts offers known to meet the request before those that only may, where sources say little."""
    return Merit("certainty", out_of, lambda offer: 1 / (1 + len(offer.catches)))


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
