"""A classifier's performance by group, as a table, as sentences and as JSON."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from models.ordering.performance import Performance


class Scorecard(NamedTuple):
    groups: Sequence[str]
    performance: Performance

    @property
    def header(self) -> list[str]:
        return [
            "True group",
            "Sensitivity",
            "Specificity",
            "AUC",
            *(f"as {g}" for g in self.groups),
        ]

    def rows(self) -> list[list[str]]:
        found = self.performance
        return [
            [
                group,
                _shown(found.sensitivity[at], ".0%"),
                _shown(found.specificity[at], ".0%"),
                _shown(found.auc_by_group[at], ".2f"),
                *map(str, found.confusion[at]),
            ]
            for at, group in enumerate(self.groups)
        ]

    def sentences(self) -> list[str]:
        found = self.performance
        area = "" if math.isnan(found.auc) else f", and the mean AUC {found.auc:.2f}"
        sentences = [f"Balanced accuracy is {found.balanced_accuracy:.0%}{area}."]
        if never := [self.groups[group] for group in found.never_predicted]:
            sentences.append(f"Never predicted, so always missed: {', '.join(never)}.")
        return sentences

    def to_dict(self) -> dict[str, Any]:
        found = self.performance
        return {
            "confusion": {"groups": list(self.groups), "counts": found.confusion.tolist()},
            "by_group": {
                group: {
                    "sensitivity": _known(found.sensitivity[at]),
                    "specificity": _known(found.specificity[at]),
                    "auc": _known(found.auc_by_group[at]),
                }
                for at, group in enumerate(self.groups)
            },
            "balanced_accuracy": _known(found.balanced_accuracy),
            "auc": _known(found.auc),
            "never_predicted": [self.groups[group] for group in found.never_predicted],
        }


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _shown(value: float, form: str) -> str:
    return "" if math.isnan(value) else format(value, form)
