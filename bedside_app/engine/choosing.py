"""`choose` proposes the next step from the state alone."""

import random
from collections.abc import Sequence

from bedside_app.domain.events import Check, CheckBegan, CheckEnded, Decision, Ended
from bedside_app.domain.names import FIELDS, Field, Kind, Part, Place, Slot
from bedside_app.engine import checks, inference
from bedside_app.engine.outlook import minutes_left
from bedside_app.engine.plans import plan_for
from bedside_app.engine.plans.battery import CHECK_MINUTES, Battery
from bedside_app.engine.progress import enough_together
from bedside_app.engine.state import State
from bedside_app.engine.steps import Rest, Step, Teaching, Trial
from bedside_app.scoring.evidence import impaired_fields

# While only one field is being checked, it gets this share of the trials. The check then ends
# soon, and the patient still cannot foresee the side.
_CHECKED_FIELD_SHARE = 2 / 3


def choose(state: State) -> Step | list[Decision] | None:
    """A step for the patient, or decisions to log and apply first, or None once it has ended."""
    if state.ending:
        return None
    plan = plan_for(state)
    found = _end_decided_check(state) or _urgent_step(state) or _in_block(state, plan)
    if not isinstance(found, Trial):
        return found
    # Checks may run a little past the time limit. Practice, which alone has feedback, may not.
    limit_min = plan.time_limit_min + (0 if found.feedback else CHECK_MINUTES)
    if state.shown and state.time.plus(state.settings, found.task).minutes > limit_min:
        return [Ended("budget")]
    since_rest_min = (state.time.seconds - state.rested_at_s) / 60
    rest_due = since_rest_min >= state.settings.minutes.rest_every_min
    if rest_due and state.may_rest and state.answered:
        spent_min = state.time.minutes
        # TestProgress is measured against the longest time left, so that it is never overstated.
        left_min = minutes_left(state, longest=True)
        return Rest(trial=found, progress=spent_min / (spent_min + left_min))
    if state.explained[-1:] != (found.task,):
        return Teaching(trial=found, reminder=found.task in state.explained)
    return found


def _end_decided_check(state: State) -> list[Decision]:
    for check in state.checks:
        if (passed := checks.outcome(state, check)) is not None:
            return [CheckEnded(check, passed), *inference.consequences(state, check, passed)]
    return []


def _urgent_step(state: State) -> Trial | list[Decision]:
    """Checks that the patient can do the task come before all else, and then any failed field."""
    if not state.reported_unseen:
        for check in state.checks:
            if check.kind == "practice" or check.purpose == "any_figure":
                return _check_trial(state, check)
    return inference.settle_failed_fields(state)


def _in_block(state: State, plan: Battery) -> Trial | list[Decision]:
    slots, block = state.under_way(), state.block
    if not (slots and block):
        return [plan.next_block()]
    task = slots[0].task
    if task not in state.practice_passed:
        return [CheckBegan(Check("practice", task, "centre", slots[0]))]
    if trial := _side_practice(state, slots[0]):
        return trial

    used_up = bool(block.trials_each and state.block_trials >= block.trials_each * len(slots))
    # A test with enough trials goes on until its partner has too, or the side would be predictable.
    finished = [slot for slot in slots if plan.closes_beyond_range(state.tests[slot])]
    enough = enough_together([state.tests[slot] for slot in slots], state.settings)
    if enough and (used_up or not block.trials_each):
        finished = slots
    block_ends = used_up or state.time.minutes >= plan.time_limit_min or plan.leaves_block()
    leaving = slots if block_ends else finished
    if check := _check_due(state, plan, leaving, finished):
        return [CheckBegan(check)]
    if state.checks or not leaving:
        return _next_trial(state, plan)
    closed: list[Decision] = [
        inference.close_scored(
            state, slot, "beyond_range" if state.tests[slot].beyond_range else "complete"
        )
        for slot in finished
    ]
    return closed or [plan.next_block()]


