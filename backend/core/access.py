"""Sign-in: whether it is set up, and who is let in."""

import hashlib
import hmac
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from urllib.parse import urlsplit

from backend.core.settings import Settings, SettingsError, revealed
from backend.domain import words

GOOGLE = "https://accounts.google.com/.well-known/openid-configuration"
ADDRESS_OR_DOMAIN = re.compile(r"(?:(?:[\w.'+%=-]+)?@)?[a-z0-9-]+(?:\.[a-z0-9-]+)+", re.ASCII)
EVERY_INTERFACE = ("0.0.0.0", "::", "")


class Role(Enum):
    STRANGER = "stranger"
    USER = "user"
    OPERATOR = "operator"


@dataclass(frozen=True)
class SignIn:
    metadata_url: str
    client_id: str
    client_secret: str = field(repr=False)
    cookie_secret: str = field(repr=False)


def sign_in(settings: Settings) -> SignIn | None:
    """The sign-in settings, or None if it is off. A partial or unsafe set-up raises SettingsError."""
    client_id, secret = settings.google_client_id, revealed(settings.google_client_secret)
    token = revealed(settings.vouch_api_token)
    lists = {"VOUCH_ALLOWED_USERS": settings.vouch_allowed_users, "VOUCH_OPERATORS": settings.vouch_operators}
    if not client_id and not secret:
        if named := [name for name, entries in lists.items() if entries]:
            raise SettingsError(
                f"{words.listed(named)} would keep nobody out, since sign-in is off. "
                "Set GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET too, or neither list."
            )
        return None
    if not client_id or not secret:
        raise SettingsError(f"Sign-in needs GOOGLE_CLIENT_{'SECRET' if client_id else 'ID'} too.")
    if not settings.vouch_allowed_users:
        raise SettingsError("Sign-in needs VOUCH_ALLOWED_USERS: the addresses or domains to let in.")
    if not token:
        raise SettingsError("Sign-in needs VOUCH_API_TOKEN too, since it does not cover the routes or MCP.")
    for name, entries in lists.items():
        if odd := next((entry for entry in entries if not ADDRESS_OR_DOMAIN.fullmatch(entry)), None):
            raise SettingsError(
                f"{name}: {odd!r} is not an address or a domain. Write a list like ann@example.org,example.com"
            )
    metadata_url = settings.address_of("google", GOOGLE)
    if not settings.may_contact(metadata_url):
        raise SettingsError("Sign-in must reach Google, which VOUCH_OFFLINE forbids.")
    # Derived, so that it outlasts a restart and is the same on each of a team's servers.
    # The token alone would not do: scripts hold it, and could then sign in as anyone.
    cookie_secret = hmac.new(secret.encode(), f"sign-in {token}".encode(), hashlib.sha256)
    return SignIn(metadata_url, client_id, secret, cookie_secret.hexdigest())


def page_origin(settings: Settings, host: str, port: int) -> str:
    """The origin that Google redirects back to, spelt as a browser spells it: a cookie is valid for that exact text."""
    if not settings.vouch_public_url and host in EVERY_INTERFACE:
        raise SettingsError(f"Sign-in on {host} needs VOUCH_PUBLIC_URL: the address that people will open.")
    url = settings.vouch_public_url or f"http://{_bracketed(host)}:{port}"
    if urlsplit(url).path:
        raise SettingsError("VOUCH_PUBLIC_URL cannot have a path: give Vouch a host name of its own.")
    return origin_of(url)


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    is_usual = parts.port in (None, {"http": 80, "https": 443}.get(parts.scheme))
    return f"{parts.scheme}://{_bracketed(parts.hostname or '')}{'' if is_usual else f':{parts.port}'}"


def verified_address(email: object, is_verified: object) -> str | None:
    """The verified email in the provider's claims. ASCII only, since lower-casing other letters can merge two addresses."""
    if not isinstance(email, str) or str(is_verified).lower() != "true":
        return None
    return email.lower() if email.isascii() and re.fullmatch(r"[^@\s]+@[^@\s]+", email) else None


def role_of(address: str, settings: Settings) -> Role:
    if _is_listed(address, settings.vouch_operators):
        return Role.OPERATOR
    return Role.USER if _is_listed(address, settings.vouch_allowed_users) else Role.STRANGER


def _is_listed(address: str, entries: Iterable[str]) -> bool:
    domain = address.partition("@")[2]
    return not {address, domain, f"@{domain}"}.isdisjoint(entries)


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
