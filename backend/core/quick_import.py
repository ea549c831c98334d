"""Imports LangGraph in half the time, by putting off the parts of it that Vouch never uses.

It brings two clients, for LangSmith and for its own servers, with hundreds of modules. All still work if
something asks for them.
"""

import importlib
import importlib.util
import sys
from pathlib import Path
from typing import Any

from pydantic import BaseModel


def _put_off(package: str, folder: Path) -> None:
    """Its modules can be imported one by one. Its `__init__`, which imports them all, runs when it is needed."""
    spec = importlib.util.spec_from_file_location(package, folder / "__init__.py")
    if package in sys.modules or not (folder.is_dir() and spec and (loader := spec.loader)):
        return
    module = sys.modules[package] = importlib.util.module_from_spec(spec)

    def load(name: str) -> Any:
        del vars(module)["__getattr__"]
        loader.exec_module(module)
        return getattr(module, name)

    vars(module)["__getattr__"] = load


def import_deferring(module: str) -> None:
    """The pydantic types that it defines build their validators on first use. For start-up, before any thread."""
    BaseModel.model_config["defer_build"] = True
    try:
        importlib.import_module(module)
    finally:
        del BaseModel.model_config["defer_build"]


def _import_langgraph() -> None:
    for package in ("langsmith.types", "langgraph_sdk"):
        top, *rest = package.split(".")
        if (spec := importlib.util.find_spec(top)) and spec.origin:
            _put_off(package, Path(spec.origin).parent.joinpath(*rest))
    import_deferring("langgraph.graph")


_import_langgraph()
# httpx loads its own command line, with click and pygments, unless that seems not to be installed.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
