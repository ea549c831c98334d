"""Invented search hits, travellers' threads and a video, as Tavily and Reddit would send them."""

from html import escape
from urllib.parse import quote, unquote

from backend.demo.prices import dice
from backend.demo.trip_wikis import notice_page
from backend.demo.wire import Call, Reply

DELAY = 0.15
# A real id cannot end in a hyphen, so this is nobody's video.
VIDEO = "https://www.youtube.com/watch?v=vouch-demo-"
TIPS = (
    ("Go early", "The big sights are nearly empty for the first hour after they open."),
    ("Get the day pass", "A day pass for buses and trams pays for itself by the third ride."),
    ("Carry some cash", "Market stalls and small restaurants often take no cards."),
    ("Check the closing days", "Many museums close on Monday, so keep that day for parks and walks."),
    ("Eat where the queue is", "The best street food sells out by eight in the evening."),
    ("Stay near the Old Quarter", "From there most sights are a walk or one short ride away."),
)


def tavily(call: Call) -> Reply:
    if call.path.startswith("/journal/"):
        subject = unquote(call.path.split("/")[2])
        return notice_page(subject, "".join(f"<p>{escape(text)}</p>" for _, text in _tips(subject)))
    query = call.body["query"]
    if "youtube.com" in call.body["include_domains"]:
        rows = [{"title": f"{query} (invented: there is no such video)", "url": VIDEO, "content": ""}]
    else:
        journal = f"journal/{quote(query, safe='')}"
        rows = [
            {"title": f"{title} (invented)", "url": f"{journal}/{number}", "content": text}
            for number, (title, text) in enumerate(_tips(query))
        ]
    return Reply({"query": query, "results": rows}, delay=DELAY)


def reddit(call: Call) -> Reply:
    posts = [
        {"title": f"{title} (invented)", "selftext": text, "permalink": f"/r/travel/comments/{number}/"}
        for number, (title, text) in enumerate(_tips(call.params["q"]))
    ]
    return Reply({"kind": "Listing", "data": {"children": [{"data": post} for post in posts]}}, delay=DELAY)


def reddit_site(call: Call) -> Reply:
    if call.path != "/api/v1/access_token":
        return notice_page("A traveller's thread")
    return Reply({"access_token": "demo-token", "token_type": "bearer", "expires_in": 3600}, delay=0)


def _tips(subject: str) -> list[tuple[str, str]]:
    return dice(subject).sample(TIPS, 4)
