from datetime import timedelta

import pytest

from backend.features.watches import WatchCommand, Watches
from tests.support.loopback import Reply
from tests.support.replies import row, shopping
from tests.support.world import PHONE

TOKEN = "t0ken-5d1c9e"


class Scene:
    """A shop whose prices a test sets, a webhook that hears the alerts, and the operator's watches."""

    def __init__(self, world, serve):
        world.variables["VOUCH_PLATFORMS"] = "google_shopping"
        self.world, self.shop, self.hook = world, world.service("serpapi", shopping()), serve(Reply("ok"))
        self.address = f"{self.hook.url.replace('http', 'json')}/{TOKEN}"
        self.sell(500)

    def sell(self, dollars, *others):
        self.shop.answer = shopping(row(PHONE, f"${dollars}.00", delivery="Free delivery"), *others)

    async def watches(self, owner="operator"):
        return Watches(await self.world.engine(), owner)

    async def add(self, query=PHONE, **options):
        command = WatchCommand(query=query, **{"notify": self.address} | options)
        return await (await self.watches()).add(command, from_command_line=True)

    async def check(self, dollars=None):
        """The kinds of alert that the check gave."""
        if dollars:
            self.sell(dollars)
        return [alert.kind for alert in (await (await self.watches()).check()).alerts]

    async def later(self, **span):
        """Moves the clock, and does what the schedule would."""
        (await self.world.engine()).clock.advance(timedelta(**span))
        return await (await self.watches()).check_due()

    async def let_in(self, users, operators=""):
        """Restarts with these lists for sign-in."""
        self.world.variables |= {"VOUCH_ALLOWED_USERS": users, "VOUCH_OPERATORS": operators}
        await self.world.restart()

    async def watch(self):
        return (await (await self.watches()).all())[0]

    @property
    def heard(self):
        return [call.body["message"] for call in self.hook.calls]


@pytest.fixture
def scene(world, serve):
    return Scene(world, serve)
