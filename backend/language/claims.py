"""What goes into the reader, what a proposer makes of the words, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any, Literal
from zoneinfo import ZoneInfo

from backend.domain.dialogue import Dialogue, Question
from backend.domain.inquiry import Inquiry
from backend.domain.place import Place
from backend.domain.request import Buyer, Category, Request
from backend.language.sentence import Sentence

Act = Literal["request", "change", "question", "yes", "no", "undo", "refresh", "chat"]
Op = Literal["set", "add", "avoid", "allow", "drop", "more", "less"]
Several = Literal["compare", "basket"]
PREVIOUS = -2
"""As the number of a version, the one before the latest."""


@dataclass(frozen=True)
class Listed:
    """A place that a plan has, or could have."""

    name: str
    kind: Literal["sight", "meal", "hotel"]
    town: str
    day: int = 0
    """Of the plan, from 1. 0 if it is not in the plan."""
    days_there: range = range(0)
    number: int = 0
    """In a list that was just shown."""
    summary: str = ""
    was_planned: bool = False
    """An earlier version of the plan had it."""


@dataclass(frozen=True)
class Transfer:
    """A plan's journey from one stop to the next."""

    town: str
    departs: time
    origin: str = ""
    day: int = 0


@dataclass(frozen=True)
class Shown:
    """What the user has in front of them, which their words may point at."""

    names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By field, each name on the screen with the value that it stands for."""
    times: Mapping[str, time] = field(default_factory=dict)
    car_class: str | None = None
    """These two are the pick's. Its times are by field: `departs` and `returns`."""
    towns: tuple[Place, ...] = ()
    """A plan's stops."""
    nights: Mapping[str, int] = field(default_factory=dict)
    """At each of them, by its name and in the order of travel."""
    cheap_stays: tuple[str, ...] = ()
    """The stops whose rooms were chosen for their low price."""
    listed: tuple[Listed, ...] = ()
    transfers: tuple[Transfer, ...] = ()
    nearby: tuple[str, ...] = ()
    """Where its guides say to go next."""
    options: tuple[Place, ...] = ()
    """The destinations that were suggested."""
    is_unchanged: bool = False
    """The last message about the plan was declined or held back."""
    last_message: str = ""


@dataclass(frozen=True)
class Situation:
    buyer: Buyer
    today: date
    request: Request | None = None
    """The request so far."""
    dialogue: Dialogue = field(default_factory=Dialogue)
    shown: Shown = field(default_factory=Shown)
    only: Category | None = None
    """Set where nothing else can be asked for, as in the trip planner."""

    @classmethod
    def at(cls, buyer: Buyer, now: datetime) -> "Situation":
        return cls(buyer, now.astimezone(ZoneInfo(buyer.timezone)).date())

    @property
    def asked(self) -> str:
        """The field that our last question was about, or ""."""
        return self.dialogue.questions[0].field if self.dialogue.questions else ""

    @property
    def afresh(self) -> "Situation":
        return Situation(self.buyer, self.today, only=self.only)


@dataclass(frozen=True)
class Claim:
    field: str
    """A declared field, or one of `values.DERIVED`."""
    op: Op
    value: Any
    """The field's own type, or one of those in `values`. None with `drop` means the whole field."""
    quote: str
    start: int = 0
    end: int = 0
    """The quote's tokens."""
    part: int = 0
    """Which leg, or which of several things, counted from 1. 0 is all of them."""
    note: str = ""
    """How the words were taken, where they could mean something else."""
    is_sure: bool = True
    """A model may overrule a claim that is not."""
    stops: tuple[str, ...] | None = None
    """The stops of a plan that it is for. With None, the towns that are named beside it."""

    @property
    def sign(self) -> int:
        """The direction of a `more` or a `less`."""
        return 1 if self.op == "more" else -1


@dataclass(frozen=True)
class Proposal:
    sentence: Sentence
    act: Act
    category: Category | None = None
    """With `several`, that of each part."""
    claims: tuple[Claim, ...] = ()
    unread: frozenset[int] = frozenset()
    """The tokens that mean something, and that no claim covers."""
    several: Several | None = None
    is_package: bool = False
    """It asks for a stay as well as the flight that its claims are about."""
    inquiry: Inquiry | None = None
    language: str = "en"
    is_sure: bool = True
    """Of the act and the category."""
    stands_alone: bool | None = None
    """True if it plainly begins a request, False if it makes sense only after one, and None if it may be either."""


@dataclass(frozen=True)
class Reading:
    act: Act
    request: Request
    """All that has been read, even when there is a question."""
    dialogue: Dialogue = field(default_factory=Dialogue)
    refusal: str | None = None
    """Why nothing has changed."""
    inquiry: Inquiry | None = None
    stated: frozenset[str] = frozenset()
    """The fields that the message spoke of."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """What was assumed in reading this message, by field."""
    unread: tuple[str, ...] = ()
    """This message's words that were not used."""
    is_whole: bool = True
    """Every word is accounted for, so a model has nothing to add."""
    stands_alone: bool | None = None
    """As the proposal's."""
    is_misread: bool = False
    """The refusal is only that none of the words could be used."""
    is_limited: bool = False
    """Some unread words seem to limit the rest, as "but not the flights" does."""
    is_guess: bool = False
    """For a trip: the change is likely to be what was meant, and should be offered before it is made."""
    text: str = ""
    """For a trip: the words that the change was read from."""
    idle: tuple[Claim, ...] = ()
    """For a trip: what the message asks for that the request had already."""
    version: int = 0
    """For an undo of a trip: the version to go back to, from 1, if one was named."""

    @property
    def asks(self) -> Question | None:
        return next(iter(self.dialogue.questions), None)

    @property
    def question(self) -> str | None:
        """What must be answered before searching."""
        return self.asks.text if self.asks else None
