"""The agreement of a set of retests: of their conclusions, and of each measure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bedside_app.research.study.retest_pairs import Examiners, Pair, Sample, Setup, samples
from models.study.agreement import (
    Differences,
    bland_altman,
    cohens_kappa,
    intraclass_correlation,
)
from models.study.estimates import Estimate, Proportion, proportion

# The subsets of pairs that are analysed: each one's key, title, and kind of examiners.
SUBSETS: dict[str, tuple[str, Examiners | None]] = {
    "all": ("All pairs", None),
    "within_examiner": ("Same examiner", "same"),
    "between_examiners": ("Different examiners", "different"),
}


@dataclass(frozen=True)
class MeasureAgreement:
    title: str
    sample: Sample
    icc: Estimate
    differences: Differences  # in log10


@dataclass(frozen=True)
class Agreement:
    title: str
    pairs: Sequence[Pair]
    same_conclusion: Proportion
    kappa: Estimate
    measures: Mapping[str, MeasureAgreement]  # those that anyone has at both visits


def agreements(setup: Setup) -> dict[str, Agreement]:
    """By the keys of `SUBSETS`."""
    return {
        key: _agreement(title, setup.one_each(examiners), setup.measures())
        for key, (title, examiners) in SUBSETS.items()
    }


def _agreement(title: str, pairs: Sequence[Pair], titles: Mapping[str, str]) -> Agreement:
    measures = {}
    for key, sample in samples(pairs, list(titles)):
        if sample.comparisons or sample.beyond_range:
            first = [each.first for each in sample.comparisons]
            second = [each.second for each in sample.comparisons]
            icc, differences = intraclass_correlation(first, second), bland_altman(first, second)
            measures[key] = MeasureAgreement(titles[key], sample, icc, differences)
    same = sum(pair.first.outcome == pair.second.outcome for pair in pairs)
    kappa = cohens_kappa([p.first.outcome for p in pairs], [p.second.outcome for p in pairs])
    return Agreement(title, pairs, proportion(same, len(pairs)), kappa, measures)
