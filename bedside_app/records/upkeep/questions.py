"""What a merge or a restore must put to the user, and what the user chose."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bedside_app.domain.errors import BedsideError

Answers = Mapping[str, str]  # for each question's key, one of its options' codes


@dataclass(frozen=True)
class Question:
    text: str
    options: dict[str, str]  # a sentence for each code
    default: str | None = None  # None where only a person can decide
    about: str = field(default="", repr=False)  # tells apart two questions with the same words

    @property
    def key(self) -> str:
        """It changes with the facts, so that an answer never settles another question."""
        return hashlib.sha256(ascii((self.text, self.about)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Plan:
    """What would happen, given the answers so far."""

    summary: list[str]
    questions: list[Question]

    def unasked(self, answers: Answers) -> list[Question]:
        """An answer can raise further questions, so plan again until there are none of these."""
        return [question for question in self.questions if question.key not in answers]


class Interview:
    """Gives each question its answer or its default, and remembers what was asked."""

    def __init__(self, answers: Answers | None) -> None:
        self._answers = answers or {}
        self.questions: list[Question] = []

    def ask(self, question: Question) -> str | None:
        self.questions.append(question)
        return self._choice(question)

    def require_answers(self) -> None:
        if unanswered := [each.text for each in self.questions if self._choice(each) is None]:
            advice = "Nothing was changed. A person must decide this, so run it without --yes:"
            raise BedsideError("\n".join([advice, *unanswered]))

    def decisions(self) -> list[str]:
        """Nothing is settled silently, not even by a default."""
        return [f"{q.text} Chosen: {q.options[self._choice(q) or '']}" for q in self.questions]

    def _choice(self, question: Question) -> str | None:
        choice = self._answers.get(question.key, question.default)
        if choice is not None and choice not in question.options:
            raise BedsideError(f"The answer must be one of {', '.join(question.options)}.")
        return choice


def sessions_phrase(count: int) -> str:
    return f"{count:,} session{'s' * (count != 1)}"


def listed(names: Iterable[str], most: int = 10) -> str:
    distinct = list(dict.fromkeys(names))
    rest = len(distinct) - most
    return ", ".join(distinct[:most]) + f" and {rest:,} more" * (rest > 0)
