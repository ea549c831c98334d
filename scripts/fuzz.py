"""Fuzzes the parsers, one after another: `python -m scripts.fuzz [--seconds 120] [requests pages ...]`."""

import argparse
import sys
import time
import traceback
from dataclasses import dataclass, field
from typing import Any

from hypothesis import HealthCheck, given, settings

from tests.support.fuzzing import TARGETS, Target


@dataclass
class Findings:
    tried: int = 0
    slowest: tuple[float, str] = (0, "")
    faults: dict[str, str] = field(default_factory=dict)
    """The shortest input that failed at each line."""


def fuzz(target: Target, seconds: float) -> Findings:
    findings = Findings()

    @settings(max_examples=200, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(target.inputs)
    def batch(arguments: tuple[Any, ...]) -> None:
        started, shown = time.process_time(), repr(arguments)
        try:
            target.check(*arguments)
        except Exception as error:  # noted, so that one fault does not hide the next
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if "site-packages" not in frame.filename][-1]
            place = f"{type(error).__name__} at {ours.filename}:{ours.lineno}"
            findings.faults[place] = min(findings.faults.get(place, shown), shown, key=len)
        findings.tried += 1
        if findings.tried > 200:  # the first ones load the gazetteer and the grammars
            findings.slowest = max(findings.slowest, (time.process_time() - started, shown))

    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        batch()
    return findings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parsers", nargs="*", help=f"any of {', '.join(TARGETS)}; all by default")
    parser.add_argument("--seconds", type=float, default=120, help="for each parser")
    options = parser.parse_args()
    if unknown := set(options.parsers) - set(TARGETS):
        parser.error(f"there is no parser called {', '.join(sorted(unknown))}")
    faults = 0
    for name in options.parsers or TARGETS:
        findings = fuzz(TARGETS[name], options.seconds)
        seconds, slowest = findings.slowest
        print(f"{name}: {findings.tried} inputs, {len(findings.faults)} faults")
        print(f"  slowest, {seconds * 1000:.0f} ms: {slowest[:200]}", flush=True)
        for place, arguments in findings.faults.items():
            print(f"  {place}\n    {arguments[:2000]}", flush=True)
        faults += len(findings.faults)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
