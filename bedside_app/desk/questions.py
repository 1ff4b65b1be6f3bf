"""Each protocol as the question that it answers. All that the desk says of a protocol is here."""

from typing import NamedTuple

from bedside_app.domain.names import Ending
from bedside_app.records.catalogue import Listing


class Question(NamedTuple):
    protocol: str
    title: str
    asks: str = ""
    # The endings that mean the question is answered, and the button that then replaces Resume.
    own_endings: tuple[Ending, ...] = ("settled",)
    continue_button: str = "Go on to the full p&rofile…"
    # A test that stops as soon as it looks bad overstates the deficit, so it is a poor baseline.
    stops_at_a_deficit: bool = False


SCREEN = Question(
    "screen",
    "Screen",
    "Is motion vision impaired, and on which side?",
    own_endings=("settled", "budget"),
    stops_at_a_deficit=True,
)
FOLLOW_UP = Question(
    "follow_up",
    "Follow-up",
    "Has motion vision changed since the last visit?",
    own_endings=("settled", "budget"),
    continue_button="Measu&re these tasks in full…",
)
LESION_GROUP = Question(
    "rapid", "Lesion group", "Which lesion site fits the pattern of loss?", stops_at_a_deficit=True
)
FULL_PROFILE = Question("standard", "Full profile", "How good is each task, in each field?")
NORMS = Question(
    "volunteer",
    "Norms",
    "How well does a healthy person do each task?",
    own_endings=("settled", "budget"),
)
ALL = SCREEN, FOLLOW_UP, LESION_GROUP, FULL_PROFILE, NORMS

# What the form offers. The first is chosen in advance.
FOR_A_PATIENT = SCREEN, FOLLOW_UP, LESION_GROUP, FULL_PROFILE
FOR_A_DEFICIT = FOLLOW_UP, SCREEN, LESION_GROUP, FULL_PROFILE
FOR_A_VOLUNTEER = NORMS, FULL_PROFILE
# A follow-up's tasks would give the last result away, and a lesion group needs the side.
FOR_A_BLIND_STUDY = SCREEN, FULL_PROFILE


def question_of(protocol: str) -> Question:
    """A protocol with no question, such as `paper` or a clinic's own, is shown by its name."""
    known = (question for question in ALL if question.protocol == protocol)
    return next(known, Question(protocol, f"Protocol “{protocol}”"))


def resume_button(visit: Listing) -> str:
    question = question_of(visit.protocol)
    done = visit.resumable and visit.ending in question.own_endings
    return question.continue_button if done else "&Resume…"


class SessionPlan(NamedTuple):
    """The question as the examiner has set it on the form."""

    protocol: str = SCREEN.protocol
    tasks: tuple[str, ...] | None = None  # None leaves them to the protocol
    limit_min: int | None = None
    brief: bool = False
