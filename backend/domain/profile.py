"""What a user has asked Vouch to remember about them, and to assume where a request does not say."""

from typing import Annotated, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from backend.domain.codes import country_code, currency_code
from backend.domain.value import Value

# Airlines sell at most nine seats in one booking.
LARGEST_PARTY = 9


class Party(Value):
    model_config = ConfigDict(extra="forbid")

    adults: Annotated[int, Field(ge=1, le=LARGEST_PARTY)] = 1
    child_ages: tuple[Annotated[int, Field(ge=0, le=17)], ...] = ()
    """One for each child, infants too."""

    @model_validator(mode="after")
    def _fits_one_booking(self) -> Self:
        if self.adults + len(self.child_ages) > LARGEST_PARTY:
            raise ValueError(f"it can be at most {LARGEST_PARTY} people")
        return self


class Profile(Value):
    model_config = ConfigDict(extra="forbid")

    home: Annotated[str, Field(max_length=100)] | None = None
    passport: Annotated[str, AfterValidator(country_code)] | None = None
    currency: Annotated[str, AfterValidator(currency_code)] | None = None
    party: Party | None = None
