"""Reads a Slack workspace's public channels. Every call blocks, so none belongs on the event loop."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from backend.core.clock import Clock
from backend.core.failure import SourceFailure
from backend.core.settings import Settings
from backend.domain.listing import Outcome
from backend.domain.value import Value
from backend.features.slack.markup import as_query, as_text, mentioned
from backend.sources import slack
from backend.sources.slack import SLACK, Channel, ChannelList, History, Post, UserInfo
from backend.sources.source import Wire, shaped

NAMING_SECONDS = 3
MOST_CHANNEL_CALLS = 5
MESSAGES_A_PAGE = 25
FRESH_FOR = timedelta(minutes=5)
KEPT_FOR = timedelta(hours=1)
W = TypeVar("W", bound=Wire)


class Message(Value):
    id: str
    at: datetime
    author: str
    text: str
    query: str
    """What "Search this" asks for. Empty where the message has no words of its own."""
    replies: int
    files: tuple[str, ...]


class Channels(Value):
    channels: tuple[Channel, ...]
    """Those that the app is in come first."""
    is_whole: bool


class Messages(Value):
    messages: tuple[Message, ...]
    """Newest first."""
    older: str | None
    """The cursor of the next page."""
    read_at: datetime
    warning: str | None
    """Why they could not be read again just now."""


@dataclass
class _Kept:
    """The last good reply to one call, and the outcome of the last try."""

    due: datetime
    reply: Any = None
    read_at: datetime | None = None
    failure: SourceFailure | None = None


class Slack:
    """The Slack reader, shared by all visitors since they share the token's rate limit. Its methods raise SourceFailure."""

    def __init__(self, settings: Callable[[], Settings], clock: Clock) -> None:
        self._settings, self._clock = settings, clock
        self._kept: dict[tuple[object, ...], _Kept] = {}
        self._paused_until: dict[tuple[object, ...], datetime] = {}
        self._lock = threading.Lock()

    def channels(self) -> Channels:
        found: dict[str, Channel] = {}
        cursor = ""
        for _ in range(MOST_CHANNEL_CALLS):
            params = {"exclude_archived": "true", "limit": slack.CHANNELS_A_CALL, "cursor": cursor}
            page, _kept = self._ask("conversations.list", params, ChannelList, KEPT_FOR)
            found |= {channel.id: channel for channel in page.channels}
            if not (cursor := page.response_metadata.next_cursor):
                break
        ordered = sorted(found.values(), key=lambda channel: (not channel.is_member, channel.name))
        return Channels(channels=tuple(ordered), is_whole=not cursor)

    def messages(self, channel: str, cursor: str = "", names: Mapping[str, str] | None = None) -> Messages:
        """One page. `names` are the channels', by id, for messages that mention one."""
        params = {"channel": channel, "limit": MESSAGES_A_PAGE, "cursor": cursor}
        page, kept = self._ask("conversations.history", params, History, FRESH_FOR)
        people = (user for post in page.messages for user in (post.user, *mentioned(post.markup)) if user)
        known = {**(names or {}), **self._names(list(dict.fromkeys(people)))}
        return Messages(
            messages=tuple(_message(post, known) for post in page.messages),
            older=page.response_metadata.next_cursor or None,
            read_at=kept.read_at or self._clock.now(),
            warning=kept.failure.detail if kept.failure else None,
        )

    def refresh(self) -> None:
        """Expires the cached channels and messages. A pause that Slack asked for still applies."""
        with self._lock:
            for (_, method, *_params), kept in self._kept.items():
                if method in slack.SCOPES or kept.failure:
                    kept.due = self._clock.now()

    def _names(self, users: list[str]) -> dict[str, str]:
        """Names need the users:read scope. Without it, or when Slack is slow, ids stand in."""
        names, ends = {}, time.monotonic() + NAMING_SECONDS
        for user in users:
            try:
                person = self._ask("users.info", {"user": user}, UserInfo, KEPT_FOR)[0].user
                names[user] = person.real_name or person.name or user
            except SourceFailure as failure:
                # Someone from another workspace costs only their own name.
                if "user_not_" not in failure.detail:
                    break
            if time.monotonic() > ends:
                break
        return names

    def _ask(
        self, method: str, params: Mapping[str, object], shape: type[W], lasts: timedelta
    ) -> tuple[W, _Kept]:
        """Calls Slack through the cache. Failures are cached too, so that redrawing the page never spends the rate limit."""
        settings = self._settings()
        if obstacle := SLACK.obstacle(settings):
            raise SourceFailure(Outcome.SKIPPED, obstacle)
        limited = (settings.address_of(SLACK.name, SLACK.address), SLACK.key(settings)), method
        with self._lock:
            now = self._clock.now()
            self._kept = {key: kept for key, kept in self._kept.items() if kept.due + KEPT_FOR > now}
            kept = self._kept.setdefault((*limited, *params.values()), _Kept(due=now))
            if kept.due <= now:
                try:
                    if (left := (self._paused_until.get(limited, now) - now).total_seconds()) > 0:
                        raise slack.pause(left)
                    kept.reply = shaped(shape, slack.call(settings, method, params))
                    kept.read_at, kept.due, kept.failure = now, now + lasts, None
                except SourceFailure as failure:
                    kept.failure = failure
                    if failure.retry_after:
                        self._paused_until[limited] = now + timedelta(seconds=failure.retry_after)
                    else:
                        kept.due = now + FRESH_FOR
            # While Slack wants a pause, what it said before is still worth showing.
            if kept.failure and not (kept.failure.retry_after and kept.reply):
                raise SourceFailure(kept.failure.outcome, kept.failure.detail, kept.failure.retry_after)
            return kept.reply, kept


def _message(post: Post, names: Mapping[str, str]) -> Message:
    app = post.username or (post.bot_profile.name if post.bot_profile else None)
    is_notice = (post.subtype or "").startswith("channel_")  # someone joined, or the topic changed
    return Message(
        id=post.ts,
        at=datetime.fromtimestamp(float(post.ts), UTC),
        author=app or names.get(post.user or "") or post.user or "Someone",
        text=as_text(post.markup, names),
        query="" if is_notice else as_query(post.markup),
        replies=post.reply_count,
        files=tuple(file.name for file in post.files if file.name),
    )
