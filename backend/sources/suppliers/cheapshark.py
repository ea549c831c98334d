"""CheapShark's API, which needs no key: PC games across shops, in US dollars without tax."""

from dataclasses import replace
from decimal import Decimal
from typing import Any
from urllib.parse import quote, unquote

from backend.core.failure import SourceFailure
from backend.domain.categories.games import closest, game_in
from backend.domain.details import Goods
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.listing import Listing, Outcome
from backend.domain.money import Money
from backend.domain.request import Condition, ProductRequest
from backend.sources.source import Found, Query, Service, ServiceClient, Source, Wire, read_rows, shaped

CHEAPSHARK = Service("cheapshark", "https://www.cheapshark.com/api/1.0")
REDIRECT = "https://www.cheapshark.com/redirect?dealID="
"""Its terms require every link to go through this."""
MOST_OTHERS = 8


class Title(Wire):
    gameID: str
    external: str
    cheapest: Decimal
    cheapestDealID: str


class Titles(Wire):
    games: list[Title]


class Deal(Wire):
    storeID: str
    dealID: str
    price: Decimal


class Deals(Wire):
    deals: list[Any]


class Store(Wire):
    storeID: str
    storeName: str


class Stores(Wire):
    stores: list[Store]


def declines(request: ProductRequest) -> str | None:
    is_second_hand = request.condition in (Condition.USED, Condition.REFURBISHED)
    return "It lists only new PC games." if is_second_hand or game_in(request.product) is None else None


async def search(query: Query[ProductRequest], client: ServiceClient) -> Found:
    """Each edition and add-on is a title of its own. Only the closest is followed to its shops."""
    request, game = query.request, game_in(query.request.product)
    assert game
    titles = shaped(Titles, {"games": await _get(client, "/games", title=game.name)}).games
    name = closest(game, [title.external for title in titles])
    chosen = next((title for title in titles if title.external == name), None)
    if chosen is None and not game.is_for_pc:
        return Found()  # the words were no game's name
    instead = Exclusion(
        reason=Reason.WRONG_VARIANT, detail=f"Another edition or title than {name or game.name}."
    )
    others = tuple(
        _listing(title.external, title.cheapest, title.cheapestDealID, request).but(ruled_out=instead)
        for title in titles[:MOST_OTHERS]
        if title is not chosen
    )
    if chosen is None:
        return Found(others)
    deals = shaped(Deals, await _get(client, "/games", id=chosen.gameID)).deals
    stores = shaped(Stores, {"stores": await _get(client, "/stores")}).stores
    sellers = {store.storeID: store.storeName for store in stores}

    def at_shop(deal: Deal) -> Listing:
        return _listing(chosen.external, deal.price, deal.dealID, request).but(
            seller=sellers.get(deal.storeID)
        )

    found = read_rows(Deal, deals, at_shop)
    return replace(found, listings=found.listings + others)


async def _get(client: ServiceClient, path: str, **params: str) -> Any:
    reply = await client.send("GET", path, params=params)
    if reply.status == 400 and "User-Agent" in reply.text:
        raise SourceFailure(Outcome.BLOCKED, "It refuses Vouch's User-Agent.")
    return reply.data()


def _listing(title: str, price: Decimal, deal: str, request: ProductRequest) -> Listing:
    return Listing(
        title=title,
        url=REDIRECT + quote(unquote(deal), safe=""),  # it comes encoded already
        price=Money(amount=price, currency="USD"),
        quote=f"price {price:f}, in US dollars",
        unknown=("tax",),
        details=Goods(is_pc_game=True),
        notes=("A download for PC",),
        unconfirmed=() if request.country == "US" else ("that this US price holds in your country",),
    )


SOURCE = Source(CHEAPSHARK, search, declines=declines, at_once=1)
