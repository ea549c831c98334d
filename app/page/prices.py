"""The Prices tab: what this has cost at each seller, and what each asks today."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

import streamlit as st

from app.page.charts import MOST_LINES, Dot, over_time, side_by_side
from app.page.widgets import View, escaped
from backend.domain import words
from backend.domain.insights import TREND, past_lows, short
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.domain.several import is_combined
from backend.domain.slots import is_own
from backend.domain.subject import things_of
from backend.domain.trend import FEWEST_DAYS, FEWEST_PRICES, DayLow
from backend.memory.runs import Saved

PICK, EVERYTHING = "The pick", "All that fit"
MOST_BARS = 12


def show_prices(view: View, saved: Saved) -> None:
    result, pick = view.result, view.result.pick
    if pick is None or pick.total is None:
        st.caption("No source quoted a price for this, so there is nothing to chart.")
        return
    currency = pick.total.currency
    offers = [offer for offer in result.offers if offer.total and offer.total.currency == currency]
    own, *things = things_of(result.request, [pick, *offers])
    paired = zip(offers, things, strict=True)
    same = [offer for offer, thing in paired if (thing, offer.dates) == (own, pick.dates)]
    # Where sellers compete for one thing, that is the comparison. Otherwise it is between things.
    default = PICK if len(same) > 1 and result.request.category == "product" else EVERYTHING
    scope = st.segmented_control(
        "Chart", (PICK, EVERYTHING), default=default, required=True, label_visibility="collapsed"
    )
    recorded = _recorded(view, pick if scope == PICK else None)
    told = [low for report in filter(is_own, saved.evidence.reports) for low in past_lows(report, currency)]
    lows = told + _cheapest_sellers(recorded, MOST_LINES - len({low.seller for low in told}))
    for insight in result.insights:
        if insight.kind in (TREND, "history"):
            st.text(insight.text)
    st.caption(escaped(_caption(view, recorded, lows, saved)))
    if len({low.day for low in lows}) > 1:
        history, today = st.columns([3, 2], gap="medium")
        with history:
            st.markdown("**Lowest total each day, by seller**")
            over_time([_dot(low, currency) for low in lows], result.request.country)
    else:
        today = st.container(width=820)
    with today:
        st.markdown("**In this search**")
        _today(same if scope == PICK else offers, view)


def _dot(low: DayLow, currency: str) -> Dot:
    return Dot(datetime.combine(low.day, time()), low.seller, Money(amount=low.amount, currency=currency))


def _recorded(view: View, pick: Offer | None) -> list[DayLow]:
    engine, result = view.client.engine, view.result
    if result.demo or result.injected or is_combined(result.request):
        return []
    offset = view.now.astimezone(view.client.zone).utcoffset() or timedelta()
    with st.spinner("Reading the price history"):
        if pick:
            return view.client.call(engine.prices.of_offer(result.request, pick, offset))
        return view.client.call(engine.prices.of_search(result, offset))


def _cheapest_sellers(lows: Sequence[DayLow], most: int) -> list[DayLow]:
    in_order = list(dict.fromkeys(low.seller for low in sorted(lows, key=lambda low: low.amount)))
    return [low for seller in in_order[:most] for low in lows if low.seller == seller]


def _caption(view: View, recorded: Sequence[DayLow], drawn: Sequence[DayLow], saved: Saved) -> str:
    """A caption saying how much data the chart rests on, or why there is no chart."""
    if view.result.demo or view.result.injected:
        kind = "Demo prices" if view.result.demo else "Prices from a run with injected faults"
        return (
            f"{kind} are never recorded. A real search adds each quote to the history that is charted here."
        )
    if is_combined(view.result.request):
        return "Each part's prices are recorded under its own search. Press Watch to follow the whole."
    days, prices = len({low.day for low in recorded}), sum(low.prices for low in recorded)
    so_far = f"{words.count(prices, 'price')} recorded on {words.count(days, 'day')}."
    said = [so_far if days else "No history yet."]
    if days <= FEWEST_DAYS:
        said.append(
            f"It takes two days to draw a line, and {FEWEST_PRICES} prices on {FEWEST_DAYS} earlier days to say "
            "what is usual. Search again another day, or press Watch."
        )
    if hidden := {low.seller for low in recorded} - {low.seller for low in drawn}:
        said.append(f"{words.count(len(hidden), 'dearer seller')} not drawn.")
    if any(r.listings and (r.handed or not r.storable) for r in saved.evidence.reports):
        said.append("Your own pages, and sources that forbid storing, are not recorded.")
    return " ".join(said)


def _today(offers: Sequence[Offer], view: View) -> None:
    """Today's prices as bars. Where one seller has every offer, each bar is an offer."""
    by_seller = len({offer.seller for offer in offers}) > 2 or len({offer.title for offer in offers}) == 1
    priced = sorted(((o.total, o) for o in offers if o.total), key=lambda pair: pair[0].amount)
    totals: dict[str, Money] = {}
    for total, offer in priced:
        totals.setdefault(offer.seller if by_seller else f"{short(offer.title, 30)} ({offer.seller})", total)
    side_by_side(dict(list(totals.items())[:MOST_BARS]), view.result.request.country)
    if len(totals) > MOST_BARS:
        st.caption(f"The {MOST_BARS} cheapest of {len(totals)}.")
