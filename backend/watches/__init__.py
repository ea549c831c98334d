"""Price watches: making, listing and checking them, and the schedule. See docs/watches.md."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Iterable
from typing import TypeVar

from backend.ask import OPERATOR, NotFound
from backend.engine import Engine
from backend.watches import record
from backend.watches.addresses import Offline, masked, vetted
from backend.watches.checking import check
from backend.watches.delivery import default_address, deliver
from backend.watches.drafting import drafted
from backend.watches.values import Alert, Checked, Watch, WatchAsk, Watched

__all__ = ["Alert", "Checked", "Watch", "WatchAsk", "Watched", "Watches", "keep_watch"]

POLL_SECONDS = 15
AT_ONCE = 4
T = TypeVar("T")
log = logging.getLogger(__name__)


class Watches:
    """One user's watches."""

    def __init__(self, engine: Engine, owner: str = OPERATOR, *, is_operator: bool | None = None) -> None:
        self._engine, self._owner = engine, owner
        self._is_operator = owner == OPERATOR if is_operator is None else is_operator

    async def add(self, ask: WatchAsk, *, from_command_line: bool = False) -> Watch:
        """Takes its first price, against which later ones are news. Asking twice gives the same watch."""
        engine, settings, warning = self._engine, self._engine.environment.settings(), ""
        address = None if ask.notify is None else ask.notify.get_secret_value().strip()
        if address is not None:
            try:
                await vetted(address, settings, by_operator=self._is_operator)
            except Offline as offline:
                warning = str(offline)
        kept = await drafted(engine, ask, self._owner, self._is_operator, from_command_line)
        shown = masked(address) if address else default_address(kept, settings) and "VOUCH_NOTIFY_URL"
        kept = kept.but(watch=kept.watch.but(notify=shown, detail=f"{kept.watch.detail} {warning}".strip()))
        return await self.find(await engine.store.run(lambda db: record.add(db, kept, address)))

    async def all(self) -> list[Watch]:
        return await self._engine.store.run(lambda db: record.read(db, self._owner))

    async def find(self, watch_id: str) -> Watch:
        if re.fullmatch(r"[0-9a-f]{1,64}", watch_id):
            for watch in await self._engine.store.run(lambda db: record.read(db, self._owner, watch_id)):
                return watch
        raise NotFound("There is no watch with that id.")

    async def remove(self, watch_id: str) -> Watch:
        """Its alerts and its address go with it."""
        watch = await self.find(watch_id)
        await self._engine.store.run(lambda db: record.remove(db, watch.id))
        return watch

    async def check(self, watch_id: str | None = None) -> Checked:
        """Checks one or all of them now, and tries at once any alert that is still to be delivered."""
        mine = await self.all() if watch_id is None else [await self.find(watch_id)]
        return await self._check(
            [watch.id for watch in mine if watch.status != "ended"], mine, scheduled=False
        )

    async def check_due(self) -> Checked:
        """The schedule's work, for every user's watches. It reports only on this user's."""
        ids = await self._engine.store.run(lambda db: record.due(db, self._engine.clock.now()))
        return await self._check(ids, None, scheduled=True)

    async def _check(self, ids: list[str], only: list[Watch] | None, *, scheduled: bool) -> Checked:
        engine = self._engine
        try:
            outcomes = await _few_at_once(check(engine, watch_id, scheduled=scheduled) for watch_id in ids)
        finally:  # one watch that cannot be checked must not hold up every alert
            due_by = engine.clock.now() if scheduled else None
            waiting = await engine.store.run(lambda db: record.undelivered(db, due_by))
            if only is not None:
                waiting = [key for key in waiting if key[0] in {watch.id for watch in only}]
            tried = await _few_at_once(deliver(engine, *key, due_by) for key in waiting)
        if not (ids or waiting):
            return Checked()
        mine = {watch.id: watch for watch in await self.all()}
        raised = [alert for _, alert in outcomes]
        alerts = {(a.watch_id, a.number): a for a in (*raised, *tried) if a and a.watch_id in mine}
        verdicts = {key: verdict for key, (verdict, _) in zip(ids, outcomes, strict=True) if key in mine}
        return Checked(
            watches=tuple(mine[key] for key, verdict in verdicts.items() if verdict != "busy"),
            alerts=tuple(alerts.values()),
            busy=sum(verdict == "busy" for verdict in verdicts.values()),
            unanswered=sum(verdict == "unanswered" for verdict in verdicts.values()),
        )


async def keep_watch(engine: Engine) -> None:
    """Runs until it is cancelled. The schedule is in the record, so any number of processes may keep it."""
    while True:
        try:
            await Watches(engine).check_due()
        except Exception as error:  # a locked store, or a setting half edited, may be well at the next turn
            log.warning("The watches could not be checked (%s).", type(error).__name__)
        await asyncio.sleep(POLL_SECONDS)


async def _few_at_once(jobs: Iterable[Awaitable[T]]) -> list[T]:
    """One job's failure is raised only once the others are done, so that it costs them nothing."""
    queue = enumerate(jobs)
    done: dict[int, T] = {}
    errors: list[Exception] = []

    async def work() -> None:
        for number, job in queue:
            try:
                done[number] = await job
            except Exception as error:
                errors.append(error)

    await asyncio.gather(*(work() for _ in range(AT_ONCE)))
    if errors:
        raise errors[0]
    return [done[number] for number in sorted(done)]
