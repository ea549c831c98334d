"""The address guard: pages may be fetched only from public addresses and those that the operator configured."""

import asyncio
import ipaddress
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from backend.core.failure import SourceFailure
from backend.core.settings import is_loopback
from backend.domain.listing import Outcome

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
PORTS = {"http": 80, "https": 443}
# IPv6 ranges that count as global, yet carry an IPv4 address in their last 32 bits.
WRAPPERS = (ipaddress.ip_network("64:ff9b::/96"), ipaddress.ip_network("::/96"))


@dataclass(frozen=True)
class Guard:
    offline: bool
    allowed: frozenset[tuple[str, int]] = frozenset()

    def allowing(self, urls: Iterable[str]) -> "Guard":
        """Also allows these. Only for addresses from a setting, the platforms file, the command line or the demo."""
        ends = (
            (parts.hostname or "", parts.port or PORTS.get(parts.scheme, 0)) for parts in map(urlsplit, urls)
        )
        return Guard(self.offline, self.allowed.union(ends))

    async def resolve(self, host: str, port: int) -> list[str]:
        """The addresses to connect to. Connecting by name instead would let DNS change its answer."""
        if self.offline and not is_loopback(host):
            raise SourceFailure(Outcome.UNREACHABLE, f"{host} was not contacted, since VOUCH_OFFLINE is set.")
        try:
            found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError, OverflowError):
            raise SourceFailure(Outcome.UNREACHABLE, f"{host} could not be reached.") from None
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        if (host.lower(), port) not in self.allowed and not all(map(is_public, addresses)):
            raise SourceFailure(
                Outcome.ERROR, f"{host}:{port} is a private address, which Vouch does not fetch."
            )
        return addresses


def is_public(text: str) -> bool:
    address: Address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if address.is_site_local:
            return False
        if any(address in wrapper for wrapper in WRAPPERS):
            address = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
        else:
            address = address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast
