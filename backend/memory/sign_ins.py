"""Revoked sign-ins. A cookie cannot be taken back, so the store says whether it is still valid."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from backend.domain.value import Value
from backend.memory.controls import merge_control, read_control
from backend.memory.store import Store, StoreError, digest

RETRY_SECONDS = 5


class Account(Value):
    """An account's sign-in times. Both come from the provider's tokens, so our clock need not agree with it."""

    latest: float = 0
    """When the newest sign-in that any server has seen was issued."""
    ended: float = 0
    """Sign-ins issued up to this time no longer count."""


class SignIns:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._leaving: set[str] = set()

    async def holds(self, address: str, issued_at: float) -> bool:
        """Whether a sign-in is still valid. Raises StoreError if the store cannot be read."""
        if address in self._leaving:
            return False
        account = _account(await read_control(self._store, _name(address)))
        if issued_at > account.latest:
            with suppress(StoreError):  # a full disk need not keep anyone from reading
                await self._change(address, lambda old: old.but(latest=max(old.latest, issued_at)))
        return issued_at > account.ended

    async def end(self, address: str, issued_at: float) -> None:
        """Ends this sign-in and the account's others. Until that is stored, this process admits none of them."""
        self._leaving.add(address)
        while address in self._leaving:
            try:
                await self._change(address, lambda old: old.but(ended=max(old.ended, old.latest, issued_at)))
                self._leaving.discard(address)
            except StoreError:
                await asyncio.sleep(RETRY_SECONDS)

    async def _change(self, address: str, changed: Callable[[Account], Account]) -> None:
        await merge_control(self._store, _name(address), lambda old: changed(_account(old)).model_dump_json())


def _account(stored: str | None) -> Account:
    return Account.model_validate_json(stored) if stored else Account()


def _name(address: str) -> str:
    return f"sign-ins {digest(address)}"
