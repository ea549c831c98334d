"""A scripted Slack workspace."""

from urllib.parse import parse_qsl

TOKEN = "xoxb-not-a-real-token-5d1e"
NEWEST = [
    {
        "ts": "1811843000.000200",
        "user": "U1",
        "text": "<@U2> *Google Pixel 8 128GB* :pray:",
        "reply_count": 2,
    },
    {"ts": "1811842000.000100", "user": "U2", "text": "Plan 3 days in Lisbon in July from London"},
    {
        "ts": "1811841000.000100",
        "username": "Deals",
        "text": "**Big** &lt;img src=x&gt; [a](https://trap.example) $1$",
    },
    {
        "ts": "1811840000.000100",
        "user": "U2",
        "subtype": "channel_join",
        "text": "<@U2> has joined the channel",
    },
]
OLDER = [{"ts": "1811740000.000100", "user": "U1", "text": "An old one", "files": [{"name": "list.pdf"}]}]


def workspace(call):
    form = dict(parse_qsl(call.body.decode()))
    cursor = form.get("cursor")
    more = {"ok": True, "response_metadata": {"next_cursor": "" if cursor else "next"}}
    if call.path == "/api/conversations.list":
        first = {"id": "C1", "name": "announcements", "is_member": False}
        return more | {"channels": [{"id": "C2", "name": "deals", "is_member": True} if cursor else first]}
    if call.path == "/api/users.info":
        return {"ok": True, "user": {"real_name": f"Member {form['user'][1:]}"}}
    if form["channel"] == "C1":
        return {"ok": False, "error": "not_in_channel"}
    return more | {"messages": OLDER if cursor else NEWEST}
