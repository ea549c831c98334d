from app.page.widgets import View
from backend.memory.runs import Saved


def show_prices(view: View, saved: Saved) -> None:
    pass
