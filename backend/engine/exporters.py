"""Where spans go: always to the store, and to a collector and Langfuse when they are set up."""

import gzip
import logging
import os
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import wait
from functools import cache, partial
from urllib.parse import unquote, urlsplit

import httpx
from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import (
    ReadableSpan,
    Span,
    SpanProcessor,
    SynchronousMultiSpanProcessor,
    TracerProvider,
)
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter, SpanExportResult
from opentelemetry.util.re import parse_env_headers

from backend import __version__
from backend.core import span_names, tracing
from backend.core.network import tls
from backend.core.settings import Settings, is_loopback, revealed
from backend.core.threads import in_background
from backend.memory.spans import SpanRecord, save_spans
from backend.memory.store import Store, StoreError

LANGFUSE = "https://cloud.langfuse.com"
BATCH_SECONDS = 5
MOST_WAITING, LARGEST_BATCH = 16_384, 2048
SEND_SECONDS = 5
SHUTDOWN_SECONDS = 1
"""How long a process that is ending waits for a collector."""
log = logging.getLogger(__name__)
_installing = threading.Lock()


class SpanExporters:
    """One engine's span exporters. Each has its own queue and thread, so that none can hold up a run or another."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._local = _batched(_ToStore(store, settings.vouch_trace_days))
        self._remote = [*map(_batched, _remote_exporters(settings))]
        self._fan_out = _provider(settings).fan_out
        self._fan_out.processors += (self._local, *self._remote)

    def flush(self) -> None:
        """Blocks until every span that has ended is in the store."""
        self._local.force_flush()

    def close(self) -> None:
        own = (self._local, *self._remote)
        self._fan_out.processors = tuple(each for each in self._fan_out.processors if each not in own)
        shutdowns = [in_background(processor.shutdown) for processor in self._remote]
        self._local.shutdown()  # type: ignore[no-untyped-call]
        wait(shutdowns, SHUTDOWN_SECONDS)


def _remote_exporters(settings: Settings) -> Iterator[SpanExporter]:
    base, pairs = settings.otel_exporter_otlp_endpoint, settings.otel_exporter_otlp_headers
    address = settings.otel_exporter_otlp_traces_endpoint or (base and f"{base}/v1/traces")
    if address and settings.may_contact(address):
        written = (pair.partition("=") for pair in (revealed(pairs) or "").split(","))
        headers = {name.strip(): unquote(value).strip() for name, _, value in written if value}
        yield _ToCollector(address, headers)
    public, secret, host = settings.langfuse_public_key, settings.langfuse_secret_key, langfuse_host(settings)
    if public and secret and settings.may_contact(host):
        yield _ToLangfuse(host, public.get_secret_value(), secret.get_secret_value())


def langfuse_host(settings: Settings) -> str:
    return settings.base_urls.get("langfuse") or settings.langfuse_host or LANGFUSE


class _FanOutProcessor(SpanProcessor):
    """Forwards spans to a changeable list. OpenTelemetry has one provider per process, and cannot remove a processor."""

    processors: tuple[SpanProcessor, ...] = ()

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        # A span without a step is the MCP library's, and Langfuse wants the run's attributes on every span.
        if span_names.STEP not in (span.attributes or ()):
            span.set_attributes(tracing.run_attributes())

    def on_end(self, span: ReadableSpan) -> None:
        for processor in self.processors:
            processor.on_end(span)


class _Provider(TracerProvider):
    def __init__(self, settings: Settings) -> None:
        resource = Resource({"service.name": settings.otel_service_name, "service.version": __version__})
        super().__init__(resource=resource, shutdown_on_exit=False)
        self.fan_out = _FanOutProcessor()
        self.add_span_processor(self.fan_out)


def _provider(settings: Settings) -> _Provider:
    """The tracer provider. It must be the global one, since the MCP library makes its spans there."""
    with _installing:
        if not isinstance(provider := trace.get_tracer_provider(), _Provider):
            trace.set_tracer_provider(provider := _Provider(settings))
        return provider


def _batched(exporter: SpanExporter) -> BatchSpanProcessor:
    return BatchSpanProcessor(
        exporter,
        max_queue_size=MOST_WAITING,
        max_export_batch_size=LARGEST_BATCH,
        schedule_delay_millis=BATCH_SECONDS * 1000,
    )


class _ToStore(SpanExporter):
    def __init__(self, store: Store, days: int) -> None:
        self._store, self._days = store, days

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        write = partial(save_spans, ended=[*map(_record, spans)], keep_from=time.time() - self._days * 86400)

        try:
            # A command that is ending waits for this.
            self._store.run_blocking(write, SHUTDOWN_SECONDS, durable=False)
        except StoreError as error:
            log.info("Spans could not be kept: %s", error)
            return SpanExportResult.FAILURE
        return SpanExportResult.SUCCESS


def _record(span: ReadableSpan) -> SpanRecord:
    attributes = dict(span.attributes or {})
    started, ended = span.start_time or 0, span.end_time or 0
    is_server = span.kind is trace.SpanKind.SERVER
    return SpanRecord(
        trace_id=trace.format_trace_id(span.context.trace_id),
        span_id=trace.format_span_id(span.context.span_id),
        parent_id=trace.format_span_id(span.parent.span_id) if span.parent else None,
        name=span.name,
        kind=str(attributes.pop(span_names.STEP, span_names.Step.MCP)),
        actor=str(attributes.pop(span_names.ACTOR, "MCP server" if is_server else "MCP client")),
        started_at=started / 1e9,
        seconds=(ended - started) / 1e9,
        error=None if span.status.is_ok else str(attributes.get(span_names.ERROR, "error")),
        attributes=attributes,
    )


class _ToCollector(SpanExporter):
    """OTLP over HTTP, tried once. OpenTelemetry's own exporter retries, and logs each try."""

    def __init__(self, address: str, headers: Mapping[str, str]) -> None:
        self._address, self._host = address, urlsplit(address).hostname or ""
        self._headers = {**headers, "Content-Type": "application/x-protobuf", "Content-Encoding": "gzip"}
        self._is_failing = False

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans  # brings protobuf

        try:
            reply = httpx.post(
                self._address,
                content=gzip.compress(encode_spans(spans).SerializeToString(), 1),
                headers=self._headers,
                timeout=SEND_SECONDS,
                verify=tls(),
                trust_env=not is_loopback(self._host),
            )
            problem = None if reply.is_success else f"HTTP {reply.status_code}"
        except (httpx.HTTPError, ValueError) as error:
            problem = type(error).__name__
        if problem and not self._is_failing:
            log.warning("Spans are not reaching %s (%s). Runs are not affected.", self._host, problem)
        self._is_failing = problem is not None
        return SpanExportResult.FAILURE if problem else SpanExportResult.SUCCESS


