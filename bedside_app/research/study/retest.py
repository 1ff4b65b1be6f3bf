"""Retest: how well a second visit agrees with the first, within and between examiners."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import median
from typing import Any

from bedside_app.domain.settings import stimulus_differences
from bedside_app.research.study.participants import OUTCOMES, StudyData
from bedside_app.research.study.retest_agreement import FIELD_RATIO, Agreement, agreements
from bedside_app.research.study.retest_figures import bland_altman_figure, reliability_figure
from bedside_app.research.study.retest_pairs import Setup, find_setups
from bedside_app.research.study.sections import (
    DECIMAL,
    PERCENT,
    Column,
    Plot,
    Section,
    Table,
    as_label,
    count_people,
    describe_share,
    format_cell,
    format_ratio,
)
from models.study.agreement import FEWEST_PAIRS
from models.study.sample_size import people_for_icc

# The precision that the report advises: an interval 0.2 wide, about an ICC of 0.8.
_EXPECTED_ICC, _MARGIN = 0.8, 0.1
_METHODS = (
    "A pair is two successive visits of one protocol and stimulus. Each person gives their "
    "earliest pair to each analysis. Examiners are told apart by the name "
    "entered for each session. Kappa is Cohen's, over every kind of conclusion, with a "
    "large-sample interval that is rough below some 30 people.",
    "Thresholds are analysed as log10 (for speed, of the ratio minus 1), and differences are given "
    "as the second visit's threshold ÷ the first's. The ICC is two-way, of absolute agreement, for "
    "a single visit: ICC(A,1). It depends on how much the people tested differ.",
    "The practice effect is the mean ratio, so below ×1 is better at the second visit. Recovery "
    "would look the same. The limits of agreement lie 1.96 SD either side of it. The smallest real "
    "change is the factor, either way, by which a change must pass the practice effect: 1.96 × √2 "
    "standard errors of measurement.",
    "A short test is one that ended before its threshold was precise, as a screen's do. Its "
    "threshold counts, and is the less reliable for it. A value beyond the task's range is only a "
    "bound, so that person is counted and left out of that measure.",
)


def retest(data: StudyData) -> Section:
    setups = find_setups(data)
    analysed = [(setup, agreements(setup)) for setup in setups]
    returned = sum(len(person.visits) > 1 for person in data.people)
    paired = len({pair.participant for setup in setups for pair in setup.pairs})
    findings: list[str] = []
    exhibits: list[Table | Plot] = []
    for number, (setup, found) in enumerate(analysed, 1):
        name = _setup_name(setup, setups)
        findings += _findings(name, found["all"])
        protocol = setup.pairs[0].first.info.protocol_settings
        if protocol.is_screen or protocol.settles_lesion_group:
            findings.append(
                "That protocol stops as soon as it can, so its thresholds are rough. Judge it by "
                "its conclusions, and judge thresholds by a retest of follow_up or standard."
            )
        exhibits += _exhibits("retest" if number == 1 else f"retest{number}", name, found)
    if returned > paired:
        findings.append(
            f"{count_people(returned - paired)} came again, but had no two ended visits of one "
            f"protocol and stimulus within {data.retest_days:g} days."
        )
    return Section(
        key="retest",
        title="Retest",
        numbers={
            "people": paired,
            "returned_without_a_pair": returned - paired,
            "longest_interval_days": data.retest_days,
            "setups": [
                {"protocol": setup.protocol, "stimulus": setup.stimulus}
                | {key: _numbers(agreement) for key, agreement in found.items()}
                for setup, found in analysed
            ],
        },
        findings=findings,
        needs=list(_needs(setups, data.retest_days)),
        exhibits=exhibits,
        methods=_METHODS if setups else (),
    )


def _setup_name(setup: Setup, setups: Sequence[Setup]) -> str:
    """The protocol, and the settings in which its stimulus differs from another setup's."""
    differing = {
        key: value
        for key, value in setup.stimulus.items()
        if any(stimulus_differences({key: value}, other.stimulus) for other in setups)
    }
    settings = ", ".join(f"{key} {value:g}" for key, value in differing.items())
    return f"{setup.protocol} ({settings})" if settings else setup.protocol


def _findings(name: str, found: Agreement) -> Iterator[str]:
    days = [pair.days for pair in found.pairs]
    kappa = "" if found.kappa.value is None else f" Kappa is {format_cell(found.kappa, DECIMAL)}."
    yield (
        f"{count_people(len(days))} repeated the protocol {name}, a median of {median(days):g} "
        f"days later (range {min(days)} to {max(days)}). The conclusion was the same in "
        f"{describe_share(found.same_conclusion)}.{kappa}"
    )
    if (ratio := found.measures.get(FIELD_RATIO)) and ratio.icc.value is not None:
        change = format_cell(ratio.differences.smallest_real_change.as_ratio(), format_ratio)
        yield (
            f"For the ratio of the two fields' thresholds, in "
            f"{count_people(len(ratio.comparisons))}, the ICC is {format_cell(ratio.icc, DECIMAL)} "
            f"and the smallest real change is {change}."
        )


