"""Stores watches and alerts. A claim is one UPDATE, so only one process can win it."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from pydantic import ValidationError
from sqlalchemy import ColumnElement, Connection, Table, delete, exists, func, insert, select, update

from backend.features.watches.values import Alert, StoredWatch
from backend.memory.schema import alerts, watches
from backend.memory.store import digest
from backend.memory.upsert import insert_into
from backend.runs.commands import NotFound, Refused
from backend.runs.lifecycle import new_id

MOST_WATCHES = 200
RESTORABLE_FOR = timedelta(days=1)
NO_SUCH_WATCH = "There is no watch with that id."
IS_REMOVED = watches.c.removed_at.is_not(None)
log = logging.getLogger(__name__)


class Addressed(NamedTuple):
    kept: StoredWatch
    address: str | None


class Claim(NamedTuple):
    token: str
    kept: StoredWatch
    has_address: bool


class ClaimedAlert(NamedTuple):
    """An alert that this process has claimed for delivery."""

    token: str
    alert: Alert
    kept: StoredWatch
    address: str | None


def add(connection: Connection, kept: StoredWatch, address: str | None) -> str:
    """Stores a watch and returns its id. If its owner already has the same watch, returns that one's id."""
    watch, sameness = kept.watch, _sameness(kept, address)
    existing = select(watches.c.id).where(watches.c.owner == kept.owner, watches.c.sameness == sameness)
    if not connection.scalar(existing):
        _check_room(connection, kept.owner)
    row = {"id": watch.id, "owner": kept.owner, "sameness": sameness, "address": address, **_columns(kept)}
    row |= {"created_at": watch.created_at.timestamp(), "claimed_until": 0}
    connection.execute(insert_into(connection, watches).on_conflict_do_nothing(), row)
    return str(connection.scalar(existing))


def owned_by(connection: Connection, owner: str) -> list[Addressed]:
    """Oldest first."""
    query = select(watches.c.body, watches.c.address).where(watches.c.owner == owner, ~IS_REMOVED)
    rows = connection.execute(query.order_by(watches.c.created_at))
    return [Addressed(StoredWatch.model_validate_json(body), address) for body, address in rows]


def change(connection: Connection, watch_id: str, edit: Callable[[Addressed], Addressed]) -> None:
    """Rewrites a watch. A check that is under way loses its claim, so that it cannot undo the change."""
    it = (watches.c.id == watch_id) & ~IS_REMOVED
    connection.execute(update(watches).where(it).values(claim=None, claimed_until=0))
    if not (row := connection.execute(select(watches).where(it)).first()):
        raise NotFound(NO_SUCH_WATCH)
    _rewrite(connection, edit(Addressed(StoredWatch.model_validate_json(row.body), row.address)), row.due_at)


def read(
    connection: Connection, is_shown: Callable[[str], bool], watch_id: str | None = None
) -> list[StoredWatch]:
    """The watches of each owner who `is_shown`, with their alerts, newest first."""
    owners = filter(is_shown, connection.scalars(select(watches.c.owner).distinct()))
    which = [watches.c.owner.in_(list(owners)), *([] if watch_id is None else [watches.c.id == watch_id])]
    which.append(~IS_REMOVED)
    raised = defaultdict(list)
    theirs = select(alerts.c.body).join(watches).where(*which).order_by(alerts.c.number.desc())
    for alert in map(Alert.model_validate_json, connection.scalars(theirs)):
        raised[alert.watch_id].append(alert)
    bodies = connection.scalars(select(watches.c.body).where(*which).order_by(watches.c.created_at.desc()))
    found = map(StoredWatch.model_validate_json, bodies)
    return [kept.but(watch=kept.watch.but(alerts=tuple(raised[kept.watch.id]))) for kept in found]


def remove(connection: Connection, watch_id: str, now: datetime) -> None:
    """Hides a watch and stops it. `forget_removed` deletes it once it is too late to restore."""
    stopped = {"due_at": None, "paid_at": None, "claim": None, "claimed_until": 0}
    removing = update(watches).where(watches.c.id == watch_id)
    connection.execute(removing.values(removed_at=now.timestamp(), sameness=watch_id, **stopped))


def restore(connection: Connection, watch_id: str, is_shown: Callable[[str], bool], now: datetime) -> None:
    it = (watches.c.id == watch_id) & (watches.c.removed_at >= (now - RESTORABLE_FOR).timestamp())
    row = connection.execute(select(watches).where(it)).first()
    if not (row and is_shown(row.owner)):
        raise NotFound("No watch with that id was removed in the last day.")
    _rewrite(connection, Addressed(StoredWatch.model_validate_json(row.body), row.address), None)


def forget_removed(connection: Connection, now: datetime) -> None:
    is_old = watches.c.removed_at < (now - RESTORABLE_FOR).timestamp()
    if connection.scalar(select(exists().where(is_old))):  # the schedule asks often, and need not take a lock
        connection.execute(delete(watches).where(is_old))


def any_due(connection: Connection, now: datetime) -> bool:
    return bool(connection.scalar(select(exists().where(_is_due(watches, now)))))


