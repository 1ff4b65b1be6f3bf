"""What is left of each test once the chosen tests are regressed out of it."""

import numpy as np

from models.ordering.problems import Floats, Ints, Mask


def standardised(X: Floats) -> Floats:
    """Each test with mean 0 and SD 1, so that tolerances do not depend on its unit."""
    takers = np.maximum((~np.isnan(X)).sum(0), 1)
    centred = X - np.nansum(X, 0) / takers
    spread = np.sqrt(np.nansum(centred**2, 0) / takers)
    return np.asarray(centred / np.where(spread > 0, spread, 1))


class GrowingCholesky:
    """The Cholesky factors of many covariances, which gain a row for each test that is chosen.

    The last axis of every array is the tests.
    """

    def __init__(self, variances: Floats, least_variance: float = 0) -> None:
        self.variances_left = variances
        self._least_variance = least_variance
        self._rows: list[Floats] = []

    def add(self, chosen: tuple[Ints, ...], covariances: Floats, usable: Mask) -> Floats:
        """Returns the new rows, made in place from the chosen tests' `covariances` with all tests.

        `chosen` indexes one test of each factor. A test that is not `usable` changes nothing.
        """
        for earlier in self._rows:
            covariances -= earlier * earlier[chosen][..., None]
        covariances *= usable * self.inverse_sd(chosen, usable)[..., None]
        self.variances_left = np.maximum(self.variances_left - covariances**2, self._least_variance)
        self._rows.append(covariances)
        return covariances

    def inverse_sd(self, chosen: tuple[Ints, ...], usable: Mask) -> Floats:
        """One over the SD that these tests have left, or zero where they are not `usable`."""
        return np.asarray(
            1 / np.sqrt(np.where(usable[chosen], self.variances_left[chosen], np.inf))
        )
