"""Reading a dataset card's text."""

import codecs
from pathlib import Path

from specnorm_audit._core.errors import InputError
from specnorm_audit._core.files import read_bytes

# `disclose` keeps its text between these two lines. What stands there is ours, and is never read as a claim.
BEGIN_MARKER = "<!-- specnorm-audit:begin -->"
END_MARKER = "<!-- specnorm-audit:end -->"


def read_card(path: Path) -> str:
    content = read_bytes(path, "card")
    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")
    if "\0" in text or not text.strip():
        raise InputError(f"The card {path} is empty or is not text. Give its Markdown or plain text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
