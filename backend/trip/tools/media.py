"""Pictures of a place with their authors and licences, and a video about it."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, ValidationError

from backend.domain.codes import country_name
from backend.domain.place import Place
from backend.places.entry import key_of
from backend.sources.source import Wire
from backend.trip.guides.text import shortened, text_of
from backend.trip.itinerary.research import Credit, Image, Media, Video
from backend.trip.tools.arguments import PlaceName
from backend.trip.tools.context import Gaps, ToolContext, ToolFailed
from backend.trip.tools.locate import locate
from backend.trip.tools.sights import landmarks_near
from backend.trip.tools.web_search import absolute, search
from backend.trip.tools.wikimedia import LIFETIME, WIKIPEDIA, guide_to, query

CREDIT = Credit(name="Wikimedia Commons", url="https://commons.wikimedia.org")
MOST_IMAGES = 4
WIDTH = 960
"""One of the few widths that Wikimedia serves."""
PHOTOGRAPH = re.compile(r"[^|#]+\.jpe?g", re.IGNORECASE)
FREE_LICENCE = re.compile(
    r"(?:CC0|CC[ -]BY(?![ -]N[CD])|Public domain|PD\b|FAL|GFDL|Attribution)(?!.*-N[CD])", re.I
)


class Fact(Wire):
    value: object = ""


class FileInfo(Wire):
    thumburl: str = ""
    url: str = ""
    descriptionurl: str
    extmetadata: dict[str, Fact] = Field(default_factory=dict)

    def fact(self, name: str) -> str:
        return text_of(str(self.extmetadata[name].value)) if name in self.extmetadata else ""


async def search_media(context: ToolContext, place: PlaceName) -> Media:
    """Freely licensed pictures of a place, each with its author, and one YouTube video about it."""
    found, gaps = await locate(context, place), Gaps()
    pictures = gaps.attempt("Wikimedia", _images(context, found))
    images, filmed = await asyncio.gather(pictures, _video(context, found, gaps))
    if images is None and filmed is None:
        raise gaps.failure()
    credits = (*((CREDIT,) if images else ()), *(filmed.credits if filmed else ()))
    return Media(
        images=images or (), video=filmed.video if filmed else None, credits=credits, gaps=tuple(gaps)
    )


async def _images(context: ToolContext, place: Place) -> tuple[Image, ...]:
    """Takes pictures from pages that are known to be about this place, which a search by its name would not ensure."""
    captions = {}
    if place.kind not in ("country", "region"):
        marks = await landmarks_near(context, place)
        captions = {mark.picture: mark.title for mark in marks if mark.is_sight and mark.picture}
    if not captions:
        guides = await guide_to(context, place)
        captions = {name: name.rpartition(".")[0] for guide in guides for name in guide.pictures}
    files = [(_file_title(name), caption) for name, caption in captions.items() if PHOTOGRAPH.fullmatch(name)]
    if not (wanted := dict(files[: 2 * MOST_IMAGES])):
        return ()
    about = (context.address(WIKIPEDIA), *wanted)
    return (await context.remembered(Media, about, LIFETIME, lambda: _licensed(context, wanted))).images


def _file_title(name: str) -> str:
    """As the wiki will spell it in its reply."""
    return f"File:{name[:1].upper()}{name[1:]}".replace("_", " ")


async def _licensed(context: ToolContext, captions: Mapping[str, str]) -> Media:
    params = {
        "titles": "|".join(captions),
        "prop": "imageinfo",
        "iiprop": "url|extmetadata",
        "iiurlwidth": WIDTH,
        "iiextmetadatafilter": "Artist|LicenseShortName|LicenseUrl",
    }
    pages = await query(context, WIKIPEDIA, params)
    infos = {page.title: page.imageinfo[0] for page in pages if page.imageinfo}
    images = []
    for title, caption in captions.items():
        with suppress(ValidationError):
            info = FileInfo.model_validate(infos.get(title))
            images.append(_image(info, caption, context.address(WIKIPEDIA)))
    return Media(images=tuple(filter(None, images))[:MOST_IMAGES])


def _image(info: FileInfo, caption: str, site: str) -> Image | None:
    """None for a picture that cannot be credited as its licence asks."""
    author, licence = info.fact("Artist"), info.fact("LicenseShortName")
    links = (info.thumburl or info.url, info.descriptionurl, info.fact("LicenseUrl"))
    url, page_url, licence_url = (absolute(link, f"{site}/w/api.php") for link in links)
    if not (author and url and page_url and FREE_LICENCE.match(licence)):
        return None
    return Image(
        title=shortened(caption.replace("_", " "), 100),
        url=url,
        page_url=page_url,
        author=shortened(author, 100),
        licence=shortened(licence, 40),
        licence_url=licence_url or None,
    )


async def _video(context: ToolContext, place: Place, gaps: Gaps) -> Media | None:
    parts = (place.name, place.region, place.country and country_name(place.country))
    names = dict.fromkeys(filter(None, parts))
    try:
        found = await search(context, f"{' '.join(names)} travel guide", site="youtube.com", kind="videos")
    except ToolFailed as failure:
        gaps.append(f"No video could be looked for. {failure}")
        return None
    for hit in found.hits:
        video_id = parse_qs(urlsplit(hit.url).query).get("v", [""])[0]
        is_about_it = f" {key_of(place.name).removesuffix(' city')} " in f" {key_of(hit.title)} "
        if is_about_it and re.fullmatch(r"[\w-]{11}", video_id, re.ASCII):
            video = Video(title=hit.title, url=f"https://www.youtube.com/watch?v={video_id}")
            return Media(video=video, credits=found.credits)
    return Media()
