"""The combiners against brute force."""

from datetime import datetime, timedelta
from decimal import Decimal
from itertools import pairwise, product

from hypothesis import given
from hypothesis import strategies as st

from backend.domain.details import Flight, Leg, Segment
from backend.domain.money import Money
from backend.domain.offer import Offer, Receipt, unconfirmed
from backend.domain.several.basket import cheapest_basket
from backend.domain.several.bundles import BY_PRICE, best_chains, bundle
from backend.domain.several.tickets import leaves_time

MIDNIGHT = datetime(2027, 6, 11)


def offer(key, dollars, seller="Shop", **fields):
    receipt = Receipt(tier="api", fetched_at=None, quote=str(dollars), steps=())
    total = Money(amount=Decimal(dollars), currency="USD")
    return Offer(
        key=key, title=key, platform="p", seller=seller, url=None, total=total, receipt=receipt, **fields
    )


shelves = st.lists(
    st.tuples(
        st.sampled_from(["Ash", "Birch", "Cedar", "eBay"]), st.integers(1, 40), st.sampled_from([0, 3, 9, 20])
    ),
    min_size=1,
    max_size=4,
)


@given(st.lists(shelves, min_size=1, max_size=4))
def test_no_way_of_filling_a_basket_is_cheaper(listed):
    items = [
        [
            offer(f"{n}-{m}", price + fee, shop, delivery=Money(amount=fee, currency="USD"))
            for m, (shop, price, fee) in enumerate(rows)
        ]
        for n, rows in enumerate(listed)
    ]

    def paid(basket):
        """Each of a marketplace's sellers charges its own delivery."""
        fees = {}
        for each in basket:
            parcel = each.key if each.seller == "eBay" else each.seller
            fees[parcel] = max(fees.get(parcel, 0), each.delivery.amount)
        return sum(each.total.amount - each.delivery.amount for each in basket) + sum(fees.values())

    chosen = cheapest_basket(items)

    assert all(each in offers for each, offers in zip(chosen, items, strict=True))
    assert paid(chosen) == min(map(paid, product(*items)))


timetables = st.lists(
    st.tuples(
        st.integers(0, 30),
        st.integers(1, 6),
        st.sampled_from("AB"),
        st.sampled_from("AB"),
        st.integers(20, 60),
        st.booleans(),
    ),
    min_size=1,
    max_size=5,
)


def flight(key, hour, hours, start, end, price, is_sure):
    leaves = MIDNIGHT + timedelta(hours=hour)
    hop = Segment(
        origin=start, destination=end, departs=leaves, arrives=leaves + timedelta(hours=hours),
        carrier="FJ", carrier_name="Fjord", number=key, minutes=60 * hours,
    )  # fmt: skip
    details = Flight(outbound=Leg(segments=(hop,), minutes=hop.minutes))
    return offer(key, price, details=details, catches=() if is_sure else (unconfirmed("it"),))


@given(st.lists(timetables, min_size=2, max_size=4), st.integers(1, 4))
def test_the_best_tickets_that_connect_are_found_and_add_up(listed, most):
    legs = [[flight(f"{n}-{m}", *row) for m, row in enumerate(rows)] for n, rows in enumerate(listed)]

    def connects(chain):
        hops = pairwise(each.details.outbound.first for each in chain)
        return all(
            b.departs - a.arrives >= timedelta(hours=2 if a.destination == b.origin else 5) for a, b in hops
        )

    def merit(chain):
        return any(each.catches for each in chain), sum(each.total.amount for each in chain)

    found = best_chains(legs, leaves_time, BY_PRICE, most)

    assert all(map(connects, found))
    assert [*map(merit, found)] == sorted(map(merit, filter(connects, product(*legs))))[:most]
    assert [bundle(chain).total.amount for chain in found] == [merit(chain)[1] for chain in found]
