"""Everything that the policy knows of a session at one moment, as an immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from bedside_app.domain.events import Answered, BlockBegan, Check, Event
from bedside_app.domain.info import SessionInfo
from bedside_app.domain.minutes import TimeSpent
from bedside_app.domain.names import (
    FIELDS,
    Ending,
    Field,
    LesionSide,
    Place,
    ResponseMode,
    Slot,
    Verdict,
)
from bedside_app.domain.settings import Settings
from bedside_app.engine.progress import TestProgress
from bedside_app.scoring.evidence import Evidence, prior_for
from models.patient.findings import Findings
from models.patient.prior import Prior

NOT_REACHED = Verdict("not_reached", closed=False)
PARTIAL = Verdict("partial", closed=False)
UNCHECKED = Verdict("unreliable", "it looks raised, and its checks were not finished", closed=False)
# Answers that favour ability over guessing by these log odds make a recheck unnecessary.
_NO_RECHECK_LOG_ODDS = 0.5
# A field's answers show that it is seen once they favour ability by these log odds.
_SEEN_LOG_ODDS = 2


class Sight(NamedTuple):
    """What the checks have shown of one field."""

    unseen: bool = False
    reported_unseen: bool = False  # by the examiner, so that no more figures are shown there
    figures: tuple[Answered, ...] = ()
    suspect: bool = False  # a loss is recorded there, or a check has failed
    passes: int = 0  # whole-field checks, since the last failure
    passed_long_check: bool = False
    passed_with: frozenset[str] = frozenset()  # tasks whose figures were seen
    missed_with: frozenset[str] = frozenset()  # tasks whose figures failed, since the last pass
    spot_checks: int = 0
    trials_since_check: int = 0
    saw_nothing: int = 0  # on test trials since the last whole-field check
    log_odds_answering: float = 0  # against guessing, over all of the field's test trials

    @property
    def appears_seen(self) -> bool:
        """Whether a check or good answers show sight. A deficit needs more: see `confirmed_for`."""
        return self.passes > 0 or (not self.suspect and self.log_odds_answering > _SEEN_LOG_ODDS)

    def confirmed_for(self, test: TestProgress) -> bool:
        """Whether sight is certain enough for this test to show a deficit.

        A blind part passes one short check by luck too often, so it takes two checks or a long one.
        It always takes two in a suspect field, or for a threshold beyond the range.
        """
        one_will_do = self.passed_long_check and not (self.suspect or test.beyond_range)
        return self.passes > 1 or one_will_do


@dataclass(frozen=True, kw_only=True)
class State:
    info: SessionInfo
    side: LesionSide
    response_mode: ResponseMode
    tests: Mapping[Slot, TestProgress]
    sight: Mapping[Field, Sight]
    prior: Prior = field(repr=False)
    evidence: Evidence = field(repr=False)
    log: tuple[Event, ...] = field(default=(), repr=False)  # without what was undone

    # These two also count what was undone.
    shown: int = 0
    time: TimeSpent = field(default_factory=TimeSpent)

    answered: int = 0
    fixation_breaks: int = 0
    # How often each choice was the right answer, by task, place, kind of trial and choice.
    correct_choice_counts: Mapping[tuple[str, ...], int] = field(default_factory=dict)

    checks: Mapping[Check, tuple[Answered, ...]] = field(default_factory=dict)  # under way
    practice_passed: Mapping[str, Place] = field(default_factory=dict)  # where, for each task
    ability_shown: frozenset[str] = frozenset()  # tasks whose test trials have shown ability
    side_practice: tuple[Place, ...] = ()  # where each practice trial at the side was shown
    reported_unseen: Slot | None = None  # by the examiner, and not yet acted on

    block: BlockBegan | None = None
    block_trials: int = 0  # test trials since it began
    explained: tuple[str, ...] = ()  # the tasks explained in this sitting, the latest last
    rested_at_s: float = 0
    may_rest: bool = False  # between a block's beginning and its first trial

    ending: Ending | None = None
    overridden_endings: frozenset[Ending] = frozenset()  # the examiner chose to go on from these
    requested_test: Slot | None = None  # the one test that the examiner asked for before stopping

    @classmethod
    def before_testing(cls, info: SessionInfo) -> Self:
        untested = {
            name: TestProgress.untested(task, info.settings, info.log_raised_above(name))
            for name, task in info.settings.tasks.items()
        }
        return cls(
            info=info,
            side=info.planned_side,
            response_mode=info.details.response_mode,
            tests={Slot(task, side): untested[task] for task in untested for side in FIELDS},
            prior=prior_for(info, info.planned_side),
            evidence=Evidence.from_answers(info),
            sight={side: Sight(suspect=info.details.has_known_loss(side)) for side in FIELDS},
        )

    @property
    def settings(self) -> Settings:
        return self.info.settings

    @cached_property
    def findings(self) -> Findings:
        """What the answers show, supposing that every outstanding check will be passed."""
        under_way = self.under_way()
        counted = (
            slot
            for slot, test in self.tests.items()
            if (test.trials or slot in under_way)
            and (test.closed is None or test.closed.scored)
            and not self.sight[slot.field].unseen
        )
        return self.evidence.findings(self.prior, counted)

    def open_tests(self, task: str | None = None) -> list[Slot]:
        return [s for s, test in self.tests.items() if not test.closed and task in (None, s.task)]

    def under_way(self) -> list[Slot]:
        """The open tests of the present block."""
        return [s for s in self.block.tests if not self.tests[s].closed] if self.block else []

    def log_odds_answering(self, slot: Slot) -> list[float]:
        """The log odds against guessing of this test, and of its partner if fields are mixed."""
        together = (slot, slot.partner) if self.info.mixed else (slot,)
        return [self.tests[each].log_odds_answering for each in together]

    def verdict(self, slot: Slot) -> Verdict:
        """The verdict that a test would have if the session stopped now."""
        test, sight = self.tests[slot], self.sight[slot.field]
        if test.closed or not test.trials:
            return test.closed or NOT_REACHED
        seen = sight.confirmed_for(test) if test.failing else sight.appears_seen
        needs_check = self.fatigue_not_excluded(slot) or (test.raised and not seen)
        return UNCHECKED if needs_check else PARTIAL

    def fatigue_not_excluded(self, slot: Slot) -> bool:
        """Whether the threshold has risen, with answers that are little better than guesses."""
        answering = sum(self.log_odds_answering(slot)) > _NO_RECHECK_LOG_ODDS
        return self.tests[slot].rose_since_ability_shown and not answering
