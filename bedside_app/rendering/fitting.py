"""Sets a question or a label in the room that there is for it, in any language."""

import math
import re
from dataclasses import replace
from functools import lru_cache

from bedside_app.rendering.shaping import PLAIN_TYPE, ShapedLine, Typeface, shape

SENTENCE_END = re.compile(
    "(?<=[.?!\N{ARABIC QUESTION MARK}\N{DEVANAGARI DANDA}]) "
    "|(?<=[\N{IDEOGRAPHIC FULL STOP}\N{FULLWIDTH QUESTION MARK}])(?=.)"
)
SHRINK_FACTOR = 0.95
# Text may shrink to this share of its size to keep each sentence on one line.
MIN_SCALE_FOR_SENTENCES = 0.85
# It never shrinks much below this share, even if it then takes more lines than asked for.
MIN_SCALE = 0.5


@lru_cache(maxsize=128)
def fit(
    text: str, size: float, width: float, lines: int = 1, typeface: Typeface = PLAIN_TYPE
) -> tuple[ShapedLine, ...]:
    """Gives each sentence a line if possible. Otherwise wraps evenly, shrinking to fit `lines`."""
    sentences = SENTENCE_END.split(text)
    if len(sentences) <= lines:
        whole = [line for each in sentences for line in shape(each, size, typeface=typeface)]
        widest = max((line.width for line in whole), default=0)
        if MIN_SCALE_FOR_SENTENCES * widest <= width:
            share = width / max(widest, width)
            return tuple(
                replace(line, size=share * size, width=share * line.width) for line in whole
            )

    def lines_needed(size: float, width: float) -> float:
        """Infinite if a word would have to be split."""
        wrapped = shape(text, size, width=width, typeface=typeface, split_words=False)
        return len(wrapped) if all(line.width <= width for line in wrapped) else math.inf

    smallest = MIN_SCALE * size
    while (needed := lines_needed(size, width)) > lines and size > smallest:
        size *= SHRINK_FACTOR
    # The narrowest width that needs no extra line makes the lines even.
    while 1 < needed < math.inf and lines_needed(size, SHRINK_FACTOR * width) == needed:
        width *= SHRINK_FACTOR
    return shape(text, size, width=width, typeface=typeface)
