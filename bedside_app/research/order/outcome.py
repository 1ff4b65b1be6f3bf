"""Orders a study's tests, and puts the result in names, numbers and sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bedside_app.domain.errors import BedsideError
from bedside_app.research.order.study import Study
from models.ordering.analysis import Analysis, analyse
from models.ordering.search import Rule

FORMAT_VERSION = 1
LDA = "lda"
STEP_HEADER = (
    *("Step", "Test", "Error (nested)", "95% interval", "Selection score"),
    *("Rank in resamples", "Classical order", "Its error"),
)


@dataclass(frozen=True, kw_only=True)
class Options:
    """`docs/ordering.md` explains each. None suits the value to the table's size."""

    pinned: Sequence[str] = ()
    minutes: Mapping[str, float] = field(default_factory=dict)
    classifier: str = LDA
    folds: int | None = None
    permutations: int | None = None
    resamples: int | None = None
    best: int | None = None
    seed: int = 0
    jobs: int = -1


@dataclass(frozen=True)
class Outcome:
    study: Study
    options: Options
    analysis: Analysis

    def names(self, columns: Any) -> list[str]:
        return [self.study.tests[column].name for column in columns]

    @property
    def group_sizes(self) -> dict[str, int]:
        """Patients, however many visits each made."""
        pairs = set(zip(self.study.labels, self.study.patients, strict=True))
        sizes = Counter(label for label, _ in pairs)
        return {group: sizes[label] for label, group in enumerate(self.study.groups)}

    def rank_range(self, column: int) -> list[int] | None:
        """The 5th, 50th and 95th percentile of a test's rank in the resamples."""
        if not len(self.analysis.ranks):
            return None
        ranks = np.percentile(self.analysis.ranks[:, column], [5, 50, 95], method="nearest")
        return [int(rank) for rank in ranks]

    def to_dict(self) -> dict[str, Any]:
        found, study = self.analysis, self.study
        best = found.best_set
        return {
            "format_version": FORMAT_VERSION,
            "order": self.names(found.order),
            "selection_error": found.selection_error.tolist(),
            "error": found.error.tolist(),
            "error_interval": [list(interval) for interval in found.error_intervals],
            "majority_error": found.majority_error,
            "recommended_length": found.recommended_length,
            "beats_chance": found.beats_chance,
            "p_value": found.p_value,
            "permutations": found.permutations,
            "resamples": len(found.ranks),
            "rank_range": {study.tests[c].name: self.rank_range(c) for c in found.order},
            "confusion": {"groups": study.groups, "counts": found.confusion.tolist()},
            "classical": {
                "order": self.names(found.classical_order),
                "wilks_lambda": found.classical_wilks_lambda.tolist(),
                "error": found.classical_error.tolist(),
            },
            "best_set": best
            and {
                "tests": self.names(best.columns),
                "selection_error": best.selection_error,
                "exact": best.exact,
            },
            "classifier": self.options.classifier,
            "selection_folds": found.selection_folds,
            "nested_folds": found.nested_folds,
            "seed": self.options.seed,
            "rows": len(study.labels),
            "patients": len(set(study.patients)),
            "groups": self.group_sizes,
            "left_out": [row._asdict() for row in study.left_out],
            "summary": self.summary(),
            "notes": self.notes(),
        }

    def steps(self) -> list[list[str]]:
        """The rows under `STEP_HEADER`."""
        found = self.analysis
        classical = self.names(found.classical_order)
        rows = []
        for step, column in enumerate(found.order):
            ranks = self.rank_range(column)
            rows.append(
                [
                    str(step + 1),
                    self.study.tests[column].name,
                    f"{found.error[step]:.1%}",
                    "{:.0%}–{:.0%}".format(*found.error_intervals[step]),
                    f"{found.selection_error[step]:.1%}",
                    "{1} ({0}–{2})".format(*ranks) if ranks else "",
                    classical[step],
                    f"{found.classical_error[step]:.1%}",
                ]
            )
        return rows

    def summary(self) -> list[str]:
        found, length = self.analysis, self.analysis.recommended_length
        low, high = found.error_intervals[length - 1]
        sentences = [
            f"Recommended length: {length} of {len(self.study.tests)} tests. Their nested error "
            f"is {found.error[length - 1]:.0%} (95% interval {low:.0%}–{high:.0%}), against "
            f"{found.majority_error:.0%} for always naming the largest group."
        ]
        if not found.beats_chance:
            doubt = "These tests are not shown to do better than chance: do not rely on the order."
            sentences.insert(0, doubt)
        sentences.append(
            "The selection score is the error among the same patients that chose the order, so "
            "it flatters. Quote the nested error."
        )
        if found.p_value is not None:
            sentences.append(
                f"Against {found.permutations:,} shuffles of the labels, the best selection score "
                f"({found.selection_error.min():.0%}) has p = {found.p_value:.2g}."
            )
        if best := found.best_set:
            how = (
                f"exact: all {best.sets_tried:,} sets were tried"
                if best.exact
                else "not exact: there are too many sets, but no single swap improves this one"
            )
            sentences.append(
                f"Best set of {len(best.columns)} ({how}): {', '.join(self.names(best.columns))}. "
                f"Its selection score is {best.selection_error:.1%}, against "
                f"{found.selection_error[len(best.columns) - 1]:.1%} for as many of the order."
            )
        return sentences

    def notes(self) -> list[str]:
        """How the analysis was done, and what was made of the table."""
        found, study, options = self.analysis, self.study, self.options
        rows, patients = len(study.labels), len(set(study.patients))
        sizes = ", ".join(f"{group} {size}" for group, size in self.group_sizes.items())
        classifier = "LDA" if options.classifier == LDA else options.classifier
        notes = [
            f"{patients} patients: {sizes}.",
            f"Tests are chosen with {classifier} and {_scheme(found.selection_folds)}. The nested "
            f"error repeats the whole ordering in each fold of {_scheme(found.nested_folds)}"
            + (", since the table is large." if found.nested_folds != options.folds else "."),
        ]
        if rows > patients:
            notes.append(f"{rows} rows: a patient's repeat visits are always held out together.")
        if options.pinned:
            notes.append(f"Pinned first: {', '.join(options.pinned)}.")
        if options.minutes:
            notes.append("Accuracy gained per minute decides the order.")
        if len(found.order) < len(study.tests):
            notes.append(
                f"There are too few patients for so many tests, so the order stops at "
                f"{len(found.order)}. Every test was a candidate at each step."
            )
        if not found.permutations and options.permutations is None:
            notes.append("No p-value: it would take long here. Ask with --permutations 100.")
        if len(found.ranks):
            notes.append(
                f"Rank in resamples is the median, and the middle 90%, over {len(found.ranks)} "
                "draws of four fifths of the patients."
            )
        elif options.resamples is None:
            notes.append("No stability of ranks: it would take long here. Ask with --resamples 50.")
        return notes + study.notes

    def left_out(self) -> list[str]:
        return [
            f"Row {row.row}{f' ({row.id})' if row.id else ''} is left out: {row.reason}."
            for row in self.study.left_out
        ]


