"""Keeps a user's home, passport, currency and usual party."""

from backend.core.threads import off_loop
from backend.domain.place import Place
from backend.domain.profile import Profile
from backend.engine.engine import Engine
from backend.memory.profiles import save_profile
from backend.places import find_place
from backend.runs.commands import Refused
from backend.trip.tools.locate import country_named


async def keep_profile(engine: Engine, owner: str, profile: Profile) -> Place | None:
    """Saves it, and returns the place that its home is read as. Refuses a home that no search could start from."""
    home, country = " ".join((profile.home or "").split()), engine.settings.vouch_country
    place = await off_loop(lambda: find_place(home, country)) if home else None
    if home and place is None:
        raise Refused(
            "That home is not a place that Vouch knows. Give the nearest city, or an airport's code."
        )
    await save_profile(engine.store, owner, profile.but(home=home or None))
    return place


def passport_code(country: str) -> str:
    """From a country's name or code."""
    if code := country_named(country):
        return code
    raise Refused("That passport's country is not one that Vouch knows. Give its name, or a code such as IN.")
