"""Why an offer does not meet the request."""

from enum import StrEnum

from backend.domain.value import Value


class Reason(StrEnum):
    WRONG_ITEM = "wrong_item"
    ACCESSORY = "accessory"
    WRONG_VARIANT = "wrong_variant"
    CONDITION = "condition"
    SOLD_OUT = "sold_out"
    WAITLIST = "waitlist"
    CANCELLED = "cancelled"
    CLOSED = "closed"
    INSTALMENT = "instalment"
    NO_PRICE = "no_price"
    NO_RATE = "no_rate"
    LEAD = "lead"
    OVER_BUDGET = "over_budget"
    WRONG_ROUTE = "wrong_route"
    WRONG_DATE = "wrong_date"
    WRONG_PLACE = "wrong_place"
    CONSTRAINT = "constraint"
    IMPLAUSIBLE = "implausible"
    OUTRANKED = "outranked"
    UNGROUNDED = "ungrounded"


class Exclusion(Value):
    reason: Reason
    detail: str
    """One short sentence for the user, such as "128 GB, and you asked for 256 GB"."""