def _needs(setups: Sequence[Setup], days: float) -> Iterator[str]:
    people = len(setups[0].earliest_pairs()) if setups else 0
    if people < FEWEST_PAIRS:
        yield (
            f"Retest statistics need {FEWEST_PAIRS} people who repeat one protocol, with the same "
            f"stimulus, within {days:g} days. The study has {people or 'none'}."
        )
        return
    if people < (enough := people_for_icc(_EXPECTED_ICC, _MARGIN)):
        yield (
            f"An ICC near {_EXPECTED_ICC} needs {enough} people for an interval {2 * _MARGIN} "
            f"wide. The study has {people}."
        )
    for which, by_whom, pairs in (
        ("within an examiner", "the same examiner", setups[0].earliest_pairs("same")),
        ("between examiners", "another examiner", setups[0].earliest_pairs("different")),
    ):
        if len(pairs) < FEWEST_PAIRS:
            yield (
                f"Agreement {which} needs {FEWEST_PAIRS} people retested by {by_whom}, with the "
                f"examiner entered at both visits. The study has {len(pairs) or 'none'}."
            )


def _numbers(found: Agreement) -> dict[str, Any]:
    return {
        "people": len(found.pairs),
        "same_conclusion": found.same_conclusion,
        "kappa": found.kappa,
        "cross_table": _cross_table(found).records(),
        "measures": {row.pop("measure"): row for row in _measures_table(found).records()},
    }


def _exhibits(stem: str, name: str, found: Mapping[str, Agreement]) -> Iterator[Table | Plot]:
    yield Table(
        f"{stem}_conclusions",
        f"Agreement of the conclusion: {name}",
        [
            Column("pairs", "Pairs"),
            Column("people", "People"),
            Column("same_conclusion", "Same conclusion (95% interval)", PERCENT),
            Column("kappa", "Kappa (95% interval)", DECIMAL),
        ],
        [
            [each.title, len(each.pairs), each.same_conclusion, each.kappa]
            for each in found.values()
        ],
    )
    yield _cross_table(found["all"], stem, name)
    yield _values_table(stem, found)
    enough = {key: each for key, each in found.items() if each.measures_with_statistics}
    if "all" in enough:
        yield Plot(
            f"{stem}_reliability",
            f"Reliability of each measure, with 95% intervals: {name}. An interval that reaches "
            "the edge of a panel may go on beyond it.",
            partial(reliability_figure, enough),
        )
        yield Plot(
            f"{stem}_bland_altman",
            f"Bland-Altman plots: {name}. The solid line is the mean ratio, with its 95% interval "
            "shaded, and the dashed lines are the 95% limits of agreement.",
            partial(bland_altman_figure, found["all"]),
        )
    for key, each in enough.items():
        yield _measures_table(each, f"{stem}_{key}", name)


def _cross_table(found: Agreement, stem: str = "", name: str = "") -> Table:
    tally = Counter((pair.first.outcome, pair.second.outcome) for pair in found.pairs)
    seen = [outcome for outcome in OUTCOMES if any(outcome in both for both in tally)]
    return Table(
        f"{stem}_cross_table",
        f"The second visit's conclusion, by the first's: {name}",
        [
            Column("first", None),
            Column("name", "First visit"),
            *(Column(outcome, as_label(outcome)) for outcome in seen),
        ],
        [[first, as_label(first), *(tally[first, second] for second in seen)] for first in seen],
    )


def _measures_table(found: Agreement, file_name: str = "", name: str = "") -> Table:
    return Table(
        file_name,
        f"{found.title}: {name}. Brackets hold 95% intervals",
        [
            Column("measure", None),
            Column("name", "Measure"),
            Column("people", "People"),
            Column("with_short_test", "With a short test"),
            Column("beyond_range", "Beyond range"),
            Column("icc", "ICC", DECIMAL),
            Column("practice_effect", "Practice effect", format_ratio),
            Column("lower_limit", "Lower limit", format_ratio),
            Column("upper_limit", "Upper limit", format_ratio),
            Column("smallest_real_change", "Smallest real change", format_ratio),
        ],
        [
            [
                key,
                measure.title,
                len(measure.comparisons),
                sum(each.is_partial for each in measure.comparisons),
                measure.beyond_range,
                measure.icc,
                measure.differences.bias.as_ratio(),
                measure.differences.lower_limit.as_ratio(),
                measure.differences.upper_limit.as_ratio(),
                measure.differences.smallest_real_change.as_ratio(),
            ]
            for key, measure in found.measures.items()
        ],
    )


def _values_table(stem: str, found: Mapping[str, Agreement]) -> Table:
    """The values behind every statistic, so that a reader can compute each again."""
    keys = ["pairs", "measure", "participant", "days", "examiners", "first_log10", "second_log10"]
    return Table(
        f"{stem}_values",
        None,
        [Column(key, None) for key in keys],
        [
            [subset, key, pair.participant, pair.days, pair.examiners, first, second]
            for subset, agreement in found.items()
            for key, measure in agreement.measures.items()
            for pair, first, second, _ in measure.comparisons
        ],
    )
