"""A few of a town's tours, as leads. Their starting prices are not quotes, so they stay out of the budget."""

from datetime import timedelta

from backend.domain.categories.names import mentions
from backend.domain.codes import currency_of
from backend.domain.place import Place
from backend.domain.value import Value
from backend.places import candidates, gazetteer
from backend.sources.suppliers.ticketlens import TICKETLENS, tours_in
from backend.trip.itinerary.notebook import Span
from backend.trip.itinerary.research import TourLead
from backend.trip.tools.context import Gaps, ToolContext

MOST = 3
SECONDS = 3
SAME_TOWN_KM = 40
LIFETIME = timedelta(days=1)


class TourLeads(Value):
    tours: tuple[TourLead, ...]


async def tour_leads(context: ToolContext, town: Place, span: Span | None) -> tuple[TourLead, ...]:
    """Empty without dates, or if the source cannot be asked: a plan is whole without them."""
    if span is None or _has_better_known_namesake(town):
        return ()

    async def ask() -> TourLeads:
        client = context.client(TICKETLENS)
        with context.honouring_retry_after(client):
            tours = await tours_in(client, town, currency_of(town.country) if town.country else "EUR", *span)
        leads = [
            TourLead(title=tour.title, url=tour.url, price_from=tour.price_from)
            for tour in tours
            if tour.url and mentions(tour.town or tour.title, town.name)
        ]
        return TourLeads(tours=tuple(leads[:MOST]))

    about = (town.name, town.country, *map(str, span))
    found = await Gaps().attempt("TicketLens", context.remembered(TourLeads, about, LIFETIME, ask), SECONDS)
    return found.tours if found else ()


def _has_better_known_namesake(town: Place) -> bool:
    """The source is asked by name and country alone, so Portland, Maine would get the tours of Oregon's."""
    towns = [
        entry for entry in candidates(town.name) if (entry.kind, entry.country) == ("city", town.country)
    ]
    return any(
        (town.km_from(entry.latitude, entry.longitude) or 0) > SAME_TOWN_KM
        for entry in gazetteer.ranked(towns)[:1]
    )
