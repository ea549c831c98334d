"""The types of a watch: the commands that add and change it, what is stored, and what is shown."""

from datetime import datetime
from decimal import Decimal, InvalidOperation
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, SecretStr, model_validator

from backend.core.handed_page import HandedPage
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.domain.request import Buyer, Request
from backend.domain.value import Value
from backend.domain.watching import Memory, News, Wish
from backend.runs.commands import Refused, Sentence

Delivery = Literal["none", "pending", "sent", "unconfirmed", "failed"]
IfWatched = Literal["add", "change", "ask"]


def _percentage(given: object) -> Decimal:
    try:
        percent = Decimal(str(given).strip().removesuffix("%").replace(",", "."))
        if 0 < (percent := round(percent, 2)) < 100:
            return Decimal(f"{percent.normalize():f}")
    except InvalidOperation:
        pass
    raise ValueError("it must be a percentage above 0 and below 100, such as 10")


AmountText = Annotated[str, Field(max_length=40)]
Percentage = Annotated[Decimal, BeforeValidator(_percentage)]


class WatchChange(Value):
    """Only the fields that are given change. A null takes away an amount, a percentage or an address."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    paused: bool = False
    below: AmountText | None = None
    drop: Percentage | None = None
    new_low: bool = False
    in_stock: bool = False
    notify: SecretStr | None = None


class WatchCommand(Value):
    """With no condition, the watch tells of a new low and of a return to stock."""

    # A misspelt condition would otherwise give a watch that quietly waits for something else.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    query: Sentence | None = None
    """A search, or the address of a product's page."""
    run_id: Annotated[str, Field(pattern=r"^[\w-]+$", max_length=128)] | None = None
    pick: bool = False
    """With `run_id`, watch that run's pick alone, and not the cheapest of all that meets its request."""
    below: AmountText | None = None
    drop: Percentage | None = None
    new_low: bool = False
    in_stock: bool = False
    notify: SecretStr | None = None
    demo: bool = False
    if_watched: IfWatched = "add"
    """If the search is watched already: add another watch, change the first, or raise AlreadyWatched."""

    @property
    def as_change(self) -> WatchChange:
        """What gives an earlier watch these conditions. Its address stays, unless this has one."""
        address = {"notify": self.notify} if self.notify else {}
        conditions = {name: getattr(self, name) for name in ("below", "drop", "new_low", "in_stock")}
        return WatchChange.model_validate({"paused": False, **conditions, **address})

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if (self.query is None) == (self.run_id is None):
            raise ValueError("give either `query` or `run_id`")
        if self.pick and self.run_id is None:
            raise ValueError("`pick` goes with a run's id")
        return self


class Alert(Value):
    watch_id: str
    number: int
    kind: News
    at: datetime
    title: str
    text: str
    offer: Offer | None = None
    delivery: Delivery = "none"
    """With `none`, the watch has no address. With `unconfirmed`, the service was sent it and never answered."""
    attempts: int = 0
    problem: str | None = None


class Point(Value):
    at: datetime
    total: Money


class Watch(Value):
    id: str
    query: str
    """As typed. For a link, its page's own name for the product."""
    url: str | None = None
    """The one page that is watched, where it is not a search."""
    request: Request
    only: str | None = None
    """The title of the one thing that is watched, where it is not all that meets the request."""
    wish: Wish
    demo: bool = False
    notify: str | None = None
    """The kind of address that it has, and never the address."""
    status: Literal["active", "failing", "paused", "suspended", "ended"] = "active"
    detail: str = ""
    offer: Offer | None = None
    """The cheapest at the last check that was answered."""
    lowest: Money | None = None
    created_at: datetime
    checked_at: datetime | None = None
    next_check_at: datetime | None = None
    trail: tuple[Point, ...] = ()
    """The cheapest total at each check. Of a run of checks at one price, the first and the last."""
    alerts: tuple[Alert, ...] = ()
    """Newest first."""
    same_as: str | None = None
    """In the reply to adding it, the id of an earlier watch of the same search."""


class AlreadyWatched(Refused):
    def __init__(self, first: Watch) -> None:
        super().__init__(f"That search is watched already, as {first.id}. Change that watch, or add another.")
        self.first = first


class StoredWatch(Value):
    """A watch as it is stored, including the fields that its owner is not shown."""

    watch: Watch
    owner: str
    buyer: Buyer
    by_operator: bool
    thing: str | None = None
    """The key of `watch.only`."""
    pages: tuple[HandedPage, ...] = ()
    """Addresses that join each search as platforms."""
    from_command_line: bool = False
    """Its pages were named there, and so may be private ones."""
    memory: Memory = Memory()
    failures: int = 0
    alerts_made: int = 0
    checked_in_full_at: datetime | None = None
    """Its last check that left out no paid source."""


class Watched(Value):
    watches: tuple[Watch, ...]


class Checked(Value):
    watches: tuple[Watch, ...] = ()
    alerts: tuple[Alert, ...] = ()
    """Those that this check raised, or tried again to deliver."""
    busy: int = 0
    """How many were left to another process that is checking them now."""
    unanswered: int = 0
    """For how many no platform answered."""
    put_off: tuple[str, ...] = ()
    """The ids of those checked without a paid source, to stay within the allowance."""
