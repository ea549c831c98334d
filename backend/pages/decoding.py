"""The bytes of a fetched or saved page to its HTML, or a refusal that names the cause."""

import codecs
import re
import zlib
from contextlib import suppress

from backend.core.textfile import MARKS
from backend.domain.address import is_web_address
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
# Browsers read these labels as the larger encodings that pages really use.
SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
    "tis-620": "cp874",
}
DETECTED = ("cp1251", "koi8_r", "cp932", "euc_jp", "gb18030", "cp950", "cp949", "cp1253", "cp1255", "cp1256")
NOT_CHARSETS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7", "undefined")
CHARSET = re.compile(r"""(?:charset|encoding)\s{0,9}=\s{0,9}["']?([\w.:-]{1,40})""", re.IGNORECASE)
DECLARATION = re.compile(r"<(?:meta|\?xml)\s[^<>]*", re.IGNORECASE)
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
                return body, str(part["Content-Type"]), _web_address("".join(str(location).split()))
    raise NotAPage("this MHTML archive holds no web page")


def _open_webarchive(data: bytes) -> tuple[bytes, str, str | None]:
    import plistlib

    with suppress(ValueError, LookupError, TypeError, RecursionError):
        main = plistlib.loads(data)["WebMainResource"]
        if isinstance(body := main["WebResourceData"], bytes) and "html" in main["WebResourceMIMEType"]:
            charset = main.get("WebResourceTextEncodingName", "")
            return body, f"charset={charset}", _web_address(str(main.get("WebResourceURL")))
    raise NotAPage("this Safari web archive cannot be read; save the page with the format Page Source")


def _web_address(text: str) -> str | None:
    return text if is_web_address(text) else None


def _decode(data: bytes, content_type: str) -> str:
    if marked := next((name for mark, name in MARKS if data.startswith(mark)), None):
        return data.decode(marked, errors="replace")
    if data[:2] in (b"<\0", b"\0<"):
        return data.decode("utf-16-le" if data[0] else "utf-16-be", errors="replace")
    # Valid UTF-8 is almost never an accident, while a saved page often keeps a label that is no longer true.
    if b"\x1b$" not in data:
        with suppress(UnicodeDecodeError):
            return codecs.getincrementaldecoder("utf-8")().decode(data)
    declarations = (content_type, *DECLARATION.findall(data[:16384].decode("latin-1")))
    for label in CHARSET.findall(" ".join(declarations)):
        with suppress(LookupError, ValueError):
            name = codecs.lookup(label).name
            if name not in NOT_CHARSETS and not name.startswith(("utf-16", "utf-32")):
                text = data.decode(SUPERSETS.get(name, name), errors="replace")
                if name != "utf-8" or _mostly_decoded(text):
                    return text
    text = data.decode(errors="replace")
    return text if _mostly_decoded(text) else data.decode(_detect(data), errors="replace")


def _mostly_decoded(text: str) -> bool:
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    return text.count("\ufffd") * 2 <= beyond_ascii


def _detect(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Other scripts come in runs of high bytes. Lone ones are accents and signs, too few to detect from.
    sample = b" ".join(re.findall(rb"[^<>]+", data[:500_000])).split()
    words = b" ".join([word for word in sample if not word.isascii()][:2000])
    runs = re.findall(rb"[\x80-\xff]+", words)
    if sum(len(run) > 2 for run in runs) * 5 <= len(runs):
        return "cp1252"
    best = from_bytes(words, cp_isolation=list(DETECTED)).best()
    return best.encoding if best else "cp1252"
