"""What a watch's owner may do now, which may be less than when they added it."""

from backend.core.access import Role, role_of
from backend.core.settings import Settings
from backend.features.watches.values import StoredWatch, Watch
from backend.runs.commands import OPERATOR

NOT_LET_IN = "{owner} is no longer let in, so this watch is not checked and sends nothing."


def is_shut_out(owner: str, settings: Settings) -> bool:
    return _role(owner, settings) is Role.STRANGER


def acts_as_operator(kept: StoredWatch, settings: Settings) -> bool:
    return kept.by_operator and _role(kept.owner, settings) in (Role.OPERATOR, None)


def falls_to_operators(owner: str, settings: Settings) -> bool:
    """Whether no one signs in as this owner, so that only an operator can look after their watches."""
    return owner == OPERATOR or _role(owner, settings) in (Role.STRANGER, None)


def as_shown(kept: StoredWatch, settings: Settings) -> Watch:
    if kept.watch.status in ("ended", "paused") or not is_shut_out(kept.owner, settings):
        return kept.watch
    return kept.watch.but(status="suspended", detail=NOT_LET_IN.format(owner=kept.owner), next_check_at=None)


def _role(owner: str, settings: Settings) -> Role | None:
    """The owner's role. None for someone who signed in, once sign-in is off and there is no list to check them against."""
    if owner == OPERATOR:
        return Role.OPERATOR
    return role_of(owner, settings) if settings.vouch_allowed_users else None
