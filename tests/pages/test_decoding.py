import gzip
import plistlib
import quopri
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.pages.decoding import MAX_BYTES, NotAPage, decode_page

GERMAN = "<p>Größe für 45 €</p>"
RUSSIAN = "<p>Дубовый табурет для кухни и столовой, цена указана вместе с доставкой по городу</p>"


@pytest.mark.parametrize(
    ("html", "encoding", "content_type"),
    [
        (GERMAN, "utf-8", ""),
        (GERMAN, "utf-8-sig", "text/html; charset=iso-8859-1"),
        (GERMAN, "utf-16", ""),
        (GERMAN, "utf-16-be", "text/html; charset=utf-16be"),
        ("<p>£45</p>", "cp1252", ""),
        (GERMAN, "cp1252", ""),
        (GERMAN, "cp1252", "text/html; charset=ISO-8859-1"),
        (GERMAN, "cp1252", "text/html; charset=base64"),
        (f'<meta charset="windows-1252">{GERMAN}', "utf-8", ""),
        ('<meta charset="Shift_JIS"><p>椅子 4,500円</p>', "shift_jis", ""),
        (RUSSIAN, "koi8-r", "text/html; charset=koi8-r"),
        (RUSSIAN, "cp1251", ""),
    ],
)
def test_any_encoding_is_read(html, encoding, content_type):
    assert decode_page(html.encode(encoding), content_type).html == html


def test_gzip_is_opened():
    assert decode_page(gzip.compress(GERMAN.encode())).html == GERMAN


def test_mhtml_gives_its_page_and_address():
    archive = (
        b'From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="B"\r\n\r\n'
        b"--B\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        b"Content-Location: https://shop.example/s\r\n\r\n" + quopri.encodestring(GERMAN.encode()) + b"\r\n"
        b"--B\r\nContent-Type: text/html\r\n\r\n<p>an advertisement's frame</p>\r\n--B--\r\n"
    )
    page = decode_page(archive)
    assert (page.html, page.url) == (GERMAN, "https://shop.example/s")


def test_a_safari_archive_gives_its_page_and_address():
    main = {
        "WebResourceData": GERMAN.encode(),
        "WebResourceMIMEType": "text/html",
        "WebResourceURL": "https://shop.example/",
    }
    page = decode_page(plistlib.dumps({"WebMainResource": main}, fmt=plistlib.FMT_BINARY))
    assert (page.html, page.url) == (GERMAN, "https://shop.example/")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7 ...", "PDF"),
        (gzip.compress(b"%PDF-1.7 ..."), "PDF"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (b"RIFF\0\0\0\0WEBPVP8", "image"),
        (b"<svg></svg>", "image"),
        (bytes(range(256)) * 4, "binary"),
        (b"", "empty"),
        (b" \n", "empty"),
        (b"\x1f\x8b broken", "damaged"),
        (b"bplist00 broken", "Safari"),
        (b"MIME-Version: 1.0\nContent-Type: text/plain\n\nhello", "MHTML"),
        (b"a" * (MAX_BYTES + 1), "10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_page_is_named(data, cause):
    with pytest.raises(NotAPage, match=cause):
        decode_page(data)


def test_a_huge_gzip_is_refused_without_being_inflated():
    huge = gzip.compress(bytes(8 * MAX_BYTES), compresslevel=1)
    tracemalloc.start()
    try:
        with pytest.raises(NotAPage, match="10 MB after decompression"):
            decode_page(huge)
        assert tracemalloc.get_traced_memory()[1] < 3 * MAX_BYTES
    finally:
        tracemalloc.stop()


@given(
    st.sampled_from([b"", b"\x1f\x8b", b"bplist00", b"MIME-Version: 1.0\n", b"\xff\xfe", b"<meta charset="]),
    st.binary(),
)
def test_any_bytes_give_a_page_or_a_refusal(start, rest):
    try:
        assert decode_page(start + rest).html.strip()
    except NotAPage as refusal:
        assert str(refusal)
