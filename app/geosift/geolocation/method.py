"""The methods' names, kept apart so that `--help` needs no heavy import."""

from enum import StrEnum

MAX_TOP_N = 50


class Method(StrEnum):
    RANKED = "ranked"
    VOTE = "vote"
    BASELINE = "baseline"
