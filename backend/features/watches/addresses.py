"""Where an alert may be sent, and sending it through Apprise. An address is a secret: no message repeats one."""

import asyncio
import ipaddress
import logging
import re
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from backend.core.failure import SourceFailure
from backend.core.guard import Guard, is_public
from backend.core.settings import Settings, is_loopback
from backend.core.threads import off_loop
from backend.domain.listing import Outcome
from backend.runs.commands import Refused

LONGEST = 2000
# Several times what Apprise allows for connecting, so a failure that takes this long came after the sending.
ANSWER_SECONDS = 30
SEND_SECONDS = 55
OWN_WEBHOOKS = frozenset({"json", "jsons", "form", "forms", "xml", "xmls"})
# Apprise has over a hundred schemes, and some act on this machine. Anyone may use these, whose destination is known.
FIXED_HOST = frozenset({"slack", "tgram", "discord", "pover", "pbul"})
# These go to the host that they name. Apprise looks it up again, so only its certificate pins it down.
NAMED_HOST = frozenset({"jsons", "forms", "xmls", "ntfys", "gotifys", "mailtos"})
IN_THE_CLEAR = frozenset(scheme.removesuffix("s") for scheme in NAMED_HOST)
WEBHOOKS = re.compile(r"https://(hooks\.slack\.com|discord(app)?\.com)/", re.IGNORECASE)
# Other options can name a file to read, switch off the certificate's check, or route to another host.
HARMLESS_OPTIONS = frozenset(
    {"to", "from", "name", "user", "pass", "smtp", "token", "priority", "topic", "thread", "thread_id"}
)
UNUSABLE = (
    "That is not a notification address. Give one Apprise address, such as ntfys://my-topic, "
    "tgram://BOT_TOKEN/CHAT_ID or mailtos://user:password@example.com, or a webhook's https:// address."
)
PRIVATE = "Only an operator may send alerts to a private address, or to this machine."
OFFLINE = "VOUCH_OFFLINE is set, so alerts go only to loopback addresses."

# Their warnings quote addresses and servers' replies. `disabled` would be undone by any later logging set-up.
for _library in ("apprise", "urllib3"):
    logging.getLogger(_library).setLevel(logging.CRITICAL + 1)


class Offline(Refused):
    """The address is valid, but VOUCH_OFFLINE keeps it from being contacted."""


class Unanswered(Exception):
    """The service was sent the message, and did not confirm that it accepted it."""


def masked(address: str) -> str:
    """The address with its details hidden, since even a host or a topic can be the secret."""
    return f"{_scheme(address)}://…"


async def vetted(address: str, settings: Settings, *, by_operator: bool) -> Any:
    """Apprise's sender for the address. Raises Refused, and contacts nobody but DNS."""
    scheme = _scheme(address)
    if not scheme or len(address) > LONGEST or not address.isprintable():
        raise Refused(UNUSABLE)
    if not by_operator:
        _check_form(address, scheme)
    sender = await off_loop(lambda: _sender(address))
    host = _host(sender, scheme)
    if not by_operator:
        if host and (is_loopback(host) or _is_private_number(host)):
            raise Refused(PRIVATE)
        if scheme in IN_THE_CLEAR or scheme == "http":
            raise Refused(f"Only an operator may send alerts unencrypted. Use {scheme}s:// instead.")
    if settings.vouch_offline and not (host and is_loopback(host)):
        raise Offline(OFFLINE)
    if host and not by_operator:
        await _check_resolved(host)
    return sender


async def send(sender: Any, title: str, text: str) -> bool:
    def deliver() -> bool:
        from apprise import Apprise, NotifyFormat

        # Told that it is text, Apprise escapes it for each service that reads HTML or Markdown.
        return bool(Apprise(sender).notify(text, title, body_format=NotifyFormat.TEXT))

    started = time.monotonic()
    with suppress(TimeoutError):
        if await asyncio.wait_for(off_loop(deliver), SEND_SECONDS):
            return True
    # Apprise reports every failure alike, so only the time tells a silence from a refusal.
    if time.monotonic() - started >= ANSWER_SECONDS:
        raise Unanswered
    return False


