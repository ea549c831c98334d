"""The browser-use agent, with few actions and our router as its model. It only navigates: code reads the page."""

import asyncio
import logging
import shutil
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from browser_use import Agent, BrowserSession, Tools
from browser_use.browser.session import DEFAULT_BROWSER_PROFILE
from browser_use.llm.views import ChatInvokeCompletion
from pydantic import BaseModel

from backend.core.failure import SourceFailure
from backend.domain.listing import Outcome
from backend.llm import Turn
from backend.sources.browser.visit import Visit

TYPING = ("input", "send_keys", "select_dropdown")
# No JavaScript, files or web search, and no `navigate`, whose data: addresses could put a price in the page.
ACTIONS = (*TYPING, "click", "scroll", "dropdown_options", "go_back", "wait", "done")
MOST_STEPS = 8
MODEL_SECONDS = 40
LONGEST_PAGE_TEXT = 9000  # with the prompt and the schema, this fits Groq's free 8,000 tokens a minute


# Importing browser-use makes a downloads folder for a profile that we never use.
with suppress(OSError):
    Path(DEFAULT_BROWSER_PROFILE.downloads_path or "").rmdir()
for chatty in ("browser_use", "bubus", "cdp_use"):
    logging.getLogger(chatty).setLevel(logging.CRITICAL)


class RoutedModel:
    """What browser-use needs of a chat model. It wraps `ainvoke` in place, so each agent has its own."""

    model = name = model_name = "router"
    provider = "vouch"
    _verified_api_keys = True

    def __init__(self, visit: Visit) -> None:
        self.has_answered = False
        self._visit = visit

    async def ainvoke(
        self, messages: list[Any], output_format: type[BaseModel], **_: object
    ) -> ChatInvokeCompletion[Any]:
        turns = [Turn(message.role, message.text) for message in messages]
        if (decision := await self._visit.think(turns, output_format, MODEL_SECONDS)) is None:
            raise RuntimeError("no model answered")
        self.has_answered = True
        return ChatInvokeCompletion(completion=decision, usage=None)


async def drive(visit: Visit, debugger: str, settle: Callable[[], Awaitable[bool]]) -> tuple[str, ...]:
    """Drives the page until `settle` accepts it, or the steps run out. Returns what the agent typed."""
    typed: list[str] = []
    failures: list[SourceFailure] = []

    def on_decision(state: object, output: Any, step: int) -> None:
        actions = [action.model_dump(exclude_none=True) for action in output.action]
        typed.extend(
            str(arguments.get("text", arguments.get("keys", "")))
            for action in actions
            for name, arguments in action.items()
            if name in TYPING
        )
        visit.say(f"Step {step}: {', '.join(name for action in actions for name in action)}")

    async def after_step(agent: Any) -> None:
        try:
            agent.state.stopped = await settle()
        except SourceFailure as failure:  # a wall, which the model must get no chance to work on
            failures.append(failure)
            agent.state.stopped = True

    session, model = _session(debugger), RoutedModel(visit)
    agent = _agent(visit.task or "", model, session, on_decision)
    try:
        await agent.run(max_steps=MOST_STEPS, on_step_end=after_step)
    finally:
        profile = session.browser_profile
        for folder in (agent.agent_directory, profile.downloads_path, profile.user_data_dir):
            if folder and Path(folder).name.startswith(("browser-use-", "browser_use_")):
                shutil.rmtree(folder, ignore_errors=True)
        with suppress(Exception):
            await asyncio.wait_for(session.stop(), 2)
    if not model.has_answered:
        failures.append(
            SourceFailure(Outcome.ERROR, "Its page needs the browser agent, and no model answered.")
        )
    if failures:
        raise failures[0]
    return tuple(typed)


def _session(debugger: str) -> BrowserSession:
    return BrowserSession(
        cdp_url=debugger,
        keep_alive=True,
        permissions=[],
        enable_default_extensions=False,
        captcha_solver=False,
        accept_downloads=False,
        auto_download_pdfs=False,
        highlight_elements=False,
    )


def _agent(
    task: str, model: Any, session: BrowserSession, on_decision: Callable[[Any, Any, int], None]
) -> Any:
    tools: Any = Tools()
    for name in set(tools.registry.registry.actions) - set(ACTIONS):
        tools.exclude_action(name)
    return Agent(
        task,
        llm=model,
        browser_session=session,
        tools=tools,
        register_new_step_callback=on_decision,
        flash_mode=True,
        use_vision=False,
        use_judge=False,
        enable_signal_handler=False,
        directly_open_url=False,
        message_compaction=False,
        final_response_after_failure=False,
        max_failures=2,
        max_clickable_elements_length=LONGEST_PAGE_TEXT,
    )
