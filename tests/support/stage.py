"""The page's frame under Streamlit's AppTest, with an engine on a loop of its own."""

import asyncio
import threading

from streamlit.testing.v1 import AppTest

from app.page.client import EngineClient


class Stage:
    def __init__(self, world):
        self.world, self.loop = world, asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()

    def wait(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()

    def client(self):
        return EngineClient(self.wait(self.world.engine()), demo=False, token=None, loop=self.loop)

    def show(self, draw, *arguments, visitor=None):
        """`visitor` is for a page that is drawn without the gate, which would admit one."""

        def script(draw, arguments):
            draw(*arguments)

        page = AppTest.from_function(script, args=(draw, arguments), default_timeout=60)
        if visitor:
            page.session_state.visitor = visitor
        page.run()
        assert not page.exception
        return page


def texts(page):
    return "\n".join(str(part.value) for kind in (page.text, page.markdown, page.caption) for part in kind)


def press(page, label):
    next(button for button in page.button if label in button.label.replace("\\", "")).click().run()
    assert not page.exception
