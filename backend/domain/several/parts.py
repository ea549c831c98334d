"""What every search that is made of searches has in common: its parts, and the method that plans and combines them."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, Generic, Literal, TypeVar

from backend.domain.answer import Status
from backend.domain.categories import rules_for
from backend.domain.compare import Ranking
from backend.domain.offer import Insight, Offer
from backend.domain.request import BaseRequest, Request
from backend.domain.value import Value

R = TypeVar("R", bound=BaseRequest)
PARTS = "parts"
"""The kind of insight that speaks of the parts."""


class Part(Value):
    key: str
    """Its reports are filed under this."""
    label: str
    request: Request
    role: Literal["needed", "option", "extra"] = "needed"
    """The answer is partial without a needed part. An option may find nothing, and an extra may even fail."""


class Searched(Value):
    """A part, decided from its reports. It is `running` until it has any."""

    part: Part
    status: Status = Status.RUNNING
    ranking: Ranking = Ranking()
    headline: str = ""
    url: str | None = None

    @property
    def priced(self) -> list[Offer]:
        """The offers that can be added to those of other parts."""
        currency = self.part.request.currency
        return [offer for offer in self.ranking.offers if offer.total and offer.total.currency == currency]


class Method(ABC, Generic[R]):
    """A planner and a combiner. Both are pure, so the same reports always give the same answer."""

    is_extra: ClassVar[bool] = False
    """The request is an ordinary search, to which its parts only add offers."""

    late_parts: ClassVar[int] = 0
    """How many parts usually wait on another. Paid calls are held back for them."""

    @abstractmethod
    def plan(self, request: R, found: Sequence[Searched]) -> list[Part]:
        """All the parts that are called for. One that depends on another appears once that is in `found`."""

    @abstractmethod
    def combine(self, request: R, found: Sequence[Searched]) -> list[Offer]:
        """The offers for the whole request, which are then checked and ranked as any others."""

    def headline(self, request: R, ranking: Ranking, found: Sequence[Searched]) -> str:
        """Empty where the usual one will do."""
        return ""

    def insights(self, request: R, ranking: Ranking, found: Sequence[Searched]) -> Iterator[Insight]:
        yield from ()


def key_of(request: BaseRequest) -> str:
    """The same for two requests that ask their sources the same."""
    identity = request.category, rules_for(request).identity(request)
    return hashlib.blake2s(repr(identity).encode(errors="replace"), digest_size=4).hexdigest()


def best_of(part: Part, ranking: Ranking) -> Offer | None:
    """A part's best placed offer in the whole ranking."""
    return next((offer for offer in ranking.offers if offer.part == part.label), None)


def is_pending(found: Sequence[Searched]) -> bool:
    return any(each.status is Status.RUNNING and each.part.role == "needed" for each in found)