class _ToLangfuse(SpanExporter):
    """Hands spans to Langfuse's client, which is imported in the background."""

    def __init__(self, host: str, public_key: str, secret_key: str) -> None:
        self._processor = in_background(lambda: _langfuse_processor(host, public_key, secret_key))

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        processor = self._processor.result()
        for span in spans:
            processor.on_end(span)
        return SpanExportResult.SUCCESS if processor.force_flush() else SpanExportResult.FAILURE


@cache  # Langfuse sets up a public key only once in a process
def _langfuse_processor(host: str, public_key: str, secret_key: str) -> SpanProcessor:
    from langfuse import Langfuse

    # It warns of each retry.
    logging.getLogger("opentelemetry.exporter.otlp.proto.http").setLevel(logging.ERROR)
    # Its exporter adds the collector's headers from the environment, and they may hold the collector's key.
    written = ",".join(
        os.environ.get(f"OTEL_EXPORTER_OTLP_{name}", "") for name in ("HEADERS", "TRACES_HEADERS")
    )
    names = parse_env_headers(written, liberal=True)
    blanked = {name: "" for name in names if not name.startswith(("authorization", "x-langfuse"))}
    processor = SynchronousMultiSpanProcessor()  # type: ignore[no-untyped-call]
    client = Langfuse(
        base_url=host,
        public_key=public_key,
        secret_key=secret_key,
        timeout=SEND_SECONDS,
        additional_headers=blanked,
        should_export_span=lambda span: True,  # by default it keeps only the calls to models
        tracer_provider=TracerProvider(active_span_processor=processor, shutdown_on_exit=False),
    )
    # Stops its threads for scores and media, and its wait at exit. Its span processor carries on.
    client.shutdown()
    return processor
