"""The two things that a model is asked for, a typed value or a turn: how to ask, and how to check."""

import json
import re
from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from backend.providers.catalogue import Provider
from backend.providers.conversation import ToolSpec, Turn, compact, with_instruction, without_tools
from backend.providers.failures import Failure, ProviderError
from backend.providers.schema import Shape, inlined
from backend.providers.wire import Prompt

Answer_co = TypeVar("Answer_co", covariant=True)
Model = TypeVar("Model", bound=BaseModel)

MAX_PROBLEMS = 5
MAX_OBJECTS_TRIED = 20


class Question(Protocol[Answer_co]):
    name: str
    """Under which a model's refusal of a wording is remembered."""

    def wordings(self, provider: Provider) -> list[Prompt]:
        """The ways to ask, best first. The next is used when the provider refuses a format."""

    def read(self, reply: Turn) -> Answer_co:
        """Raises a `ProviderError` whose note tells the model what to mend."""


class ValueQuestion(Generic[Model]):
    def __init__(self, turns: Sequence[Turn], model: type[Model], max_tokens: int) -> None:
        self.name = model.__qualname__
        self._turns = without_tools(turns)
        self._model = model
        self._shape = Shape.of(model)
        self._max_tokens = max_tokens

    def wordings(self, provider: Provider) -> list[Prompt]:
        strict, full, cap = self._shape.strict, self._shape.full, self._max_tokens
        instruction = f"Reply with only a JSON object that fits this JSON Schema:\n{compact(full)}"
        told = with_instruction(self._turns, instruction)
        loose = [Prompt(told, cap, json_mode=True), Prompt(told, cap)]
        if provider.schema_is_grammar:
            return [Prompt(told, cap, schema=strict or full), *loose]
        if strict and len(json.dumps(strict)) <= provider.max_schema_characters:
            return [Prompt(self._turns, cap, schema=strict), *loose]
        return loose

    def read(self, reply: Turn) -> Model:
        problem = ""
        for candidate in _json_objects(_without_thinking(reply.text)):
            try:
                return self._model.model_validate_json(candidate)
            except ValidationError as error:
                problem = _explain(error)
        raise ProviderError(Failure.INVALID, problem or "it is not a JSON object")


class ChatQuestion:
    name = "chat"

    def __init__(self, turns: Sequence[Turn], tools: Sequence[ToolSpec], max_tokens: int) -> None:
        self._tools = {tool.name: tool.but(parameters=inlined(tool.parameters)) for tool in tools}
        history = tuple(turns) if tools else without_tools(turns)
        self._prompt = Prompt(history, max_tokens, tools=tuple(self._tools.values()))

    def wordings(self, provider: Provider) -> list[Prompt]:
        return [self._prompt]

    def read(self, reply: Turn) -> Turn:
        for call in reply.tool_calls:
            if call.name not in self._tools:
                raise ProviderError(Failure.INVALID, f"there is no tool named {call.name}")
            required = self._tools[call.name].parameters.get("required", ())
            if missing := [name for name in required if name not in call.arguments]:
                raise ProviderError(Failure.INVALID, f"the call to {call.name} lacks {', '.join(missing)}")
        text = _without_thinking(reply.text)
        if not text and not reply.tool_calls:
            raise ProviderError(Failure.INVALID, "it is empty")
        return reply.but(text=text)


def _without_thinking(text: str) -> str:
    """Some chat templates write the opening tag themselves, so only the closing one arrives."""
    text = text.strip()
    if text.startswith(("{", "```")):
        return text
    parts = re.split(r"</(?:think|thinking|reasoning)>", text, maxsplit=1)
    return "" if re.match(r"<(think|thinking|reasoning)>", parts[-1]) else parts[-1].strip()


def _json_objects(text: str) -> list[str]:
    """Each outermost JSON object in `text`, whatever fences or remarks surround it."""
    decoder, found, position = json.JSONDecoder(), [], 0
    for _ in range(MAX_OBJECTS_TRIED):
        if not (opening := re.compile(r'\{\s*["}]').search(text, position)):
            break
        try:
            _, position = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            break  # whatever lies inside a broken object is a fragment, not the answer
        found.append(text[opening.start() : position])
    return found


def _explain(error: ValidationError) -> str:
    problems = error.errors(include_input=False)[:MAX_PROBLEMS]
    return "; ".join(f"{'.'.join(map(str, p['loc'])) or 'the object'}: {p['msg']}" for p in problems)
