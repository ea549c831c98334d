"""The canary: sends varied trips and searches, some with faults, and checks what comes back."""

import asyncio
import logging
import time
from collections.abc import Iterable
from random import Random

from backend.core import span_names, tracing
from backend.core.settings import SettingsError
from backend.domain.value import Value
from backend.engine.engine import Engine
from backend.features.canary.cases import CanaryCase, draw
from backend.features.canary.checks import brief_flaws, plan_flaws, search_flaws
from backend.features.canary.panel import CONTROL, Depth, Panel, load_panel
from backend.memory.controls import take_turn
from backend.memory.runs import delete_session
from backend.memory.store import StoreError
from backend.runs.commands import BriefCommand, Refused, SearchCommand, TripMessage
from backend.runs.lifecycle import AnswerT, RunHandle

OWNER = "canary"
POLL_SECONDS = 2
MOST_AT_ONCE = 8
log = logging.getLogger(__name__)


class Verdict(Value):
    case: str
    depth: Depth
    trouble: str | None
    seconds: float
    flaws: tuple[str, ...]
    """What was false in the answer. An answer that admits what it lacks has no flaws."""
    trace_id: str | None


def next_case(engine: Engine, panel: Panel, rng: Random) -> CanaryCase:
    return draw(panel.mix, engine.clock.now().date(), rng)


async def send(engine: Engine, panel: Panel, case: CanaryCase) -> Verdict:
    attributes = {
        span_names.CANARY_CASE: case.text,
        span_names.DEPTH: case.depth.value,
        span_names.TROUBLE: case.trouble or "",
    }
    started = time.monotonic()
    with tracing.span("canary", span_names.Step.CANARY, OWNER, attributes):
        try:
            flaws = tuple(await _flaws(engine, panel, case))
        except (Refused, SettingsError, StoreError) as problem:
            flaws = (f"It could not be run: {problem}",)
        except Exception as error:  # which is what a canary is there to find
            log.debug("The canary's case crashed", exc_info=True)
            flaws = (f"Vouch itself failed ({type(error).__name__}).",)
        if flaws:
            tracing.failed("wrong_answer", " ".join(flaws))
        return Verdict(
            case=case.text,
            depth=case.depth,
            trouble=case.trouble,
            seconds=round(time.monotonic() - started, 2),
            flaws=flaws,
            trace_id=tracing.trace_id(),
        )


async def keep_sending(engine: Engine) -> None:
    """Sends cases as the control panel says. Where there are several servers, one takes each turn."""
    rng, under_way = Random(), set[asyncio.Task[Verdict]]()
    async with asyncio.TaskGroup() as group:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                panel = await load_panel(engine.store)
                has_room = panel.running and len(under_way) < MOST_AT_ONCE
                if has_room and await take_turn(engine.store, CONTROL, panel.mix.interval_seconds):
                    task = group.create_task(send(engine, panel, next_case(engine, panel, rng)))
                    under_way.add(task)
                    task.add_done_callback(under_way.discard)
            except StoreError as error:
                log.info("The canary could not read its panel: %s", error)


async def _flaws(engine: Engine, panel: Panel, case: CanaryCase) -> Iterable[str]:
    settings = engine.settings
    uses_models = settings.vouch_models and panel.real_models
    settings = settings.but(vouch_models=uses_models, vouch_on_timer=True, browser_use_concurrency=0)
    demo, fault = not panel.real_sources, case.faults
    if case.kind == "brief":
        command = BriefCommand(destination=case.subject, origin=case.origin, demo=demo, fault=fault)
        return brief_flaws(case, await engine.brief(command, OWNER, settings.but(vouch_home=None)))
    if case.kind == "trip":
        turn = await engine.handle(TripMessage(message=case.text, demo=demo, fault=fault), OWNER, settings)
        plan = await _finish_and_delete(engine, turn)
        return [turn.error] if turn.error else plan_flaws(case, plan)
    run = await engine.handle(SearchCommand(query=case.text, demo=demo, fault=fault), OWNER, settings)
    result = await _finish_and_delete(engine, run)
    return [run.error] if run.error else search_flaws(case, result)


async def _finish_and_delete(engine: Engine, run: RunHandle[AnswerT]) -> AnswerT:
    """Waits for a run and then deletes it, since thousands a day would fill the store. Their traces stay."""
    answer = await run.finished()
    await delete_session(engine.store, OWNER, answer.session_id or "")
    return answer
