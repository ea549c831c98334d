"""The interface of a supplier's adapter: its query, its client and its result."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Generic, TypeVar

from pydantic import ConfigDict, SecretStr, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from backend.core.clock import Clock
from backend.core.failure import SourceFailure, brief, changed
from backend.core.http import Reply, Web
from backend.core.settings import Settings
from backend.domain.listing import Listing, Outcome, PastPrice, UsualPrice
from backend.domain.request import BaseRequest
from backend.domain.value import Value
from backend.sources.catalogue import Platform
from backend.sources.fetcher import Fetcher

R = TypeVar("R", bound=BaseRequest)
T = TypeVar("T")
W = TypeVar("W", bound="Wire")


@dataclass(frozen=True)
class Query(Generic[R]):
    request: R
    platform: Platform
    reworded: bool = False
    """The first wording found nothing: ask for the same thing another way."""
    fresh: bool = False
    """Go past the supplier's own cache."""
    hint: str | None = None
    """The user's advice to the browser agent."""


@dataclass(frozen=True)
class Found:
    listings: tuple[Listing, ...] = ()
    url: str | None = None
    """This search on the platform's own site, if the reply has a better link than the catalogue."""
    usual: UsualPrice | None = None
    past: tuple[PastPrice, ...] = ()
    detail: str = ""
    searched: bool = False
    """The page says that its search ran and found nothing, so a browser would see no more."""
    unpriced: bool = False
    """The reply itself says that it has no price for these rows, so that is no sign of a changed reply."""


@dataclass(frozen=True)
class Service:
    name: str
    """NAME_BASE_URL overrides its address."""
    address: str
    key_setting: str | None = None
    key_is_optional: bool = False
    metered: bool = False
    """Each call is counted against an allowance that the user pays for, or that soon runs out."""

    def key(self, settings: Settings) -> str | None:
        secret: SecretStr | None = getattr(settings, self.key_setting.lower()) if self.key_setting else None
        return secret.get_secret_value() if secret else None

    def obstacle(self, settings: Settings) -> str | None:
        """Why it cannot be asked, if it cannot."""
        if self.key_setting and not self.key_is_optional and not self.key(settings):
            return f"Needs {self.key_setting}."
        if not settings.may_contact(settings.address_of(self.name, self.address)):
            return "VOUCH_OFFLINE is set."
        return None


@dataclass(frozen=True)
class ServiceClient:
    """The client for one service during one run."""

    service: Service
    settings: Settings
    clock: Clock
    web: Web
    fetcher: Fetcher
    """For an address that is neither ours nor the operator's, which must pass the guard."""

    @property
    def url(self) -> str:
        return self.settings.address_of(self.service.name, self.service.address)

    @property
    def key(self) -> str | None:
        return self.service.key(self.settings)

    async def send(self, method: str, path: str = "", **options: Any) -> Reply:
        self.check_address()
        return self.redacted(await self.web.send(method, self.url + path, **options))

    def check_address(self) -> None:
        if not self.settings.may_contact(self.url):
            raise SourceFailure(Outcome.SKIPPED, "VOUCH_OFFLINE is set.")

    def redacted(self, reply: Reply) -> Reply:
        return replace(reply, text=self.settings.redact(reply.text))


@dataclass(frozen=True)
class Source(Generic[R]):
    service: Service
    search: Callable[[Query[R], ServiceClient], Awaitable[Found]]
    open: Callable[[Query[R], Listing, ServiceClient], Awaitable[Found]] | None = None
    """Follows a listing's `handle`. What it finds replaces that listing."""
    declines: Callable[[R], str | None] = lambda request: None
    """Why it is not asked about a request of its category, if it is not."""
    rewords: bool = False
    """Asking again with `reworded` can find what the first try did not."""
    storable: bool = True
    lifetime: timedelta | None = None
    """For how long its prices and links may be served again, if for less than the cache's usual time."""
    priced: bool = True
    """False for a source of listings or timetables, whose rows have no prices."""
    currencies: Collection[str] | None = None
    """Those that it quotes in, where the list is closed. For any other it is asked in dollars."""
    at_once: int | None = None
    """How many calls it may have under way, among all searches."""
    longest_range: int = 1
    """For how many first days one call can ask. They come as the request's `flexible`."""


class Wire(Value):
    """Part of a supplier's reply, with only the fields that we read."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, raw: Any) -> Any:
        """Suppliers send null where they have nothing to say, and then a field's default holds."""
        if not isinstance(raw, dict) or None not in raw.values():
            return raw
        required = {field.alias or name for name, field in cls.model_fields.items() if field.is_required()}
        return {name: value for name, value in raw.items() if value is not None or name in required}


class Camel(Wire):
    """The same, where the supplier writes its names in camelCase."""

    model_config = ConfigDict(alias_generator=to_camel)


def shaped(shape: type[W], raw: object) -> W:
    try:
        return shape.model_validate(raw)
    except ValidationError as error:
        raise changed(_misfit(error)) from None


def read_rows(shape: type[W], rows: Iterable[object], read: Callable[[W], Listing]) -> Found:
    listings, misfits = valid_rows(shape, rows, read)
    return Found(tuple(listings), detail=skipped_rows(misfits))


def skipped_rows(number: int) -> str:
    return f"{number} of its rows could not be read." if number else ""


def valid_rows(shape: type[W], rows: Iterable[object], read: Callable[[W], T]) -> tuple[list[T], int]:
    """Parses each row, and counts those that it cannot. A reply with no readable row is a failure."""
    parsed, misfits = [], []
    for row in rows:
        try:
            parsed.append(read(shape.model_validate(row)))
        except ValidationError as error:
            misfits.append(_misfit(error))
        except (ValueError, LookupError, ArithmeticError):  # such as a time zone that does not exist
            misfits.append("a row holds an impossible value")
    if misfits and not parsed:
        raise changed(misfits[0])
    return parsed, len(misfits)


def check_not_moved(shape: type[W], holder: Mapping[str, object], *names: str) -> None:
    """For a list that a service leaves out when it is empty: fails if its rows are under a name not in `names`."""
    for name, rows in holder.items():
        if name not in names and isinstance(rows, list) and rows:
            with suppress(ValidationError):
                shape.model_validate(rows[0])
                raise changed(f"its rows are under {brief(name)}")


def _misfit(error: ValidationError) -> str:
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"])) or "the whole"
    return f"{field} is {'missing' if problem['type'] == 'missing' else 'not of the expected kind'}"