def running(connection: Connection) -> list[StoredWatch]:
    """Every user's watches that are being checked. One that cannot be read holds up no other."""
    found = []
    query = select(watches.c.id, watches.c.body).where(_is_due(watches, None))
    for watch_id, body in connection.execute(query):
        try:
            found.append(StoredWatch.model_validate_json(body))
        except ValidationError:
            log.warning("Watch %s cannot be read, so it is not checked.", watch_id)
    return found


def claim(connection: Connection, watch_id: str, seconds: float, due_by: datetime | None) -> Claim | None:
    """Claims a watch. None if another process has it, or has just checked it. A claim expires, in case its process dies."""
    it = watches.c.id == watch_id
    if (token := _take(connection, watches, it, seconds, due_by)) is None:
        return None
    row = connection.execute(select(watches.c.body, watches.c.address).where(it)).one()
    return Claim(token, StoredWatch.model_validate_json(row.body), row.address is not None)


def settle(connection: Connection, token: str, kept: StoredWatch, alert: Alert | None) -> bool:
    """Stores the new state and its alert together, and only if the claim is still valid."""
    held = (watches.c.id == kept.watch.id, watches.c.claim == token)
    values = {**_columns(kept), "claim": None, "claimed_until": 0}
    if not connection.execute(update(watches).where(*held).values(values)).rowcount:
        return False
    if alert:
        at = alert.at.timestamp()
        row = {"watch_id": alert.watch_id, "number": alert.number, "at": at, "body": alert.model_dump_json()}
        due_at = at if alert.delivery == "pending" else None
        connection.execute(insert(alerts), row | {"due_at": due_at, "claimed_until": 0})
    return True


def undelivered(connection: Connection, due_by: datetime | None) -> list[tuple[str, int]]:
    query = (
        select(alerts.c.watch_id, alerts.c.number).join(watches).where(_is_due(alerts, due_by), ~IS_REMOVED)
    )
    return [(watch_id, number) for watch_id, number in connection.execute(query.order_by(alerts.c.at))]


def claim_alert(
    connection: Connection, watch_id: str, number: int, seconds: float, due_by: datetime | None
) -> ClaimedAlert | None:
    it = (alerts.c.watch_id == watch_id) & (alerts.c.number == number)
    if (token := _take(connection, alerts, it, seconds, due_by)) is None:
        return None
    query = select(alerts.c.body, watches.c.body, watches.c.address).join_from(alerts, watches).where(it)
    alert, kept, address = connection.execute(query).one()
    return ClaimedAlert(
        token, Alert.model_validate_json(alert), StoredWatch.model_validate_json(kept), address
    )


def settle_alert(connection: Connection, token: str, alert: Alert, again_at: datetime | None) -> None:
    held = (alerts.c.watch_id == alert.watch_id, alerts.c.number == alert.number, alerts.c.claim == token)
    values = {"body": alert.model_dump_json(), "due_at": again_at.timestamp() if again_at else None}
    connection.execute(update(alerts).where(*held).values(**values, claim=None, claimed_until=0))


def _rewrite(connection: Connection, new: Addressed, was_due_at: float | None) -> None:
    kept, sameness = new.kept, _sameness(*new)
    others = select(watches.c.id).where(watches.c.owner == kept.owner, watches.c.id != kept.watch.id)
    if twin := connection.scalar(others.where(watches.c.sameness == sameness)):
        raise Refused(f"Watch {twin} already has that search, those conditions and that address.")
    if kept.watch.next_check_at and was_due_at is None:
        _check_room(connection, kept.owner)
    values = {"sameness": sameness, "address": new.address, "removed_at": None, **_columns(kept)}
    connection.execute(update(watches).where(watches.c.id == kept.watch.id).values(values))


def _sameness(kept: StoredWatch, address: str | None) -> str:
    watch = kept.watch
    request = watch.request.model_dump_json(exclude={"assumptions", "language", "unread"})
    wish = watch.wish.but(drop_from=None)
    return digest(request, watch.url, wish, watch.demo, kept.thing, kept.pages, address)


def _check_room(connection: Connection, owner: str) -> None:
    running = select(func.count()).where(watches.c.owner == owner, watches.c.due_at.is_not(None))
    if connection.execute(running).scalar_one() >= MOST_WATCHES:
        raise Refused(f"You have {MOST_WATCHES} watches, which is the most. Remove one first.")


def _take(
    connection: Connection, table: Table, row: ColumnElement[bool], seconds: float, due_by: datetime | None
) -> str | None:
    # A claim runs on the real clock: VOUCH_NOW may differ from one process to the next.
    token, now = new_id(), time.time()
    taking = update(table).where(row, _is_due(table, due_by), table.c.claimed_until < now)
    taken = connection.execute(taking.values(claim=token, claimed_until=now + seconds)).rowcount
    return token if taken else None


def _is_due(table: Table, by: datetime | None) -> ColumnElement[bool]:
    return table.c.due_at <= by.timestamp() if by else table.c.due_at.is_not(None)


def _columns(kept: StoredWatch) -> dict[str, object]:
    due_at = kept.watch.next_check_at
    return {"body": kept.model_dump_json(), "due_at": due_at.timestamp() if due_at else None}
