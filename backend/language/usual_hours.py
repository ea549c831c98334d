"""The hours that a wish for a trip means when it gives none."""

from datetime import time

from backend.domain.request import Window

LATE_START, AFTER_LUNCH, EVENING = time(10, 30), time(14), time(18)
REST_MINUTES = 120
MEALS = {"lunch": Window(after=time(12), before=time(14)), "dinner": Window(after=time(18), before=time(21))}
LATE_DINNER, EARLY_DINNER = Window(after=time(20)), Window(before=time(18))


def meal_at(hour: time) -> str:
    return "Breakfast" if hour.hour < 11 else "Lunch" if hour.hour < 17 else "Dinner"
