"""A classifier's performance by group, as a table, as sentences and as JSON."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from models.ordering.performance import Performance, mean_of_known
from models.ordering.problems import Floats

_FORMATS = {"sensitivity": ".0%", "specificity": ".0%", "auc": ".2f"}


class Scorecard(NamedTuple):
    groups: Sequence[str]
    performance: Performance

    @property
    def header(self) -> list[str]:
        predicted = (f"as {group}" for group in self.groups)
        return ["True group", "Sensitivity", "Specificity", "AUC", *predicted]

    def rows(self) -> list[list[str]]:
        measures = self._measures()
        return [
            [
                group,
                *(
                    _with_interval(values[at], intervals[at], _FORMATS[name])
                    for name, (values, intervals) in measures.items()
                ),
                *(f"{round(count, 1):g}" for count in self.performance.confusion[at]),
            ]
            for at, group in enumerate(self.groups)
        ]

    def sentences(self) -> list[str]:
        found = self.performance
        area = _with_interval(found.auc, self._mean_auc_interval(), ".2f")
        mean_auc = f", and the mean AUC {area}" if area else ""
        sentences = [
            f"Balanced accuracy is {found.balanced_accuracy:.0%}{mean_auc}. Brackets hold 95% "
            "intervals, and each patient counts once."
        ]
        if never := [self.groups[group] for group in found.never_predicted]:
            sentences.append(f"Never predicted, so always missed: {', '.join(never)}.")
        return sentences

    def to_dict(self) -> dict[str, Any]:
        found = self.performance
        by_group: dict[str, dict[str, Any]] = {group: {} for group in self.groups}
        for name, (values, intervals) in self._measures().items():
            for own, value, interval in zip(by_group.values(), values, intervals, strict=True):
                own |= {name: _json_number(value), f"{name}_interval": _json_interval(interval)}
        counts = [[n if n % 1 else int(n) for n in row] for row in found.confusion.tolist()]
        return {
            "confusion": {"groups": list(self.groups), "counts": counts},
            "by_group": by_group,
            "balanced_accuracy": _json_number(found.balanced_accuracy),
            "auc": _json_number(found.auc),
            "auc_interval": _json_interval(self._mean_auc_interval()),
            "never_predicted": [self.groups[group] for group in found.never_predicted],
        }

    def _measures(self) -> dict[str, tuple[Floats, Floats]]:
        found = self.performance
        return {
            "sensitivity": (found.sensitivity, found.sensitivity_interval),
            "specificity": (found.specificity, found.specificity_interval),
            "auc": (found.auc_by_group, found.auc_interval),
        }

    def _mean_auc_interval(self) -> list[float]:
        """The mean of the groups' bounds. With more than two groups it errs on the wide side."""
        return [mean_of_known(bounds) for bounds in self.performance.auc_interval.T]


def _json_number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _json_interval(interval: Floats | list[float]) -> list[float] | None:
    return None if math.isnan(interval[0]) else [float(bound) for bound in interval]


def _with_interval(value: float, interval: Floats | list[float], form: str) -> str:
    low, high = interval
    return "" if math.isnan(value) else f"{value:{form}} ({low:{form}}–{high:{form}})"
