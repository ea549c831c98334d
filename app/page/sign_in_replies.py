"""Amends the replies of Streamlit's sign-in routes, which say nothing of a failure and set no cookie Secure."""

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

START, CALLBACK = "/auth/login", "/oauth2callback"
USER_COOKIE = "_streamlit_user"
FAILURE = "sign_in"
"""The query parameter that tells the page which of FAILURES to show."""
FAILURES = {
    "unreachable": "Google could not be reached, so you are not signed in. Try again in a moment.",
    "declined": "The sign-in was cancelled, or Google declined it. Try again, or use another account.",
    "failed": "The sign-in could not be completed. Try again. If it keeps failing, whoever runs this Vouch "
    "should check GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET.",
}


class SignInReplies:
    def __init__(self, app: ASGIApp, is_https: bool) -> None:
        self._app, self._is_https = app, is_https

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] not in (START, CALLBACK):
            await self._app(scope, receive, send)
            return
        reply: list[Message] = []

        async def hold(message: Message) -> None:
            reply.append(message)

        await self._app(scope, receive, hold)
        cookies = Headers(raw=reply[0]["headers"]).getlist("set-cookie")
        if failure := _failure(scope, reply[0]["status"], cookies):
            reply.clear()
            await RedirectResponse(f"/?{FAILURE}={failure}", 302)(scope, receive, hold)
        headers = MutableHeaders(scope=reply[0])
        del headers["set-cookie"]
        for cookie in cookies:
            headers.append("set-cookie", f"{cookie}; Secure" if self._is_https else cookie)
        for message in reply:
            await send(message)


def _failure(scope: Scope, status: int, cookies: list[str]) -> str | None:
    if scope["path"] == START:
        return "unreachable" if status >= 400 else None
    query = QueryParams(scope["query_string"])
    is_signed_in = any(each.startswith(f"{USER_COOKIE}=") and "Max-Age=0" not in each for each in cookies)
    if is_signed_in or not query:  # a provider may send someone who has signed out here, with no query
        return None
    return "declined" if "error" in query else "failed"
