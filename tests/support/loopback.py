"""A scripted HTTP server on loopback, so that adapters are tested through their real clients."""

import json
import socketserver
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Call:
    method: str
    path: str
    params: dict
    headers: dict  # names in lower case
    body: Any  # parsed, if it was JSON


@dataclass
class Reply:
    body: Any = ""  # bytes as they are, text as HTML, anything else as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0  # cut short when the server closes
    gate: threading.Event | None = None  # holds it back until it is set, or the server closes


class Loopback(ThreadingHTTPServer):
    """Answers each call with `answer`: a Reply, a bare body, or a function from a Call to either."""

    daemon_threads = True
    request_queue_size = 256
    server_bind = socketserver.TCPServer.server_bind  # HTTPServer's own looks its name up in DNS

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.calls = []
        self.closed = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closed.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        address = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = json.loads(sent) if sent.startswith((b"{", b"[")) else sent
        call = Call(self.command, address.path, dict(parse_qsl(address.query)), headers, body)
        self.server.calls.append(call)
        reply = self.server.answer(call) if callable(self.server.answer) else self.server.answer
        self._send(reply if isinstance(reply, Reply) else Reply(reply))

    do_POST = do_DELETE = do_GET

    def _send(self, reply):
        self.server.closed.wait(reply.delay)
        while reply.gate and not (reply.gate.wait(0.05) or self.server.closed.is_set()):
            pass
        if isinstance(reply.body, bytes):
            data, kind = reply.body, "application/octet-stream"
        elif isinstance(reply.body, str):
            data, kind = reply.body.encode(), "text/html; charset=utf-8"
        else:
            data, kind = json.dumps(reply.body).encode(), "application/json"
        self.send_response(reply.status)
        given = {name.lower(): value for name, value in reply.headers.items()}
        for name, value in {"content-type": kind, **given, "content-length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass
