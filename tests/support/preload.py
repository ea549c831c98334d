"""What each forked `vouch` would otherwise load for itself. Nothing here may start a thread or open a store."""

import gc
from datetime import UTC, datetime
from importlib import import_module

from backend.core.libraries import configure_libraries

MODULES = (
    "alembic.command",
    "altair",
    "app.cli.search",
    "app.server",
    "backend.demo.market",
    "backend.engine.planner",
    "backend.trip.tools.server",
    "pandas",
    "pydeck",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
)

gc.disable()
configure_libraries()
for module in MODULES:
    import_module(module)

from backend.domain.request import Buyer  # noqa: E402
from backend.language.reader import read_request  # noqa: E402

for text in ("flight from Oslo to Rome on 11 June", "Google Pixel 8 128GB under $900"):
    read_request(text, Buyer(), datetime.now(UTC))  # loads the gazetteer and the grammar
gc.freeze()
gc.enable()
