"""Decodes the bytes of a fetched or saved page to HTML, or refuses them and names the cause."""

import codecs
import re
import zlib
from contextlib import suppress

from w3lib.encoding import html_to_unicode

from backend.domain.address import web_link
from backend.domain.value import Value

MAX_BYTES = 10 * 1024 * 1024
TOO_LARGE = "the page is over 10 MB"
SIGNATURES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image (PNG)",
    b"\xff\xd8\xff": "an image (JPEG)",
    b"GIF87a": "an image (GIF)",
    b"GIF89a": "an image (GIF)",
    b"II*\0": "an image (TIFF)",
    b"MM\0*": "an image (TIFF)",
    b"PK\3\4": "a ZIP archive or an office document",
}
# A page that names no encoding is guessed at as if from this address. Otherwise "£45" reads as Polish "Ł45".
WESTERN_SITE = "https://example.uk/"
CONTROLS = re.compile(r"[\0-\x08\x0e-\x1a]")


class NotAPage(ValueError):
    """Its message says what the bytes are instead."""


class SavedPage(Value):
    html: str
    url: str | None = None
    """Where an archive says that it was saved from."""


def decode_page(data: bytes, content_type: str = "") -> SavedPage:
    # Twice, since a server may compress a file that is already compressed.
    for _ in range(2):
        if data.startswith(b"\x1f\x8b"):
            data = _inflate(data)
    if len(data) > MAX_BYTES:
        raise NotAPage(TOO_LARGE)
    if kind := _other_kind(data, content_type.lower()):
        raise NotAPage(f"this is {kind}, not a web page")
    url = None
    if data.startswith(b"bplist"):
        data, content_type, url = _open_webarchive(data)
    elif _is_mhtml(data):
        data, content_type, url = _open_mhtml(data)
    html = _decode(data, content_type).lstrip("\ufeff")
    if not html.strip():
        raise NotAPage("the page is empty")
    sample = html[:4096]
    if len(CONTROLS.findall(sample)) > 1 + len(sample) // 50:
        raise NotAPage("this is binary data, not a web page")
    return SavedPage(html=html, url=url)


def _inflate(data: bytes) -> bytes:
    try:
        inflated = zlib.decompressobj(wbits=31).decompress(data, MAX_BYTES + 1)
    except zlib.error:
        raise NotAPage("the gzip file is damaged") from None
    if len(inflated) > MAX_BYTES:
        raise NotAPage(f"{TOO_LARGE} after decompression")
    return inflated


def _other_kind(data: bytes, content_type: str) -> str | None:
    head = data[:1024].lstrip()
    if kind := next((kind for mark, kind in SIGNATURES.items() if head.startswith(mark)), None):
        return kind
    is_svg = head.startswith((b"<svg", b"<?xml")) and b"<svg" in head and b"<html" not in head.lower()
    if data[8:12] in (b"WEBP", b"avif", b"heic") or content_type.startswith("image/"):
        return "an image"
    if is_svg and data.rstrip().endswith(b"</svg>"):
        return "an image (SVG)"
    if content_type.startswith("application/pdf"):
        return "a PDF"
    return "audio or video" if content_type.startswith(("audio/", "video/")) else None


def _is_mhtml(data: bytes) -> bool:
    head = data[:4096].removeprefix(codecs.BOM_UTF8).lstrip().lower()
    return bool(re.match(rb"[\w-]+:", head)) and (b"multipart/related" in head or b"mime-version:" in head)


def _open_mhtml(data: bytes) -> tuple[bytes, str, str | None]:
    from email import message_from_bytes

    with suppress(RecursionError):
        archive = message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip())
        for part in archive.walk():
            if "html" in part.get_content_type() and isinstance(body := part.get_payload(decode=True), bytes):
                location = part["Content-Location"] or archive["Snapshot-Content-Location"] or ""
                return body, str(part["Content-Type"]), web_link("".join(str(location).split()))
    raise NotAPage("this MHTML archive holds no web page")


def _open_webarchive(data: bytes) -> tuple[bytes, str, str | None]:
    import plistlib

    with suppress(ValueError, LookupError, TypeError, RecursionError):
        main = plistlib.loads(data)["WebMainResource"]
        if isinstance(body := main["WebResourceData"], bytes) and "html" in main["WebResourceMIMEType"]:
            charset = main.get("WebResourceTextEncodingName", "")
            return body, f"charset={charset}", web_link(str(main.get("WebResourceURL")))
    raise NotAPage("this Safari web archive cannot be read; save the page with the format Page Source")


def _decode(data: bytes, content_type: str) -> str:
    """As a browser does, except that a page saved as UTF-8 often keeps an older label, which would garble "€"."""
    with suppress(UnicodeDecodeError):
        if not data.isascii():
            return data.decode()
    return html_to_unicode(content_type, data, url=WESTERN_SITE)[1]
