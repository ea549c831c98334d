"""One provider's health: its pauses, its last problem and the quota that it reports."""

from datetime import datetime, time, timedelta
from operator import attrgetter
from zoneinfo import ZoneInfo

from backend.core.clock import Clock
from backend.domain.value import Value
from backend.providers.catalogue import Provider
from backend.providers.failures import Failure, ProviderError
from backend.providers.wire import Quota

LONGEST_REST = 24 * 3600
# For when the provider does not say how long.
REST_SECONDS = {
    Failure.RATE_LIMITED: 60,
    Failure.DAY_LIMIT: 3600,
    Failure.NO_CREDIT: 3600,
    Failure.BAD_KEY: 3600,
    Failure.NOT_APPROVED: 900,
}
SILENT = frozenset({Failure.TIMEOUT, Failure.UNREACHABLE})
ENDING = attrgetter("until")

DEMOTED_FOR = timedelta(seconds=60)


class PassedOver(Value):
    provider: str
    model: str | None
    failure: Failure


class Attempt(Value):
    """One request sent to a model."""

    provider: str
    model: str
    failure: Failure | None
    detail: str
    """Fit to show a user."""
    seconds: float
    input_tokens: int = 0
    output_tokens: int = 0
    quotas: tuple[Quota, ...] = ()
    passed_over: PassedOver | None = None
    """The model before it in the chain, if that one failed or was resting."""


class Rest(Value):
    until: datetime
    failure: Failure
    detail: str


class ModelState(Value):
    name: str
    rest: Rest | None
    quotas: tuple[Quota, ...]
    """As of its last reply."""


class ProviderState(Value):
    name: str
    label: str
    configured: bool
    detail: str
    """Why it cannot be used, or else what went wrong last. Empty when all is well."""
    models: tuple[ModelState, ...]
    rest: Rest | None
    """Set when none of its models can be asked."""


class Health:
    def __init__(self, provider: Provider, clock: Clock) -> None:
        self._provider = provider
        self._clock = clock
        self._rests: dict[str | None, Rest] = {}  # under None, the whole provider's
        self._quotas: dict[str, tuple[Quota, ...]] = {}
        self._demoted_until: datetime | None = None  # until then, other providers are asked first
        self._last_problem = ""

    def copy(self) -> "Health":
        other = Health(self._provider, self._clock)
        other._rests, other._quotas = dict(self._rests), dict(self._quotas)
        return other

    def rests(self) -> dict[str | None, Rest]:
        return dict(self._rests)

    def rest(self, model: str | None, rest: Rest) -> None:
        self._rests[model] = max(rest, self._rests.get(model, rest), key=ENDING)

    def rest_of(self, model: str | None) -> Rest | None:
        now = self._clock.now()
        rests = (self._rests.get(None), self._rests.get(model))
        return max((rest for rest in rests if rest and rest.until > now), key=ENDING, default=None)

    def was_silent_lately(self) -> bool:
        """Whether it recently failed to respond. Our own deadline or network may be why, so it is not paused."""
        return self._demoted_until is not None and self._demoted_until > self._clock.now()

    def request_tokens(self, model: str) -> int:
        """The most that one request may come to. Where the free tier bounds it, a paid plan shows here."""
        for quota in self._quotas.get(model, ()):
            if quota.unit == "tokens" and quota.window in (None, "minute") and quota.limit:
                return quota.limit
        return self._provider.request_tokens

    def record(self, attempt: Attempt) -> None:
        if attempt.quotas:
            self._quotas[attempt.model] = attempt.quotas
        if attempt.failure is None:
            self._demoted_until, self._last_problem = None, ""

    def note_failure(self, model: str | None, error: ProviderError, detail: str) -> None:
        self._last_problem = detail
        if error.failure in SILENT:
            self._demoted_until = self._clock.now() + DEMOTED_FOR
        elif until := self._rest_end(error):
            scope = model if self._concerns_one_model(error.failure) else None
            self.rest(scope, Rest(until=until, failure=error.failure, detail=detail))

    def state(self, models: list[str], obstacle: str | None) -> ProviderState:
        states = [ModelState(name=m, rest=self.rest_of(m), quotas=self._quotas.get(m, ())) for m in models]
        rests = [state.rest for state in states if state.rest]
        return ProviderState(
            name=self._provider.name,
            label=self._provider.label,
            configured=obstacle is None,
            detail=obstacle or self._last_problem,
            models=tuple(states),
            rest=min(rests, key=ENDING) if rests and len(rests) == len(states) else self.rest_of(None),
        )

    def _concerns_one_model(self, failure: Failure) -> bool:
        if failure in (Failure.BAD_KEY, Failure.NO_CREDIT):
            return False
        return failure in (Failure.MODEL_GONE, Failure.NOT_APPROVED) or self._provider.limits_per_model

    def _rest_end(self, error: ProviderError) -> datetime | None:
        now = self._clock.now()
        if error.failure is Failure.DAY_LIMIT and self._provider.day_ends_in:
            zone = ZoneInfo(self._provider.day_ends_in)
            return datetime.combine(now.astimezone(zone).date() + timedelta(days=1), time(), zone)
        if error.failure is Failure.MODEL_GONE:
            return now + timedelta(seconds=self._provider.gone_seconds)
        if error.failure not in (*REST_SECONDS, Failure.OVERLOADED):
            return None
        seconds = REST_SECONDS.get(error.failure) if error.wait is None else error.wait
        return None if seconds is None else now + timedelta(seconds=min(seconds, LONGEST_REST))
