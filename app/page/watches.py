from app.page.desk import Desk
from app.page.widgets import View


def watches_page(desk: Desk) -> None:
    pass


def watch_button(view: View) -> None:
    pass
