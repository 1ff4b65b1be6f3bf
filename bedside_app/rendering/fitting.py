"""Sets a question or a label in the room that there is for it, in any language."""

import re
from dataclasses import replace
from functools import lru_cache

from bedside_app.rendering.shaping import PLAIN_TYPE, ShapedLine, Typeface, shape

SENTENCE_END = re.compile(
    "(?<=[.?!\N{ARABIC QUESTION MARK}\N{DEVANAGARI DANDA}]) "
    "|(?<=[\N{IDEOGRAPHIC FULL STOP}\N{FULLWIDTH QUESTION MARK}])(?=.)"
)
STEP = 0.95
# As shares of the size asked for: the least that keeps a sentence to a line, and the very least.
SMALLEST_FOR_SENTENCES, SMALLEST = 0.85, 0.5


@lru_cache(maxsize=128)
def fit(
    text: str, size: float, width: float, lines: int = 1, typeface: Typeface = PLAIN_TYPE
) -> tuple[ShapedLine, ...]:
    """A sentence to a line if possible, and otherwise lines of even length, shrunk if need be."""
    sentences = SENTENCE_END.split(text)
    if len(sentences) <= lines:
        whole = [line for each in sentences for line in shape(each, size, typeface=typeface)]
        widest = max((line.width for line in whole), default=0)
        if SMALLEST_FOR_SENTENCES * widest <= width:
            share = width / max(widest, width)
            return tuple(
                replace(line, size=share * size, width=share * line.width) for line in whole
            )

    def count(size: float, width: float) -> int:
        return len(shape(text, size, width=width, typeface=typeface))

    smallest = SMALLEST * size
    while (needed := count(size, width)) > lines and size > smallest:
        size *= STEP
    while needed > 1 and count(size, STEP * width) == needed:
        width *= STEP
    return shape(text, size, width=width, typeface=typeface)
