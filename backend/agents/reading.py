"""Runs the reader, with a model for the words that its rules do not account for."""

from datetime import timedelta

from backend.core.threads import off_loop, off_loop_if
from backend.language.claims import Reading, Situation
from backend.language.model.prompt import ModelProposal, prompt_for
from backend.language.reader import read
from backend.llm import Models, Task, Turn
from backend.memory.memos import Memos

MODEL_SECONDS = 4
ANSWER_TOKENS = 900
SHORT_TEXT = 200
# A proposal holds words such as "next Friday" and no dates, so it does not go stale.
PROPOSAL_LIFETIME = timedelta(days=7)


async def read_message(
    text: str, situation: Situation, models: Models, memos: Memos | None, seconds: float = MODEL_SECONDS
) -> Reading:
    is_slow = len(text) > SHORT_TEXT or situation.request is not None
    reading = await off_loop_if(is_slow, lambda: read(text, situation))
    if reading.is_whole or not models.can(Task.INTENT):
        return reading
    prompt = prompt_for(situation)
    proposal = memos and await memos.recall(ModelProposal, (prompt, text))
    if proposal is None:
        turns = [Turn("system", prompt), Turn("user", text)]
        proposal = await models.ask("intent", Task.INTENT, turns, ModelProposal, seconds, ANSWER_TOKENS)
        if proposal and memos:
            await memos.keep(proposal, (prompt, text), PROPOSAL_LIFETIME)
    return await off_loop(lambda: read(text, situation, proposal)) if proposal else reading
