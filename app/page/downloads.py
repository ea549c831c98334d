from app.page.desk import Desk
from backend.market.result import Result
from backend.market.trip.plan import Plan


def download_buttons(desk: Desk, answer: Result | Plan) -> None:
    pass
