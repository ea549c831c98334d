"""The parts of an engine that are slow to build and hold no state, built once for all of a worker's tests."""

from collections import defaultdict
from functools import cache, wraps

from backend.agents.graph import build_graph
from backend.memory.embeddings import _onnx
from backend.trip.tools.server import build_server

_graph, _embedder = cache(build_graph), cache(_onnx)
_tool_servers = defaultdict(list)


class _ToolServer:
    """The real server, whose schemas take longer than most tests, calling whichever engine has it now."""

    def __init__(self, context, search, *tools):
        self.targets = (context, search, *tools)
        self.server = build_server(
            lambda: self.targets[0](),
            lambda command: self.targets[1](command),
            *(self._forward(tool, number) for number, tool in enumerate(tools, 2)),
        )

    def _forward(self, tool, number):
        return wraps(tool)(lambda *arguments, **named: self.targets[number](*arguments, **named))


def reuse_parts(monkeypatch):
    """For one test, in which no two engines share a tool server."""
    taken = []

    def tool_server(context, search, *tools):
        built = _tool_servers[tuple(tool.__name__ for tool in tools)]
        if not (free := next((each for each in built if each not in taken), None)):
            built.append(free := _ToolServer(context, search, *tools))
        taken.append(free)
        free.targets = (context, search, *tools)
        return free.server

    monkeypatch.setattr("backend.engine.engine.build_graph", _graph)
    monkeypatch.setattr("backend.memory.embeddings._onnx", _embedder)
    monkeypatch.setattr("backend.trip.tools.server.build_server", tool_server)
