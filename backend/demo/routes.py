"""Maps each of the demo market's paths to its handler."""

from collections.abc import Callable, Mapping

from backend.demo import (
    cars,
    catalogues,
    events,
    fare_agents,
    ferries,
    flights,
    goods,
    hotels,
    landmarks,
    pictures,
    prices,
    restaurants,
    rides,
    shops,
    tours,
    trip_advice,
    trip_search,
    trip_weather,
    trip_wikis,
)
from backend.demo.wire import Call, Handler, Json, Reply, mcp_handler

ENGINES: Mapping[str, Callable[[Call], Json]] = {
    "google": events.google,
    "google_maps": restaurants.google_maps,
    "google_flights": flights.google_flights,
    "google_hotels": hotels.google_hotels,
    "google_shopping": goods.google_shopping,
}
SLOW_SECONDS = 1.2


def _serpapi(call: Call) -> Reply:
    engine = ENGINES.get(call.params["engine"])
    return Reply(engine(call) if engine else {"error": "Google hasn't returned any results for this query."})


ROUTES: Mapping[str, Handler] = {
    "serpapi": _serpapi,
    "kiwi": mcp_handler(["search-flight"], flights.kiwi, SLOW_SECONDS),
    "trivago": mcp_handler(
        ["trivago-accommodation-search", "trivago-accommodation-radius-search"], hotels.trivago, SLOW_SECONDS
    ),
    "octotrip": mcp_handler(["search"], cars.octotrip, 0.4, as_text=True),
    "octotrip_flights": mcp_handler(["search"], fare_agents.octotrip, 0.4, as_text=True),
    "lastminute": mcp_handler(["search_flights"], fare_agents.lastminute, 0.4),
    "ferryhopper": mcp_handler(["search_ferry_trips"], ferries.ferryhopper, 0.4),
    "channel3": mcp_handler(["search_products"], catalogues.channel3, 0.4),
    "cheapshark": catalogues.cheapshark,
    "storefront": catalogues.storefront,
    "ticketlens": tours.ticketlens,
    "flixbus": rides.flixbus,
    "confirmtkt": rides.confirmtkt,
    "transitous": rides.transitous,
    "ticketmaster": events.ticketmaster,
    "overpass": restaurants.overpass,
    "picture": pictures.picture,
    "photon": landmarks.photon,
    "frankfurter": prices.frankfurter,
    "tavily": lambda call: Reply({"results": []}, delay=0.1),
    "cartwheel": shops.cartwheel,
    "bargain_barn": shops.bargain_barn,
    "drawbridge": shops.drawbridge,
    "slowglass": shops.slowglass,
    "old_counter": shops.old_counter,
    "open_meteo": trip_weather.forecast,
    "open_meteo_archive": trip_weather.archive,
    "open_meteo_geocoding": trip_weather.geocoder,
    "wikipedia": trip_wikis.wikipedia,
    "wikivoyage": trip_wikis.wikivoyage,
    "fcdo": trip_advice.fcdo,
    "us_state": trip_advice.us_state,
    "canada": trip_advice.canada,
    "passport_index": trip_advice.passport_index,
    "reddit": trip_search.reddit,
    "reddit_auth": trip_search.reddit_site,
    "travel_search": trip_search.tavily,
    "about": lambda call: trip_wikis.notice_page(""),
}
