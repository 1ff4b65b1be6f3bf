"""What every LDA here starts from: the classes' means and priors, and the residuals."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from models.ordering.problems import Floats, Ints, Mask, class_weights


class ClassMeans(NamedTuple):
    """For a batch of training sets. Each mean comes from the rows that have the test."""

    members: Floats  # (batch, classes, rows): how often each row is trained on, under its class
    takers: Floats  # (batch, classes, tests): the number of rows that have the test
    means: Floats  # (batch, classes, tests)
    residuals: Floats  # (batch, rows, tests); zero in a gap, and in a row not trained on

    @classmethod
    def fit(cls, values: Floats, labels: Ints, weights: NDArray[Any], n_classes: int) -> Self:
        """`values` is (batch, rows, tests). `weights` counts how often each row is trained on."""
        taken = ~np.isnan(values)
        members = class_weights(labels, weights, n_classes)
        takers = members @ taken.astype(float)
        means = members @ np.where(taken, values, 0) / np.maximum(takers, 1)
        residuals = values - means[np.arange(len(labels))[:, None], labels]
        residuals[~taken] = 0
        residuals *= np.sqrt(weights, dtype=float)[..., None]
        return cls(members, takers, means, residuals)

    @property
    def sizes(self) -> Floats:
        """(batch, classes): the number of training rows."""
        return np.asarray(self.members.sum(-1))


class ScaledFit(NamedTuple):
    """The class means of a complete table, with residuals scaled as scikit-learn scales them."""

    sizes: Floats  # (batch, classes)
    means: Floats  # (batch, classes, tests)
    residuals: Floats  # (batch, rows, tests), divided by `norms`
    norms: Floats  # (batch, tests): the length of the residuals, or root n if nothing varies
    mostly_rounding: Mask  # (batch, tests): rounding error is a large part of what varies

    @classmethod
    def fit(cls, values: Floats, labels: Ints, weights: NDArray[Any], n_classes: int) -> Self:
        plain = ClassMeans.fit(values, labels, weights, n_classes)
        sizes, means, residuals = plain.sizes, plain.means, plain.residuals
        norms = np.sqrt(np.einsum("brt,brt->bt", residuals, residuals))
        root_n = np.sqrt(np.maximum(sizes.sum(-1, keepdims=True), 1))
        magnitude = np.abs(means).max(1) * root_n
        constant = norms <= 1e-12 * magnitude
        # A constant such as 0.1 does not equal its own computed mean, and scikit-learn scales
        # that error up into a feature. Short binary fractions add up without error.
        sums_exactly = (norms == 0) & (np.frexp(means)[0] * 2**24 % 1 == 0).all(1)
        mostly_rounding = (norms <= 1e-5 * magnitude) & ~sums_exactly
        norms = np.where(constant, root_n, norms)
        residuals *= (~constant / norms)[:, None]
        return cls(sizes, means, residuals, norms, mostly_rounding)


def pooled_covariance(scatter: Floats, takers: Floats) -> Floats:
    """From the residuals' sums of products, and `takers` as (..., classes, tests)."""
    root = np.sqrt(np.maximum(takers.sum(-2), 1))
    return np.asarray(scatter / root[..., None, :] / root[..., None])


def prior_costs(sizes: Floats) -> Floats:
    """Minus twice the log prior, up to a constant: what a class adds to a squared distance."""
    with np.errstate(divide="ignore"):
        return -2 * np.log(np.maximum(sizes, 0))
