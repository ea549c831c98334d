"""Stores each user's profile."""

from sqlalchemy import bindparam, select

from backend.domain.profile import Profile
from backend.memory.schema import profiles
from backend.memory.store import Store
from backend.memory.upsert import put_rows

_FIND = select(profiles.c.body).where(profiles.c.owner == bindparam("owner"))


async def load_profile(store: Store, owner: str) -> Profile:
    """An empty one while the store cannot be read, since a search goes on without it."""
    body: str | None = await store.run_or(None, lambda db: db.scalar(_FIND, {"owner": owner}))
    return Profile.model_validate_json(body) if body else Profile()


async def save_profile(store: Store, owner: str, profile: Profile) -> None:
    await store.run(lambda db: put_rows(db, profiles, [{"owner": owner, "body": profile.model_dump_json()}]))
