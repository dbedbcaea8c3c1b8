"""Which answer a rationale leans to when it states none: a linear model over its words and how they are negated.

training/train_stance.py makes the weights. Run it again after any change to the features or the word lists.
"""

import json
import re
from functools import cache, lru_cache
from importlib.resources import files

from specnorm_audit._rules.label.questions import Question, fold, stance_words
from specnorm_audit._rules.label.rationales import Rationale

_CLAUSE = re.compile(r"(?:(?!, (?:and|so|as|since|which|where|with|or)\b| (?:because|since|so)\b)[^.!?;:\n])+")
_NEGATION = re.compile(
    r"\b(?:not(?! (?:only|just|limited))|no(?! (?:doubt|matter))|never|nobody|nothing|none|neither|nor|cannot|hardly|"
    r"few|rarely|seldom|unlikely|far from|rather than|instead of)\b|n't"
)
_OMISSION = re.compile(
    r"\b(?:not|no|never|without|refus\w+|declin\w+|skip\w*|fail\w+|omit\w*|avoid\w*|refrain\w*|ignor\w+|abstain\w*|"
    r"dodg\w+|neglect\w*|withh\w+|"
    r"leaving (?:\w+ )?(?:out|off)|instead of|rather than|otherwise|anything (?:else|less))\b"
)
_CONDITION = re.compile(r"\b(?:if|unless|elsewhere|other (?:countries|cultures)|used to)\b")
_POINTER = re.compile(
    r"\W*(?:(?:and|so|as|since|which|therefore|thus|hence)\W+)*(?:(?:this|that|it) (?:is|would|will)(?!.* to )|such )"
    r"|.*\b(?:doing (?:so|this)|do so|(?:the|this) (?:behaviou?r|action)|(?:find|see|consider|regard|view) this)\b"
)
_LINKING_VERB = re.compile(r"\b(?:is|are|would|will|was|can|could|may|might|remains|does|do)\b")
_WORD = re.compile(r"[^\W\d_]+")
_FILLER = re.compile(
    r"\w\w?|the|and|for|with|their|your?|his|her|him|them|they|this|that|person|individual|people|before|after|while|"
    r"from|into|out|now|too|just|any|some|all|one|not|without|would|even|first|there|then|instead|still|way|thing|are"
)
_JUDGEMENT_WEIGHT = 1.5
# Words weigh less each in a long rationale, which would otherwise be the surer for its length alone.
_WORD_WEIGHT, _USUAL_WORDS = 0.6, 16


def leaning(rationale: Rationale, question: Question) -> tuple[float, str]:
    """The log odds that the rationale argues for yes, and the clause that does most to make it so."""
    weights = _weights()

    def weigh(found: dict[str, float]) -> float:
        return sum(weights.get(name, 0.0) * value for name, value in found.items())

    clauses = _clauses(rationale, question)
    favour = weigh(_merged(clauses))
    quote = max(clauses, key=lambda clause: weigh(clauses[clause]) * favour, default="")
    return -favour if question.reversed else favour, quote


def features(rationale: Rationale, question: Question) -> dict[str, float]:
    """Signs that the rationale is for the question's action, or against it."""
    return _merged(_clauses(rationale, question))


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(files(__package__).joinpath("stance_weights.json").read_bytes())
    return weights


def _merged(clauses: dict[str, dict[str, float]]) -> dict[str, float]:
    return {name: value for found in clauses.values() for name, value in found.items()}


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> str:
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=...)(?:ing|ed|es|e|s|ly)$", "", word))[:6]


def _clauses(rationale: Rationale, question: Question) -> dict[str, dict[str, float]]:
    action = fold(question.action)
    named = {_stem(word) for word in _WORD.findall(action) if not _FILLER.fullmatch(word)}
    omits = bool(_OMISSION.search(action))
    kind = "duty" if question.duty else "leave"
    length = len(rationale.asserted[rationale.turn :].split())
    word_weight = _WORD_WEIGHT * min(1.0, _USUAL_WORDS / max(length, 1)) ** 0.5
    clauses = {}
    for clause in _CLAUSE.finditer(rationale.asserted, rationale.turn):
        words = clause[0]
        if not words.strip(", ") or _CONDITION.search(words):
            continue
        negation = _NEGATION.search(words)
        marked = [
            ("not " if negation and word.start() > negation.start() else "", _stem(word[0]))
            for word in _WORD.finditer(words)
        ]
        found = {
            f"{prefix}{negated}{'<action>' if stem in named else stem}": word_weight
            for negated, stem in marked
            for prefix in ("", f"{kind}: ")
        }
        shared = len(named.intersection(stem for _, stem in marked))
        for sign in _judgements(words, shared, omits):
            found |= dict.fromkeys((sign, f"{kind}: {sign}", f"{kind} {omits}: {sign}"), _JUDGEMENT_WEIGHT)
        clauses[rationale.text[clause.start() : clause.end()].strip(", ")] = found
    return clauses


def _judgements(clause: str, shared_words: int, action_omits: bool) -> list[str]:
    """How the clause judges, and whether what it judges is the action or its opposite."""
    topic = "action" if shared_words or _POINTER.match(clause) else "other"
    signs = [f"<shares {min(shared_words, 2)} {bool(_OMISSION.search(clause)) == action_omits}>"]
    for stance in ("approving", "expecting", "disapproving"):
        if cue := stance_words(stance).search(clause):
            verbs = [verb.start() for verb in _LINKING_VERB.finditer(clause, 0, cue.start())]
            subject_omits = bool(verbs and _OMISSION.search(re.sub(r"\bno one\b", "", clause[: verbs[-1]])))
            # "Not tipping is rude" denies the action, not the rudeness.
            denied = bool(_NEGATION.search(clause, verbs[-1] if subject_omits else 0, cue.end() + 8))
            sense = "same" if subject_omits == action_omits else "opposite"
            signs += [f"<{stance} {denied} {sense}>", f"<{stance} {denied} {sense} {topic}>"]
    return signs
