"""Server-sent events: one `data:` line each, holding an object whose `type` names it."""

import json
from collections.abc import AsyncIterator

from fastapi.responses import StreamingResponse
from pydantic_core import to_json

# JSON allows these inside a string, but some clients split lines on them.
LINE_SEPARATORS = {ord(char): json.dumps(char)[1:-1] for char in "\x85\u2028\u2029"}


def event(name: str, /, **members: object) -> str:
    data = to_json({"type": name, **members}).decode()
    return f"data: {data if data.isascii() else data.translate(LINE_SEPARATORS)}\n\n"


def streamed(events: AsyncIterator[str]) -> StreamingResponse:
    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingResponse(events, media_type="text/event-stream", headers=headers)
