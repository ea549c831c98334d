import pytest

from tests.support.loopback import Loopback, Reply
from tests.support.replies import itinerary, kiwi, row, shopping
from tests.support.server import serving
from tests.support.world import PHONE, World

MARKUP = "**Bold** <img src=x onerror=alert(1)> [link](https://trap.example) $1$"


def serpapi(call):
    """Products answer. Flights hang, and hotels are down."""
    if call.params["engine"] == "google_shopping":
        other = row("Google Pixel 8a 128GB", "$399.00", "Elm")
        return shopping(row(PHONE, "$499.00", MARKUP), row(PHONE, "$520.00", "Cedar"), other)
    return Reply(delay=120) if call.params["engine"] == "google_flights" else Reply("", 503)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One running Vouch for every test of its routes and page, since it takes seconds to start."""
    world = World(tmp_path_factory.mktemp("server"), Loopback)
    world.variables["VOUCH_PLATFORMS"] = "google_shopping,google_flights,google_hotels,kiwi"
    world.variables["BROWSER_USE_CONCURRENCY"] = "1"
    services = [
        world.rates,
        world.service("serpapi", serpapi),
        world.service("kiwi", kiwi(itinerary(120, "FJ2"))),
    ]
    with serving(world) as client:
        client.world = world
        yield client
    for service in services:
        service.close()
