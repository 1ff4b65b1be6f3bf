"""What a merge or a restore must put to the user, and what the user chose."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bedside_app.domain.errors import BedsideError
from bedside_app.records.digests import digest

Answers = Mapping[str, str]  # for each question's key, one of its options' codes
_MOST_LISTED = 10


@dataclass(frozen=True)
class Question:
    text: str
    options: dict[str, str]  # a sentence for each code
    default: str | None = None  # None where only a person can decide
    about: str = field(default="", repr=False)  # tells apart two questions with the same words

    @property
    def key(self) -> str:
        """A digest of the facts, so that an answer never settles a different question."""
        return digest((self.text, self.about))[:16]


@dataclass(frozen=True)
class Plan:
    """What would happen, given the answers so far."""

    summary: list[str]
    questions: list[Question]

    def unasked(self, answers: Answers) -> list[Question]:
        """The open questions. An answer can raise more, so plan again until none is left."""
        return [question for question in self.questions if question.key not in answers]


class Interview:
    """Gives each question its answer or its default, and remembers what was asked."""

    def __init__(self, answers: Answers | None) -> None:
        self._answers = answers or {}
        self.questions: list[Question] = []

    def ask(self, question: Question) -> str | None:
        self.questions.append(question)
        return self._choice(question)

    def prefers_theirs(self, subject: str, ours: str, theirs: str) -> bool:
        """Asks which of two values is right. `subject` begins the sentence."""
        ours, theirs = ours or "blank", theirs or "blank"
        question = Question(
            f"{subject} is {ours} here, and {theirs} in the other copy.",
            {"ours": f"Keep {ours}.", "theirs": f"Change it to {theirs}."},
        )
        return self.ask(question) == "theirs"

    def require_answers(self) -> None:
        if unanswered := [each.text for each in self.questions if self._choice(each) is None]:
            advice = "Nothing was changed. A person must decide this, so run it without --yes:"
            raise BedsideError("\n".join([advice, *unanswered]))

    def decisions(self) -> list[str]:
        """Each question with its answer, so that not even a default is applied silently."""
        return [f"{q.text}\nChosen: {q.options[self._choice(q) or '']}" for q in self.questions]

    def _choice(self, question: Question) -> str | None:
        choice = self._answers.get(question.key, question.default)
        if choice is not None and choice not in question.options:
            raise BedsideError(f"The answer must be one of {', '.join(question.options)}.")
        return choice


def short_list(names: Iterable[str]) -> str:
    """The first few distinct names, and how many more there are."""
    distinct = list(dict.fromkeys(names))
    shown, rest = ", ".join(distinct[:_MOST_LISTED]), len(distinct) - _MOST_LISTED
    return f"{shown} and {rest:,} more" if rest > 0 else shown
