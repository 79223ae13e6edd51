"""Dangers that the tagger's training data hardly has, so that they are found by their words."""

import re

_DANGERS = {
    "fire": re.compile(
        r"\b(?:gas (?:leak|main break)|leaking gas|smell(?:s|ing)? (?:of |like )?gas|"
        r"carbon monoxide (?:alarm|detector)s? (?:is |are )?going off|"
        r"fuga de gas|(?:olor|huele) a gas)\b"
    ),
    "destruction": re.compile(r"\b(?:sink ?hole|socav[oó]n)\b"),
}
_ADVICE_OR_DENIAL = re.compile(
    r"\b(?:if|si|no|not|any|check|report|beware|watch (?:out )?for|risk|could|may|fixed|repaired)\b"
)
_SENTENCE = re.compile(r"[^.!?\n]+")


def dangers_in(text: str) -> set[str]:
    """The tags that they give."""
    lower = text.lower()
    if not ("gas" in lower or "monoxide" in lower or "hole" in lower or "socav" in lower):
        return set()  # far quicker than the patterns
    return {
        tag
        for sentence in _SENTENCE.findall(lower)
        for tag, pattern in _DANGERS.items()
        if (found := pattern.search(sentence))
        and not _ADVICE_OR_DENIAL.search(sentence, 0, found.start())
    }
