"""Rebuilds the tagger's weights, in about half an hour on two cores.

python -m benchmarks.tagger.train FOLDER

FOLDER gets weights that have not seen the held-out events, for `measure`. Training then goes on
with those events too, and gives the weights that ship.
"""

import itertools
import random
import sys
from pathlib import Path

from benchmarks.tagger.examples import Example, examples
from benchmarks.tagger.lessons import NO_CUE, UNMARKED, Lesson, School
from geosift.relevance.text.hazards import ANY_DISASTER, CRITERIA, EVERYDAY
from geosift.relevance.text.tagger import files
from geosift.relevance.text.tagger.tokens import WINDOW, Tokenizer, framed, readable

_MEANINGS = 14_000


def _lesson(example: Example, tokenizer: Tokenizer) -> Lesson:
    text = readable(example.text)
    tokens = tokenizer([text])[0][:WINDOW]
    cues = _cues(example, text, tokenizer)[:WINDOW] if example.urgent else [UNMARKED] * len(tokens)
    # Calls for help are few, and a tweet with only one or two labels teaches little.
    weight = 1 if len(example.labels) > 2 and any(example.labels.values()) else 0.12
    weight *= 1.5 if example.event.startswith("written") or example.labels.get("help") else 1
    weight *= 4 if example.event == "written/few_words" else 1
    return Lesson(framed(tokens), example.targets, [UNMARKED, *cues, UNMARKED], weight)


def _cues(example: Example, text: str, tokenizer: Tokenizer) -> list[int]:
    """Tokens and marks are matched by counting letters, since spaces come and go."""

    def letters(part: str) -> int:
        return len("".join(tokenizer.pieces(readable(part))).replace(" ", ""))

    of_letter = [cue for part, cue in example.urgent for _ in range(letters(part))]
    ends = itertools.accumulate(len(piece.strip()) for piece in tokenizer.pieces(text))
    return [of_letter[end - 1] if 0 < end <= len(of_letter) else NO_CUE for end in ends]


def main() -> None:
    encoder = files.fetched(files.ENCODER)
    every, tokenizer, school = examples(), Tokenizer(encoder), School(str(encoder))
    seen, held_out = (
        [_lesson(example, tokenizer) for example in every if example.is_held_out == is_held_out]
        for is_held_out in (False, True)
    )
    sentences = [*ANY_DISASTER, *EVERYDAY, *itertools.chain(*CRITERIA.values())]
    criteria = [_lesson(Example(text, "", {}), tokenizer)._replace(weight=8) for text in sentences]
    school.learn_meanings([each.tokens for each in (*random.sample(seen, _MEANINGS), *criteria)])

    def evened(lessons: list[Lesson]) -> list[Lesson]:
        """The quick network sees every tweet, so it needs more of the ordinary ones."""
        return [each._replace(weight=max(each.weight, 0.7)) for each in lessons] + criteria

    school.teach_quick(evened(seen), 4_000, 3e-3)
    school.teach_careful(seen, 1_400, 3e-3)
    school.save(Path(sys.argv[1]))
    everything = seen + [each._replace(weight=3 * each.weight) for each in held_out]
    school.teach_quick(evened(everything), 1_000, 1e-3)
    school.teach_careful(everything, 400, 1e-3)
    school.save(files.WEIGHTS)


if __name__ == "__main__":
    main()
