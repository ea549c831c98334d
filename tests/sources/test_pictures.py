"""Sources' pictures come through the guard, and reach the page only as small images that we drew."""

import io

import pytest
from PIL import Image

from tests.support.loopback import Reply
from tests.support.replies import row, shopping
from tests.support.world import PHONE


def png(side):
    Image.new("RGB", (side, side), "teal").save(data := io.BytesIO(), "PNG")
    return data.getvalue()


async def pictures_of(world, thumbnail, answer):
    """`thumbnail` is given the address of the source's own server."""

    def serve(call):
        return (
            answer
            if call.path == "/picture"
            else shopping(row(PHONE, "$499.00", thumbnail=thumbnail(source.url)))
        )

    source = world.service("serpapi", serve)
    result = await world.search(PHONE)
    return await (await world.engine()).pictures(result, [result.pick.image] if result.pick.image else [], 30)


async def test_a_picture_is_drawn_again_small(world):
    (picture,) = (
        await pictures_of(world, "{}/picture".format, Reply(png(900), headers={"Content-Type": "image/png"}))
    ).values()

    assert picture.startswith("data:image/webp;base64,") and len(picture) < 2000


@pytest.mark.parametrize("body", [b"<svg onload='alert(1)'/>", png(50)[:60], b""])
async def test_what_is_no_picture_is_not_shown(world, body):
    assert (
        await pictures_of(world, "{}/picture".format, Reply(body, headers={"Content-Type": "image/png"}))
        == {}
    )


async def test_a_picture_on_a_private_address_is_not_fetched(world, serve):
    private = serve(Reply(png(50)))

    assert await pictures_of(world, lambda _: f"{private.url}/picture", None) == {}
    assert not private.calls


async def test_a_picture_of_an_odd_shape_costs_no_offer(world):
    assert await pictures_of(world, lambda _: {"sizes": [1]}, None) == {}
