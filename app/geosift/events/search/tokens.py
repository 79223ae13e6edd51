"""The tokens that a tweet is found by. Both databases get the same ones, so they agree."""

import functools

import regex
from Stemmer import Stemmer

from geosift.tweets.markup import unescaped
from geosift.tweets.spelling import folded
from geosift.tweets.values import plain_handle

type Tokens = tuple[str, ...]

# These scripts run words together, or attach "the" and "in" to them, so each letter is a token.
_SCRIPTS = "Han Hiragana Katakana Hangul Thai Lao Khmer Myanmar Tibetan Arabic Hebrew"
_RUNNING = "[[" + "".join(rf"\p{{scx={name}}}" for name in _SCRIPTS.split()) + r"]&&[\p{L}\p{M}]]"
_LETTER = r"[\p{L}\p{M}\p{N}]"
_WORD = regex.compile(rf"({_RUNNING}+)|([{_LETTER}--{_RUNNING}]+)", regex.VERSION1)
_HASHTAG = regex.compile(r"[#＃](\w+)")
_HUMP = regex.compile(
    r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})"
)
_NOT_IN_HANDLE = regex.compile(r"[^\w.@-]")
_BREAK = "|"  # after a run of letters, so that no match spans two
_GRAM = 4  # letters; a shorter word would be found in any hashtag, as "ian" is in #canadian
_LONGEST = 64  # characters; an entry of an index may not be long
_stem = Stemmer("english", 0).stemWord


def of_tweet(text: str, user: str | None, user_id: str | None) -> str:
    """With a space around each: its words in order, what is in its hashtags, and its author."""
    pieces = list(map(_of_piece, unescaped(text).split()))
    handle = plain_handle(user)
    names = dict.fromkeys(filter(None, (handle, handle.partition("@")[0], user_id)))
    parts = [*(piece[0] for piece in pieces), _BREAK, *(piece[1] for piece in pieces)]
    return f" {' '.join(filter(None, [*parts, *map(of_author, names)]))} "


def of_author(name: str) -> str:
    return "@" + _NOT_IN_HANDLE.sub("_", plain_handle(name))[: 4 * _LONGEST]


def ways_to_find(phrase: str) -> list[Tokens]:
    """Runs of tokens, any one of which shows that a tweet has the phrase."""
    words = " ".join(_of_piece(piece)[0] for piece in phrase.split()).rstrip(f" {_BREAK}").split()
    if words[:2] == [*"ال"] and len(words) > 4:  # Arabic's "the"
        del words[:2]
    joined = _joined(phrase)
    root = _stem(joined)
    in_hashtag = _grams(root if joined.startswith(root) and len(root) >= _GRAM else joined)
    return [tuple(way) for way in (words, in_hashtag) if way]


@functools.lru_cache(maxsize=50_000)
def _of_piece(piece: str) -> tuple[str, str]:
    """For what stands between two spaces: its words, and the other ways to find its hashtags."""
    words: list[str] = []
    spaced = _HASHTAG.sub(lambda tag: " " + _HUMP.sub(" ", tag[1]), piece)
    for running, word in _WORD.findall(folded(spaced)):
        words += [*running, _BREAK] if running else [_stem(word[:_LONGEST])]
    tags = filter(None, map(_joined, _HASHTAG.findall(piece)))
    others = [token for tag in tags for token in (_stem(tag[:_LONGEST]), *_grams(tag), _BREAK)]
    return " ".join(words), " ".join(others)


def _joined(text: str) -> str:
    return "".join(word for _, word in _WORD.findall(folded(text)))


def _grams(letters: str) -> list[str]:
    return [f"#{letters[at : at + _GRAM]}" for at in range(len(letters) - _GRAM + 1)]
