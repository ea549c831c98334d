"""Stand-ins for the pictures of the demo's goods and stays: a colour and an initial."""

import io
from urllib.parse import urlencode

from backend.demo.prices import dice
from backend.demo.wire import Call, Reply

SIDE = 160


def picture_of(name: str, call: Call) -> str:
    return f"{call.root}/picture?{urlencode({'of': name})}"


def picture(call: Call) -> Reply:
    from PIL import Image, ImageDraw  # slow to import, and only the page asks for pictures

    name = call.params["of"]
    image = Image.new("RGB", (SIDE, SIDE), f"hsl({dice(name).randrange(360)}, 35%, 45%)")
    ImageDraw.Draw(image).text(
        (SIDE / 2, SIDE / 2), name[:1].upper(), "white", anchor="mm", font_size=SIDE // 2
    )
    image.save(data := io.BytesIO(), "PNG")
    return Reply(data.getvalue(), delay=0)
