"""Shops that a request names, by name ("Best Buy") or by address ("shop.example")."""

from urllib.parse import urlsplit

from backend.domain.address import is_on_site, is_shop_host
from backend.domain.categories.names import mentions, words_of
from backend.domain.offer import Offer
from backend.domain.request import BaseRequest, ProductRequest


def named_shops(request: BaseRequest) -> tuple[str, ...]:
    """The hosts of the shops that it asks for by address."""
    sellers = request.sellers if isinstance(request, ProductRequest) else ()
    return tuple(seller.lower() for seller in sellers if is_shop_host(seller))


def is_sold_by(offer: Offer, shop: str) -> bool:
    if not is_shop_host(shop):
        return mentions(f"{offer.seller} {offer.platform}", shop)
    site = shop.lower().removeprefix("www.")
    if any(
        is_on_site(host, site) for host in (offer.seller.lower(), urlsplit(offer.url or "").hostname or "")
    ):
        return True
    # A comparison site gives the shop's name, and a link of its own. "Shop B" is not shop.example.
    return "".join(words_of(offer.seller)) == site.partition(".")[0].replace("-", "")
