"""A card's prose as plain lines under their headings, whether it was saved as Markdown, HTML or bare text."""

import html
import re
from dataclasses import dataclass, replace

from specnorm_audit._reading.cards import BEGIN_MARKER, END_MARKER

COLUMNS_HEADING = re.compile(
    r"(?i)(?:[0-9.]+ )?(?:data(?:set)? )?(?:columns|fields|schema|features|(?:column|field) (?:names|descriptions?))"
    r"(?: \([^()]*\))?:?"
)
_BULLET = re.compile(r"(?:[-*+–—]|[0-9]{1,2}[.)])\s+|[•·●○◦▪■‣\uf0b7]\s*")
_HEADING = re.compile(r"#{1,6}\s+(.*)|\*\*([^*0-9]+)\*\*:?")
_UNDERLINE = re.compile(r"===+|---+")
# The level of a heading that is only bold, or alone on its line.
_UNMARKED = 7
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:| ]+")
# The first cell of a row of column names whose tab became spaces or a line end.
_SPACED_KEY = re.compile(r"(?=[a-z]\w*(?:[_,]|  |$))[a-z]\w*+(?:, ?[a-z]\w*+)*+(?=  | [A-Z]|$)")
_SYMBOLS = re.compile("[\u2600-\u27bf\ufe0f\u200b\u200d\U0001f000-\U0001faff]")


@dataclass(frozen=True)
class Line:
    """A paragraph, a list item, or a table row with " | " between its cells."""

    text: str
    heading: str
    # The heading such as "Data Fields" that it stands under, at any depth.
    columns_heading: str
    tabular: bool = False
    # With their backticks: a row's cells, or what stands before a list item's colon.
    cells: tuple[str, ...] = ()
    # The cells of the table's first row, for the rows below it.
    header: tuple[str, ...] = ()
    indent: int = 0


def read_lines(prose: str) -> list[Line]:
    lines: list[Line] = []
    heading, section, fenced, wrapped = "", "", False, False
    # The headings above the line, by their level.
    outline: dict[int, str] = {}
    indented = [re.sub(r"^(?: *>)+ ", "", line) for line in _visible(prose).split("\n")]
    raws = ["", *(line.strip() for line in indented), ""]
    for whole, previous, raw, following in zip(indented, raws, raws[1:], raws[2:], strict=False):
        continuing, wrapped = wrapped, False
        bullet = _BULLET.match(raw)
        above = lines[-1] if lines and lines[-1].tabular and re.search(r"[|\t]", previous) else None
        barred = raw.startswith("|") or ("|" in raw and (above or _TABLE_RULE.fullmatch(following)))
        if raw.startswith(("```", "~~~")):
            fenced = not fenced
        elif fenced or not re.search(r"\w", raw):
            continue
        elif title := _title(raw, previous, following):
            heading = title
            level = len(raw) - len(raw.lstrip("#")) or (2 if _UNDERLINE.fullmatch(following) else _UNMARKED)
            outline = {depth: text for depth, text in outline.items() if depth < level} | {level: heading}
            section = next(filter(COLUMNS_HEADING.fullmatch, outline.values()), "")
        elif not bullet and (barred or "\t" in raw):
            cells = tuple(cell.strip() for cell in re.split(r"[|\t]", raw.strip("|")))
            lines.append(Line(" | ".join(map(plain, cells)), heading, section, True, cells, _header(above)))
        elif COLUMNS_HEADING.fullmatch(heading) and (key := _SPACED_KEY.match(raw)):
            lines.append(Line(plain(raw), heading, section, True, (key[0],)))
        elif continuing and not bullet and not re.match(r"[\w* ]{1,30}:", raw):
            lines[-1] = replace(lines[-1], text=f"{lines[-1].text} {plain(raw)}")
            wrapped = len(lines[-1].text) < 5000
        else:
            text = raw[bullet.end() :] if bullet else raw
            cells = (re.split(r":| \(| [-–—] |\t", text)[0],) if bullet else ()
            lines.append(Line(plain(text), heading, section, cells=cells, indent=len(whole) - len(whole.lstrip())))
            wrapped = True
    return lines


def plain(text: str) -> str:
    text = re.sub(r"\]\([^()\s]*\)|https?://\S+|</?[a-zA-Z][^<>]*>", "", text)
    return " ".join(re.sub(r"[*`\[\]]|(?<!\w)_+|(?<!_)_++(?!\w)", "", text).split())


def _header(above: Line | None) -> tuple[str, ...]:
    if above is None or above.header:
        return above.header if above else ()
    titles = tuple(map(plain, above.cells))
    # A first row that holds a figure is data already.
    return () if any(title[:1].isdigit() for title in titles[1:]) else titles


def _title(raw: str, previous: str, following: str) -> str:
    if match := _HEADING.fullmatch(raw):
        return plain(match[1] or match[2])
    if _UNDERLINE.fullmatch(following) and not (re.search(r"[|\t]", raw) or _BULLET.match(raw)):
        return plain(raw)
    # A card pasted as plain text has lost its marks: a heading is a few words alone on a line.
    alone = not previous and (not following or bool(_BULLET.match(following)) or raw.endswith(":"))
    short = len(raw) < 60 and re.fullmatch(r"[^\W\d_][^\d.:|\t_]*:?", raw) and not _SPACED_KEY.match(raw)
    return raw if short and (alone or (raw[0].isupper() and COLUMNS_HEADING.fullmatch(raw))) else ""


def _visible(prose: str) -> str:
    """Without our own disclosure, comments and struck-out text, and with HTML's blocks as Markdown's."""
    before, _, rest = prose.partition(BEGIN_MARKER)
    text = f"{before}\n{rest.partition(END_MARKER)[2] if END_MARKER in rest else rest}"
    for pattern, replacement in (
        (r"(?s)<!--(?:(?!<!--).)*?-->|~~[^~\n]+~~|\\(?=_)", ""),
        (r"(?i)\s{0,40}<t[dh]\b[^<>]*>", "|"),
        (r"(?i)\s{0,40}<tr\b[^<>]*>", "\n"),
        (r"(?i)<li\b[^<>]*>", "\n- "),
        (r"(?i)<h[1-6]\b[^<>]*>", "\n# "),
        (r"(?i)</(?:h[1-6]|p)>", "\n\n"),
        (r"(?i)</?code>", "`"),
    ):
        text = re.sub(pattern, replacement, text)
    return _SYMBOLS.sub("", re.sub(r"&\w+;", lambda entity: html.unescape(entity[0]), text))