def order_tests(study: Study, options: Options, *, verbose: bool = False) -> Outcome:
    patients = len(set(study.patients))
    pinned = tuple(dict.fromkeys(map(study.position, options.pinned)))
    if options.folds is not None and not 3 <= options.folds <= patients:
        raise BedsideError(f"--folds must be from 3 to the number of patients, {patients}.")
    if options.best is not None and not max(1, len(pinned)) <= options.best <= len(study.tests):
        raise BedsideError(f"--best must be from {max(1, len(pinned))} to {len(study.tests)}.")
    rule = Rule(
        estimator=_classifier(options), pinned=pinned, minutes=_minutes(study, options.minutes)
    )
    try:
        analysis = analyse(
            # Zero is the one constant from which rounding cannot make a feature.
            np.where(np.ptp(study.values, axis=0) > 0, study.values, 0),
            np.array(study.labels),
            patients=study.patients,
            rule=rule,
            rng=np.random.default_rng(options.seed),
            folds=options.folds,
            permutations=options.permutations,
            resamples=options.resamples,
            set_size=options.best,
            n_jobs=options.jobs,
            verbose=verbose,
        )
    except ValueError as error:
        if rule.estimator is None:
            raise
        raise BedsideError(f"{options.classifier} cannot be fitted here: {error}") from None
    return Outcome(study, options, analysis)


def _scheme(folds: int | None) -> str:
    return f"{folds}-fold cross-validation" if folds else "leave-one-out"


def _minutes(study: Study, given: Mapping[str, float]) -> Any:
    if not given:
        return None
    by_test = {study.position(name): minutes for name, minutes in given.items()}
    if missing := [test.name for at, test in enumerate(study.tests) if at not in by_test]:
        raise BedsideError(f"--minutes needs a time for every test. Add: {', '.join(missing)}.")
    return np.array([by_test[at] for at in range(len(study.tests))])


def _classifier(options: Options) -> Any:
    """None for LDA, or else scikit-learn's classifier of that name, on standardised tests."""
    wanted = options.classifier.lower()
    if wanted in (LDA, "lineardiscriminantanalysis"):
        return None
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.utils import all_estimators

    kinds = {name.lower(): kind for name, kind in all_estimators("classifier")}
    try:
        classifier = kinds[wanted]()
    except (KeyError, TypeError):
        raise BedsideError(
            f"--classifier must be {LDA}, or a scikit-learn classifier that needs no arguments, "
            f"such as GaussianNB, LogisticRegression or SVC, not {options.classifier!r}."
        ) from None
    if "random_state" in classifier.get_params():
        classifier.set_params(random_state=options.seed)
    return make_pipeline(StandardScaler(), classifier)
