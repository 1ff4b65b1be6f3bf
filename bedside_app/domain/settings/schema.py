"""What each setting may be."""

from collections.abc import Iterable, Mapping
from string import ascii_lowercase
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from bedside_app.domain.errors import BedsideError
from models.thresholds.identity import LESION_RELATIVE, TestName
from models.thresholds.scale import Scale
from stimuli.settings import StimulusSettings

Positive = Annotated[float, Field(gt=0, le=10_000)]
Seconds = Annotated[float, Field(ge=0, le=600)]
Count = Annotated[int, Field(ge=1, le=1000)]
Likely = Annotated[float, Field(gt=0.5, lt=1)]
Odds = Annotated[float, Field(gt=1)]
Text = Annotated[str, Field(min_length=1)]


class Section(BaseModel):
    """A part of `config.yaml`, which explains each field."""

    # A button box's keys are often digits, which YAML reads as numbers.
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )


class Choice(Section):
    key: Annotated[Text, Field(pattern=r"^[a-z0-9_]+$")]
    label: Text | None = None


class TaskSettings(Section):
    title: Text
    unit: Literal["deg", "ratio", "percent"]
    hardest: Positive
    easiest: Positive
    assumed_normal: Positive
    trial_s: Positive
    abbreviations: list[str]
    stimulus: dict[str, Positive]
    choices: Annotated[dict[str, Choice], Field(min_length=2)]
    instruction: Text | None = None
    control_instruction: Text | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.offset < self.hardest < self.assumed_normal < self.easiest:
            raise ValueError(
                f"hardest, assumed_normal and easiest must rise in that order, above {self.offset}"
            )
        if self.unit == "percent" and self.easiest > 100:
            raise ValueError("easiest cannot be above 100 percent")
        if self.unit == "deg" and self.easiest > 90:
            raise ValueError("easiest cannot be above 90 degrees")
        if len({choice.key for choice in self.choices.values()}) < len(self.choices):
            raise ValueError("each of the choices needs a key of its own")
        return self

    @property
    def offset(self) -> int:
        return 1 if self.unit == "ratio" else 0

    @property
    def scale(self) -> Scale:
        return Scale(
            hardest=self.hardest,
            easiest=self.easiest,
            offset=self.offset,
            guess_rate=1 / len(self.choices),
        )

    @property
    def assumed_log_normal(self) -> float:
        return self.scale.to_log(self.assumed_normal)

    @property
    def scale_signature(self) -> dict[str, float]:
        return {"hardest": self.hardest, "easiest": self.easiest, "log_offset": self.offset}

    def format(self, level: float) -> str:
        """A level as people write it: 4.2°, ×1.18 or 15%."""
        if self.unit == "ratio":
            return f"×{level:.2f}"
        digits = f"{level:.{2 if level < 1 else 1 if level < 10 else 0}f}"
        return digits + ("°" if self.unit == "deg" else "%")


class Protocol(Section):
    """A protocol's settings, which `config.yaml` describes. No behaviour depends on its name."""

    placement: Literal["staircase", "bayesian"]
    order: Literal["precomputed", "adaptive", "screen"]
    stop: Literal["battery", "settled", "conclusion", "change", "time"]
    fields: Literal["mixed", "blocked"] = "blocked"
    field_checks: Literal["first", "when_needed"] = "first"
    budget_min: Positive | None = None

    @property
    def is_screen(self) -> bool:
        return self.stop == "conclusion"

    @property
    def is_follow_up(self) -> bool:
        return self.stop == "change"

    @property
    def runs_every_test(self) -> bool:
        return self.stop == "battery"

    @property
    def settles_lesion_group(self) -> bool:
        return self.stop == "settled"

    @property
    def is_for_norms(self) -> bool:
        return self.stop == "time"


class StaircaseSettings(Section):
    steps_log10: Annotated[list[Annotated[float, Field(ge=0.01, le=1)]], Field(min_length=1)]
    min_trials: Count
    min_complete_trials: Count
    max_trials: Count
    target_sd_log10: Positive
    out_of_range_p: Likely

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.min_trials > self.max_trials:
            raise ValueError("min_trials cannot exceed max_trials")
        return self


class RapidSettings(Section):
    block_trials: Count
    min_gain: Annotated[float, Field(ge=0, le=1)] = 0  # sessions before 0.3.0 had none
    settled_p: Likely | None
    min_bits_per_min: Annotated[float, Field(ge=0)]
    typical_min: Positive


class ScreenSettings(Section):
    tasks: list[str]
    block_trials: Count
    typical_min: Positive
    longest_min: Annotated[float, Field(ge=2, le=10_000)]


class FollowUpSettings(Section):
    tasks: list[str] = ["coherence", "direction"]
    most_tasks: Count = 3
    longest_min: Annotated[float, Field(ge=2, le=10_000)] = 12


