"""The one sentence that a clinician reads first. It is computed here and nowhere else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import FIELDS, Ending, Field, Part, contralesional_field, other_field
from bedside_app.domain.result import (
    Conclusion,
    ConclusionCode,
    FieldResult,
    FieldState,
    NotTestableCause,
    PartState,
    Reliability,
    Score,
)
from bedside_app.scoring.evidence import FieldEvidence
from bedside_app.scoring.sight import unseen_fields
from bedside_app.scoring.summary import task_titles


@dataclass(frozen=True, kw_only=True)
class Grounds:
    """All that the conclusion rests on."""

    info: SessionInfo
    tests: Sequence[Score]
    evidence: FieldEvidence
    # With the raised tests too that still await their checks. None if there are no such tests.
    if_checks_pass: FieldEvidence | None
    parts: Mapping[Field, dict[Part, PartState]]
    reliability: Reliability
    ending: Ending | None

    @property
    def not_testable_cause(self) -> NotTestableCause | None:
        if unseen_fields(self.tests):
            return "unseen"
        if self.reliability.grade == "poor":
            return "untrustworthy"
        statuses = {test.status for test in self.tests}
        nothing_passed = self.tasks_not_understood and not any(test.scored for test in self.tests)
        no_more_tries = self.ending == "budget" or statuses - {"skipped"} == {"not_understood"}
        if self.ending == "no_motion" or (nothing_passed and no_more_tries):
            return "not_understood"
        return None

    @property
    def tasks_not_understood(self) -> bool:
        return any(test.status == "not_understood" for test in self.tests)

    @property
    def code(self) -> ConclusionCode:
        """The evidence's, once the checks allow it."""
        unchecked = any(set(self.parts[f].values()) != {"seen"} for f in self.evidence.impaired)
        too_soon = self.if_checks_pass and self.evidence.code == "fields_alike"
        return "undecided" if unchecked or too_soon else self.evidence.code

    def failed_easiest(self, field: Field) -> list[str]:
        beyond = (t.slot for t in self.tests if t.status == "beyond_range")
        slots = dict.fromkeys((*beyond, *self.evidence.failed_easiest))
        return [slot.task for slot in slots if slot.field == field]


def conclude(grounds: Grounds) -> Conclusion:
    if cause := grounds.not_testable_cause:
        return Conclusion(
            code="not_testable", headline=f"Not testable: {_why_not(grounds, cause)}."
        )
    evidence, code = grounds.evidence, grounds.code
    if code == "undecided":
        headline = f"Undecided: {_why_undecided(grounds)}."
    elif evidence.worse:
        headline = _one_field_worse(grounds, evidence.worse)
    elif code == "both_raised":
        headline = _both_raised(grounds)
    else:
        level = "is worse than the clinic's norms" if evidence.by_norms else "looks impaired"
        headline = f"Motion vision is alike in the two fields, and neither {level}"
        if grounds.tasks_not_understood and evidence.difference:
            done = task_titles(grounds.info, evidence.difference.each)
            headline += f" on the tasks that could be done ({done})"
        headline += "."
    if evidence.difference is None:
        return Conclusion(code=code, headline=headline)
    overall = evidence.difference.overall
    overall = overall if evidence.first_field == "left" else -overall
    ratio, low, high = (
        None if end is None else round(10**end, 3)
        for end in (overall.estimate, overall.low, overall.high)
    )
    return Conclusion(code=code, headline=headline, ratio=ratio, low=low, high=high)


def field_results(grounds: Grounds, conclusion: Conclusion) -> dict[Field, FieldResult]:
    def state(field: Field) -> FieldState:
        if field in unseen_fields(grounds.tests):
            return "unseen"
        if conclusion.code in ("not_testable", "undecided"):
            return "unknown"
        if conclusion.code == "fields_alike":
            return "alike"
        if field in grounds.evidence.impaired or field in _also_raised(grounds):
            return "severe" if grounds.failed_easiest(field) else "impaired"
        return "better"

    return {field: FieldResult(state=state(field), parts=grounds.parts[field]) for field in FIELDS}


def _why_not(grounds: Grounds, cause: NotTestableCause) -> str:
    if cause == "untrustworthy":
        reason = grounds.reliability.reasons[0]
        return f"the answers cannot be trusted, since {reason[0].lower()}{reason[1:-1]}"
    if cause == "not_understood":
        return "no motion task was understood, though a loss in both fields would look the same"
    unseen = unseen_fields(grounds.tests)
    if len(unseen) == len(FIELDS):
        return "the patient did not see the dots in either field"
    if any(test.scored and test.field in unseen for test in grounds.tests):
        return f"the patient did not see the dots in the {unseen[0]} field for part of the session"
    return f"the patient did not see the dots in the {unseen[0]} field, or in part of it"


def _why_undecided(grounds: Grounds) -> str:
    evidence = grounds.evidence
    if impaired := evidence.impaired or (grounds.if_checks_pass or evidence).impaired:
        which = "both fields look" if len(impaired) > 1 else f"the {impaired[0]} field looks"
        return f"{which} impaired, but the checks of sight and alertness are not finished"
    if grounds.if_checks_pass:
        return "a threshold looks raised, but the checks of sight and alertness are not finished"
    failed = [
        f"in the {field} field for {task_titles(grounds.info, tasks)}"
        for field in FIELDS
        if (tasks := grounds.failed_easiest(field))
    ]
    if evidence.difference is None:
        also = f", though the easiest level failed {failed[0]}" if failed else ""
        return f"no task is scored in both fields{also}"
    if failed:
        return f"the easiest level failed {' and '.join(failed)}, but no field is shown to be worse"
    if evidence.difference.rules_out_large_deficit:
        doubt = (
            "worse than the clinic's norms"
            if evidence.by_norms
            else "impaired, which only a clinic's norms can settle"
        )
        return f"the two fields are alike, but both may be {doubt}"
    return "the answers neither show nor rule out a deficit in one field"


def _also_raised(grounds: Grounds) -> list[Field]:
    """The other field to a worse one, when it is raised too and is known to be seen."""
    raised = (f for f in grounds.evidence.raised if f not in grounds.evidence.impaired)
    return [field for field in raised if set(grounds.parts[field].values()) == {"seen"}]


def _one_field_worse(grounds: Grounds, worse: Field) -> str:
    difference, other = grounds.evidence.difference, other_field(worse)
    assert difference
    severe = bool(grounds.failed_easiest(worse))
    sentence = f"Motion vision is {'far ' * severe}worse in the {worse} field than in the {other}"
    if not difference.overall.sign:
        tasks = [task for task, contrast in difference.each.items() if contrast.sign]
        sentence += f" for {task_titles(grounds.info, tasks)}"
    if severe:
        sentence += ": the loss is severe, since even the easiest level was failed"
    if _also_raised(grounds):
        sentence += f", and the {other} field is impaired too"
    if contralesional_field(grounds.info.lesion_side) == other:
        sentence += "; that is the lesion's own side, so check the side entered"
    return f"{sentence}."


def _both_raised(grounds: Grounds) -> str:
    severely = "severely " * all(grounds.failed_easiest(field) for field in FIELDS)
    against = (
        "thresholds are above the clinic's norms"
        if grounds.evidence.by_norms
        else "with no norms to go by, thresholds are far above any plausible normal level"
    )
    return f"Motion vision is {severely}impaired in both fields: {against}."
