"""What is known about a session before its first trial."""

import math
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from bedside_app.domain.assumed import assumptions_for
from bedside_app.domain.brief import is_brief
from bedside_app.domain.languages import ENGLISH, Language, stored_language
from bedside_app.domain.names import MAX_NAME_CHARACTERS, LesionSide, ResponseMode
from bedside_app.domain.settings import Protocol, Settings, with_config_words
from models.comparison.norms import Norms
from models.lesion.model import LesionModel
from models.patient.assumptions import Assumptions

MAX_TEXT_CHARACTERS = 10_000

ShortText = Annotated[str, Field(max_length=MAX_NAME_CHARACTERS)]
KnownLoss = Literal["none", "left", "right", "both"]


class Details(BaseModel):
    """What the examiner knows of the patient. None is "not recorded", never "no"."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    age: Annotated[int, Field(ge=0, le=120)] | None = None
    days_since_stroke: Annotated[int, Field(ge=0, le=40_000)] | None = None
    field_loss: KnownLoss | None = None
    neglect: KnownLoss | None = None
    glasses: bool | None = None
    seizure_history: bool | None = None
    acuity: ShortText | None = None  # as the clinic writes it, such as 6/9
    double_vision: bool | None = None
    aphasia: bool | None = None
    examiner: ShortText | None = None
    response_mode: ResponseMode = "keys"

    def has_known_loss(self, field: str) -> bool:
        return bool({self.field_loss, self.neglect} & {field, "both"})


class SessionInfo(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str
    patient: str
    lesion_side: LesionSide
    planned_side: LesionSide  # the side first entered, from which a replay starts
    protocol: str
    seed: int
    started: str  # local time with its offset, ISO 8601
    clock_started: str | None = None  # what the clock said, if `started` was corrected since
    simulated: bool
    blind: bool = False  # begun while a study hid sides and results from the examiner
    notes: Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]
    details: Details
    calibration: dict[str, Any] | None  # None when no window was used
    settings: Settings
    model: LesionModel
    norms: Norms | None = None
    # A new session takes the shipped assumptions, as its norms amend them. They never change.
    assumptions: Assumptions = Field(
        default_factory=lambda given: assumptions_for(
            given["settings"], given["norms"], given["details"].age
        )
    )
    language: str = ENGLISH
    language_words: dict[str, Any] | None = None  # a copy of a clinic's own language file
    software: str

    def filed_language(self) -> Language:
        """The patient's language as its file had it, whether or not that file still exists."""
        return stored_language(self.language, self.language_words)

    def wording(self) -> Language:
        """What this patient reads and hears: their language, with any words from the config."""
        return with_config_words(self.filed_language(), self.settings)

    def log_raised_above(self, task: str) -> float:
        """The log threshold above which a test is raised, and so counts only after checks."""
        factor, scale = self.settings.checks.raised_factor, self.settings.tasks[task].scale
        return min(self.assumptions.normal[task].log_level + math.log10(factor), scale.top)

    @property
    def protocol_settings(self) -> Protocol:
        return self.settings.protocols[self.protocol]

    @property
    def brief(self) -> bool:
        """Whether the dots last 300 ms or less, whether by choice or through a config."""
        return is_brief(self.settings)

    @property
    def mixed(self) -> bool:
        """Whether each trial's side was unpredictable."""
        return self.protocol_settings.fields == "mixed"
