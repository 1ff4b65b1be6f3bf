"""Flow and feasibility: who was tested, how their sessions ended, and how long those took."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import get_args

import numpy as np

from bedside_app.domain.endings import describe_ending
from bedside_app.domain.names import CONTROL_GROUP, LESION_SIDES, Ending
from bedside_app.domain.result import NotTestableCause
from bedside_app.domain.wording import count
from bedside_app.research.study.flow_figures import minutes_figure, stard_diagram
from bedside_app.research.study.participants import (
    LONGEST_PAUSE_MIN,
    NAMED_FIELD,
    OUTCOMES,
    Participant,
    StudyData,
    Visit,
)
from bedside_app.research.study.sections import (
    MINUTES,
    Column,
    Plot,
    Section,
    Table,
    as_label,
    count_people,
    describe_share,
)
from bedside_app.research.tables.write import Cell
from models.study.estimates import proportion

_OPEN = "open"
_CAUSES = {
    "unseen": "dots not seen",
    "not_understood": "no task understood",
    "untrustworthy": "answers not trusted",
}
_MEASURED_DETAILS = "age", "days_since_stroke"
_SIGNS = "field_loss", "neglect", "aphasia"
_QUARTILES = {"lower_quartile": 25, "median": 50, "upper_quartile": 75}
_METHODS = (
    "Minutes by the clock run from a session's start to its last logged step, with teaching, "
    "rests and pauses. They leave out the time before a session was resumed, and any pause of "
    f"over {LONGEST_PAUSE_MIN} minutes. Sessions that are still open are not timed.",
    "A session with no answer that was begun again on the same day is a false start, and is not "
    "a visit. People who were never tested are known only from the reference table.",
)


def flow(everyone: StudyData) -> Section:
    data = everyone.without_norms_volunteers()
    volunteers = len(everyone.people) - len(data.people)
    firsts = [person.first for person in data.people]
    visits = [visit for person in data.people for visit in person.visits]
    outcomes = Counter(visit.outcome for visit in firsts)
    causes = Counter(visit.result.not_testable_cause for visit in firsts if visit.result)
    conclusive = proportion(sum(outcomes[code] for code in NAMED_FIELD), len(firsts))
    testable = proportion(len(firsts) - outcomes["not_testable"], len(firsts))
    by_cause = {cause: causes[cause] for cause in get_args(NotTestableCause)}
    why_not = {_CAUSES.get(cause, as_label(cause)): n for cause, n in by_cause.items() if n}
    timed = defaultdict(list)
    for visit in visits:
        if visit.result:
            timed[visit.info.protocol].append(visit.clock_minutes)
    who, endings, minutes = (
        _participants_table(data.people),
        _endings_table(data),
        _minutes_table(timed),
    )
    blind = sum(visit.info.blind for visit in firsts)

    findings = []
    exhibits: list[Table | Plot] = []
    if firsts:
        findings = [
            f"{count_people(len(firsts))} had {count(len(visits), 'visit')}.",
            f"The examiner was blind to the side and the result in {blind or 'none'} of the "
            "first visits.",
            f"The first visit named a deficit or ruled one out in {describe_share(conclusive)}.",
        ]
        if why_not:
            reasons = "; ".join(f"{cause}: {n:,}" for cause, n in why_not.items())
            findings.append(
                f"{count_people(sum(why_not.values()))} could not be tested ({reasons})."
            )
        findings += (
            f"The protocol {name} took a median of {np.median(own):.1f} minutes by the clock."
            for name, own in timed.items()
        )
        caption = "The flow of participants through the study (STARD diagram)."
        diagram = Plot("stard", caption, partial(stard_diagram, data, why_not))
        exhibits = [diagram, who, endings, _visits_table(data)]
    if timed:
        caption = "The share of sessions that had ended, against minutes by the clock."
        exhibits += [minutes, Plot("minutes", caption, partial(minutes_figure, timed))]
    return Section(
        key="flow",
        title="Flow and feasibility",
        numbers={
            "people": len(firsts),
            "visits": len(visits),
            "blind_first_visits": blind,
            "volunteers_for_norms": volunteers,
            "never_tested": data.never_tested,
            "false_starts": data.false_starts,
            "simulated_sessions_left_out": data.simulated_sessions_left_out,
            "first_visits": {outcome: outcomes[outcome] for outcome in OUTCOMES},
            "not_testable": by_cause,
            "testable": testable,
            "conclusive": conclusive,
            "participants": who.records(),
            "endings": endings.records(),
            "clock_minutes": minutes.records(),
        },
        findings=[*findings, *_left_out(data, volunteers)],
        needs=[] if firsts else ["The study needs a first session with a real patient."],
        exhibits=exhibits,
        methods=_METHODS if firsts else (),
    )


def _left_out(data: StudyData, volunteers: int) -> Iterator[str]:
    for what, number in (
        ("Healthy volunteers who sat only for norms, and count under Assumptions", volunteers),
        ("People in the reference table who have no session", data.never_tested),
        ("False starts, which are left out", data.false_starts),
        ("Simulated sessions, which are left out", data.simulated_sessions_left_out),
    ):
        if number:
            yield f"{what}: {number:,}."


def _participants_table(people: Sequence[Participant]) -> Table:
    """Those who could not be tested get a column, to show whom the test does not suit."""
    samples = {
        "all": people,
        "conclusive": [p for p in people if p.named_field],
        "not_testable": [p for p in people if p.first.outcome == "not_testable"],
    }
    described = [_characteristics(sample) for sample in samples.values()]
    rows = [[name, *(each.get(name) for each in described)] for name in described[0]]
    columns = [Column("characteristic", ""), *(Column(key, as_label(key)) for key in samples)]
    return Table("participants", "Who was tested, by the result of the first visit", columns, rows)


def _characteristics(people: Sequence[Participant]) -> dict[str, Cell]:
    sides = Counter(person.first.info.lesion_side for person in people)
    found: dict[str, Cell] = {
        "People": len(people),
        "Healthy controls": sum(person.group == CONTROL_GROUP for person in people),
        **{f"Lesion side entered: {side}": sides[side] for side in LESION_SIDES},
    }
    for detail in (*_MEASURED_DETAILS, *_SIGNS):
        entered = (getattr(person.first.info.details, detail) for person in people)
        name, values = as_label(detail), [value for value in entered if value is not None]
        found[f"{name}: recorded"] = len(values)
        if values and detail in _SIGNS:
            found[f"{name}: present"] = sum(value not in (False, "none") for value in values)
        elif values:
            for key, percent in _QUARTILES.items():
                found[f"{name}: {as_label(key).lower()}"] = float(np.percentile(values, percent))
    return found


def _ending(visit: Visit) -> str:
    return (visit.result.ending if visit.result else None) or _OPEN


def _endings_table(data: StudyData) -> Table:
    first = Counter(_ending(person.first) for person in data.people)
    later = Counter(_ending(visit) for person in data.people for visit in person.visits[1:])
    return Table(
        "endings",
        "How sessions ended",
        [
            Column("ending", None),
            Column("meaning", "Ending"),
            Column("first_visits", "First visits"),
            Column("later_visits", "Later visits"),
        ],
        [
            [code, describe_ending(ending).capitalize(), first[code], later[code]]
            for ending in (*get_args(Ending), None)
            if first[code := ending or _OPEN] or later[code]
        ],
    )


def _minutes_table(timed: dict[str, list[float]]) -> Table:
    percentiles = {"shortest": 0, **_QUARTILES, "longest": 100}
    return Table(
        "minutes",
        "Minutes by the clock",
        [
            Column("protocol", "Protocol"),
            Column("sessions", "Sessions"),
            *(Column(key, as_label(key), MINUTES) for key in percentiles),
        ],
        [
            [protocol, len(own), *np.percentile(own, list(percentiles.values())).tolist()]
            for protocol, own in timed.items()
        ],
    )


def _visits_table(data: StudyData) -> Table:
    """A row for each visit, for analyses of the reader's own. People and examiners are numbered."""
    examiners: dict[str, int] = {}
    keys = ["participant", "visit", "day", "protocol", "examiner", "affected_field", "result"]
    keys += ["ending", "not_testable_cause", "clock_minutes", "blind"]
    rows: list[list[Cell]] = [
        [
            number,
            position,
            (visit.started.date() - person.first.started.date()).days,
            visit.info.protocol,
            examiners.setdefault(visit.examiner, len(examiners) + 1) if visit.examiner else None,
            person.affected_field,
            visit.outcome,
            _ending(visit),
            visit.result.not_testable_cause if visit.result else None,
            round(visit.clock_minutes, 2),
            int(visit.info.blind),
        ]
        for number, person in enumerate(data.people, 1)
        for position, visit in enumerate(person.visits, 1)
    ]
    return Table("visits", None, [Column(key, None) for key in keys], rows)
