"""Turns off the library behaviour that only an environment variable can turn off."""

import logging
import os

SWITCHES = {
    # browser-use would load a stray `.env`, take over logging, and contact its maker and other hosts.
    "PYTHON_DOTENV_DISABLED": "1",
    "ANONYMIZED_TELEMETRY": "false",
    "BROWSER_USE_CALCULATE_COST": "false",
    "BROWSER_USE_CLOUD_HINTS": "false",
    "BROWSER_USE_CLOUD_SYNC": "false",
    "BROWSER_USE_SETUP_LOGGING": "false",
    "BROWSER_USE_VERSION_CHECK": "false",
    "BROWSER_USE_DISABLE_EXTENSIONS": "true",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}
LANGSMITH_SWITCHES = (
    "LANGSMITH_TRACING",
    "LANGSMITH_TRACING_V2",
    "LANGCHAIN_TRACING",
    "LANGCHAIN_TRACING_V2",
)
log = logging.getLogger(__name__)


def configure_libraries() -> None:
    """An entry point calls this first, since the libraries read these variables when they are imported."""
    os.environ.update(SWITCHES)
    # With no network, the hub reports each retry of the model's download. `doctor` says what came of it.
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    # LangGraph would send every user's searches to LangSmith, even under VOUCH_OFFLINE.
    for name in LANGSMITH_SWITCHES:
        if os.environ.pop(name, "").lower() == "true":
            log.warning("%s is ignored: Vouch exports traces only by OTLP and to Langfuse.", name)