class CheckSettings(Section):
    able_p: Likely
    control_odds: Odds
    practice_odds: Odds
    later_practice_odds: Odds = 5
    recheck_odds: Odds
    fail_odds: Odds
    max_trials: Count
    control_every: Count
    raised_factor: Odds
    recheck_after: Count
    max_tasks_failed: Count
    side_practice_trials: Annotated[int, Field(ge=0, le=100)]
    max_imbalance: Annotated[int, Field(ge=2)]


class FatigueSettings(Section):
    recent_trials: Count
    control_errors: Count
    easy_errors: Count
    slowing: Odds


class MinuteSettings(Section):
    teach_s: Seconds
    change_s: Seconds
    answer_s: Seconds
    typical_trials: Count
    partner_trials: Annotated[int, Field(ge=0, le=1000)]
    practice_trials: Count
    rest_every_min: Annotated[float, Field(ge=0, le=600)]


class DisplaySettings(Section):
    distance_cm: Positive
    fixation_deg: Positive
    fixation_s: Seconds
    pointing_factor: Annotated[float, Field(ge=1, le=20)]
    feedback_s: Seconds
    advance: Literal["auto", "examiner"]
    saw_nothing_key: Text = "n"
    max_late_s: Positive
    max_timing_failures: Count
    max_gaze_deg: Annotated[float, Field(ge=0.5, le=45)] = 2


class ExaminerKeys(Section):
    go_on: Text
    panel: Text
    pause: Text
    void: Text
    undo: Text
    skip: Text
    stop: Text
    confirm: Text


class Settings(Section):
    stimulus: StimulusSettings
    tasks: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")], TaskSettings]
    protocols: dict[str, Protocol]
    staircase: StaircaseSettings
    rapid: RapidSettings
    screen: ScreenSettings
    follow_up: FollowUpSettings = FollowUpSettings()
    checks: CheckSettings
    fatigue: FatigueSettings
    minutes: MinuteSettings
    display: DisplaySettings
    examiner_keys: ExaminerKeys
    words: dict[str, Text]

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        examiner = [key for _, key in self.examiner_keys]
        answers = {choice.key for task in self.tasks.values() for choice in task.choices.values()}
        for key in examiner:
            if examiner.count(key) > 1 or key in answers:
                raise ValueError(f"examiner_keys: '{key}' has two meanings")
        return self

    def free_key(self, *preferred: str) -> str:
        """The first of these keys, or else a letter, that is neither an answer nor a command."""
        taken = {key for _, key in self.examiner_keys}
        taken |= {choice.key for task in self.tasks.values() for choice in task.choices.values()}
        return next(key for key in (*preferred, *ascii_lowercase) if key not in taken)

    @property
    def saw_nothing_key(self) -> str:
        return self.free_key(self.display.saw_nothing_key)

    def protocol(self, name: str) -> Protocol:
        if name not in self.protocols:
            known = ", ".join(self.protocols)
            raise BedsideError(f"The protocol must be one of {known}, not {name!r}.")
        return self.protocols[name]

    def with_only(self, tasks: Iterable[str]) -> Self:
        """The same settings for a part of the battery."""
        wanted = [tasks] if isinstance(tasks, str) else list(tasks)
        if not wanted or any(name not in self.tasks for name in wanted):
            known = ", ".join(self.tasks)
            raise BedsideError(f"The tasks must be one or more of {known}, not {wanted}.")
        kept = {name: task for name, task in self.tasks.items() if name in wanted}
        return self.model_copy(update={"tasks": kept})

    def stimulus_signature(self) -> dict[str, float]:
        """Every setting that thresholds depend on, in one mapping, as models and exports store it.

        A task's unit appears as `log_offset`, since that is its only effect on a threshold.
        """
        own = {
            f"{name}.{key}": value
            for name, task in self.tasks.items()
            for key, value in (task.stimulus | task.scale_signature).items()
        }
        return vars(self.stimulus) | own

    def test_names(self) -> list[TestName]:
        """Each task's contralesional and ipsilesional test, in the order of the tasks."""
        return [TestName(task, side) for task in self.tasks for side in LESION_RELATIVE]

    def task_scales(self) -> dict[str, Scale]:
        return {name: task.scale for name, task in self.tasks.items()}

    def test_scales(self) -> dict[str, Scale]:
        return {str(test): self.tasks[test.task].scale for test in self.test_names()}

    def assumed_log_normals(self) -> dict[str, float]:
        """Each test's assumed unimpaired level, on its log scale."""
        return {str(test): self.tasks[test.task].assumed_log_normal for test in self.test_names()}


def stimulus_differences(first: Mapping[str, float], second: Mapping[str, float]) -> list[str]:
    """Where two signatures disagree, in words. A task that only one of them has is no conflict."""
    return [
        f"dots of {value:g} s against {second[key]:g} s"
        if key == "interval_s"  # Brief dots change it for examiners who never see a config.
        else f"{key} {value:g} against {second[key]:g}"
        for key, value in first.items()
        if key in second and second[key] != value
    ]
