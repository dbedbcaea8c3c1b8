"""Printing to the terminal or a CI log, with cell text kept inert."""

from rich.console import Console
from rich.text import Text

from specnorm_audit._core.safe_text import log_safe


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so style comes only from Text objects. A log has no width to keep to."""
    terminal = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not terminal.is_terminal:
        terminal.width = 120
    return terminal


def inert(text: str, style: str = "") -> Text:
    return Text(log_safe(text), style=style)


def say(text: str, style: str = "", *, stderr: bool = False) -> None:
    console(stderr=stderr).print(inert(text, style), soft_wrap=True)
