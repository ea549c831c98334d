"""Times the request reader: `python -m bench.read_requests`."""

import resource
import statistics
import sys
import time
from datetime import UTC, datetime

from backend.domain.request import Buyer
from backend.language.reader import read_request
from backend.places import warm

NOW = datetime(2027, 3, 1, 12, tzinfo=UTC)
ROUNDS = 40
REQUESTS = (
    "maa-hyd tmrw 3 pax",
    "cheapest direct flight from Porto to Berlin on 9 April, back 16 April, 2 adults and a 6 year old",
    "4 star hotel in Kyoto 2-6 May for two with breakfast under ¥30,000 a night",
    "Garmin Forerunner 265 under $350",
    "overnight AC bus Pune to Hyderabad on Friday",
    "rent an automatic SUV at Denver airport from 3 June 10am until 9 June",
    "table for six in Chicago tomorrow at 7:30, Thai if possible",
    "jazz concerts in Amsterdam next weekend",
    "Please plan a week in Portugal for me and my sister in late September, starting from Toronto. "
    "We like hiking, wine and museums, and our budget for the whole trip is about $5,000.",
)
# The longest text that the API accepts, in the shapes that give the reader most to do.
HOSTILE = tuple((piece * 4000)[:4000] for piece in ("1 ", "to Rome ", "3 May - ", "$5 to ", "kids 5, ", "a"))


def milliseconds(text: str) -> float:
    start = time.perf_counter()
    read_request(text, Buyer(), NOW)
    return (time.perf_counter() - start) * 1000


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    before, start = peak_megabytes(), time.perf_counter()
    warm()
    print(f"gazetteer: {time.perf_counter() - start:.2f} s, {peak_megabytes() - before:.0f} MB")
    print(f"first request: {milliseconds(REQUESTS[1]):.0f} ms")
    for text in REQUESTS:
        milliseconds(text)
    times = [milliseconds(text) for text in REQUESTS * ROUNDS]
    print(
        f"warm: median {statistics.median(times):.1f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.1f} ms"
    )
    print(f"4,000 hostile characters: at worst {max(map(milliseconds, HOSTILE)):.0f} ms")


if __name__ == "__main__":
    main()
