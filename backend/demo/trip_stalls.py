"""Who answers for each service that the trip tools use."""

from collections.abc import Mapping

from backend.demo import trip_weather, trip_wikis
from backend.demo.wire import Stall

TRIP_STALLS: Mapping[str, Stall] = {
    "open_meteo": trip_weather.forecast,
    "open_meteo_archive": trip_weather.archive,
    "open_meteo_geocoding": trip_weather.geocoder,
    "wikipedia": trip_wikis.wikipedia,
    "wikivoyage": trip_wikis.wikivoyage,
    "about": lambda call: trip_wikis.notice_page(""),
}
