"""One call to Slack's Web API: the shapes of its replies, and its refusals in plain words."""

import logging
import math
import re
from collections.abc import Mapping
from http.client import HTTPException
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import Field

from backend.core import extras
from backend.core.failure import SourceFailure, brief, unreadable
from backend.core.settings import Settings, SettingsError, is_loopback
from backend.domain.listing import Outcome
from backend.sources.source import Service, Wire

if TYPE_CHECKING:
    from slack_sdk.web import SlackResponse

SLACK = Service("slack", "https://slack.com/api/", key_setting="SLACK_BOT_TOKEN")
CALL_SECONDS = 10
CHANNELS_A_CALL = 999
USUAL_PAUSE_SECONDS = 60
NEW_TOKEN = (
    "Copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page into SLACK_BOT_TOKEN."
)
ADVICE = {
    "not_in_channel": "The app is not in this channel. Add it there with /invite, then refresh.",
    "channel_not_found": "Slack no longer has this channel. Refresh, and choose another.",
    "invalid_cursor": "Slack has forgotten this place in the channel. Refresh to start from the newest.",
    "invalid_auth": f"Slack did not accept the token. {NEW_TOKEN}",
    "not_authed": f"Slack did not accept the token. {NEW_TOKEN}",
    "not_allowed_token_type": f"That is not a bot token. {NEW_TOKEN}",
    "token_expired": f"The token has expired. {NEW_TOKEN}",
    "token_revoked": f"The token was revoked. Install the app again. {NEW_TOKEN}",
    "account_inactive": f"The app was removed from the workspace. Install it again. {NEW_TOKEN}",
}
SCOPES = {"conversations.list": "channels:read", "conversations.history": "channels:history"}

# It logs a failed call as an error, which here is the caller's to report.
logging.getLogger("slack_sdk").setLevel(logging.CRITICAL)


class Channel(Wire):
    id: str
    name: str
    is_member: bool = True


class Cursor(Wire):
    next_cursor: str = ""


class Paged(Wire):
    response_metadata: Cursor = Field(default_factory=Cursor)


class ChannelList(Paged):
    channels: list[Channel]


class Named(Wire):
    name: str | None = None
    real_name: str | None = None
    fallback: str | None = None


class Post(Wire):
    ts: str = Field(pattern=r"^\d{1,10}(\.\d+)?$")
    text: str | None = None
    subtype: str | None = None
    user: str | None = None
    username: str | None = None
    bot_profile: Named | None = None
    reply_count: int = 0
    files: list[Named] = Field(default_factory=list)
    attachments: list[Named] = Field(default_factory=list)

    @property
    def markup(self) -> str:
        """Apps often leave the text empty, and post attachments."""
        return self.text or "\n".join(each.fallback for each in self.attachments if each.fallback)


class History(Paged):
    messages: list[Post]


class UserInfo(Wire):
    user: Named


def call(settings: Settings, method: str, params: Mapping[str, object]) -> object:
    """It blocks, and raises SourceFailure."""
    try:
        extras.SLACK.require()
    except SettingsError as error:
        raise SourceFailure(Outcome.ERROR, str(error)) from None
    from slack_sdk import WebClient
    from slack_sdk.errors import SlackApiError

    address = settings.address_of(SLACK.name, SLACK.address)
    client = WebClient(SLACK.key(settings), address, timeout=CALL_SECONDS, retry_handlers=[])
    if is_loopback(urlsplit(address).hostname or ""):
        client.proxy = None
    try:
        sent = {name: value for name, value in params.items() if value != ""}
        return client.api_call(method, params=sent).data
    except SlackApiError as error:
        failure = _refusal(method, error.response)
        raise SourceFailure(failure.outcome, settings.redact(failure.detail), failure.retry_after) from None
    except TimeoutError:
        raise SourceFailure(Outcome.TIMEOUT, "Slack did not answer in time. Refresh to try again.") from None
    except (OSError, HTTPException):
        raise SourceFailure(
            Outcome.UNREACHABLE, "Slack could not be reached. Refresh to try again."
        ) from None
    except (AttributeError, TypeError, ValueError):  # the SDK takes every reply for a JSON object
        raise unreadable("it is not one of Slack's") from None


def _refusal(method: str, response: "SlackResponse") -> SourceFailure:
    status = response.status_code
    code = str(response.data.get("error", "")) if isinstance(response.data, dict) else ""
    if status == 429 or code == "ratelimited":
        wait = next((str(v) for name, v in response.headers.items() if name.lower() == "retry-after"), "")
        return pause(min(max(int(wait), 1), 3600) if wait.isdecimal() else USUAL_PAUSE_SECONDS)
    if code == "missing_scope":
        scope = SCOPES.get(method, "users:read")
        said = (
            f"The app lacks the {scope} scope. Add it under OAuth & Permissions, and install the app again."
        )
    elif re.fullmatch(r"\w+", code):
        said = ADVICE.get(code, f"Slack refused, saying {brief(code)}. Refresh to try again.")
    elif status == 200:
        return unreadable("it is not one of Slack's")
    else:
        said = f"Slack answered HTTP {status}. Refresh to try again."
    return SourceFailure(Outcome.ERROR, said)


def pause(seconds: float) -> SourceFailure:
    said = f"Slack is limiting requests. Refresh in {math.ceil(seconds)} s."
    return SourceFailure(Outcome.RATE_LIMITED, said, seconds)
