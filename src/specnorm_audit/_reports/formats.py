"""The disclosure as Markdown, LaTeX and Croissant. Each is inert in its own format, and in a CI log."""

import json
import re
import unicodedata

from specnorm_audit._core.report import Report
from specnorm_audit._core.safe_text import visible
from specnorm_audit._reports.disclosure import HEADING, disclose

_SHA256 = re.compile(r"(?<=SHA-256 )([0-9a-f]{32})([0-9a-f]{32})\b")
# An underscore inside a word is not emphasis, and column names read better without a backslash.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|(?<=:):|:(?=//)|(?<=www)\.")
# Entities, not backslashes, so that no text can spell a card marker.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# Only what plain pdflatex sets with no package, so that the section drops into any paper.
_LATEX = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    **{char: f"{{{char}}}" for char in "[]"},
    **{"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "|": r"\textbar{}", "`": r"\`{}", '"': "''"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "…": r"\ldots{}", "–": "--", "—": "---"},
    **{"‘": "{`}", "’": "'", "“": "{``}", "”": "''", "×": r"$\times$", "±": r"$\pm$", "≥": r"$\geq$", "≤": r"$\leq$"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}"},
    **{"ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}"},
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)
_CROISSANT = "http://mlcommons.org/croissant/"


def _flat(text: str) -> str:
    return visible(" ".join(text.split()))


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", _flat(text)).translate(_ENTITIES)


def escape_latex(text: str) -> str:
    # Doubled hyphens would become a dash, and doubled colons a command in a CI log.
    pieces = re.split(r"(?<=-)(?=-)|(?<=:)(?=:)", _flat(text))
    escaped = "{}".join("".join(map(_latex_character, piece)) for piece in pieces)
    return re.sub(r"(?<![^ (])''?(?=[^ ])", lambda opening: "`" * len(opening[0]), escaped)


def _latex_character(char: str) -> str:
    if char in _LATEX or char.isascii():
        return _LATEX.get(char, char)
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(char):04X}{{]}}\\allowbreak{{}}"


def as_markdown(report: Report) -> str:
    def prose(text: str) -> str:
        return _SHA256.sub(r"`\g<0>`", escape_markdown(text))

    text = disclose(report)
    points = [
        f"- **{prose(point.lead)}** {prose(point.text)}"
        + (f"\n\n  *Method ({prose(point.rule)}).* {prose(point.method)}" if point.rule else "")
        for point in text.points
    ]
    blocks = [f"## {HEADING}", prose(text.opening), *points, f"{prose(text.provenance)}\n{prose(text.libraries)}"]
    return "\n\n".join(blocks) + "\n"


def as_latex(report: Report) -> str:
    def prose(text: str) -> str:
        return _SHA256.sub(r"\\newline{\\footnotesize\\texttt{\1\\allowbreak{}\2}}", escape_latex(text))

    text = disclose(report)
    points = [
        rf"\smallskip\noindent\textbf{{{prose(point.lead)}}} {prose(point.text)}"
        + (rf" \emph{{Method ({prose(point.rule)}).}} {prose(point.method)}" if point.rule else "")
        for point in text.points
    ]
    closing = rf"\smallskip\noindent {prose(text.provenance)}\newline {prose(text.libraries)}"
    heading = f"% {escape_latex(text.provenance)}\n\\section*{{{HEADING}}}"
    return "\n\n".join([heading, rf"{{\sloppy {prose(text.opening)}", *points, rf"{closing}\par}}"]) + "\n"


def as_croissant(report: Report) -> str:
    text = disclose(report)
    points = [
        f"{point.lead} {point.text}" + (f" Method ({point.rule}): {point.method}" if point.rule else "")
        for point in text.points
    ]
    document = {
        "@context": {
            "@language": "en",
            "@vocab": "https://schema.org/",
            "sc": "https://schema.org/",
            "cr": _CROISSANT,
            "rai": f"{_CROISSANT}RAI/",
            "dct": "http://purl.org/dc/terms/",
            "conformsTo": "dct:conformsTo",
        },
        "@type": "sc:Dataset",
        "name": _flat(report.title or report.profile or "dataset"),
        "conformsTo": [f"{_CROISSANT}1.0", f"{_CROISSANT}RAI/1.0"],
        "rai:dataLimitations": [_flat(part) for part in (text.opening, *points, f"{text.provenance} {text.libraries}")],
    }
    # JSON's own escapes keep a CI runner from seeing a command, and change nothing for a parser.
    return (
        json.dumps(document, indent=2, ensure_ascii=False).replace("##[", r"##\u005b").replace("::", r":\u003a") + "\n"
    )
