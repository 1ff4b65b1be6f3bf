"""An order and its short battery, in names, numbers and sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from bedside_app.research.order.options import LDA, OrderOptions
from bedside_app.research.order.scorecard import Scorecard
from bedside_app.research.order.table import OrderTable
from bedside_app.research.tables.write import csv_text
from models.ordering.analysis import Analysis
from models.ordering.problems import separates_without_scatter
from models.ordering.search import Rule

FORMAT_VERSION = 1
_UNEVEN = 3  # the largest group over the smallest, from which a plain error can mislead
_RANKS = ("rank_5th", "rank_median", "rank_95th")
_STEP_TEMPLATES = {
    "Step": "{step}",
    "Test": "{test}",
    "Error (nested)": "{error:.1%}",
    "95% interval": "{error_low:.0%}–{error_high:.0%}",
    "Selection score": "{selection_error:.1%}",
    "Rank in resamples": "{rank_median} ({rank_5th}–{rank_95th})",
    "Classical order": "{classical_test}",
    "Its error": "{classical_error:.1%}",
}


@dataclass(frozen=True)
class Recommendation:
    study: OrderTable
    options: OrderOptions
    rule: Rule
    analysis: Analysis

    STEP_HEADER = tuple(_STEP_TEMPLATES)

    def names(self, columns: Iterable[int]) -> list[str]:
        return [self.study.tests[column].name for column in columns]

    @property
    def battery(self) -> list[str]:
        """The tests to give, in their order."""
        return self.names(self.analysis.order[: self.analysis.recommended_length])

    @property
    def scorecard(self) -> Scorecard:
        return Scorecard(self.study.groups, self.analysis.performance)

    @property
    def group_sizes(self) -> dict[str, int]:
        """The number of patients in each group, however many visits each made."""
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
        best_set = None
        if best := found.best_set:
            best_set = {
                "tests": self.names(best.columns),
                "selection_error": best.selection_error,
                "exact": best.exact,
            }
        return {
            "format_version": FORMAT_VERSION,
            "order": self.names(found.order),
            "selection_error": found.selection_error.tolist(),
            "error": found.error.tolist(),
            "error_interval": [list(interval) for interval in found.error_intervals],
            "majority_error": found.majority_error,
            "recommended_length": found.recommended_length,
            "battery": self.battery,
            "tolerance": found.tolerance,
            "balanced": self.options.balanced,
            "beats_chance": found.beats_chance,
            "p_value": found.p_value,
            "permutations": found.permutations,
            "resamples": len(found.ranks),
            "rank_range": {study.tests[c].name: self.rank_range(c) for c in found.order},
            **self.scorecard.to_dict(),
            "classical": {
                "order": self.names(found.classical_order),
                "wilks_lambda": found.classical_wilks_lambda.tolist(),
                "error": found.classical_error.tolist(),
            },
            "best_set": best_set,
            "classifier": self.options.classifier,
            "selection_folds": found.selection_folds,
            "nested_folds": found.nested_folds,
            "seed": self.options.seed,
            "rows": len(study.labels),
            "patients": study.patient_count,
            "groups": self.group_sizes,
            "left_out": [row._asdict() for row in study.left_out],
            "summary": self.summary(),
            "notes": self.notes(),
        }

    def _step_rows(self) -> list[dict[str, Any]]:
        """By the headings of the CSV file."""
        found, classical = self.analysis, self.names(self.analysis.classical_order)
        return [
            {
                "step": step + 1,
                "test": self.study.tests[column].name,
                "recommended": int(step < found.recommended_length),
                "error": float(found.error[step]),
                "error_low": found.error_intervals[step][0],
                "error_high": found.error_intervals[step][1],
                "selection_error": float(found.selection_error[step]),
                "majority_error": found.majority_error,
                **dict(zip(_RANKS, self.rank_range(column) or (None, None, None), strict=True)),
                "classical_test": classical[step],
                "classical_error": float(found.classical_error[step]),
            }
            for step, column in enumerate(found.order)
        ]

    def steps(self) -> list[list[str]]:
        """The rows under `STEP_HEADER`."""
        templates = _STEP_TEMPLATES
        if not len(self.analysis.ranks):
            templates = templates | {"Rank in resamples": ""}
        return [[cell.format_map(row) for cell in templates.values()] for row in self._step_rows()]

    def steps_csv(self) -> str:
        rows = self._step_rows()
        return csv_text(list(rows[0]), [list(row.values()) for row in rows])

    def _warnings(self) -> Iterator[str]:
        if not self.analysis.beats_chance:
            yield "These tests are not shown to do better than chance: do not rely on the order."
        if perfect := [
            test.name
            for test, values in zip(self.study.tests, self.study.values.T, strict=True)
            if separates_without_scatter(values, self.study.labels)
        ]:
            yield (
                f"One value in each group: {', '.join(perfect)}. If the groups were defined by "
                "it, this result is circular: leave it out with --exclude."
            )

    def summary(self) -> list[str]:
        found, length = self.analysis, self.analysis.recommended_length
        low, high = found.error_intervals[length - 1]
        kind = "balanced error" if self.options.balanced else "error"
        sentences = [
            *self._warnings(),
            f"Recommended length: {length} of {len(self.study.tests)} tests. Their nested {kind} "
            f"is {found.error[length - 1]:.0%} (95% interval {low:.0%}–{high:.0%}), against "
            f"{found.majority_error:.0%} for always naming the largest group.",
            f"The short battery: {', '.join(self.battery)}.",
            *self.scorecard.sentences(),
        ]
        sizes = self.group_sizes.values()
        if not self.options.balanced and max(sizes) >= _UNEVEN * min(sizes):
            sentences.append(
                f"The groups are uneven ({max(sizes)} patients against {min(sizes)}), so the error "
                "says little of the small ones. --balanced lets every group weigh the same."
            )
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
            size = len(best.columns)
            sentences.append(
                f"Best set of {size} ({how}): {', '.join(self.names(best.columns))}. "
                f"Its selection score is {best.selection_error:.1%}, against "
                f"{found.selection_error[size - 1]:.1%} for the first {size} of the order."
            )
        return sentences

    def notes(self) -> list[str]:
        """How the analysis was done, and what was made of the table."""
        found, study, options = self.analysis, self.study, self.options
        rows, patients = len(study.labels), study.patient_count
        sizes = ", ".join(f"{group} {size}" for group, size in self.group_sizes.items())
        classifier = "LDA" if options.classifier == LDA else options.classifier
        tie_winner = "shorter test" if options.minutes else "earlier column"
        why = ", since the table is large" if found.nested_folds != options.folds else ""
        notes = [
            f"{patients} patients: {sizes}.",
            f"Tests are chosen with {classifier} and {_scheme(found.selection_folds)}, and a tie "
            f"goes to the {tie_winner}. The nested error repeats the whole ordering in each fold "
            f"of {_scheme(found.nested_folds)}{why}.",
        ]
        if gaps := int(np.isnan(study.values).any(1).sum()):
            notes.append(
                f"{gaps} of {rows} rows lack a test. Each is judged on the tests that it has, and "
                "nothing is filled in."
            )
        if any(test.task for test in study.tests):
            notes.append(
                "The motion battery's thresholds are on their log scales, and one beyond the "
                "range counts as the range's end."
            )
        notes.append(
            "The recommended length is the shortest whose error is within one standard error, or "
            f"{found.tolerance * 100:.2g} points, of the lowest. --tolerance changes the points."
        )
        if options.balanced:
            notes.append("Every group weighs the same in the errors, whatever its size.")
        if rows > patients:
            notes.append(
                f"{rows} rows: a patient's repeat visits are always held out together, and share "
                "one patient's weight in every figure but the selection score."
            )
        if options.pinned:
            notes.append(f"Pinned first: {', '.join(options.pinned)}.")
        if options.minutes:
            notes.append("Accuracy gained per minute decides the order.")
        if len(found.order) < len(study.tests):
            notes.append(
                f"There are too many tests for these patients, so the order stops at "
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


def _scheme(folds: int | None) -> str:
    return f"{folds}-fold cross-validation" if folds else "leave-one-out"
