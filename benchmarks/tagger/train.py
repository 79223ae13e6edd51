"""Rebuilds the tagger's weights, in 20 to 40 minutes on two cores.

python -m benchmarks.tagger.train FOLDER

FOLDER gets weights that have not seen the held-out events, for `measure`. Training then goes on
with those events too, and gives the weights that ship.
"""

import itertools
import math
import random
import sys
from pathlib import Path

from benchmarks.tagger.examples import DISASTER, Example, examples
from benchmarks.tagger.lessons import NO_CUE, UNMARKED, Lesson, School
from geosift.relevance.tags import NAMES
from geosift.relevance.text.hazards import ANY_DISASTER, CRITERIA, EVERYDAY
from geosift.relevance.text.tagger import files
from geosift.relevance.text.tagger.tokens import WINDOW, Tokenizer, framed, readable
from geosift.settings import TEXT_ENCODER

_MEANINGS = 50_000


def _lesson(example: Example, tokenizer: Tokenizer) -> Lesson:
    text = readable(example.text)
    tokens = tokenizer([text])[0][:WINDOW]
    cues = _cues(example, text, tokenizer)[:WINDOW] if example.urgent else [UNMARKED] * len(tokens)
    # Calls for help are few, and a tweet with only one or two labels teaches little.
    weight = 1 if len(example.labels) > 2 and any(example.labels.values()) else 0.12
    weight *= 1.5 if example.event.startswith("written") or example.labels.get("help") else 1
    weight *= 4 if example.event in ("written/few_words", "written/terse") else 1
    return Lesson(framed(tokens), example.targets, [UNMARKED, *cues, UNMARKED], weight)


def _cues(example: Example, text: str, tokenizer: Tokenizer) -> list[int]:
    """Tokens and marks are matched by counting letters, since spaces come and go."""

    def letters(part: str) -> int:
        return len("".join(tokenizer.pieces(readable(part))).replace(" ", ""))

    of_letter = [cue for part, cue in example.urgent for _ in range(letters(part))]
    ends = itertools.accumulate(len(piece.strip()) for piece in tokenizer.pieces(text))
    return [of_letter[end - 1] if 0 < end <= len(of_letter) else NO_CUE for end in ends]


def _restyled(pairs: list[tuple[Example, Lesson]]) -> list[Lesson]:
    """Nearly all the calls for help are written ones, so their style alone would give them away.

    So each written text also comes with a piece of a real tweet that reports nothing.
    """
    fillers = [
        lesson.tokens[1:-1]
        for example, lesson in pairs
        if example.people_said and lesson.targets == [*[0] * len(NAMES), 1]
    ]
    # Without such scraps, any text of a word or two would pass for a plea.
    scraps = (framed(each[: random.randint(1, 4)]) for each in random.sample(fillers, 2_000))
    lessons = [
        Lesson(each, [*[0] * len(NAMES), math.nan], [UNMARKED] * len(each), 0.5) for each in scraps
    ]
    for example, lesson in pairs:
        if not example.event.startswith("written") or not example.labels[DISASTER]:
            lessons.append(lesson)
            continue
        piece = random.choice(fillers)[-random.randint(2, 9) :]
        at = random.choice([1, -1, -1])
        tokens, cues = lesson.tokens[:], lesson.cues[:]
        tokens[at:at], cues[at:at] = piece, [UNMARKED] * len(piece)
        lessons += [
            lesson._replace(weight=0.6 * lesson.weight),
            Lesson(tokens, lesson.targets, cues, 0.5 * lesson.weight),
        ]
    return lessons


def main() -> None:
    encoder = files.fetched(TEXT_ENCODER)
    every, tokenizer, school = examples(), Tokenizer(encoder), School(str(encoder))
    lessons = [_lesson(example, tokenizer) for example in every]
    seen = _restyled([pair for pair in zip(every, lessons, strict=True) if not pair[0].is_held_out])
    held_out = [
        lesson for example, lesson in zip(every, lessons, strict=True) if example.is_held_out
    ]
    sentences = [*ANY_DISASTER, *EVERYDAY, *itertools.chain(*CRITERIA.values())]
    criteria = [_lesson(Example(text, "", {}), tokenizer)._replace(weight=8) for text in sentences]

    def evened(lessons: list[Lesson]) -> list[Lesson]:
        """The quick network sees every tweet, so it needs more of the ordinary ones."""
        return [each._replace(weight=max(each.weight, 0.7)) for each in lessons] + criteria

    school.teach_careful(seen, 1_400, 3e-3)
    school.teach_careful(seen, 1_700, 2e-3)
    school.learn_meanings([each.tokens for each in (*random.sample(seen, _MEANINGS), *criteria)])
    completed = school.completed(seen)
    school.teach_quick(evened(completed), 5_500, 3e-3)
    school.save(Path(sys.argv[1]))

    stressed = [each._replace(weight=3 * each.weight) for each in held_out]
    school.teach_careful(seen + stressed, 400, 7e-4)
    school.teach_quick(evened(completed + stressed), 1_000, 1e-3)
    school.save(files.WEIGHTS)


if __name__ == "__main__":
    main()
