"""The lesion model as clinics keep it: versioned JSON."""

import datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator
from scipy.special import softmax

from models.comparison.norms import Norms, from_earlier_model
from models.lesion.belief import Belief
from models.lesion.stored import Stored, StoredFile
from models.thresholds.identity import LESION_RELATIVE, TestName
from models.thresholds.psychometric import Array

MAX_MODEL_BYTES = 5_000_000
REFERENCE_PATH = Path(__file__).with_name("reference_model.json")

_MAX_GROUPS, _MAX_TESTS = 100, 200
_MIN_VARIANCE = 1e-7

Rate = Annotated[float, Field(ge=0, le=1)]
_Log10 = Annotated[float, Field(ge=-8, le=8)]
_Count = Annotated[int, Field(ge=1, le=10**7)]
_Name = Annotated[str, Field(min_length=1, max_length=500)]


class ErrorRate(Stored):
    """A nested error with its 95% interval."""

    error: Rate
    low: Rate
    high: Rate


class Validation(Stored):
    error_by_length: list[ErrorRate]  # after the first test of the order, the first two, ...
    majority_error: Rate  # of always naming the largest group
    beats_chance: bool


class Pattern(Stored):
    """One pattern of mean log thresholds, and the share of each group that has it."""

    means: list[_Log10]
    shares: list[Rate]
    # How much a deficit varies from task to task, for each test. A task's two tests vary together.
    deficit_sds: list[Annotated[float, Field(ge=0, le=3)]] | None = None


