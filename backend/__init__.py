"""Vouch's engine: the graph, its agents, and the rules that they apply."""

import os

__version__ = "0.1.0"

# Libraries read these on import. Left alone they report usage to their makers, load a stray `.env`, or
# read every installed package's metadata in search of plug-ins.
os.environ.update(
    PYTHON_DOTENV_DISABLED="1",
    ANONYMIZED_TELEMETRY="false",
    BROWSER_USE_CALCULATE_COST="false",
    BROWSER_USE_CLOUD_HINTS="false",
    BROWSER_USE_CLOUD_SYNC="false",
    BROWSER_USE_DISABLE_EXTENSIONS="true",
    BROWSER_USE_SETUP_LOGGING="false",
    BROWSER_USE_VERSION_CHECK="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    LANGCHAIN_TRACING_V2="false",
    LANGSMITH_TRACING="false",
    ORT_DISABLE_TELEMETRY="1",
    PYDANTIC_DISABLE_PLUGINS="__all__",
    STREAMLIT_BROWSER_GATHER_USAGE_STATS="false",
)