def _check_due(
    state: State, plan: Battery, leaving: Sequence[Slot], finished: Sequence[Slot]
) -> Check | None:
    """`leaving` are the tests whose trials end for now, and `finished` those that end for good."""
    impaired: Sequence[Field] = ()
    if leaving:
        impaired = FIELDS if state.findings.level_raised else impaired_fields(state.findings)
    relied_on = [
        slot
        for slot in leaving
        if not plan.watches_posterior or slot in finished or slot.field in impaired
    ]
    routine, task = plan.protocol.field_checks == "first", state.under_way()[0].task
    for slot in _free_to_measure(state):
        stakes = checks.Stakes(slot in leaving, slot in relied_on, slot.field in impaired)
        if check := checks.figures_due(state, slot, stakes, routine=routine):
            return check
        watched = stakes.leaving or plan.watches_posterior
        if watched and (check := checks.omissions_check_due(state, slot, impaired=stakes.impaired)):
            return check
    for field, sight in state.sight.items():
        idle = all(check.place != field for check in state.checks)
        if sight.unseen and idle and (check := checks.mapping_due(state, Slot(task, field))):
            return check
    return None if state.checks else checks.recheck_due(state, leaving, relied_on)


def _free_to_measure(state: State) -> list[Slot]:
    """The tests under way whose field is not being checked, and has not just failed."""
    busy = {check.place for check in state.checks}
    return [
        slot
        for slot in state.under_way()
        if slot.field not in busy and slot.task not in state.sight[slot.field].missed_with
    ]


def _next_trial(state: State, plan: Battery) -> Trial:
    """Draws a side, and gives it a trial of its check if one is under way, or else of its test."""
    needs: dict[Place, Check | Slot] = {check.place: check for check in state.checks}
    if state.info.mixed or not needs:
        needs |= {slot.field: slot for slot in _free_to_measure(state)}
    checked = [check.place for check in state.checks if check.purpose != "spot"]
    if len(checked) == 1:
        left_share = _CHECKED_FIELD_SHARE if checked == ["left"] else 1 - _CHECKED_FIELD_SHARE
    else:
        left_share = 0.5 if checked else plan.left_share()
    need = needs.get(_draw_side(state, left_share)) or next(iter(needs.values()))
    if isinstance(need, Check):
        return _check_trial(state, need)
    level = plan.level(need)
    return _trial(state, "test", need.task, need.field, need, level=level)


def _draw_side(state: State, left_share: float = 0.5) -> Field:
    """The side is drawn again after a fixation break, so the repeated trial's is unpredictable."""
    rng = random.Random(f"{state.info.seed}/side/{state.answered}/{state.fixation_breaks}")
    return "left" if rng.random() < left_share else "right"


def _side_practice(state: State, serves: Slot) -> Trial | None:
    """A few trials before the first test teach fixation. Their answers decide nothing."""
    done = state.side_practice
    if len(done) >= state.settings.checks.side_practice_trials or state.checks:
        return None
    if any(test.trials for test in state.tests.values()):
        return None
    fields = [field for field in FIELDS if not state.sight[field].unseen]
    field = min(fields, key=lambda side: (done.count(side), side != _draw_side(state)))
    return _trial(state, "practice", serves.task, field, serves, feedback=True)


def _check_trial(state: State, check: Check) -> Trial:
    part = checks.next_part(state, check)
    feedback = check.purpose == "practice"
    return _trial(
        state, check.kind, check.task, check.place, check.serves, part=part, feedback=feedback
    )


def _trial(
    state: State,
    kind: Kind,
    task: str,
    place: Place,
    serves: Slot,
    *,
    level: float | None = None,
    part: Part | None = None,
    feedback: bool = False,
) -> Trial:
    settings = state.settings
    # The seed counts every trial shown, so a voided or undone one comes back with new dots.
    rng = random.Random(f"{state.info.seed}/dots/{state.shown}")
    # The right answer is drawn at random, except that no choice may get far ahead of another.
    # Exact balancing would let the patient predict the last answers of a run.
    counts = {
        choice: state.correct_choice_counts.get((task, place, kind, choice), 0)
        for choice in settings.tasks[task].choices
    }
    limit = min(counts.values()) + settings.checks.max_imbalance
    allowed = [choice for choice, count in counts.items() if count < limit]
    return Trial(
        index=state.answered,
        test=Slot(task, serves.field if place == "centre" else place).name(state.side),
        task=task,
        field=place,
        kind=kind,
        level=settings.tasks[task].easiest if level is None else level,
        serves=serves,
        part=part,
        feedback=feedback,
        choices=tuple(counts),
        correct_choice=allowed[int(rng.random() * len(allowed))],
        seed=int(rng.random() * 2**31),
    )
