"""Spans as a collector and Langfuse receive them."""

import asyncio
import base64
import gzip
import socket
from types import SimpleNamespace

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from backend.runs.commands import BriefCommand
from tests.providers.wires import refuses, settings_for
from tests.support.loopback import Reply
from tests.support.replies import completion, row, shopping
from tests.support.server import tool_process
from tests.support.world import KEY, PHONE, total

pytestmark = pytest.mark.usefixtures("one_shop")
PROSE = completion({"sentences": [{"offer": "o1", "text": "It suits what you asked for."}]})
SHOPS = shopping(row(PHONE, "$499.00"))


def received(server):
    def plain(value):
        kind = value.WhichOneof("value")
        return [*map(plain, value.array_value.values)] if kind == "array_value" else getattr(value, kind)

    return [
        SimpleNamespace(
            name=span.name,
            trace=span.trace_id.hex(),
            id=span.span_id,
            parent=span.parent_span_id,
            failed=span.status.code == span.status.STATUS_CODE_ERROR,
            service=next(a.value.string_value for a in batch.resource.attributes if a.key == "service.name"),
            attributes={pair.key: plain(pair.value) for pair in span.attributes},
        )
        for call in server.calls
        for batch in ExportTraceServiceRequest.FromString(gzip.decompress(call.body)).resource_spans
        for scope in batch.scope_spans
        for span in scope.spans
    ]


def named(spans, start):
    return next(span for span in spans if span.name.startswith(start))


@pytest.fixture
def collector(world, serve, monkeypatch):
    monkeypatch.setattr("backend.engine.exporters.SHUTDOWN_SECONDS", 30)  # however busy the machine is
    server = serve(b"")
    world.variables["OTEL_EXPORTER_OTLP_ENDPOINT"] = server.url
    return server


async def test_a_search_is_one_trace_with_real_token_counts_and_no_content(world, collector):
    world.service("serpapi", SHOPS)
    world.service("groq", PROSE)

    result = await world.search(PHONE)
    await world.restart()

    spans = received(collector)
    assert {span.trace for span in spans} == {result.trace_id} and collector.calls[0].path == "/v1/traces"
    by_id, tier = {span.id: span for span in spans}, named(spans, "api google_shopping")
    assert [by_id[tier.parent].name, by_id[by_id[tier.parent].parent].name] == [
        "invoke_agent platform",
        "invoke_workflow search",
    ]
    assert named(spans, "invoke_workflow").attributes["response.partial"] is False
    agents = {span.attributes.get("gen_ai.agent.name") for span in spans}
    assert agents >= {"intent", "coordinator", "aggregate", "compare", "validate", "recommend"}
    chat = named(spans, "chat ").attributes
    assert (chat["gen_ai.provider.name"], chat["gen_ai.operation.name"]) == ("groq", "chat")
    assert (chat["gen_ai.usage.input_tokens"], chat["gen_ai.usage.output_tokens"]) == (50, 10)
    sent = b"".join(gzip.decompress(call.body) for call in collector.calls)
    assert b"Pixel" not in sent and KEY.encode() not in sent


async def test_content_is_sent_when_asked_for(world, collector):
    world.variables["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "SPAN_ONLY"
    world.service("serpapi", SHOPS)
    world.service("groq", PROSE)

    await world.search(PHONE)
    await world.restart()

    spans = received(collector)
    assert PHONE in named(spans, "invoke_workflow").attributes["gen_ai.input.messages"]
    assert "It suits what you asked for." in named(spans, "chat ").attributes["gen_ai.output.messages"]


async def test_a_fallback_from_bedrock_says_why(world, collector):
    settings, _ = settings_for("bedrock", "")
    world.variables |= {name.upper(): value for name, value in settings.items()} | {
        "LLM_CHAIN": "bedrock,groq"
    }
    world.service("serpapi", SHOPS)
    world.service("bedrock", refuses(429))
    world.service("groq", PROSE)

    await world.search(PHONE)
    await world.restart()

    first, second = (span for span in received(collector) if span.name.startswith("chat "))
    assert (first.attributes["gen_ai.provider.name"], first.failed) == ("aws.bedrock", True)
    assert second.attributes["gen_ai.bedrock.fallback"] is True
    assert (
        second.attributes["gen_ai.bedrock.fallback.reason"]
        == first.attributes["error.type"]
        == "rate_limited"
    )


async def test_langfuse_gets_every_span_with_its_own_login_alone(world, collector, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-key=c=d")
    langfuse = world.service("langfuse", b"")
    world.variables |= {
        "LANGFUSE_PUBLIC_KEY": "pk-lf-1",
        "LANGFUSE_SECRET_KEY": "sk-lf-2",
        "OTEL_EXPORTER_OTLP_HEADERS": "x-team=a%20b, x-key=c=d",
    }
    world.service("serpapi", SHOPS)

    result = await world.search(PHONE)
    await world.restart()

    call, other = langfuse.calls[0], collector.calls[0]
    assert (call.path, call.headers["x-langfuse-ingestion-version"]) == ("/api/public/otel/v1/traces", "4")
    assert call.headers["authorization"] == f"Basic {base64.b64encode(b'pk-lf-1:sk-lf-2').decode()}"
    assert (other.headers["x-team"], other.headers["x-key"]) == ("a b", "c=d")
    assert not call.headers.get("x-key") and "authorization" not in other.headers
    assert {span.id for span in received(langfuse)} == {span.id for span in received(collector)}
    assert {span.attributes["session.id"] for span in received(langfuse)} == {result.session_id}


async def test_a_dead_or_hanging_collector_costs_no_answer_and_no_local_span(
    world, serve, spans_of, monkeypatch
):
    monkeypatch.setattr("backend.engine.exporters.BATCH_SECONDS", 0.01)
    monkeypatch.setattr("backend.engine.exporters.SHUTDOWN_SECONDS", 0.01)
    hanging = world.service("langfuse", Reply(delay=120))
    world.service("serpapi", SHOPS)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        world.variables["OTEL_EXPORTER_OTLP_ENDPOINT"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        world.variables |= {"LANGFUSE_PUBLIC_KEY": "pk-lf-3", "LANGFUSE_SECRET_KEY": "sk-lf-4"}
        await world.search(PHONE)
        while not hanging.calls:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

        result = await world.search(PHONE)

        assert total(result) == "499.00 USD" and len(await spans_of(result)) > 10
        await world.restart()


async def test_a_trace_crosses_into_the_tools(brief, spans_of):
    spans = await spans_of(await brief())

    by_id = {span.span_id: span for span in spans}
    chain = [next(span for span in spans if span.name == "tools/call get_climate_data")]
    while chain[-1].parent_id:
        chain.append(by_id[chain[-1].parent_id])
    assert [span.actor for span in chain if span.actor != "MCP client"] == [
        "MCP server",
        "get_climate_data",
        "weather",
        "brief",
    ]


@pytest.mark.soak
async def test_a_trace_crosses_into_another_process(world, collector):
    world.variables |= {"VOUCH_API_TOKEN": "token-of-both", "OTEL_SERVICE_NAME": "tools"}
    with tool_process(world) as (_, url):
        world.variables |= {"MCP_SERVER_URL": url, "OTEL_SERVICE_NAME": ""}
        found = await (await world.engine()).brief(BriefCommand(destination="Lisbon"))
        await world.restart()

    spans = [span for span in received(collector) if span.trace == found.trace_id]
    served = named(spans, "tools/call get_climate_data")
    assert served.service == "tools"
    assert next(span for span in spans if span.id == served.parent).service == "vouch"
