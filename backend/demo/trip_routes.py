"""Maps each service that the trip tools use to its demo handler."""

from collections.abc import Mapping

from backend.demo import trip_advice, trip_search, trip_weather, trip_wikis
from backend.demo.wire import Handler

TRIP_ROUTES: Mapping[str, Handler] = {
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
