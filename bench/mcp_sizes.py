"""How many bytes an MCP client is sent: the tool list, a search and a two-week plan, on the demo market.

python -m bench.mcp_sizes
"""

import asyncio
import tempfile

from mcp import Client
from pydantic import BaseModel

from backend.core.environment import Environment
from backend.engine.engine import Engine
from backend.features.assistants import assistants_server

CALLS = (
    ("compare_prices", {"query": "flight from Boston to Los Angeles next Friday for 2"}),
    ("compare_prices", {"query": "hotel in Porto 11-14 June for 2"}),
    ("plan_trip", {"message": "14 days in Japan in October from Delhi for 2"}),
)


def kilobytes(sent: BaseModel) -> str:
    return f"{len(sent.model_dump_json(by_alias=True, exclude_none=True).encode()) / 1000:.1f} kB"


async def main(folder: str) -> None:
    variables = {"VOUCH_OFFLINE": "true", "VOUCH_DATA_DIR": folder, "VOUCH_NOW": "2027-06-01T10:00:00Z"}
    async with (
        Engine(Environment(variables)) as engine,
        Client(assistants_server(engine, demo=True)) as client,
    ):
        listed = await client.list_tools()
        print(f"{len(listed.tools)} tools: {kilobytes(listed)}")
        for tool, arguments in CALLS:
            brief, full = [await client.call_tool(tool, arguments | {"full": on}) for on in (False, True)]
            print(*arguments.values())
            for name, answer in (("brief", brief), ("full", full)):
                print(
                    f"  {name}: {kilobytes(answer)} sent, of which {kilobytes(answer.content[0])} is its text"
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        asyncio.run(main(data))
