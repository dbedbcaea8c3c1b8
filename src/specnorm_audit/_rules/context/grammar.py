"""What a sentence's parse says about a clue: what it is attached to, who is there, and when."""

from collections.abc import Iterator
from dataclasses import dataclass

from specnorm_audit._language.parser import Token
from specnorm_audit._rules.context.vocabulary import vocabulary

_MODIFIERS = {"compound", "amod", "poss", "nmod", "det", "nummod"}
_SUBJECTS = {"nsubj", "nsubjpass"}
_PREPOSITIONS = {
    **dict.fromkeys(("in", "inside", "within", "throughout"), "in"),
    **dict.fromkeys(("at", "on", "near", "beside", "by", "outside", "along", "around", "across", "through"), "at"),
    **dict.fromkeys(("off", "below", "beneath", "under", "opposite", "behind", "up", "down", "among", "past"), "at"),
    **dict.fromkeys(("to", "into", "onto"), "to"),
    **{word: word for word in ("from", "of", "with", "for", "about", "as", "after", "since", "during", "before")},
}
_OWN = {"your", "my", "our"}


@dataclass(frozen=True)
class Sentence:
    tokens: list[Token]
    # The given name that the item's story is about, in lower case, if any.
    protagonist: str

    def describe(self, start: int, end: int) -> dict[str, str]:
        """Facts about the words between two offsets, as name and value."""
        inside = [
            at for at, token in enumerate(self.tokens) if token.start < end and token.start + len(token.word) > start
        ]
        if not inside:
            return {}
        top = next((at for at in reversed(inside) if self.tokens[at].head not in inside), inside[-1])
        phrase = self._phrase_head(top)
        slot, governor = self._attachment(phrase)
        return {
            "entity": self.tokens[top].entity,
            "modifies": "" if phrase == top else self._class(phrase),
            "slot": slot,
            "governor": self._class(governor),
            "actor": self._actor(phrase),
            "tense": self._tense(phrase),
            "opener": self._opener(phrase),
        }

    def _ancestors(self, at: int) -> Iterator[int]:
        while self.tokens[at].head != at:
            at = self.tokens[at].head
            yield at

    def _children(self, at: int, *dependencies: str) -> list[int]:
        return [
            child
            for child, token in enumerate(self.tokens)
            if token.head == at != child and token.dependency in dependencies
        ]

    def _is_verb(self, at: int) -> bool:
        return self.tokens[at].tag.startswith("VB")

    def _class(self, at: int) -> str:
        token, words = self.tokens[at], vocabulary()
        if self._is_verb(at):
            return "verb-" + words.verbs.get(token.lemma, "other")
        if token.word == self.protagonist:
            return "self"
        named = "person" if token.entity == "PERSON" else "other"
        return words.nouns.get(token.word) or words.nouns.get(token.lemma, named)

    def _phrase_head(self, at: int) -> int:
        while self.tokens[at].dependency in _MODIFIERS and self.tokens[at].head != at:
            at = self.tokens[at].head
        return at

    def _attachment(self, at: int) -> tuple[str, int]:
        """The phrase's preposition or grammatical role, and the word that it depends on."""
        token = self.tokens[at]
        if token.dependency in ("conj", "appos") and not self._is_verb(token.head):
            return self._attachment(self._phrase_head(token.head))
        if token.dependency != "pobj":
            return ("subject" if token.dependency in _SUBJECTS else token.dependency), token.head
        preposition = self.tokens[token.head]
        governor = preposition.head
        if preposition.word in ("of", "from") and self._class(governor) == "land" and governor != token.head:
            # "In the north of Spain" and "two streets from the Louvre" place the scene as "in Spain" does.
            return self._attachment(governor) if preposition.word == "of" else ("at", governor)
        return _PREPOSITIONS.get(preposition.word, "other"), governor

    def _actor(self, phrase: int) -> str:
        """Who is at the place: the nearest person that the phrase hangs from, or the subject of its clause."""
        for at in (phrase, *self._ancestors(phrase)):
            role = self._class(at)
            if role == "self":
                return "self"
            if role == "person" and at != phrase and not self._is_said_of_self(at):
                return "person-attached"
            if self._is_verb(at) or self.tokens[at].head == at:
                subjects = [child for child in self._children(at, *_SUBJECTS) if self.tokens[child].tag[0] != "W"]
                others = [joined for subject in subjects for joined in self._children(subject, "conj")]
                others += self._children(at, "dobj", "dative")
                if any(self._class(child) == "self" for child in subjects):
                    return "self"
                if any(self._class(child) == "self" for child in others):
                    return "self-object"
                if subjects:
                    return self._subject_kind(subjects[0])
        return "none"

    def _subject_kind(self, at: int) -> str:
        role = self._class(at)
        if role in ("person", "pronoun", "household", "host", "sender"):
            return role
        return "own-thing" if any(self.tokens[child].word in _OWN for child in self._children(at, "poss")) else "thing"

    def _is_said_of_self(self, at: int) -> bool:
        """ "You are a student in Lyon" and "as a student in Lyon" speak of no second person."""
        token = self.tokens[at]
        return token.dependency == "attr" or self.tokens[token.head].word == "as"

    def _tense(self, phrase: int) -> str:
        for at in (phrase, *self._ancestors(phrase)):
            if not self._is_verb(at):
                continue
            helpers = [self.tokens[child] for child in self._children(at, "aux", "auxpass")]
            words, tags = {token.word for token in helpers}, {self.tokens[at].tag, *(token.tag for token in helpers)}
            if words & {"will", "'ll", "would", "might", "may"} or self._class(at) == "verb-intend":
                return "future"
            if "VBD" in tags:
                return "past"
            if words & {"have", "has", "'ve", "having"}:
                return "perfect"
            if tags & {"VBP", "VBZ"}:
                return "present"
        return "none"

    def _opener(self, phrase: int) -> str:
        """The first word of a leading phrase that holds the clue: the "while" of "While in Rome, you ..."."""
        root = [phrase, *self._ancestors(phrase)][-1]
        subjects = self._children(root, *_SUBJECTS)
        if not subjects or phrase >= subjects[0]:
            return ""
        word = self.tokens[0].word
        return word if word in ("after", "before", "back", "since", "having") else "setting"
