"""The proxy for all browser traffic, so that redirects, images and Chromium's own calls pass the address guard."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from backend.core.failure import SourceFailure
from backend.core.guard import Guard
from backend.core.http import CONNECT_SECONDS

Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]
HOP_HEADERS = (b"proxy-", b"connection:", b"keep-alive:")


@asynccontextmanager
async def guarded_proxy(guard: Guard) -> AsyncIterator[str]:
    """Runs the proxy, and yields its address."""

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # Being cancelled is how a relay ends when the browser closes.
        with suppress(OSError, ValueError, EOFError, asyncio.LimitOverrunError, asyncio.CancelledError):
            await _relay(guard, reader, writer)
        writer.close()

    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    try:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()


async def _relay(guard: Guard, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    first, *headers = (await reader.readuntil(b"\r\n\r\n")).rstrip().split(b"\r\n")
    method, target, version = first.decode("latin-1").split(" ")
    address = urlsplit(f"//{target}" if method == "CONNECT" else target)
    # A refusal hangs up, so that the browser reports a failure and not a page of ours.
    if (upstream := await _connect(guard, address.hostname or "", address.port or 80)) is None:
        return
    far_reader, far_writer = upstream
    try:
        if method == "CONNECT":
            writer.write(b"HTTP/1.1 200 Connected\r\n\r\n")
            sending = asyncio.create_task(_pipe(reader, far_writer))
        else:
            path = address._replace(scheme="", netloc="").geturl() or "/"
            far_writer.write(_closing(f"{method} {path} {version}".encode("latin-1"), headers))
            sending = asyncio.create_task(_pipe(reader, far_writer))
            # Told to close, the browser cannot send its next request, for another host, down this connection.
            status, *reply_headers = (await far_reader.readuntil(b"\r\n\r\n")).rstrip().split(b"\r\n")
            writer.write(_closing(status, reply_headers))
        await _pipe(far_reader, writer)
        sending.cancel()
    finally:
        far_writer.close()


async def _connect(guard: Guard, host: str, port: int) -> Stream | None:
    with suppress(SourceFailure):
        for address in await guard.resolve(host, port):
            with suppress(OSError):
                return await asyncio.wait_for(asyncio.open_connection(address, port), CONNECT_SECONDS)
    return None


def _closing(first_line: bytes, headers: list[bytes]) -> bytes:
    kept = (header for header in headers if not header.lower().startswith(HOP_HEADERS))
    return b"\r\n".join((first_line, *kept, b"Connection: close", b"", b""))


async def _pipe(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while chunk := await source.read(65536):
            sink.write(chunk)
            await sink.drain()
    sink.close()
