"""Price watches: making, changing, listing and checking them, and the schedule. See docs/watches-and-history.md."""

import asyncio
import logging
import re
from collections import Counter
from collections.abc import Awaitable, Iterable
from datetime import datetime
from typing import TypeVar

from pydantic import SecretStr

from backend.engine.engine import Engine
from backend.features.watches import record
from backend.features.watches.addresses import Offline, masked, vetted
from backend.features.watches.allowance import CallAllowance, DailyAllowance, ManualAllowance
from backend.features.watches.changing import changed
from backend.features.watches.checking import Looks, Outcome, check
from backend.features.watches.delivery import default_address, deliver
from backend.features.watches.drafting import drafted, first_priced
from backend.features.watches.owners import as_shown, falls_to_operators
from backend.features.watches.sharing import by_search, is_same_search
from backend.features.watches.values import (
    Alert,
    AlreadyWatched,
    Checked,
    StoredWatch,
    Watch,
    WatchChange,
    WatchCommand,
    Watched,
)
from backend.runs.commands import OPERATOR, NotFound, Refused

__all__ = [
    "Alert",
    "AlreadyWatched",
    "Checked",
    "Watch",
    "WatchChange",
    "WatchCommand",
    "Watched",
    "Watches",
    "keep_watch",
]

POLL_SECONDS = 15
AT_ONCE = 4
T = TypeVar("T")
log = logging.getLogger(__name__)


class Watches:
    """One user's watches. An operator's include those whose owner cannot sign in."""

    def __init__(self, engine: Engine, owner: str = OPERATOR, *, is_operator: bool | None = None) -> None:
        self._engine, self._owner = engine, owner
        self._is_operator = owner == OPERATOR if is_operator is None else is_operator

    async def add(self, command: WatchCommand, *, from_command_line: bool = False) -> Watch:
        """Adds a watch and takes its first price, which later ones are compared with. Asking twice gives the same watch."""
        engine = self._engine
        address, warning = await self._vetted(command.notify)
        kept, look = await drafted(engine, command, self._owner, self._is_operator, from_command_line)
        owned = await engine.store.run(lambda db: record.owned_by(db, self._owner))
        twins = [each for each in owned if is_same_search(each.kept, kept)]
        first = twins[0].kept.watch if twins else None
        if first and command.if_watched == "ask":
            raise AlreadyWatched(first)
        for twin, its_address in twins:
            if (twin.watch.wish.but(drop_from=None), its_address) == (kept.watch.wish, address):
                is_paused = twin.watch.status == "paused"
                return await (self.resume if is_paused else self.find)(twin.watch.id)
        if first and command.if_watched == "change":
            return await self.change(first.id, command.as_change)
        kept = self._addressed(await first_priced(engine, kept, look), address, warning)
        added = await self.find(await engine.store.run(lambda db: record.add(db, kept, address)))
        return added.but(same_as=first.id if first else None)

    async def change(self, watch_id: str, change: WatchChange) -> Watch:
        if not change.model_fields_set:
            raise Refused("Say what to change: a condition, the address, or whether it is paused.")
        watch, now = await self.find(watch_id), self._engine.clock.now()
        address, warning = await self._vetted(change.notify)

        def edit(old: record.Addressed) -> record.Addressed:
            kept = changed(old.kept, change, now)
            if "notify" not in change.model_fields_set:
                return record.Addressed(kept, old.address)
            return record.Addressed(self._addressed(kept, address, warning), address)

        await self._engine.store.run(lambda db: record.change(db, watch.id, edit))
        return await self.find(watch.id)

    async def pause(self, watch_id: str) -> Watch:
        return await self.change(watch_id, WatchChange(paused=True))

    async def resume(self, watch_id: str) -> Watch:
        """Its next check is then due."""
        return await self.change(watch_id, WatchChange(paused=False))

    async def all(self) -> list[Watch]:
        return await self._read()

    async def find(self, watch_id: str) -> Watch:
        for watch in await self._read(_checked_id(watch_id)):
            return watch
        raise NotFound(record.NO_SUCH_WATCH)

    async def remove(self, watch_id: str) -> Watch:
        """Removes a watch. It can be restored for a day, after which its alerts and its address are deleted too."""
        watch, now = await self.find(watch_id), self._engine.clock.now()
        await self._engine.store.run(lambda db: record.remove(db, watch.id, now))
        return watch

    async def restore(self, watch_id: str) -> Watch:
        watch_id, now = _checked_id(watch_id), self._engine.clock.now()
        await self._engine.store.run(lambda db: record.restore(db, watch_id, self._is_shown, now))
        return await self.find(watch_id)

    async def check(self, *watch_ids: str, yes: bool = False) -> Checked:
        """Checks these or all of them now, and tries at once any alert that is still to be delivered.

        Without a yes, it makes no more paid calls than the schedule may in a day.
        """
        engine = self._engine
        mine = [await self.find(watch_id) for watch_id in watch_ids] or await self.all()
        if watch_ids and all(watch.status == "paused" for watch in mine):
            raise Refused("That watch is paused. Resume it to check it.")
        ids = {watch.id for watch in mine if watch.status != "suspended"}
        groups = by_search(kept for kept in await engine.store.run(record.running) if kept.watch.id in ids)
        groups.sort(key=lambda group: min(k.checked_in_full_at or k.watch.created_at for k in group))
        calls, queue = engine.settings.vouch_watch_paid_calls, [g[0].watch.id for g in groups]
        return await self._check(groups, CallAllowance() if yes else ManualAllowance(calls, queue), ids)

    async def check_due(self) -> Checked:
        """The schedule's work, for every user's watches. It reports only on this user's.

        A watch that is not yet due goes along with one of the same search that is, since that costs no call.
        """
        engine = self._engine
        now = engine.clock.now()
        running = await engine.store.run(lambda db: record.running(db) if record.any_due(db, now) else [])
        groups = sorted((group for group in by_search(running) if _due_at(group) <= now), key=_due_at)
        allowance = DailyAllowance(engine.store, engine.clock, engine.settings.vouch_watch_paid_calls)
        return await self._check(groups, allowance, None)

    async def _read(self, watch_id: str | None = None) -> list[Watch]:
        settings = self._engine.settings
        found = await self._engine.store.run(lambda db: record.read(db, self._is_shown, watch_id))
        return [as_shown(kept, settings) for kept in found]

    def _is_shown(self, owner: str) -> bool:
        return owner == self._owner or (
            self._is_operator and falls_to_operators(owner, self._engine.settings)
        )

    async def _vetted(self, notify: SecretStr | None) -> tuple[str | None, str]:
        """The address, if this user may send to it, and a warning if nothing can be sent there for now."""
        if notify is None:
            return None, ""
        address = notify.get_secret_value().strip()
        try:
            await vetted(address, self._engine.settings, by_operator=self._is_operator)
        except Offline as offline:
            return address, str(offline)
        return address, ""

    def _addressed(self, kept: StoredWatch, address: str | None, warning: str) -> StoredWatch:
        shown = (
            masked(address)
            if address
            else default_address(kept, self._engine.settings) and "VOUCH_NOTIFY_URL"
        )
        return kept.but(watch=kept.watch.but(notify=shown, detail=f"{kept.watch.detail} {warning}".strip()))

    async def _check(
        self, groups: list[list[StoredWatch]], allowance: CallAllowance, by_hand: set[str] | None
    ) -> Checked:
        """`by_hand` has the ids that a person asked for. Without it, this is the schedule."""
        engine, outcomes = self._engine, dict[str, Outcome]()
        await engine.store.run(lambda db: record.forget_removed(db, engine.clock.now()))

        async def check_group(group: list[StoredWatch]) -> None:
            looks = Looks()
            for kept in group:
                # A watch that another process has checked since it was read is due later than this.
                due_by = kept.watch.next_check_at if by_hand is None else None
                outcome = outcomes[kept.watch.id] = await check(
                    engine, kept.watch.id, due_by, allowance, looks
                )
                allowance.leave(kept.watch.id)
                if outcome.verdict == "busy" and by_hand is None and not looks:
                    break  # that process has fetched this search, and will check the rest of the group

        try:
            await _few_at_once(map(check_group, groups))
        finally:  # one watch that cannot be checked must not hold up every alert
            due_by = engine.clock.now() if by_hand is None else None
            waiting = await engine.store.run(lambda db: record.undelivered(db, due_by))
            waiting = [key for key in waiting if by_hand is None or key[0] in by_hand]
            tried = await _few_at_once(deliver(engine, *key, due_by) for key in waiting)
        if not (groups or waiting):
            return Checked()
        mine = {watch.id: watch for watch in await self.all()}
        raised = [outcome.alert for outcome in outcomes.values()]
        alerts = {(a.watch_id, a.number): a for a in (*raised, *tried) if a and a.watch_id in mine}
        verdicts = {key: outcomes[key].verdict for key in mine if key in outcomes}
        counts = Counter(verdicts.values())
        return Checked(
            watches=tuple(mine[key] for key in verdicts if verdicts[key] in ("checked", "unanswered")),
            alerts=tuple(alerts.values()),
            busy=counts["busy"],
            unanswered=counts["unanswered"],
            put_off=tuple(key for key in verdicts if outcomes[key].put_off),
        )


def _checked_id(watch_id: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{1,64}", watch_id):
        raise NotFound(record.NO_SUCH_WATCH)
    return watch_id


def _due_at(group: list[StoredWatch]) -> datetime:
    return min(kept.watch.next_check_at for kept in group if kept.watch.next_check_at)


async def keep_watch(engine: Engine) -> None:
    """Checks due watches until it is cancelled. The schedule is in the store, so any number of processes may run this."""
    while True:
        try:
            await Watches(engine).check_due()
        except Exception as error:  # a locked store, or a setting half edited, may be well at the next turn
            log.warning("The watches could not be checked (%s).", type(error).__name__)
        await asyncio.sleep(POLL_SECONDS)


async def _few_at_once(jobs: Iterable[Awaitable[T]]) -> list[T]:
    """Runs the jobs a few at a time. One job's failure is raised only once the others are done."""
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
