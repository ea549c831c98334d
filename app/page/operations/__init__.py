from app.page.desk import Desk


def operations_page(desk: Desk) -> None:
    pass
