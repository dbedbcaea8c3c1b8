"""What a card says, before it is compared with any data."""

from dataclasses import dataclass
from typing import Literal

Subject = Literal["rows", "countries", "convergent", "divergent", "column count", "split", "other"]


@dataclass(frozen=True)
class Count:
    """A number on the card. An "other" one is about something that the data cannot show."""

    subject: Subject
    text: str
    quote: str
    split: str = ""

    @property
    def value(self) -> int:
        return int("".join(filter(str.isdecimal, self.text)))


@dataclass(frozen=True)
class ColumnList:
    names: list[str]
    quote: str
