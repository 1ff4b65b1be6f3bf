"""Why a trial is logged without being scored."""

from enum import StrEnum
from typing import Self


class VoidCause(StrEnum):
    """The values are stored, so never change one."""

    FIXATION_BREAK = "fixation_break"
    TIMING_FAILURE = "timing_failure"
    INTERRUPTED = "interrupted"  # by the examiner
    KEYBOARD_LOST = "keyboard_lost"  # to another program
    OTHER = "other"

    @classmethod
    def named_by(cls, text: str) -> Self:
        """The cause that this text names or begins with, whatever its case and punctuation.

        >>> VoidCause.named_by("Fixation-Break!").name, VoidCause.named_by("coughed").name
        ('FIXATION_BREAK', 'OTHER')
        """
        letters = _letters(text)
        for value, phrases in _PHRASES.items():
            if letters.startswith(_letters(value)) or letters in map(_letters, phrases):
                return cls(value)
        return cls("other")

    @property
    def words(self) -> str:
        """The cause as exports and messages write it."""
        return self.replace("_", " ")


_PHRASES = {
    "fixation_break": (
        *("fixation", "fixation broke", "fixation broken", "broke fixation", "broken fixation"),
        *("fixation loss", "fixation lost", "lost fixation", "loss of fixation", "eyes moved"),
    ),
    "timing_failure": ("timing", "timing failed"),
    "interrupted": ("interruption",),
    "keyboard_lost": ("lost keyboard",),
}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
