from app.page.desk import Desk


def history_page(desk: Desk) -> None:
    pass
