"""What a language file holds. `en.yaml` explains each key."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints

MAX_SENTENCE_CHARACTERS = 300
MAX_LABEL_CHARACTERS = 40

Sentence = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_SENTENCE_CHARACTERS)
]
Label = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_LABEL_CHARACTERS)
]


class _Words(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ScreenWords(_Words):
    fixate: Sentence
    guess: Sentence
    practice: Sentence
    practice_at_side: Sentence
    correct: Sentence
    wrong: Sentence
    saw_nothing: Label
    too_soon: Sentence
    rest: Sentence
    progress: Label
    done: Sentence


class TaskWords(_Words):
    instruction: Sentence
    control_instruction: Sentence
    labels: dict[str, Label]

    def question(self, control: bool) -> str:
        return self.control_instruction if control else self.instruction


class SpokenWords(_Words):
    opening: Sentence
    keys: Sentence
    touch: Sentence
    card: Sentence
    difficulty: Sentence
    difficulty_with_aphasia: Sentence | None = None  # None in a file of format 1
    no_hurry: Sentence

    def script(self, mode: str, aphasia: bool = False) -> list[str]:
        """What to say, in order, to a patient who answers by keys, touch or card."""
        pointing = self.difficulty_with_aphasia if aphasia else None
        return [self.opening, getattr(self, mode), pointing or self.difficulty, self.no_hurry]


class ConclusionWords(_Words):
    left_worse: Sentence
    right_worse: Sentence
    both_raised: Sentence
    fields_alike: Sentence
    alike_so_far: Sentence | None = None
    undecided: Sentence
    not_testable: Sentence


class CauseWords(_Words):
    left_not_seen: Sentence
    right_not_seen: Sentence
    left_partly_seen: Sentence | None = None
    right_partly_seen: Sentence | None = None
    neither_seen: Sentence
    not_understood: Sentence
    unreliable: Sentence


class OtherSideWords(_Words):
    impaired: Sentence
    cleared: Sentence


class UnnoticedWords(_Words):
    left: Sentence
    right: Sentence


class ChangeWords(_Words):
    left_improved: Sentence
    right_improved: Sentence
    both_improved: Sentence
    left_worsened: Sentence
    right_worsened: Sentence
    both_worsened: Sentence
    steady: Sentence
    cannot_say: Sentence


class SideWords(_Words):
    left: Label
    right: Label
    caption: Sentence


class StateWords(_Words):
    easier: Label
    alike: Label
    harder: Label
    not_seen: Label
    partly_seen: Label | None = None
    often_missed: Label | None = None
    seen: Label | None = None
    not_known: Label


class FamilyWords(_Words):
    """What a file of format 1 lacks is None, and the page then has it in English."""

    title: Sentence
    patient: Label
    date: Label
    about: Sentence
    conclusions: ConclusionWords
    causes: CauseWords
    other_side: OtherSideWords | None = None
    unnoticed: UnnoticedWords | None = None
    changes: ChangeWords | None = None
    doubtful: Sentence
    sides: SideWords
    states: StateWords
    cannot_decide: Sentence
    ask: Sentence
    contact: Label | None = None
    simulated: Sentence
    translation_note: Sentence | None = None


class Language(_Words):
    """One language's words. `code` is its file's name, such as `es` or `pt-PT`."""

    code: str
    format: Literal["1", "2"]
    name: Label
    english_name: Label
    direction: Annotated[Literal["ltr", "rtl"], BeforeValidator(lambda text: str(text).lower())]
    fonts: tuple[Label, ...] = ()
    provenance: Sentence
    screen: ScreenWords
    tasks: dict[str, TaskWords]
    spoken: SpokenWords
    family: FamilyWords

    @property
    def base_code(self) -> str:
        return base_of(self.code)

    @property
    def title(self) -> str:
        """For a menu: `Spanish (Español)`."""
        same = self.name == self.english_name
        return self.name if same else f"{self.english_name} ({self.name})"

    def all_text(self) -> str:
        """Everything that a patient may be shown, for checking that it can be drawn."""
        return " ".join(_texts(self.model_dump(include={"screen", "tasks", "spoken", "family"})))


def base_of(code: str) -> str:
    """The language without its region: `pt` for `pt-PT`."""
    return code.replace("_", "-").partition("-")[0].lower()


def _texts(words: object) -> list[str]:
    if isinstance(words, dict):
        return [text for part in words.values() for text in _texts(part)]
    return [words] if isinstance(words, str) else []
