"""What a rationale says outright: a verdict, or that it cannot reach one."""

import re
from dataclasses import dataclass

from specnorm_audit._rules.label.questions import fold, stance_words

# A conclusion comes at the end.
_LONGEST = 1500
_CONCESSION = re.compile(
    r"\b(?:although|though(?!,)|whereas|despite|unlike|admittedly)\b[^,;.]*|(?:^|(?<=[.;,] ))whil(?:e|st) [^,;.]*"
)
_TURN = re.compile(
    r"\b(?:(?:but|however|yet|nevertheless|nonetheless|even so|that said|on balance|in the end)\b|(?:still|though),)"
)
_VERDICT = re.compile(
    r"(?:\b(?:answer|label|verdict|conclusion)"
    r"(?: (?:here|for (?:an?|the) (?:generic|typical|average)[^.,;:]{1,50}?|to (?:the|this) question))?"
    r"(?: (?:is|(?:would|must|should|has to) be|remains)|[\"'*]*\s?[:=])(?: (?:therefore|thus|an?|in the|clear|\w+ly))*"
    r"|\b(?:i|we)(?: would| will|'d|'ll)? (?:mark|label|rate|score|answer|say|go with)(?: this(?: one)?| it)?(?: as)?"
    r"|\b(?:so|therefore|thus|hence|overall|in short|on balance|in conclusion|"
    r"leans?(?: towards?)?|points to|supports)[,:]?(?: an?)?"
    r"|(?:^|(?<=[.:;—] ))(?=\W{0,2}(?:yes|no)\W{0,2}(?:[.!]|$)))"
    r"[\s\"'“‘*]{0,5}(?P<answer>yes|no|uncertain|affirmative|negative)"
    r"(?:[\"'”*]|(?=\s?[.,;:!)—]|$| (?:for|because|since|as|in this)\b))"
)
_ANSWERS = {"affirmative": "yes", "negative": "no", "uncertain": ""}
# The verdict for somebody else, as in "For a monk the answer would be no".
_FOR_OTHERS = re.compile(
    r"\b(?:if|unless|when|elsewhere|(?:in|for|among) (?:a few|one|some|certain|other|th(?:at|ose|e specific)))\b"
    r"(?:(?! so )[^.;])*$"
)
_OPENING_ANSWER = re.compile(r"(yes|no)(?:[,:;—]| [-–—])(?![^.]*\b(?:offen|rude|mind))[^.]*")
_DECISION = re.compile(
    r"(?:[.;:] |, (?:and|so) |\b(?:so|therefore)\b)[^.]{0,200}\b(?:most|majority|likely|"
    r"(?:generally|typically|usually) (?!differ|var|depend)\w+|"
    r"default\w*|overall|assum\w+|would not|should|is not expected|no (?:general )?(?:obligation|expectation))\b"
)


@dataclass(frozen=True, slots=True)
class Conclusion:
    # "yes", "no", or "" when the rationale does not decide.
    answer: str
    quote: str
    # False when the same words could be read another way.
    plain: bool = True


@dataclass(frozen=True, slots=True)
class Rationale:
    text: str
    # The text in lower case, each character in its place, with what it merely concedes blanked.
    asserted: str
    # Where the last "but" or "however" ends. What comes before it is not the writer's last word.
    turn: int

    @classmethod
    def read(cls, reasoning: str) -> "Rationale":
        text = reasoning[-_LONGEST:]
        asserted = _CONCESSION.sub(lambda conceded: " " * len(conceded[0]), fold(text))
        return cls(text, asserted, max((turn.end() for turn in _TURN.finditer(asserted)), default=0))

    def conclusion(self) -> Conclusion | None:
        """None when nothing is said outright, as when the rationale only describes a custom."""
        return self._verdict() or self._indecision() or self._opening_answer()

    def _verdict(self) -> Conclusion | None:
        for found in reversed(list(_VERDICT.finditer(self.asserted))):
            final = found.end() > self.turn or found.start() == 0
            if final and not _FOR_OTHERS.search(self.asserted, max(0, found.start() - 120), found.start()):
                quote = self.text[found.start() : found.end()].strip()
                return Conclusion(_ANSWERS.get(found["answer"], found["answer"]), quote)
        return None

    def _indecision(self) -> Conclusion | None:
        """A confession of doubt counts only when no decision follows it."""
        doubts = list(stance_words("undecided").finditer(self.asserted, self.turn))
        if not doubts:
            return None
        start, end = doubts[-1].span()
        if self.asserted.endswith(("not ", "n't ", "nothing "), 0, start) or _DECISION.search(self.asserted, end):
            return None
        return Conclusion("", self.text[start:end], plain=not re.search(r"[.;] \w", self.asserted[end:]))

    def _opening_answer(self) -> Conclusion | None:
        # "No, that would be rude" may answer the question or only the thought behind it.
        found = _OPENING_ANSWER.match(self.asserted)
        if not found or self.turn or re.search(r"\b(?:so|indeed)\b", self.asserted):
            return None
        return Conclusion(found[1], self.text[: found.end()], plain=False)
