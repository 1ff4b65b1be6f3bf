"""What a session concludes, overall and for each task. It is decided here and nowhere else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import FIELDS, Ending, Field, Part, other_field
from bedside_app.domain.result import (
    ConclusionCode,
    FieldResult,
    FieldState,
    NotTestableCause,
    Omissions,
    PartState,
    Ratio,
    Reliability,
    Score,
    TaskFinding,
)
from bedside_app.scoring.evidence import field_number, impaired_fields
from bedside_app.scoring.sight import unseen_fields
from models.patient.findings import Findings
from models.patient.ratios import Difference


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """The facts that the conclusion rests on, and what follows from them."""

    info: SessionInfo
    tests: Sequence[Score]
    findings: Findings
    # The fields that would be impaired if the tests that still await their checks were counted.
    impaired_if_checks_pass: tuple[Field, ...]
    failed_easiest: Mapping[Field, list[str]]  # the tasks whose easiest level was failed there
    parts: Mapping[Field, dict[Part, PartState]]
    omissions: Mapping[Field, Omissions]
    reliability: Reliability
    ending: Ending | None

    @cached_property
    def unseen(self) -> list[Field]:
        return unseen_fields(self.tests)

    @cached_property
    def not_testable_cause(self) -> NotTestableCause | None:
        if self.unseen:
            return "unseen"
        if self.reliability.grade == "poor":
            return "untrustworthy"
        statuses = {test.status for test in self.tests}
        nothing_passed = "not_understood" in statuses and not any(t.scored for t in self.tests)
        no_more_tries = self.ending == "budget" or statuses - {"skipped"} == {"not_understood"}
        if self.ending == "no_motion" or (nothing_passed and no_more_tries):
            return "not_understood"
        return None

    def is_fully_seen(self, field: Field) -> bool:
        """Whether still figures were seen in every part of the field."""
        return set(self.parts[field].values()) == {"seen"}

    @cached_property
    def impaired(self) -> tuple[Field, ...]:
        """The fields in which a deficit is shown, and which are known to be seen."""
        # A screen ends as soon as a deficit has passed its checks, so an open one has shown none.
        went_on = self.findings.posterior.prior.battery_under_way
        open_screen = self.info.protocol_settings.is_screen and not (self.ending or went_on)
        if self.not_testable_cause or open_screen:
            return ()
        fields = impaired_fields(self.findings)
        return fields if all(map(self.is_fully_seen, fields)) else ()

    @cached_property
    def awaiting_checks(self) -> tuple[Field, ...]:
        """The fields that look impaired, while a check that must come first is unfinished."""
        if self.impaired:
            return ()
        return impaired_fields(self.findings) or self.impaired_if_checks_pass

    @cached_property
    def other_field_impaired_too(self) -> bool:
        """Whether one field is worse, and the better field is impaired as well."""
        if len(self.impaired) != 1:
            return False
        return self.findings.level_raised and self.is_fully_seen(other_field(self.impaired[0]))

    @cached_property
    def task_findings(self) -> dict[str, TaskFinding]:
        begun = {t.task for t in self.tests if t.trials or t.status == "not_understood"}
        found: dict[str, TaskFinding] = {
            task: "undecided" if task in begun else "not_done" for task in self.info.settings.tasks
        }
        if self.not_testable_cause or self.awaiting_checks:
            return found
        failed = {task for tasks in self.failed_easiest.values() for task in tasks}
        for task in found.keys() - failed:
            if self.findings.is_cleared(task):
                found[task] = "alike"
        if self.impaired == FIELDS:
            found |= dict.fromkeys(self.findings.tasks_raised_in_both, "both_raised")
        elif self.impaired:
            worse = self.findings.tasks_worse_in(field_number(self.impaired[0]))
            found |= dict.fromkeys(worse, _worse_code(self.impaired[0]))
        return found

    @cached_property
    def code(self) -> ConclusionCode:
        if self.not_testable_cause:
            return "not_testable"
        if self.impaired:
            return "both_raised" if self.impaired == FIELDS else _worse_code(self.impaired[0])
        found = set(self.task_findings.values())
        if "alike" not in found:
            return "undecided"
        return "fields_alike" if found == {"alike"} else "alike_so_far"

    @cached_property
    def seeing_field(self) -> Field | None:
        """When only one field is unseen: the other field, if its answers can be trusted."""
        usable = len(self.unseen) == 1 and self.reliability.grade != "poor"
        return other_field(self.unseen[0]) if usable else None

    @cached_property
    def seeing_field_impaired(self) -> bool:
        field = self.seeing_field
        return field is not None and self.findings.level_raised and self.is_fully_seen(field)

    @cached_property
    def cleared_in_seeing_field(self) -> list[str]:
        findings, field = self.findings, self.seeing_field
        if field is None or not findings.level_cleared:
            return []
        tasks = filter(findings.one_field_deficit_ruled_out, findings.posterior.pairs)
        return [task for task in tasks if task not in self.failed_easiest[field]]

    @cached_property
    def ratio_tasks(self) -> list[str]:
        if self.not_testable_cause:
            return []
        if len(self.impaired) == 1:
            return self.findings.affected_tasks(field_number(self.impaired[0]))
        return self.findings.paired

    def field_results(self) -> dict[Field, FieldResult]:
        return {
            field: FieldResult(
                state=self._state(field),
                parts=self.parts[field],
                cleared_tasks=self.cleared_in_seeing_field if field == self.seeing_field else [],
            )
            for field in FIELDS
        }

    def _state(self, field: Field) -> FieldState:
        if field in self.unseen:
            return "unseen"
        if field in self.impaired or self.other_field_impaired_too or self.seeing_field_impaired:
            return "severe" if self.failed_easiest[field] else "impaired"
        if self.impaired:
            return "better"
        return "alike" if self.code == "fields_alike" else "unknown"


def as_ratio(difference: Difference) -> Ratio:
    ratio, low, high = (
        None if end is None else round(10**end, 3)
        for end in (difference.estimate, difference.low, difference.high)
    )
    return Ratio(ratio=ratio, low=low, high=high)


def _worse_code(field: Field) -> Literal["left_worse", "right_worse"]:
    return "left_worse" if field == "left" else "right_worse"