def _scheme(address: str) -> str:
    return found[1].lower() if (found := re.match(r"([A-Za-z][A-Za-z0-9]{1,19})://", address)) else ""


def _check_form(address: str, scheme: str) -> None:
    """Checks an address before Apprise sees it, since building a sender can already open a file that an option names."""
    if scheme not in FIXED_HOST | NAMED_HOST | IN_THE_CLEAR | {"http", "https"}:
        others = ", ".join(sorted(FIXED_HOST | NAMED_HOST | {"https"}))
        raise Refused(f"Only an operator may use that kind of address. You may use: {others}.")
    if _is_plain_webhook(address):  # Apprise never sees its query
        return
    options = parse_qsl(address.partition("?")[2].replace(";", "&"), keep_blank_values=True)
    if address.count("?") > 1 or any(name.lower() not in HARMLESS_OPTIONS for name, _ in options):
        allowed = ", ".join(sorted(HARMLESS_OPTIONS))
        raise Refused(f"Only an operator may give an address options other than these: {allowed}.")


def _sender(address: str) -> Any:
    from apprise import Apprise

    # Each of Apprise's parsers fails in its own way, and its words hold the address.
    with suppress(Exception):
        sender: Any
        if _is_plain_webhook(address):
            # Apprise would take the query for options of its own, so it is given the rest only afterwards.
            parts = urlsplit(address)
            sender = Apprise.instantiate(f"{parts.scheme.replace('http', 'json')}://{parts.netloc}")
            sender.fullpath = parts.path + (f"?{parts.query}" if parts.query else "")
        else:
            sender = Apprise.instantiate(address)
        if WEBHOOKS.match(address) and (thread := dict(parse_qsl(urlsplit(address).query)).get("thread_id")):
            sender.thread_id = thread  # Discord's own name for what Apprise calls `thread`
        if _scheme(address) in OWN_WEBHOOKS:
            sender.params = _not_options(address, sender.template_args) | sender.params
        sender.redirects = False
        sender.socket_read_timeout = max(sender.socket_read_timeout, ANSWER_SECONDS)
        return sender
    raise Refused(UNUSABLE)


def _is_plain_webhook(address: str) -> bool:
    return _scheme(address) in ("http", "https") and not WEBHOOKS.match(address)


def _not_options(address: str, options: Collection[str]) -> dict[str, str]:
    """The parameters that Apprise has no use for, and would drop. A leading + is read as a space."""
    pairs = parse_qsl(urlsplit(address).query, keep_blank_values=True)
    return {name: value for name, value in pairs if name.lower() not in options and name[:1] not in " +-:"}


def _host(sender: Any, scheme: str) -> str | None:
    """The host that will be connected to. None for a service's own, or where that cannot be told."""
    is_named = scheme in NAMED_HOST | IN_THE_CLEAR or type(sender).__name__ == "NotifyJSON"
    if not is_named or getattr(sender, "mode", None) == "cloud":
        return None
    return str(getattr(sender, "smtp_host", None) or sender.host).strip("[]")


def _is_private_number(host: str) -> bool:
    try:
        return not is_public(str(ipaddress.ip_address(host)))
    except ValueError:
        return False


async def _check_resolved(host: str) -> None:
    try:
        # A guard of its own, since the engine's also lets through what the operator wrote down.
        await asyncio.wait_for(Guard(offline=False).resolve(host, 443), 10)
    except (SourceFailure, TimeoutError) as failure:
        is_private = isinstance(failure, SourceFailure) and failure.outcome is Outcome.ERROR
        raise Refused(PRIVATE if is_private else "The address's host could not be found.") from None
