"""The demo market's stateless HTTP server. A path is /COUNTRY-CURRENCY-BUDGET/SERVICE/..."""

import json
import socketserver
import threading
import time
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from backend.core.clock import Clock
from backend.demo.routes import ROUTES
from backend.demo.wire import Call, Reply, Trading
from backend.domain.money import Money


class MarketServer(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 256

    def __init__(self, clock: Clock) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.clock = clock
        self.trading = Trading()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def address_for(self, country: str, currency: str, budget: Money | None) -> str:
        return f"http://127.0.0.1:{self.server_address[1]}/{country}-{currency}-{budget.amount if budget else 0:f}"

    def server_bind(self) -> None:
        socketserver.TCPServer.server_bind(self)  # HTTPServer's own asks DNS for its name, which can be slow

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A cancelled search hangs up early, which is no error."""


class _Handler(BaseHTTPRequestHandler):
    server: MarketServer

    def do_GET(self) -> None:
        try:
            reply = self._answer()
        except (LookupError, ValueError, ArithmeticError) as error:
            reply = Reply({"error": f"The demo market cannot answer that: {error!r}"}, 400, delay=0)
        time.sleep(reply.delay)
        if isinstance(reply.body, bytes):
            data, kind = reply.body, "image/png"
        elif isinstance(reply.body, str):
            data, kind = reply.body.encode(), "text/html; charset=utf-8"
        else:
            data, kind = json.dumps(reply.body).encode(), "application/json"
        self.send_response(reply.status)
        for name, value in {"Content-Type": kind, "Content-Length": str(len(data)), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def _answer(self) -> Reply:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        address = urlsplit(self.path)
        if address.path == "/robots.txt":
            return Reply("User-agent: *\nAllow: /\n", delay=0)
        _, buyer, handler, *rest = address.path.split("/")
        country, currency, limit = buyer.split("-")
        is_json = sent.startswith("{")
        call = Call(
            path="/" + "/".join(rest),
            params=dict(parse_qsl(address.query) + ([] if is_json else parse_qsl(sent))),
            body=json.loads(sent) if is_json else {},
            now=self.server.clock.now(),
            country=country,
            currency=currency,
            budget=Money(amount=Decimal(limit), currency=currency) if Decimal(limit) else None,
            trading=self.server.trading,
            root=f"http://127.0.0.1:{self.server.server_address[1]}/{buyer}",
        )
        return ROUTES[handler](call)

    def log_message(self, format: str, *args: Any) -> None:
        pass
