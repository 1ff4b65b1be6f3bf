"""LDA fitted afresh by the steps of scikit-learn's `svd` solver, for many fits at once."""

from collections.abc import Sequence

import numpy as np

from models.ordering.classifiers import predict_by_sklearn_lda
from models.ordering.lda.class_means import ScaledFit, prior_costs
from models.ordering.problems import Floats, Ints, Mask, Split, batches, padded

# scikit-learn's LDA drops singular values below this, within and between classes.
RANK_TOLERANCE = 1e-4
# Two classes this close, relative to their distances, may be told apart by rounding alone.
TIE_TOLERANCE = 1e-6


def predict_by_lda(
    X: Floats, labels: Ints, columns: Ints, splits: Sequence[Split], *, exact: bool
) -> list[Ints]:
    """Each fit's classes for its test rows. Fit i uses labels[i], columns[i] and splits[i].

    With `exact`, scikit-learn itself decides wherever rounding could.
    """
    predictions = []
    n_classes = int(labels.max()) + 1
    for batch in batches(len(splits), (len(X) + columns.shape[1]) * columns.shape[1]):
        weights = np.array([np.bincount(train, minlength=len(X)) for train, _ in splits[batch]])
        tests = [test for _, test in splits[batch]]
        values = X.T[columns[batch]].mT
        fit = ScaledFit.fit(values, labels[batch], weights, n_classes)
        classes, unsure = _classify(fit, values[np.arange(len(tests))[:, None], padded(tests)])
        for at, test in enumerate(tests):
            if exact and unsure[at, : len(test)].any():
                i = batch.start + at
                predictions.append(predict_by_sklearn_lda(X[:, columns[i]], labels[i], splits[i]))
            else:
                predictions.append(classes[at, : len(test)])
    return predictions


def _classify(fit: ScaledFit, held_out: Floats) -> tuple[Ints, Mask]:
    """The held-out rows' classes, and where rounding could change them."""
    n = np.maximum(fit.sizes.sum(-1), 1)[:, None, None]

    # Whiten within the classes, dropping the directions in which nothing varies.
    variances, axes = np.linalg.eigh(fit.residuals.mT @ fit.residuals)
    within = np.sqrt(np.abs(variances))
    kept = (within > RANK_TOLERANCE) / np.maximum(within, RANK_TOLERANCE)
    whiten = axes * kept[:, None] * np.sqrt(n) / fit.norms[..., None]
    centre = fit.sizes[:, None] @ fit.means / n
    means = (fit.means - centre) @ whiten * (fit.sizes > 0)[..., None]
    points = (held_out - centre) @ whiten

    # Measure distances only along the directions in which the class means differ.
    _, between, axes = np.linalg.svd(np.sqrt(fit.sizes)[..., None] * means, full_matrices=False)
    cut = RANK_TOLERANCE * between[:, :1]
    project = axes.mT * (between > cut)[:, None]
    distances = (((points @ project)[:, :, None] - (means @ project)[:, None]) ** 2).sum(-1)
    costs = distances + prior_costs(fit.sizes)[:, None]

    ranked = np.sort(costs, axis=-1)
    slack = TIE_TOLERANCE * (1 + distances.max(-1) + (points**2).sum(-1))
    tied = (ranked[..., 1:2] <= ranked[..., :1] + slack[..., None]).any(-1)
    nearly_dropped = (np.abs(within - RANK_TOLERANCE) < 1e-3 * RANK_TOLERANCE).any(-1)
    nearly_dropped |= (np.abs(between - cut) < 1e-3 * cut).any(-1)
    return costs.argmin(-1), tied | (nearly_dropped | fit.mostly_rounding.any(-1))[:, None]
