import pytest
from ddgs.exceptions import DDGSException

from backend.core.failure import SourceFailure
from backend.trip.itinerary.research import Excerpt
from backend.trip.tools.client import ToolFailed
from backend.trip.tools.metasearch import ddgs_search
from tests.support.loopback import Reply
from tests.support.reference import recorded

ARTICLE = (
    "<title>Tram 28</title><nav><a href=/>Sign in</a></nav><article>{}</article><script>track()</script>"
)
THREAD = {"title": "Porto tips", "url": "https://www.reddit.com/r/travel/1", "content": "Walk."}


def metasearch(asked):
    async def search(kind, query):
        asked.append((kind, query))
        return [Excerpt(title="Porto", url="https://www.youtube.com/watch?v=ddddddddddd", text="")]

    return search


async def test_hits_are_trimmed_and_only_web_links(world, call):
    hits = [
        {"title": "A", "url": "javascript:go()"},
        {"title": "B", "url": "https://b.example/", "content": "word " * 900},
    ]
    world.service("tavily", {"results": hits})
    asked = []
    (hit,) = (await call("search_web", query="porto trams", metasearch=metasearch(asked))).hits
    assert (hit.title, len(hit.text) <= 400, asked) == ("B", True, [])


async def test_ddgs_stands_in_while_tavilys_allowance_is_spent(world, call):
    tavily = world.service("tavily", Reply({"detail": {"error": "Plan limit"}}, 432))
    asked = []
    found = await call("search_web", query="porto trams", metasearch=metasearch(asked))
    assert "ddgs" in found.credits[0].name and "allowance is spent" in found.gaps[0]
    assert (await call("search_media", place="Porto", metasearch=metasearch(asked))).video.title == "Porto"
    assert ([kind for kind, _ in asked], len(tavily.calls)) == (["text", "videos"], 1)


async def test_offline_there_is_no_ddgs(world, call):
    assert (await world.engine()).tool_context(demo=False).metasearch is None
    with pytest.raises(ToolFailed, match=r"^Tavily could not be asked\. VOUCH_OFFLINE is set\.$"):
        await call("search_web", query="porto trams")


async def test_a_page_is_read_as_clean_text(world, call):
    body = "".join(
        f"<p>Stop {number} is on a steep and narrow street above the river.</p>" for number in range(200)
    )
    site = world.shop("journal", ARTICLE.format(body))
    page = (await call("read_webpage", url=site.url)).page
    assert (page.title, len(page.text)) == ("Tram 28", 4000)
    assert page.text.startswith("Stop 0 is") and "Sign in" not in page.text


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (Reply("gone", 404), "HTTP 404"),
        (Reply(b"%PDF", headers={"Content-Type": "application/pdf"}), "a PDF"),
        ('<h1>Verify that you are human</h1><div class="g-recaptcha"></div>', "CAPTCHA"),
        ("<html><body><div id=app></div></body></html>", "no text"),
    ],
)
async def test_a_page_that_cannot_be_read_says_why(world, call, answer, said):
    with pytest.raises(ToolFailed, match=said):
        await call("read_webpage", url=world.shop("journal", answer).url)


async def test_a_callers_address_is_not_added_to_the_allow_list(world, serve, call):
    unlisted = serve(ARTICLE.format("<p>Private.</p>"))
    listed = world.shop("journal", Reply("", 302, {"Location": unlisted.url}))
    for url in (unlisted.url, listed.url):
        with pytest.raises(ToolFailed, match="private address"):
            await call("read_webpage", url=url)
    with pytest.raises(ToolFailed, match="url: it must be an address"):
        await call("read_webpage", url=(world.folder / "page.html").as_uri())
    assert unlisted.calls == []


async def test_without_credentials_reddit_is_snippets(world, call):
    reddit = world.service("reddit", {})
    world.service("tavily", {"results": [THREAD, THREAD | {"url": "https://notreddit.com/"}]})
    found = await call("search_reddit", query="porto")
    assert (found.are_snippets, len(found.threads), found.gaps, reddit.calls) == (True, 1, (), [])


@pytest.fixture
def credentials(world):
    world.variables |= {"REDDIT_CLIENT_ID": "client-id", "REDDIT_CLIENT_SECRET": "client-secret"}


async def test_with_credentials_reddit_is_asked_on_one_token(world, credentials, call):
    site = world.service("reddit_auth", {"access_token": "token-4471", "expires_in": 3600})
    posts = [
        {"title": "Fine", "permalink": "/r/travel/1"},
        {"title": "Adult", "permalink": "/r/2", "over_18": True},
    ]
    api = world.service("reddit", {"data": {"children": [{"data": post} for post in posts]}})
    for _ in range(2):
        found = await call("search_reddit", query="porto")
    assert ([thread.title for thread in found.threads], found.are_snippets) == (["Fine"], False)
    assert len(site.calls) == 1 and site.calls[0].headers["authorization"].startswith("Basic ")
    assert api.calls[1].headers["authorization"] == "Bearer token-4471"
    assert b"token-4471" not in world.stored_bytes()


async def test_a_busy_reddit_gives_way_to_snippets_and_says_so(world, credentials, call):
    world.service("reddit_auth", {"access_token": "token-4471", "expires_in": 3600})
    world.service("reddit", Reply("<h1>Come back later</h1>", 429))
    world.service("tavily", {"results": [THREAD]})
    found = await call("search_reddit", query="Porto")
    assert found.are_snippets and len(found.threads) == 1 and "HTTP 429" in found.gaps[0]


async def test_the_reddit_recordings(world, credentials, call):
    world.service("reddit_auth", recorded("reddit/token.json")["body"])
    api = world.service("reddit", recorded("reddit/search.json")["body"])
    world.service("tavily", {"results": [THREAD]})
    assert len((await call("search_reddit", query="oauth")).threads) == 3
    busy = recorded("reddit/429-html.json")
    api.answer = Reply(busy["body"], busy["status"], busy["headers"])
    found = await call("search_reddit", query="oauth")
    assert found.are_snippets and "HTTP 429" in found.gaps[0]


async def test_the_tavily_recording(world, call):
    saved = recorded("tavily/search_basic.json")
    body = saved.get("body", saved)
    world.service("tavily", body)
    hits = (await call("search_web", query="anything")).hits
    assert [hit.url for hit in hits] == [row["url"] for row in body["results"]][:5]


async def test_ddgs_rows_are_read_and_its_silence_is_a_failure(monkeypatch):
    class Engines:
        def __init__(self, timeout):
            pass

        def videos(self, query, **options):
            return [{"title": "Porto", "content": "https://videos.example/1", "embed_html": "<iframe>"}]

        def text(self, query, **options):
            raise DDGSException("No results found.")

    monkeypatch.setattr("ddgs.DDGS", Engines)
    assert await ddgs_search("videos", "porto") == [
        Excerpt(title="Porto", url="https://videos.example/1", text="")
    ]
    with pytest.raises(SourceFailure, match="refused, or found nothing"):
        await ddgs_search("text", "porto")
