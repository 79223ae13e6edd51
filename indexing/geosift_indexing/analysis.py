"""The paper's text analysis: @names and #tags kept, links and stop words removed, Porter stems."""

import functools
import re
import unicodedata
from collections.abc import Sequence

from geosift_indexing import jvm, pipelines
from geosift_indexing.jvm import Java, java

# Lucene refuses a query of more than 1,024 clauses.
MAX_TERMS = 500
SLICE = 500

# Thai, Lao, Myanmar, Khmer, kana and Han put no space between words: index overlapping pairs.
_UNSPACED = (
    r"[\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc\u3400-\u9fff\x{20000}-\x{3134f}]"
)
_LETTERS = rf"[\p{{L}}\p{{N}}\p{{M}}_&&[^{_UNSPACED[1:-1]}]]"
_TAG = r"[@#][\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*+(?:['’]s\b)?"
_WORD = rf"(?=[\p{{L}}\p{{N}}]){_LETTERS}++(?:['’]{_LETTERS}++)?"
_PAIR_OR_LONE = rf"{_UNSPACED}{{2}}|(?<!{_UNSPACED}){_UNSPACED}"

type Step = tuple[str, dict[str, str]]
CHAR_FILTER: Step = (
    "patternReplace",
    {
        "pattern": r"(?i)(?:https?://|www\.|pic\.twitter\.com/)\S*|&(?:amp|lt|gt|quot|#39);",
        "replacement": " ",
    },
)
TOKENIZER: Step = (
    "pattern",
    {"pattern": rf"(?=({_WORD}|{_TAG}|{_PAIR_OR_LONE}))(?:{_UNSPACED}|\1)", "group": "1"},
)
TOKEN_FILTERS: list[Step] = [
    ("length", {"min": "1", "max": "60"}),
    ("asciiFolding", {}),
    ("lowercase", {}),
    ("englishPossessive", {}),
    (
        "stop",
        {"words": "org/apache/lucene/analysis/snowball/english_stop.txt", "format": "snowball"},
    ),
    ("keywordMarker", {"pattern": "[@#].*"}),
    ("porterStem", {}),
    ("limitTokenCount", {"maxTokenCount": str(MAX_TERMS)}),
]

# Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, variation selectors.
_MARKS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\ufe00-\ufe0f]")
_UNSENDABLE = re.compile("[\0\n\ud800-\udfff™]")  # ™ would be spelt "TM" and join its word


def analyse(texts: Sequence[str]) -> list[str]:
    """Each text's terms, joined by spaces. Every index takes and is asked in this form."""
    return jvm.in_slices(_analyse, list(map(_fold, texts)), SLICE)


def start_early() -> None:
    """Have the JVM start and build the analyser, while the caller gets on with something else."""
    jvm.submit(functools.partial(_analyse, ["a word"]))


def _fold(text: str) -> str:
    if text.isascii():
        return text.replace("\0", " ").replace("\n", " ")
    plain = unicodedata.normalize("NFKD", _UNSENDABLE.sub(" ", text))
    return unicodedata.normalize("NFC", _MARKS.sub("", plain))


def _analyse(texts: Sequence[str]) -> list[str]:
    return pipelines.apply(_pipeline(), texts)


@functools.cache
def _pipeline() -> Java:
    tokens = pipelines.method(
        "io.anserini.analysis.AnalyzerUtils",
        "analyze",
        "org.apache.lucene.analysis.Analyzer",
        "java.lang.String",
    )
    join = pipelines.method(
        "java.lang.String", "join", "java.lang.CharSequence", "java.lang.Iterable"
    )
    return pipelines.pipeline(pipelines.bind(tokens, 0, _analyzer()), pipelines.bind(join, 0, " "))


def _analyzer() -> Java:
    def arguments(step: Step) -> list[str]:
        name, options = step
        return [name, *(part for option in options.items() for part in option)]

    builder = java("org.apache.lucene.analysis.custom.CustomAnalyzer").builder()
    builder.addCharFilter(*arguments(CHAR_FILTER))
    builder.withTokenizer(*arguments(TOKENIZER))
    for step in TOKEN_FILTERS:
        builder.addTokenFilter(*arguments(step))
    return builder.build()