class LesionModel(StoredFile):
    """Version 2 added `priors`, the controls as a group, and `patterns`.

    Version 3 added `normal`, and holds `norms` in the same form as a norms file.
    """

    format: Literal["bedside-model"] = "bedside-model"
    version: Literal[1, 2, 3] = 3
    basis: Literal["simulated", "clinic"]
    date: datetime.date
    group_counts: Annotated[dict[_Name, _Count], Field(min_length=2, max_length=_MAX_GROUPS)]
    # Groups that are reported as one finding, because they seldom or never have a motion deficit.
    no_deficit_groups: list[str] = Field(default_factory=list)
    # Each group's weight before any test. With None, that is its count plus one.
    priors: list[Annotated[float, Field(ge=1e-6, le=1)]] | None = None
    order: Annotated[list[str], Field(min_length=1, max_length=_MAX_TESTS)]
    recommended_length: _Count
    validation: Validation | None  # None for a simulated cohort, whose error means nothing
    norms: Norms | None = None  # of its own controls, for a clinic that has no norms file
    stimulus: dict[str, float]
    stimulus_assumed: bool = False  # a table came without its stimulus settings
    means: list[list[_Log10]]  # of thresholds: groups x tests, the tests as in `trained_tests`
    covariance: list[list[Annotated[float, Field(ge=-100, le=100)]]]
    temperature: Annotated[float, Field(ge=0.01, le=100)] = 1  # above 1, evidence counts for less
    # If there are patterns, a group is a mixture of them, and its `means` are only their average.
    patterns: Annotated[list[Pattern], Field(max_length=100)] = Field(default_factory=list)
    # How much further each threshold scatters when the two fields are not tested together.
    blocked_sd_log10: Annotated[float, Field(ge=0, le=1)] = 0
    # The healthy log thresholds that `means` assume. A model that states them is not trained on
    # people, and takes each session's own levels and scatter instead: see `reference.belief_under`.
    normal: list[_Log10] | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_norms_upgraded(cls, stored: Any) -> Any:
        norms = stored.get("norms") if isinstance(stored, dict) else None
        if not isinstance(norms, dict) or "format" in norms:
            return stored
        measured = norms and stored.get("basis") == "clinic"
        return stored | {"norms": from_earlier_model(stored) if measured else None}

    @model_validator(mode="after")
    def _check(self) -> Self:
        tests = len(self.covariance)
        shapes = [[len(row) for row in rows] for rows in (self.means, self.covariance)]
        distinct = len(self.order) == len(set(self.order)) >= tests > 0
        if not distinct or shapes != [[tests] * len(self.groups), [tests] * tests]:
            raise ValueError("its means and covariance do not match its groups and order")
        if any(TestName.parse(test).side not in LESION_RELATIVE for test in self.order):
            raise ValueError("its order must hold contra and ipsi tests alone")
        sizes = {(len(pattern.means), len(pattern.shares)) for pattern in self.patterns}
        if sizes - {(tests, len(self.groups))} or not np.allclose(self._shares().sum(axis=1), 1):
            raise ValueError("its patterns do not match its groups and order")
        by_test = [self.normal, *(pattern.deficit_sds for pattern in self.patterns)]
        if any(values is not None and len(values) != tests for values in by_test):
            raise ValueError("its normal levels or deficits do not match its order")
        matrix = np.array(self.covariance)
        if not np.allclose(matrix, matrix.T) or np.linalg.eigvalsh(matrix).min() < _MIN_VARIANCE:
            raise ValueError("its covariance is not symmetric and positive definite")
        if not set(self.no_deficit_groups) <= set(self.groups):
            raise ValueError("its no_deficit_groups are not among its groups")
        if len(set(self.no_deficit_groups)) < len(self.no_deficit_groups):
            raise ValueError("its no_deficit_groups name a group twice")
        if self.priors is not None and len(self.priors) != len(self.groups):
            raise ValueError("it needs one prior for each group")
        if self.validation and len(self.validation.error_by_length) != tests:
            raise ValueError("it needs one nested error for each length")
        return self

    @property
    def groups(self) -> list[str]:
        return list(self.group_counts)

    @property
    def trained_tests(self) -> list[str]:
        """The start of `order`. Too few patients took the rest for them to count."""
        return self.order[: len(self.covariance)]

    @property
    def follows_assumptions(self) -> bool:
        return self.normal is not None

    @property
    def findings(self) -> list[tuple[str, ...]]:
        """What can be reported: the groups without a deficit as one, then each other group."""
        apart = [(group,) for group in self.groups if group not in self.no_deficit_groups]
        return [tuple(self.no_deficit_groups), *apart] if self.no_deficit_groups else [*apart]

    def belief(self, *, blocked: bool = False) -> Belief:
        """The belief before any test, for each pattern or, in a model with none, each group."""
        blocked_variance = self.blocked_sd_log10**2 if blocked else 0
        return self.belief_given(self.covariance + blocked_variance * np.eye(len(self.covariance)))

    def belief_given(self, covariance: Array, shifts: Array | float = 0) -> Belief:
        """The belief before any test, with this covariance, and the means moved by `shifts`."""
        means = np.array([pattern.means for pattern in self.patterns] or self.means) + shifts
        if self.patterns:
            sds = np.array([p.deficit_sds or [0] * len(covariance) for p in self.patterns])
            tasks = np.array([TestName.parse(test).task for test in self.trained_tests])
            covariance = covariance + sds[:, :, None] * sds[:, None] * (tasks[:, None] == tasks)
        return Belief.before_testing(means, covariance)

    def joint_probabilities(self, belief: Belief) -> Array:
        """The probability of each group with each pattern: [visits x] groups x patterns."""
        priors = np.array(self.priors or [count + 1 for count in self.group_counts.values()])
        evidence = softmax(belief.log_evidence / self.temperature, axis=-1)
        joint = priors[:, None] * self._shares() * (evidence[..., None, :] + 1e-300)
        return np.asarray(joint / joint.sum(axis=(-2, -1), keepdims=True))

    def probabilities(self, belief: Belief) -> Array:
        """The probability of each group."""
        return np.asarray(self.joint_probabilities(belief).sum(axis=-1))

    def pattern_probabilities(self, belief: Belief) -> Array:
        return np.asarray(self.joint_probabilities(belief).sum(axis=-2))

    def deficit_chances(self, belief: Belief) -> Array:
        """The probability of each group with a deficit, or 0 if no normal levels are stated."""
        impaired = [pattern.means != self.normal for pattern in self.patterns]
        if not (impaired and self.follows_assumptions):
            return np.zeros(len(self.groups))
        return np.asarray(self.joint_probabilities(belief) @ impaired)

    def _shares(self) -> Array:
        """Groups x patterns. With no patterns, each group is its own."""
        shares = [pattern.shares for pattern in self.patterns]
        return np.array(shares).T if shares else np.eye(len(self.group_counts))

    def by_finding(self, by_group: Array) -> Array:
        """Sums an array's first axis from groups into findings."""
        member = [[group in finding for group in self.groups] for finding in self.findings]
        return np.asarray(np.array(member) @ by_group)


@cache
def reference_model() -> LesionModel:
    return LesionModel.from_json(REFERENCE_PATH.read_bytes())
