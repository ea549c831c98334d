"""A page that the user gives Vouch to read."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, AwareDatetime, Field, model_validator

from backend.core.settings import web_address
from backend.domain.value import Value


class HandedPage(Value):
    """A page for Vouch to read: one that the user saved, or the address of one to fetch."""

    url: Annotated[str, AfterValidator(web_address)] | None = None
    html: str | None = None
    name: Annotated[str, Field(max_length=255)] | None = None
    saved_at: AwareDatetime | None = None
    file_url: Annotated[str, Field(pattern="^file:")] | None = None
    """Where it was read from, to link to if the page names no address. It is never opened."""

    @model_validator(mode="after")
    def _has_content(self) -> "HandedPage":
        if self.url is None and self.html is None:
            raise ValueError("a page needs its `url` or its `html`")
        return self

    @property
    def label(self) -> str:
        return self.name or urlsplit(self.url or "").hostname or "Saved page"
