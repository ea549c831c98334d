""" "A or B?": each one's offers in one ranking, and the difference between their best."""

from collections.abc import Sequence

from backend.domain import words
from backend.domain.categories.combined import label_of
from backend.domain.compare import Ranking
from backend.domain.insights import short
from backend.domain.offer import Offer
from backend.domain.request import Goal, SeveralRequest, TripRequest
from backend.domain.several.package import package_for
from backend.domain.several.parts import Method, Part, Searched, best_of, is_pending, key_of


class Choice(Method[SeveralRequest]):
    def plan(self, request: SeveralRequest, found: Sequence[Searched]) -> list[Part]:
        """Two trips are compared by what must be booked for each: the flights and a stay."""
        asked = (package_for(each) if isinstance(each, TripRequest) else each for each in request.parts)
        parts = (
            Part(key=key_of(part), label=label_of(said), request=part)
            for said, part in zip(request.parts, asked, strict=True)
        )
        return list({part.key: part for part in parts}.values())

    def combine(self, request: SeveralRequest, found: Sequence[Searched]) -> list[Offer]:
        return [offer for each in found for offer in each.ranking.offers]

    def headline(self, request: SeveralRequest, ranking: Ranking, found: Sequence[Searched]) -> str:
        if (pick := ranking.pick) is None or pick.total is None:
            return ""
        bests = [offer for each in found if (offer := best_of(each.part, ranking))]
        said = [_best(offer, request.country) for offer in bests]
        others = [(offer, offer.total) for offer in bests if offer is not pick and offer.total]
        if is_pending(found) or not others:
            return " ".join(said)
        rival, price = min(others, key=lambda pair: pair[1].amount)
        gap = price - pick.total
        size = gap.but(amount=abs(gap.amount)).written(request.country)
        if gap.amount > 0:
            verdict = f"{pick.part} costs {size} less than {rival.part}."
        elif gap.amount == 0:
            verdict = f"{pick.part} and {rival.part} cost the same."
        else:
            why = {Goal.FASTEST: "is quicker", Goal.BEST_RATED: "is better rated"}.get(
                request.goal, "is the better value"
            )
            why = "is known to meet your request" if rival.is_in_doubt and not pick.is_in_doubt else why
            verdict = f"{pick.part} costs {size} more than {rival.part}, but {why}."
        return " ".join((verdict, *said))


def _best(offer: Offer, country: str) -> str:
    price = offer.total.written(country) if offer.total else "no price"
    when = f", {words.span(offer.dates)}" if offer.dates else ""
    return f"{offer.part}: {price} from {offer.seller} ({short(offer.title)}{when})."
