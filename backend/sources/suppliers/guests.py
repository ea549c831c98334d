"""The party, as hotel suppliers want it."""

from backend.domain.request import BaseRequest

# Suppliers refuse a child with no age. This one is charged as a child nearly everywhere.
ASSUMED_AGE = 8


def ages_of_children(request: BaseRequest) -> list[int]:
    """Oldest first, infants included, as 1: the youngest age that suppliers take."""
    ages = [*request.child_ages, *[ASSUMED_AGE] * request.children][: request.children]
    return sorted((max(age, 1) for age in ages), reverse=True) + [1] * request.infants
