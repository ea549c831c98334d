from dataclasses import replace

import pytest

from backend.trip.tools.client import RESULTS, open_toolbox
from backend.trip.tools.server import build_server


@pytest.fixture
def call(world):
    """Calls a tool through the MCP client: `await call("search_web", query="...")`."""

    async def call(tool, *, demo=False, metasearch=None, **arguments):
        engine = await world.engine()
        if metasearch:
            server = build_server(lambda: replace(engine.tool_context(False), metasearch=metasearch), None)
            opening = open_toolbox(server, engine.environment.settings())
        else:
            opening = engine.toolbox(demo)
        async with opening as toolbox:
            return await toolbox.call(tool, arguments, RESULTS[tool])

    return call
