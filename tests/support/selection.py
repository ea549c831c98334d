"""Which tests a plain run leaves out, and the account of all that was not run."""

from collections import Counter

import pytest

ON_REQUEST = {
    "postgres": "they need PostgreSQL; run them with `python run.py test -m postgres`",
    "soak": "they are long; run them with `python run.py test -m soak`",
    "optin": "they need an Ollama or sentence-transformers; run them with `python run.py test -m optin`",
}


@pytest.hookimpl(tryfirst=True)  # before `-m` is applied
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "postgres" in item.fixturenames:
            item.add_marker("postgres")
        if not config.getoption("markexpr"):
            for marker, reason in ON_REQUEST.items():
                if item.get_closest_marker(marker):
                    item.add_marker(pytest.mark.skip(reason))


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if reasons := Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped):
        terminalreporter.section("Not run")
        for reason, count in reasons.most_common():
            terminalreporter.line(f"{count:4} test{'s' * (count != 1)}: {reason}")
