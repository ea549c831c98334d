"""Exit statuses."""

FAILED = 1
BAD_USAGE = 2
NEEDS_INPUT = 3
INTERRUPTED = 130


def status_of(run_status: str) -> int:
    return {"failed": FAILED, "cancelled": FAILED, "needs_input": NEEDS_INPUT}.get(run_status, 0)
