"""The change since an earlier visit, in a code and a sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from bedside_app.domain.events import Event, after_undos, answers
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.names import FIELDS, Slot, Verdict
from bedside_app.domain.result import Change
from bedside_app.domain.settings import Settings
from bedside_app.scoring.conclusion import Assessment
from bedside_app.scoring.evidence import Evidence, counted_tests, fields_not_seen, prior_for
from bedside_app.scoring.summary import task_titles
from models.patient.change import change_between
from models.patient.findings import Findings


@dataclass(frozen=True)
class Baseline:
    """The earlier visit with which a session is compared."""

    info: SessionInfo
    events: Sequence[Event]
    verdicts: Mapping[Slot, Verdict]

    @cached_property
    def findings(self) -> Findings:
        prior = prior_for(self.info, self.info.lesion_side, after_undos(self.events))
        evidence = Evidence.from_answers(self.info, answers(self.events))
        return evidence.findings(prior, counted_tests(self.verdicts))


@dataclass(frozen=True)
class History:
    """What is known of the patient before a session."""

    digest: str = ""  # of the earlier visits; empty if there are none
    baseline: Baseline | None = None  # None if no earlier visit can be compared
    before_baseline: Baseline | None = None  # the comparable visit before that one

    @property
    def same_day(self) -> list[Findings]:
        """The screen that led to the baseline on the same day, if any. The two are pooled."""
        if not (self.baseline and self.before_baseline):
            return []
        first, second = self.before_baseline.info, self.baseline.info
        led_to_it = first.protocol_settings.is_screen and second.protocol_settings.is_follow_up
        same_day = first.started[:10] == second.started[:10] and first.started <= second.started
        return [self.before_baseline.findings] if led_to_it and same_day else []


FIRST_VISIT = History()


def follow_up_tasks(settings: Settings, history: History) -> list[str]:
    """The last follow-up's tasks, or those that were impaired, or else the config's defaults."""
    wanted: list[str] = []
    if baseline := history.baseline:
        findings = baseline.findings
        if baseline.info.protocol_settings.is_follow_up:
            wanted = list(baseline.info.settings.tasks)
        elif findings.worse_field is not None:
            wanted = findings.affected_tasks(findings.worse_field)
        elif findings.level_raised:
            wanted = findings.tasks_raised_in_both
    ranked = dict.fromkeys([*settings.follow_up.tasks, *settings.screen.tasks, *settings.tasks])
    known = [task for task in ranked if task in settings.tasks]
    usual = known[: len(settings.follow_up.tasks) or 1]
    return [task for task in known if task in wanted][: settings.follow_up.most_tasks] or usual


def change_since(history: History, assessment: Assessment) -> Change | None:
    info, findings, unseen = assessment.info, assessment.findings, assessment.unseen
    if history == FIRST_VISIT:
        return None
    if history.baseline is None:
        return _cannot_say("no earlier visit has trusted answers to the same kind of dots")
    if assessment.reliability.grade == "poor":
        return _cannot_say("this visit's answers cannot be trusted")
    if differing := sorted(fields_not_seen(history.baseline.verdicts) ^ set(unseen)):
        when = "now, but were at the last visit" if differing[0] in unseen else "at the last visit"
        return _cannot_say(f"the dots in the {differing[0]} field were not seen {when}")
    change = change_between(history.baseline.findings, findings, *history.same_day)
    if not change.tasks:
        return _cannot_say("no task was scored in the same field at both visits")
    tasks, names = task_titles(info, change.tasks), [FIELDS[field] for field in change.fields]
    subject = f"the {names[0]} field" if len(names) == 1 else "both fields"
    if change.code in ("improved", "worsened"):
        return Change(
            code=change.code,
            field=names[0] if len(names) == 1 else "both",
            headline=f"Since the last visit, motion vision in {subject} has {change.code} on "
            f"{tasks}, by more than chance or practice explains.",
        )
    compared = subject if names else "the gap between the fields"
    if change.code == "steady":
        return Change(
            code="steady",
            field=None,
            headline=f"Steady since the last visit: a threefold change in {compared} is ruled out, "
            f"on {tasks}.",
        )
    if change.smallest_shown is None:
        return _cannot_say(f"the answers on {tasks} only bound a threshold at one of the visits")
    return _cannot_say(
        f"on {tasks}, these two visits could only have shown a change of about "
        f"{10**change.smallest_shown:.1f} times or more in {compared}"
    )


def _cannot_say(why: str) -> Change:
    headline = f"Cannot say whether motion vision has changed: {why}."
    return Change(code="cannot_say", field=None, headline=headline)
